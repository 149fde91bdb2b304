#include "views/refine.h"

#include "table/names.h"

enum { SCREEN_ROWS = 40 };

struct span take_listed(struct span *list)
{
    while (span_take(list, " ") || span_take(list, ","))
        ;
    size_t len = 0;
    while (len < list->len && list->at[len] != ' ' && list->at[len] != ',')
        len++;
    *list = span_from(*list, len);
    return (struct span){list->at - len, len};
}

pk_error *error_no_column(const pk_table *table, struct span name, const char *choices)
{
    AUTO(text_free) struct text word = {0};
    AUTO(text_free) struct text own = {0};
    text_add(&word, name);
    for (size_t i = 0; !choices && i < table->columns.len; i++)
        if (!(table->columns.at[i].flags & COLUMN_PRIVATE)) {
            text_separate(&own, " ");
            text_put(&own, table->columns.at[i].name);
        }
    return error_unknown("column", text_string(&word), choices ? choices : text_string(&own));
}

pk_error *show_columns(pk_table *table, const char *list, const char *choices)
{
    table->shown.len = 0;
    for (uint32_t i = 0; !list && i < table->columns.len; i++)
        NEED(vec_push(&table->shown, i));
    for (struct span rest = span_of(list ? list : ""), name; (name = take_listed(&rest)).len;) {
        size_t at = table_find(table, name);
        if (at == NO_COLUMN || (table->columns.at[at].flags & COLUMN_PRIVATE))
            return error_no_column(table, name, choices);
        NEED(vec_push(&table->shown, (uint32_t)at));
    }
    return table->shown.len ? NULL : errorf(PK_ERROR_USAGE, "--columns needs the name of a column");
}

pk_error *name_filter_start(struct name_filter *filter, const pk_options *options)
{
    filter->names = options->names;
    TRY(pattern_compile(&filter->match, "--match", options->match));
    return pattern_compile(&filter->exclude, "--exclude", options->exclude);
}

void name_filter_free(struct name_filter *filter)
{
    pattern_free(&filter->match);
    pattern_free(&filter->exclude);
}

static bool is_wanted(const struct name_filter *filter, struct span name)
{
    for (struct span rest = span_of(filter->names ? filter->names : ""); rest.len;) {
        struct span wanted = span_until(&rest, '\n');
        bool starts_so = name.len >= wanted.len && span_equal((struct span){name.at, wanted.len}, wanted);
        if (starts_so && (name.len == wanted.len || name_stem(name).len == wanted.len))
            return true;
    }
    return filter->match.given ? pattern_matches(&filter->match, name.at) : !filter->names;
}

bool name_filter_picks(const struct name_filter *filter, struct span name)
{
    return is_wanted(filter, name) && !pattern_matches(&filter->exclude, name.at);
}

static bool picks_row(const struct name_filter *filter, const pk_table *table, const struct row *row)
{
    bool wanted = false;
    for (size_t i = 0; i < table->columns.len; i++) {
        struct span name = cell_span(row->cells[i]);
        if (!(table->columns.at[i].flags & COLUMN_NAME))
            continue;
        if (pattern_matches(&filter->exclude, name.at))
            return false;
        wanted = wanted || is_wanted(filter, name);
    }
    return wanted;
}

/* [total] stays whatever the names say; but if they do not pick it, it is only there to be seen, and is marked so. */
static pk_error *keep_by_name(pk_table *table, const pk_options *options, bool has_total)
{
    AUTO(name_filter_free) struct name_filter filter = {0};
    TRY(name_filter_start(&filter, options));
    size_t kept = 0;
    for (size_t i = 0; i < table->rows.len; i++) {
        bool picked = picks_row(&filter, table, table->rows.at[i]);
        if (has_total && !i && !picked)
            table->rows.at[i]->role = ROW_REST;
        if (picked || (has_total && !i))
            table->rows.at[kept++] = table->rows.at[i];
    }
    table->rows.len = kept;
    return NULL;
}

static pk_error *keep_where(pk_table *table, const char *expression, struct refining *refining)
{
    struct verdicts verdicts;
    size_t kept = 0;
    TRY(evaluate(table, "--where", expression, refining->choices, &verdicts));
    refining->has_total = refining->has_total && verdicts.meets[0];
    for (size_t i = 0; i < table->rows.len; i++)
        if (verdicts.meets[i])
            table->rows.at[kept++] = table->rows.at[i];
    table->rows.len = kept;
    return NULL;
}

static void accumulate(pk_table *table)
{
    size_t from = table_find(table, span_of("self")), to = table_find(table, span_of("cumulative"));
    struct cell sum = {0};
    for (size_t i = 0; to != NO_COLUMN && from != NO_COLUMN && !table->columns.at[to].sql && i < table->rows.len; i++)
        table->rows.at[i]->cells[to] = sum = cell_sum(sum, table->rows.at[i]->cells[from]);
}

pk_error *refine(pk_table *table, const pk_options *options, struct refining refining, size_t *top)
{

    TRY(table_check(table));
    TRY(show_columns(table, options->columns ? options->columns : refining.shown, refining.choices));
    if (has_name_filter(options))
        TRY(keep_by_name(table, options, refining.has_total));
    if (options->where)
        TRY(keep_where(table, options->where, &refining));
    if (options->sort || refining.sort)
        TRY(sort_rows(table, refining.has_total, options->sort ? options->sort : refining.sort, refining.choices));
    if (options->fail_if) /* after the sort, so that the worst rows are named first */
        TRY(gate(table, options, refining));
    accumulate(table);
    size_t limit = options->top != NOT_GIVEN                            ? (size_t)options->top
                   : options->screen && options->width && !options->all ? SCREEN_ROWS
                                                                        : table->rows.len;
    *top = limit + refining.has_total < table->rows.len ? limit + refining.has_total : table->rows.len;
    return table_check(table);
}
