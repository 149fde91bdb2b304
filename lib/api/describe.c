/* What the library can do, as tables, from which a front end makes its help. */
#include "api/store.h"
#include "compare/diff.h"
#include "compare/history.h"
#include "families/catalog.h"
#include "formats/reader.h"
#include "query/columns.h"

static pk_error *add_columns(pk_table *table, const char *const *names)
{
    for (; *names; names++)
        table_add_column(table, (struct column){.name = *names});
    return table_check(table);
}

/* Takes a text for each column. */
static void add_row(pk_table *table, const char *const *texts, size_t count)
{
    struct row *row = table_new_row(table, &table->rows, ROW_DATA);
    for (size_t i = 0; row && i < count; i++)
        row->cells[i] = table_text(table, span_of(texts[i] ? texts[i] : ""));
}

static pk_error *describe_views(pk_table *table)
{
    TRY(add_columns(table, (const char *[]){"name", "keys", NULL}));
    FOR_FAMILIES (family, &profkit_catalog)
        FOR_VIEWS (view, family) {
            AUTO(text_free) struct text keys = {0};
            for (size_t i = 1; i < view->grouping_count; i++) {
                text_separate(&keys, " ");
                text_put(&keys, view->groupings[i].key);
            }
            add_row(table, (const char *[]){view->name, text_string(&keys)}, 2);
            table->arena.failed |= keys.failed;
        }
    return NULL;
}

static pk_error *describe_commands(pk_table *table)
{
    TRY(add_columns(table, (const char *[]){"name", "summary", "examples", "options", "alias", NULL}));
    FOR_FAMILIES (family, &profkit_catalog)
        FOR_VIEWS (view, family) {
            AUTO(text_free) struct text options = {0};
            text_put(&options, view->options ? view->options : "");
            if (view->grouping_count > 1)
                text_put(&options, options.len ? " by" : "by");
            const char *texts[] = {view->name, view->summary, view->examples, text_string(&options), view->alias};
            add_row(table, texts, COUNT_OF(texts));
            table->arena.failed |= options.failed;
        }
    return NULL;
}

static pk_error *describe_formats(pk_table *table)
{
    TRY(add_columns(table, (const char *[]){"name", "view", NULL}));
    for (size_t i = 0; i < FORMATS; i++)
        add_row(table, (const char *[]){formats[i].name, natural_view(&profkit_catalog, formats[i].contents)}, 2);
    return NULL;
}

static pk_error *describe_columns(const char *command, pk_table *table)
{
    const struct column *columns = strcmp(command, "diff") == 0      ? diff_columns
                                   : strcmp(command, "runs") == 0    ? run_columns
                                   : strcmp(command, "history") == 0 ? history_columns
                                                                     : NULL;
    size_t count = SIZE_MAX;
    if (!columns) {
        struct view_choice choice;
        TRY(view_find(&profkit_catalog, command, NULL, &choice));
        columns = choice.view->columns;
        count = choice.view->column_count;
    }
    TRY(add_columns(table, (const char *[]){"column", "meaning", NULL}));
    for (size_t i = 0; i < count && columns[i].name; i++)
        if (!(columns[i].flags & COLUMN_PRIVATE))
            add_row(table, (const char *[]){columns[i].name, columns[i].help}, 2);
    return NULL;
}

static pk_error *describe(const char *topic, pk_table *table)
{
    TRY(strcmp(topic, "views") == 0      ? describe_views(table)
        : strcmp(topic, "commands") == 0 ? describe_commands(table)
        : strcmp(topic, "formats") == 0  ? describe_formats(table)
                                         : describe_columns(topic, table));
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
