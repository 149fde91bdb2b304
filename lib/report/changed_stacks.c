/* The comparison of two call trees names each row by its path. The page gets the last step, and the row before it. */
#include "report/report.h"

#define STEP " > "

/* A function's name may hold STEP too, so the parent is the longest start of the path that is itself a path. */
static text_id find_parent(const struct strings *paths, struct span path)
{
    for (const char *step; (step = span_find_last(path, STEP));) {
        path = span_between(path.at, step);
        text_id parent = strings_find(paths, path);
        if (parent)
            return parent;
    }
    return 0;
}

pk_error *page_add_changed_stacks(struct page *page, const pk_table *changes)
{
    static const struct column columns[] = {{.name = "id", .unit = UNIT_ID},
                                            {.name = "parent", .unit = UNIT_ID},
                                            {.name = "name", .flags = COLUMN_NAME},
                                            {.name = "old", .unit = UNIT_COST},
                                            {.name = "new", .unit = UNIT_COST},
                                            {.name = "change", .unit = UNIT_COST},
                                            {.name = "significant", .unit = UNIT_ID},
                                            {.name = "sampling_error", .unit = UNIT_COST},
                                            {0}};
    static const struct page_table described = {.key = "changed_stacks",
                                                .columns = "id parent name old new change significant sampling_error",
                                                .room = 800 * KILOBYTE,
                                                .weights = "old new",
                                                .has_total = true};
    AUTO(strings_free) struct strings paths = {0};
    AUTO(table_release) pk_table *table = NULL;
    TRY(page_new_table(columns, &table));
    table->unit = cell_span(table_get(changes, changes->rows.at[0], "unit")).at;
    FOR_ROWS (row, changes)
        TRY_ALLOC(strings_add(&paths, cell_span(table_get(changes, row, "name"))));
    FOR_ROWS (row, changes) {
        struct span path = cell_span(table_get(changes, row, "name"));
        if (span_is(path, "[no symbol]")) /* outermost addresses, which still start the paths below them */
            continue;
        text_id parent = find_parent(&paths, path);
        struct row *step = table_new_row(table, &table->rows, ROW_DATA);
        for (const struct column *column = columns; column->name; column++)
            table_set(table, step, column->name, table_get(changes, row, column->name));
        table_set(table, step, "id", cell_integer(strings_find(&paths, path)));
        table_set(table, step, "parent", cell_integer(parent));
        if (parent)
            table_set(table, step, "name", cell_text(span_from(path, strings_get(&paths, parent).len + strlen(STEP))));
    }
    TRY(table_check(table));
    return page_add(page, &described, table, (struct cell){0});
}
