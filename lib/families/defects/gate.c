/* In the memcheck view, no row and an unknown cell are the good result. These are the cases in which they are not. */
#include "families/defects/defects.h"
#include "query/expression.h"
#include "query/refine.h"

/* A table with the view's columns, and a leak of each kind of which nothing more is known. */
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

pk_error *memcheck_check_gate(struct query *query)
{
    const pk_options *options = query->options;
    uint32_t gaps = facts_gaps(query->facts, CONTENT_DEFECTS);
    if (!options->fail_if || query->table->tripped.len)
        return NULL;
    if (!(gaps & (GAP_NO_OCCURRENCES | GAP_NO_LEAK_CHECK)))
        return NULL;
    AUTO(table_release) pk_table *leaks = NULL;
    struct verdicts could;
    TRY(hypothetical_leaks(query->table, &leaks));
    struct cell gate =
        table_printf(leaks, "ifnull((%s\n) AND (%s\n), 1)", options->where ? options->where : "1", options->fail_if);
    TRY(table_check(leaks));
    TRY(evaluate(leaks, "--fail-if", gate.text, NULL, &could));
    if ((gaps & GAP_NO_OCCURRENCES) && reads_any(leaks, could.read, "occurrences"))
        return errorf(PK_ERROR_INPUT, UNDECIDED "the log does not say how often each error happened; gate on records, "
                                                "or run Valgrind with -s, which counts all but those before an exec");
    bool concerns_leaks = query->grouping->parts & PART_PROCESSES
                              ? reads_any(leaks, could.read, "definite indirect possible reachable")
                              : memchr(could.meets, true, LEAK_KINDS) != NULL;
    if ((gaps & GAP_NO_LEAK_CHECK) && concerns_leaks)
        return errorf(PK_ERROR_INPUT, UNDECIDED "Valgrind did not check for leaks; run it with --leak-check=full, or "
                                                "leave them out with \"kind NOT LIKE 'Leak%%'\"");
    return NULL;
}
