#include "query/screen.h"

#include "query/refine.h"
#include "table/figures.h"

void screen_columns(pk_table *table, const char *list, size_t top)
{
    table->shown.len = 0;
    table->is_screen = true;
    for (struct span rest = span_of(list), name; (name = take_listed(&rest)).len;) {
        size_t at = table_find(table, name), row = 0;
        if (at == NO_COLUMN)
            continue;
        while (row < top && table->rows.at[row]->cells[at].type == PK_UNKNOWN)
            row++;
        if (row < top || !top || !rest.len)
            table->arena.failed |= !vec_push(&table->shown, (uint32_t)at);
    }
}

void screen_add_columns(pk_table *table, const char *order)
{
    for (struct span rest = span_of(order), key; table->shown.len && (key = take_listed(&rest)).len;) {
        size_t at = table_find(table, span_until(&key, ':')), last = table->shown.len - 1;
        if (at == NO_COLUMN || pk_table_column(table, table->columns.at[at].name) != SIZE_MAX)
            continue;
        uint32_t name = table->shown.at[last];
        table->shown.at[last] = (uint32_t)at;
        table->arena.failed |= !vec_push(&table->shown, name);
    }
}

struct row *screen_row(pk_table *table, row_vec *rows, enum row_role role, struct cell text)
{
    struct row *row = table_new_row(table, rows, role);
    if (row && table->shown.len)
        row->cells[table->shown.at[table->shown.len - 1]] = text;
    return row;
}

struct row *screen_rest(pk_table *table, row_vec *rows, size_t first, size_t end, bool adds)
{
    AUTO(text_free) struct text text = {0};
    if (first >= end || !table->shown.len)
        return NULL;
    figure_count(&text, (int64_t)(end - first));
    text_put(&text, " more (--all)");
    size_t last = table->shown.at[table->shown.len - 1];
    if (table->columns.at[last].unit != UNIT_TEXT) {
        text_printf(&table->footer, "%s\n", text_string(&text));
        table->arena.failed |= text.failed;
        return NULL;
    }
    struct row *row = screen_row(table, rows, ROW_REST, table_text(table, text_span(&text)));
    for (size_t column = 0; row && adds && column < table->columns.len; column++)
        for (size_t i = first; (table->columns.at[column].flags & COLUMN_ADDS) && i < end; i++)
            row->cells[column] = cell_sum(row->cells[column], table->rows.at[i]->cells[column]);
    table->arena.failed |= text.failed;
    return row;
}

void screen_rows(pk_table *table, size_t top)
{
    row_vec rows = {0};
    size_t estimated = table_find(table, span_of("estimated"));
    for (size_t i = 0; i < top; i++) {
        struct row *row = table->rows.at[i];
        row->estimated = estimated != NO_COLUMN && cell_number(row->cells[estimated]) != 0;
        table_keep_row(table, &rows, row);
    }
    screen_rest(table, &rows, top, table->rows.len, true);
    table_replace_rows(table, &rows);
}
