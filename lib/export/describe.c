/* What the library can do, as tables, from which a front end makes its help. */
#include "formats/reader.h"
#include "views/refine.h"
#include "views/view.h"

static void add_pair(pk_table *table, const char *first, struct span second)
{
    struct row *row = table_new_row(table, &table->rows, ROW_DATA);
    if (row && !table->arena.failed) {
        row->cells[0] = cell_text(span_of(first));
        row->cells[1] = table_text(table, second);
    }
}

static void add_views(pk_table *table)
{
    for (size_t i = 0; i < VIEWS; i++) {
        AUTO(text_free) struct text keys = {0};
        for (size_t j = 1; j < views[i]->grouping_count; j++) {
            text_separate(&keys, " ");
            text_put(&keys, views[i]->groupings[j].key);
        }
        table->arena.failed |= keys.failed;
        add_pair(table, views[i]->name, text_span(&keys));
    }
}

static void add_columns(pk_table *table, const struct column *columns, size_t count)
{
    for (size_t i = 0; i < count && columns[i].name; i++)
        if (!(columns[i].flags & COLUMN_PRIVATE))
            add_pair(table, columns[i].name, span_of(columns[i].help));
}

static pk_error *describe(const char *topic, pk_table *table)
{
    bool of_views = strcmp(topic, "views") == 0, of_formats = strcmp(topic, "formats") == 0;
    const struct column *own = strcmp(topic, "diff") == 0      ? diff_columns
                               : strcmp(topic, "runs") == 0    ? run_columns
                               : strcmp(topic, "history") == 0 ? history_columns
                                                               : NULL;
    table_add_column(table, (struct column){.name = of_views || of_formats ? "name" : "column"});
    table_add_column(table, (struct column){.name = of_views ? "keys" : of_formats ? "view" : "meaning"});
    TRY(table_check(table));
    const struct view *view;
    const struct grouping *grouping;
    if (of_views) {
        add_views(table);
    } else if (of_formats) {
        for (size_t i = 0; i < FORMATS; i++)
            add_pair(table, formats[i].name, span_of(natural_view(formats[i].family)));
    } else if (own) {
        add_columns(table, own, SIZE_MAX);
    } else {
        TRY(view_find(topic, NULL, &view, &grouping));
        add_columns(table, view->columns, view->column_count);
    }
    TRY(table_check(table));
    return show_columns(table, NULL, NULL);
}

pk_error *pk_describe(const char *topic, pk_table **table)
{
    TRY(table_new(table));
    pk_error *error = describe(topic, *table);
    if (error)
        table_release(table);
    return error;
}
