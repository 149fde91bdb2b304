/* A comparison for a person: what did not change is only counted. */
#include "compare/diff_screen.h"
#include "query/screen.h"
#include "table/figures.h"

static struct cell range_of(pk_table *table, const struct row *row, const char *least, const char *most)
{
    AUTO(text_free) struct text text = {0};
    if (table_get(table, row, least).type == PK_UNKNOWN)
        return (struct cell){0};
    figure_cell(&text, table, row, table_find(table, span_of(least)));
    text_put(&text, "..");
    figure_cell(&text, table, row, table_find(table, span_of(most)));
    table->arena.failed |= text.failed;
    return table_text(table, text_span(&text));
}

/* "f({int => long})": only the part that differs is given twice. */
static struct cell both_names(pk_table *table, struct span before, struct span after)
{
    size_t start = 0;
    while (start < before.len && start < after.len && before.at[start] == after.at[start] && before.at[start++] != '(')
        ;
    size_t end = span_ends(before, ")") && span_ends(after, ")") && start < before.len && start < after.len;
    return table_printf(table, "%.*s{%.*s => %.*s}%s", (int)start, after.at, (int)(before.len - start - end),
                        before.at + start, (int)(after.len - start - end), after.at + start, end ? ")" : "");
}

static bool outcome_changed(const pk_table *table, const struct row *row)
{
    return !span_equal(cell_span(table_get(table, row, "old_outcome")),
                       cell_span(table_get(table, row, "new_outcome")));
}

static const char *outcome_of(const pk_table *table, const struct row *row, const char *column)
{
    struct span outcome = cell_span(table_get(table, row, column));
    return outcome.len ? outcome.at : "ran";
}

static void format_row(pk_table *table, struct row *row, bool repeated)
{
    struct span status = cell_span(table_get(table, row, "status"));
    struct cell old_name = table_get(table, row, "old_name"), significant = table_get(table, row, "significant");
    bool added = span_is(status, "added"), grew = cell_number(table_get(table, row, "change")) > 0;
    if (repeated) {
        table_set(table, row, "old_range", range_of(table, row, "old_min", "old_max"));
        table_set(table, row, "new_range", range_of(table, row, "new_min", "new_max"));
    }
    if (significant.type != PK_UNKNOWN)
        table_set(table, row, "verdict", cell_text(span_of(!significant.integer ? "noise" : grew ? "grew" : "shrank")));
    struct cell error = table_get(table, row, "sampling_error");
    double size = cell_number(table_get(table, row, "size"));
    if (size > 0 && size <= cell_number(error))
        table_set(table, row, "verdict", cell_text(span_of("chance")));
    if (added || span_is(status, "removed")) {
        table_set(table, row, added ? "old" : "new", cell_text(span_of("-")));
        table_set(table, row, "change_percent", cell_text(span_of(added ? "new" : "gone")));
    }
    if (span_is(status, "changed") && outcome_changed(table, row))
        table_set(table, row, "outcome",
                  table_printf(table, "%s -> %s", outcome_of(table, row, "old_outcome"),
                               outcome_of(table, row, "new_outcome")));
    if (old_name.type == PK_TEXT)
        table_set(table, row, "name", both_names(table, cell_span(old_name), cell_span(table_get(table, row, "name"))));
}

void diff_lay_out(pk_table *table, size_t top, bool repeated, bool adds)
{
    size_t kept = 0, count = table->rows.len;
    bool has_total = count && span_is(cell_span(table_get(table, table->rows.at[0], "name")), "[total]");
    for (size_t i = 0; i < count; i++) {
        struct row *row = table->rows.at[i];
        bool is_zero = table_get(table, row, "change").type != PK_UNKNOWN &&
                       cell_number(table_get(table, row, "change")) == 0 && !outcome_changed(table, row);
        if ((has_total && !i) || (!is_zero && !span_is(cell_span(table_get(table, row, "status")), "same")))
            table->rows.at[kept++] = row;
    }
    table->rows.len = kept;
    top = top < kept ? top : kept;
    row_vec rows = {0};
    for (size_t i = 0; i < top; i++) {
        format_row(table, table->rows.at[i], repeated);
        table_keep_row(table, &rows, table->rows.at[i]);
    }
    if (has_total && table->rows.at[0]->role == ROW_DATA)
        table->rows.at[0]->role = ROW_STRONG;
    screen_columns(table,
                   repeated ? "old old_range new new_range change_percent verdict outcome name"
                            : "old new change change_percent verdict outcome name",
                   top);
    if (!repeated && pk_table_column(table, "verdict") != SIZE_MAX && top)
        text_put(&table->footer, "chance: the change is within sampling error; record for longer, or several times\n");
    struct row *rest = screen_rest(table, &rows, top, kept, adds);
    if (rest && count > kept)
        table_set(table, rest, "name",
                  table_printf(table, "%s more changed (--all), %s unchanged", count_text((int64_t)(kept - top)).at,
                               count_text((int64_t)(count - kept)).at));
    else if (count > kept)
        screen_row(table, &rows, ROW_REST, table_printf(table, "%s unchanged", count_text((int64_t)(count - kept)).at));
    table_replace_rows(table, &rows);
}
