/* flat --also: further events beside the one that the rows are for. Each is the same view's self cost for another
 * metric, so it follows every grouping and every filter. */
#include "families/functions/functions.h"
#include "query/columns.h"

/* Those of them that a grouping has tell its rows apart. */
#define KEY_COLUMNS "id name file line tid pid part"

static enum unit unit_of(const struct facts *facts, const struct event *event)
{
    const struct metric *metric = &facts->metrics.at[event_metric(event)];
    struct span unit = facts_text(facts, metric->unit);
    if (span_is(unit, "seconds"))
        return UNIT_SECONDS;
    return span_is(unit, "bytes") ? UNIT_BYTES : metric->scale == 1 ? UNIT_COUNT : UNIT_NUMBER;
}

/* A metric may be called as a column is: pprof has one named "samples". */
static struct cell column_name(const struct query *query, struct span metric)
{
    return table_printf(query->table, "%.*s%s", SPAN_SHOWN(metric), view_column(query->view, metric) ? "_self" : "");
}

pk_error *also_add_columns(struct query *query)
{
    pk_table *table = query->table;
    for (struct span rest = span_of(query->options->also ? query->options->also : ""), name;
         (name = take_listed(&rest)).len;) {
        struct cell title = column_name(query, name);
        struct column column = {.name = title.text};
        struct event event;
        struct ratio ratio;
        TRY(table_check(table));
        if (event_find(query->facts, name, &event)) {
            column.unit = unit_of(query->facts, &event);
            column.flags = COLUMN_ADDS;
        } else if (ratio_find(query->facts, name, &ratio)) {
            column.unit = ratio.is_percent ? UNIT_PERCENT : UNIT_NUMBER;
        } else {
            return event_unknown(query->facts, name, true);
        }
        if (table_find(table, cell_span(title)) == NO_COLUMN)
            table_add_column(table, column);
        query->reads = KEY_COLUMNS " self self_percent unit";
    }
    return NULL;
}

struct joiner {
    struct query *query;
    struct strings keys; /* a row's id here is its position in the table, plus 1 */
    struct text key;
};

static void joiner_free(struct joiner *joiner)
{
    strings_free(&joiner->keys);
    text_free(&joiner->key);
}

/* A text's address stands for it, since these all come from the facts. */
static text_id key_of(struct joiner *joiner, const pk_table *table, const struct row *row)
{
    joiner->key.len = 0;
    for (struct span rest = span_of(KEY_COLUMNS), name; (name = take_listed(&rest)).len;) {
        size_t at = table_find(table, name);
        struct cell cell = at == NO_COLUMN ? (struct cell){0} : row->cells[at];
        text_varint(&joiner->key, cell.type == PK_TEXT ? (uintptr_t)cell.text : (uint64_t)cell.integer);
    }
    return joiner->key.failed ? 0 : strings_add(&joiner->keys, text_span(&joiner->key));
}

/* For what has a cost in the other event alone. */
static struct row *add_idle_row(pk_table *table, const pk_table *from, const struct row *source)
{
    struct row *row = table_new_row(table, &table->rows, ROW_DATA);
    for (size_t i = 0; row && i < from->columns.len; i++)
        if (from->columns.at[i].unit == UNIT_TEXT || from->columns.at[i].unit == UNIT_ID)
            table_set(table, row, from->columns.at[i].name, source->cells[i]);
    table_set(table, row, "unit", cell_text(span_of(table->unit)));
    table_set(table, row, "self", cell_integer(0));
    table_set(table, row, "self_percent", cell_real(0));
    return table->arena.failed ? NULL : row;
}

typedef VEC(struct cell) cell_vec;

/* Adds each row's self cost in the metric to its place in `sums`. */
static pk_error *add_metric(struct joiner *joiner, const char *metric, cell_vec *sums)
{
    AUTO(query_free) struct query other = {0};
    pk_table *table = joiner->query->table;
    pk_options options = options_unfiltered(joiner->query->options);
    options.metric = metric;
    options.on_message = NULL;
    TRY(query_start(&other, joiner->query->profile, flat_view.name, &options));
    TRY(query_rows(&other, KEY_COLUMNS " self"));
    FOR_ROWS (row, other.table) {
        struct cell self = table_get(other.table, row, "self");
        if (cell_number(self) == 0)
            continue;
        text_id id = key_of(joiner, other.table, row);
        TRY_ALLOC(id && (id <= table->rows.len || add_idle_row(table, other.table, row)) && vec_extend(sums, id));
        sums->at[id - 1] = cell_sum(sums->at[id - 1], self);
    }
    return NULL;
}

static pk_error *add_terms(struct joiner *joiner, const struct event *event, cell_vec *sums)
{
    for (uint32_t i = 0; i < event->term_count; i++)
        TRY(add_metric(joiner, event_of_metric(joiner->query->facts, event->terms[i].metric).name, sums));
    return NULL;
}

static pk_error *fill_event(struct joiner *joiner, const struct event *event, size_t column)
{
    AUTO(vec_free) cell_vec sums = {0};
    TRY(add_metric(joiner, event->name, &sums));
    for (size_t i = 0; i < sums.len; i++)
        joiner->query->table->rows.at[i]->cells[column] = sums.at[i];
    return NULL;
}

static pk_error *fill_ratio(struct joiner *joiner, const struct ratio *ratio, size_t column)
{
    AUTO(vec_free) cell_vec parts = {0};
    AUTO(vec_free) cell_vec wholes = {0};
    TRY(add_terms(joiner, &ratio->part, &parts));
    TRY(add_terms(joiner, &ratio->whole, &wholes));
    for (size_t i = 0; i < wholes.len; i++) {
        double part = i < parts.len ? cell_number(parts.at[i]) : 0, whole = cell_number(wholes.at[i]);
        if (whole > 0)
            joiner->query->table->rows.at[i]->cells[column] = cell_real((ratio->is_percent ? 100 : 1) * part / whole);
    }
    return NULL;
}

/* The added columns are the table's first. */
static void put_zeros(pk_table *table, size_t added)
{
    FOR_ROWS (row, table)
        for (size_t i = 0; i < added; i++)
            if (row->cells[i].type == PK_UNKNOWN && (table->columns.at[i].flags & COLUMN_ADDS))
                row->cells[i] = cell_integer(0);
}

pk_error *also_fill(struct query *query)
{
    AUTO(joiner_free) struct joiner joiner = {.query = query};
    pk_table *table = query->table;
    if (!query->options->also)
        return NULL;
    for (size_t i = 0; i < table->rows.len; i++)
        TRY_ALLOC(key_of(&joiner, table, table->rows.at[i]));
    for (struct span rest = span_of(query->options->also), name; (name = take_listed(&rest)).len;) {
        size_t column = table_find(table, cell_span(column_name(query, name)));
        struct event event;
        struct ratio ratio;
        TRY(table_check(table));
        if (event_find(query->facts, name, &event))
            TRY(fill_event(&joiner, &event, column));
        else if (ratio_find(query->facts, name, &ratio))
            TRY(fill_ratio(&joiner, &ratio, column));
    }
    put_zeros(table, query->added_columns);
    return NULL;
}
