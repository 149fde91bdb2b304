/* A table as the page's JSON, with as many of its weightiest rows as there is room for. */
#include "query/refine.h"
#include "render/render.h"
#include "report/report.h"
#include "table/names.h"

#include <math.h>

enum { BRIEF_WIDTH = 72 };

struct entry {
    size_t position;
    double weight;
    size_t start, len; /* in `rows` */
};

struct packer {
    struct page *page;
    const struct page_table *described;
    const pk_table *table;
    id_vec columns;
    VEC(struct entry) entries;
    size_t kept;
    struct text rows;
};

static void packer_free(struct packer *packer)
{
    vec_free(&packer->columns);
    vec_free(&packer->entries);
    text_free(&packer->rows);
}

static pk_error *find_columns(const pk_table *table, const char *list, id_vec *positions)
{
    for (struct span rest = span_of(list ? list : ""), name; (name = take_listed(&rest)).len;) {
        size_t position = table_find(table, name);
        TRY_ALLOC(position == NO_COLUMN || vec_push(positions, (uint32_t)position));
    }
    return NULL;
}

static int by_falling_weight(const void *a, const void *b)
{
    const struct entry *left = a, *right = b;
    return left->weight != right->weight ? ORDER(right->weight, left->weight) : ORDER(left->position, right->position);
}

static int by_position(const void *a, const void *b)
{
    return ORDER(((const struct entry *)a)->position, ((const struct entry *)b)->position);
}

static pk_error *weigh_rows(struct packer *packer)
{
    const pk_table *table = packer->table;
    AUTO(vec_free) id_vec weights = {0};
    TRY(find_columns(table, packer->described->weights, &weights));
    for (size_t i = 0; i < table->rows.len; i++) {
        double weight = !i && packer->described->has_total ? (double)INFINITY : 0;
        for (size_t at = 0; at < weights.len; at++)
            weight = fmax(weight, fabs(cell_number(table->rows.at[i]->cells[weights.at[at]])));
        TRY_ALLOC(vec_push(&packer->entries, (struct entry){.position = i, .weight = weight}));
    }
    array_sort(packer->entries.at, packer->entries.len, sizeof(struct entry), by_falling_weight);
    return NULL;
}

static void add_brief(struct page *page, text_id id, struct span name)
{
    AUTO(text_free) struct text printable = {0};
    AUTO(text_free) struct text brief = {0};
    text_printable(&printable, name);
    name_shorten(&brief, text_span(&printable), BRIEF_WIDTH);
    text_separate(&page->briefs, ",");
    text_printf(&page->briefs, "[%u,", id);
    json_string(&page->briefs, text_span(&brief), true);
    text_char(&page->briefs, ']');
    page->briefs.failed |= printable.failed || brief.failed;
}

/* Each text is in the page once, and a cell has its number, from 1. */
static text_id number_of(struct page *page, const struct column *column, struct span text)
{
    text_id id = strings_find(&page->texts, text);
    if (id)
        return id;
    id = strings_add(&page->texts, text);
    page->strings.failed |= !id;
    text_separate(&page->strings, ",");
    json_string(&page->strings, text, true);
    if (text.len > BRIEF_WIDTH && (column->flags & (COLUMN_NAME | COLUMN_VERBATIM)) == COLUMN_NAME &&
        (span_find(text, "(") || span_find(text, "<")))
        add_brief(page, id, text);
    return id;
}

static void encode_row(struct packer *packer, const struct row *row)
{
    for (size_t i = 0; i < packer->columns.len; i++) {
        const struct column *column = &packer->table->columns.at[packer->columns.at[i]];
        struct cell cell = row->cells[packer->columns.at[i]];
        text_char(&packer->rows, i ? ',' : '[');
        if (column->unit == UNIT_TEXT && cell.type != PK_UNKNOWN)
            text_integer(&packer->rows, number_of(packer->page, column, cell_span(cell)));
        else if (column->unit == UNIT_PERCENT && cell_number(cell) != 0 && fabs(cell_number(cell)) < 0.00005)
            text_printf(&packer->rows, "%.0e", cell_number(cell)); /* which would be rounded to nothing */
        else
            json_cell(&packer->rows, cell, column->unit, true);
    }
    text_char(&packer->rows, ']');
}

/* Leaves the rows that fit at the start of the entries, in the table's order. */
static void pack_rows(struct packer *packer)
{
    const struct page *page = packer->page;
    size_t limit = page->strings.len + page->briefs.len + packer->described->room / page->sharers;
    while (packer->kept < packer->entries.len &&
           page->strings.len + page->briefs.len + packer->rows.len + packer->kept <= limit) {
        struct entry *entry = &packer->entries.at[packer->kept++];
        entry->start = packer->rows.len;
        encode_row(packer, packer->table->rows.at[entry->position]);
        entry->len = packer->rows.len - entry->start;
    }
    array_sort(packer->entries.at, packer->kept, sizeof(struct entry), by_position);
}

static void put_left_out(struct text *out, const struct packer *packer)
{
    const struct page_table *described = packer->described;
    struct cell sum = {0}, most = {0};
    if (packer->kept == packer->entries.len)
        return;
    for (size_t i = packer->kept; described->adds && i < packer->entries.len; i++)
        sum = cell_sum(
            sum, table_get(packer->table, packer->table->rows.at[packer->entries.at[i].position], described->adds));
    if (described->weights)
        most = cell_real(packer->entries.at[packer->kept].weight);
    text_printf(out, ",\"leftOut\":{\"rows\":%zu,\"sum\":", packer->entries.len - packer->kept);
    json_cell(out, sum, UNIT_COST, true);
    text_put(out, ",\"most\":");
    json_cell(out, most, UNIT_COST, true);
    text_char(out, '}');
}

static void put_member(struct text *out, const char *name, struct span value)
{
    text_printf(out, ",\"%s\":", name);
    json_string(out, value, true);
}

static void put_heading(struct text *out, const pk_table *table)
{
    AUTO(text_free) struct text lines = {0};
    for (struct span rest = text_span(&table->heading); rest.len;) {
        text_separate(&lines, "\n");
        text_printable(&lines, span_until(&rest, HEADING_BREAK));
    }
    put_member(out, "heading", text_span(&lines));
    out->failed |= lines.failed;
}

/* Leaves the table's object open. */
static void start_table(struct page *page, const char *key)
{
    text_separate(&page->tables, ",\n");
    text_printf(&page->tables, "{\"key\":\"%s\",\"notes\":[", key);
    text_add(&page->tables, text_span(&page->notes));
    text_char(&page->tables, ']');
    page->notes.len = 0;
    if (page->event)
        put_member(&page->tables, "event", span_of(page->event));
    if (page->thread)
        text_printf(&page->tables, ",\"thread\":%u", page->thread);
}

static void put_columns(struct text *out, const struct packer *packer)
{
    text_put(out, ",\"columns\":[");
    for (size_t i = 0; i < packer->columns.len; i++) {
        const struct column *column = &packer->table->columns.at[packer->columns.at[i]];
        text_printf(out, "%s{\"name\":\"%s\",\"text\":%s", i ? "," : "", column->name,
                    column->unit == UNIT_TEXT ? "true" : "false");
        put_member(out, "help", span_of(column->help ? column->help : ""));
        text_char(out, '}');
    }
    text_char(out, ']');
}

pk_error *page_add(struct page *page, const struct page_table *described, const pk_table *table, struct cell whole)
{
    AUTO(packer_free) struct packer packer = {.page = page, .described = described, .table = table};
    struct text *out = &page->tables;
    TRY(find_columns(table, described->columns, &packer.columns));
    TRY(weigh_rows(&packer));
    pack_rows(&packer);
    TRY_ALLOC(!packer.rows.failed);
    start_table(page, described->key);
    put_member(out, "view", span_of(described->view ? described->view : ""));
    put_heading(out, table);
    put_member(out, "footer", text_span(&table->footer));
    put_member(out, "unit", span_of(table->unit ? table->unit : ""));
    text_put(out, ",\"whole\":");
    json_cell(out, whole, UNIT_COST, true);
    put_left_out(out, &packer);
    put_columns(out, &packer);
    text_put(out, ",\"rows\":[");
    for (size_t i = 0; i < packer.kept; i++) {
        text_put(out, i ? "," : "");
        text_add(out,
                 (struct span){.at = packer.rows.at + packer.entries.at[i].start, .len = packer.entries.at[i].len});
    }
    text_put(out, "]}");
    return NULL;
}

pk_error *page_note_missing(struct page *page, const char *key, pk_error *error)
{
    if (!error || pk_error_code(error) != PK_ERROR_INPUT)
        return error;
    start_table(page, key);
    put_member(&page->tables, "missing", span_of(pk_error_message(error)));
    text_char(&page->tables, '}');
    pk_error_free(error);
    return NULL;
}

pk_error *page_new_table(const struct column *columns, pk_table **table)
{
    TRY(table_new(table));
    for (; columns->name; columns++)
        table_add_column(*table, *columns);
    return table_check(*table);
}

pk_error *page_query(struct page *page, pk_profile *profile, const struct page_table *described, pk_table **table)
{
    pk_options options = page->options;
    options.by = described->by;
    options.sort = described->sort;
    options.columns = described->columns;
    return pk_view(profile, described->view, &options, table);
}
