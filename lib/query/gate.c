/* Gates. One never passes for want of data. */
#include "base/utf8.h"
#include "query/account.h"
#include "query/expression.h"
#include "query/refine.h"
#include "table/figures.h"

#include <math.h>

enum { NAMED_ROWS = 20, NAMED_WIDTH = 160 };

static void name_row(pk_table *table, const struct row *row, size_t number)
{
    size_t start = table->tripped.len;
    for (size_t i = 0; i < table->columns.len; i++) {
        const struct column *column = &table->columns.at[i];
        bool names = (column->flags & COLUMN_NAME) || strcmp(column->name, "kind") == 0;
        if (names && row->cells[i].type == PK_TEXT && !(column->flags & COLUMN_PRIVATE)) {
            text_put(&table->tripped, table->tripped.len > start ? " / " : "");
            text_printable(&table->tripped, utf8_fit(cell_span(row->cells[i]), NAMED_WIDTH));
        }
    }
    if (table->tripped.len == start)
        text_printf(&table->tripped, "row %zu", number);
}

/* The figures that the expression read, so that a CI log says by how much. */
static void add_figures(pk_table *table, const struct row *row, const bool *read)
{
    const char *separator = ": ";
    for (size_t i = 0; i < table->columns.len; i++) {
        struct cell cell = row->cells[i];
        if (!read[i] || cell.type == PK_UNKNOWN || cell.type == PK_TEXT)
            continue;
        text_put(&table->tripped, separator);
        text_printable(&table->tripped, span_of(table->columns.at[i].name));
        text_put(&table->tripped, isfinite(cell_number(cell)) ? " = " : " is infinite");
        if (isfinite(cell_number(cell)))
            figure_plain(&table->tripped, cell, table->columns.at[i].unit);
        separator = ", ";
    }
}

static void name_offenders(pk_table *table, const char *expression, struct verdicts verdicts)
{
    size_t count = 0;
    for (size_t i = 0; i < table->rows.len; i++) {
        if (!verdicts.meets[i] || table->rows.at[i]->role == ROW_REST || ++count > NAMED_ROWS)
            continue;
        if (count == 1) {
            text_put(&table->tripped, "the gate (");
            text_printable(&table->tripped, span_of(expression));
            text_put(&table->tripped, ") is met by:");
        }
        text_put(&table->tripped, "\n  ");
        name_row(table, table->rows.at[i], i + 1);
        add_figures(table, table->rows.at[i], verdicts.read);
    }
    if (count > NAMED_ROWS)
        text_printf(&table->tripped, "\n  and %s more, which --where lists",
                    count_text((int64_t)(count - NAMED_ROWS)).at);
    if (count)
        text_string(&table->tripped);
}

/* The name of a column that is read, and is unknown in every row that is tested; or NULL. */
static const char *unknown_column(const pk_table *table, const bool *read)
{
    for (size_t i = 0; i < table->columns.len; i++) {
        bool known = !read[i];
        for (size_t row = 0; !known && row < table->rows.len; row++)
            known = table->rows.at[row]->role != ROW_REST && table->rows.at[row]->cells[i].type != PK_UNKNOWN;
        if (!known)
            return table->columns.at[i].name;
    }
    return NULL;
}

/* A filter takes [total] out of the test, but not if the gate asks for it by name: then it meets the expression under
 * its own name and not under another. */
static pk_error *test_filtered_total(pk_table *table, const char *expression, struct row *total)
{
    struct verdicts verdicts;
    struct row *renamed = table_new_row(table, NULL, ROW_DATA);
    TRY_ALLOC(renamed);
    memcpy(renamed->cells, total->cells, table->columns.len * sizeof(struct cell));
    table_set(table, renamed, "name", cell_text(span_of("")));
    row_vec rows = table->rows;
    enum row_role role = total->role;
    table->rows = (row_vec){.at = (struct row *[]){total, renamed}, .len = 2};
    total->role = ROW_DATA;
    pk_error *error = evaluate(table, "--fail-if", expression, NULL, &verdicts);
    if (!error && !verdicts.meets[1])
        name_offenders(table, expression, verdicts);
    total->role = role;
    table->rows = rows;
    return error;
}

/* What was lost could be anything, so not even a row that meets the gate is believed. */
static pk_error *check_damage(const pk_table *table)
{
    static const enum gap gaps[] = {GAP_CONTRADICTION, GAP_UNREAD};
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        if (table_find_gap(table, gaps[i]))
            return errorf(PK_ERROR_INPUT, UNDECIDED "%s %s", table_find_gap(table, gaps[i]), gap_reason(gaps[i]));
    return NULL;
}

/* The rows that are there are true, and none meets the gate; but others were never looked for. */
static pk_error *check_gaps(const pk_table *table, const pk_options *options, gap_test *test)
{
    for (uint32_t gap = 1; gap; gap <<= 1) {
        const char *path = table_find_gap(table, gap), *advice = "";
        bool matters = !(gap & GAPS_BY_DEFAULT);
        if (path && test)
            TRY(test(table, options, gap, &matters, &advice));
        if (path && matters)
            return errorf(PK_ERROR_INPUT, UNDECIDED "%s %s%s", path, gap_reason(gap), advice);
    }
    return NULL;
}

static pk_error *check_rows(const pk_table *table, const pk_options *options, struct refining refining,
                            const bool *read)
{
    bool filtered = has_name_filter(options) || options->where;
    const char *unknown = unknown_column(table, read);
    if (refining.unmeasured)
        return errorf(PK_ERROR_INPUT, UNDECIDED "nothing was measured, since the total is 0; run for longer");
    if (table->rows.len == refining.has_total && !refining.may_be_empty && (filtered || !refining.needs_no_rows))
        return errorf(PK_ERROR_INPUT, UNDECIDED "no row is left to test; check --name, --match, --exclude and --where");
    if (unknown && !refining.may_be_empty)
        return errorf(PK_ERROR_INPUT, UNDECIDED "%s is unknown in every row; %s", unknown,
                      span_among(span_of(unknown), "p_value significant") ? "it needs four repetitions a side"
                                                                          : "gate on another column");
    return NULL;
}

pk_error *gate(pk_table *table, const pk_options *options, struct refining refining)
{
    struct verdicts verdicts;
    TRY(evaluate(table, "--fail-if", options->fail_if, refining.choices, &verdicts));
    TRY(check_damage(table));
    TRY(check_rows(table, options, refining, verdicts.read));
    name_offenders(table, options->fail_if, verdicts);
    if (!table->tripped.len && refining.total && (!refining.has_total || refining.total->role == ROW_REST))
        TRY(test_filtered_total(table, options->fail_if, refining.total));
    if (table->tripped.len)
        return NULL;
    TRY(check_gaps(table, options, refining.gap_matters));
    return refining.undecided ? errorf(PK_ERROR_INPUT, UNDECIDED "%s", refining.undecided) : NULL;
}
