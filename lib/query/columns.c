#include "query/columns.h"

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
        TRY_ALLOC(vec_push(&table->shown, i));
    for (struct span rest = span_of(list ? list : ""), name; (name = take_listed(&rest)).len;) {
        size_t at = table_find(table, name);
        if (at == NO_COLUMN || (table->columns.at[at].flags & COLUMN_PRIVATE))
            return error_no_column(table, name, choices);
        TRY_ALLOC(vec_push(&table->shown, (uint32_t)at));
    }
    return table->shown.len ? NULL : errorf(PK_ERROR_USAGE, "--columns needs the name of a column");
}
