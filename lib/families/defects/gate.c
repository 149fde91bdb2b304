/* Which gates a gap in a log leaves undecided. One on errors can do without a leak check, and one that does not count
 * them without their occurrences. */
#include "families/defects/defects.h"
#include "query/expression.h"

/* A table with these columns, and a leak of each kind of which nothing more is known. */
static pk_error *hypothetical_leaks(const pk_table *table, pk_table **leaks)
{
    TRY(table_new(leaks));
    for (size_t i = 0; i < table->columns.len; i++)
        table_add_column(*leaks, table->columns.at[i]);
    TRY(table_check(*leaks));
    for (size_t kind = 0; kind < LEAK_KINDS; kind++) {
        struct row *row = table_new_row(*leaks, &(*leaks)->rows, ROW_DATA);
        table_set(*leaks, row, "kind", cell_text(span_of(leak_kinds[kind])));
        table_set(*leaks, row, "occurrences", cell_integer(1));
        table_set(*leaks, row, "unit", cell_text(span_of("bytes")));
    }
    return table_check(*leaks);
}

static bool reads_any(const pk_table *table, const bool *read, const char *names)
{
    for (size_t i = 0; i < table->columns.len; i++)
        if (read[i] && span_among(span_of(table->columns.at[i].name), names))
            return true;
    return false;
}

pk_error *defects_gap_matters(const pk_table *table, const pk_options *options, enum gap gap, bool *matters,
                              const char **advice)
{
    AUTO(table_release) pk_table *leaks = NULL;
    struct verdicts could;
    if (gap != GAP_NO_OCCURRENCES && gap != GAP_NO_LEAK_CHECK)
        return NULL;
    TRY(hypothetical_leaks(table, &leaks));
    struct cell gate =
        table_printf(leaks, "ifnull((%s\n) AND (%s\n), 1)", options->where ? options->where : "1", options->fail_if);
    TRY(table_check(leaks));
    TRY(evaluate(leaks, "--fail-if", gate.text, NULL, &could));
    bool is_comparison = table_find(table, span_of("change_percent")) != NO_COLUMN;
    if (gap == GAP_NO_OCCURRENCES)
        *matters = reads_any(leaks, could.read, "occurrences");
    else if (options->by && strcmp(options->by, "process") == 0 && !is_comparison)
        *matters = reads_any(leaks, could.read, "definite indirect possible reachable");
    else
        *matters = memchr(could.meets, true, LEAK_KINDS) != NULL;
    if (gap == GAP_NO_LEAK_CHECK)
        *advice = is_comparison ? ", or leave them out with \"unit != 'bytes'\""
                                : ", or leave them out with \"kind NOT LIKE 'Leak%'\"";
    return NULL;
}
