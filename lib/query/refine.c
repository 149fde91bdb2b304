#include "query/refine.h"

#include "query/expression.h"

enum { SCREEN_ROWS = 40 };

static pk_error *keep_by_name(pk_table *table, const pk_options *options)
{
    AUTO(name_filter_free) struct name_filter filter = {0};
    TRY(name_filter_start(&filter, options));
    size_t kept = 0;
    FOR_ROWS (row, table)
        if (name_filter_picks_row(&filter, table, row))
            table->rows.at[kept++] = row;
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
    refining.total = refining.has_total ? table->rows.at[0] : NULL;
    TRY(table_check(table));
    TRY(show_columns(table, options->columns ? options->columns : refining.shown, refining.choices));
    if (has_name_filter(options) && !refining.picked)
        TRY(keep_by_name(table, options));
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
