/* Which gates a gap in a log leaves undecided. One on errors can do without a leak check, and one that does not count
 * them without their occurrences. To tell, the gate is tried on a defect of each sort of which nothing more is known.
 */
#include "families/defects/defects.h"
#include "query/expression.h"
#include "query/name_filter.h"

/* The sorts, as bits. The leaks come first, in their own order. */
enum {
    DEFINITE = 1 << LEAK_DEFINITE,
    POSSIBLE = 1 << LEAK_POSSIBLE,
    REACHABLE = 1 << LEAK_REACHABLE,
    LEAKS = (1 << LEAK_KINDS) - 1,
    UNINITIALISED = 3 << LEAK_KINDS,
    THREAD_ERRORS = 7 << (LEAK_KINDS + 2),
};

static const char *const error_kinds[] = {"UninitCondition", "UninitValue", "Race",         "ConflictingAccess",
                                          "data-race",       "InvalidRead", "InvalidWrite", "InvalidFree"};

struct trial {
    pk_table *table;
    const bool *read; /* by column */
    unsigned met;     /* the sorts that could meet the gate */
};

static void trial_free(struct trial *trial)
{
    table_release(&trial->table);
}

static void add_defect(pk_table *table, const char *kind, bool is_leak)
{
    struct row *row = table_new_row(table, &table->rows, ROW_DATA);
    table_set(table, row, "kind", cell_text(span_of(kind)));
    table_set(table, row, "unit", cell_text(span_of(is_leak ? "bytes" : "occurrences")));
    for (struct span rest = span_of(is_leak ? "occurrences" : "bytes blocks indirect_bytes"); row && rest.len;) {
        size_t column = table_find(table, span_word(&rest));
        if (column != NO_COLUMN)
            row->cells[column] = cell_integer(is_leak);
    }
}

static pk_error *try_gate(const pk_table *table, const pk_options *options, struct trial *trial)
{
    struct verdicts could;
    TRY(table_new(&trial->table));
    for (size_t i = 0; i < table->columns.len; i++)
        table_add_column(trial->table, table->columns.at[i]);
    TRY(table_check(trial->table));
    for (size_t i = 0; i < LEAK_KINDS + COUNT_OF(error_kinds); i++)
        add_defect(trial->table, i < LEAK_KINDS ? leak_kinds[i] : error_kinds[i - LEAK_KINDS], i < LEAK_KINDS);
    struct cell gate = table_printf(trial->table, "ifnull((%s\n) AND (%s\n), 1)", options->where ? options->where : "1",
                                    options->fail_if);
    TRY(table_check(trial->table));
    TRY(evaluate(trial->table, "--fail-if", gate.text, NULL, &could));
    trial->read = could.read;
    for (size_t i = 0; i < trial->table->rows.len; i++)
        trial->met |= could.meets[i] ? 1U << i : 0;
    return NULL;
}

static bool reads_any(const struct trial *trial, const char *names)
{
    for (size_t i = 0; i < trial->table->columns.len; i++)
        if (trial->read[i] && span_among(span_of(trial->table->columns.at[i].name), names))
            return true;
    return false;
}

/* A process's row has a column for each kind of leak, and counts its errors together. */
static unsigned sorts_in_process(const struct trial *trial)
{
    return (reads_any(trial, "definite") ? DEFINITE : 0U) | (reads_any(trial, "indirect") ? 1U << LEAK_INDIRECT : 0U) |
           (reads_any(trial, "possible") ? POSSIBLE : 0U) | (reads_any(trial, "reachable") ? REACHABLE : 0U) |
           (reads_any(trial, "errors contexts") ? ~(unsigned)LEAKS : 0U);
}

/* To leave a check out on both sides of a comparison is a choice, and compares like with like. */
static bool is_on_both_sides(const pk_table *table, enum gap gap)
{
    bool on_side[2] = {false, false};
    for (size_t i = 0; i < table->account.len; i++)
        on_side[table->account.at[i].is_baseline] |= (table->account.at[i].gaps & gap) != 0;
    return on_side[0] && on_side[1];
}

static bool is_comparison(const pk_table *table)
{
    return table_find(table, span_of("change_percent")) != NO_COLUMN;
}

/* Defects with no function share a row of a comparison, so a new one shows only as that row's growth. */
static bool names_matter(const pk_table *table, const pk_options *options, const struct trial *trial)
{
    if (has_name_filter(options) || reads_any(trial, "function stack stacks name"))
        return true;
    FOR_ROWS (row, table) {
        struct cell change = table_get(table, row, "change");
        if (is_comparison(table) ? reads_any(trial, "status") && change.type != PK_UNKNOWN && cell_number(change) > 0
                                 : reads_any(trial, "file line") && table_get(table, row, "file").type == PK_UNKNOWN)
            return true;
    }
    return false;
}

static bool could_be_met(const pk_table *table, const pk_options *options, const struct trial *trial, enum gap gap)
{
    switch (gap) {
    case GAP_NO_OCCURRENCES:
        return reads_any(trial, "occurrences");
    case GAP_UNNAMED_PLACES:
        return names_matter(table, options, trial);
    case GAP_NO_UNINITIALISED:
        return (trial->met & UNINITIALISED) && !is_on_both_sides(table, gap);
    case GAP_NO_POSSIBLE_LEAKS:
        return (trial->met & POSSIBLE) && !is_on_both_sides(table, gap);
    case GAP_NO_REACHABLE_BLOCKS:
        return trial->met == REACHABLE;
    case GAP_UNPLACED_LEAKS:
        return (trial->met & DEFINITE) &&
               (has_name_filter(options) || reads_any(trial, "function file line object stack stacks records status"));
    case GAP_THREADS_ONLY:
        return trial->met && !(trial->met & THREAD_ERRORS);
    default:
        return trial->met & LEAKS;
    }
}

pk_error *defects_gap_matters(const pk_table *table, const pk_options *options, enum gap gap, bool *matters,
                              const char **advice)
{
    AUTO(trial_free) struct trial trial = {0};
    if (!(gap &
          (GAP_NO_OCCURRENCES | GAP_NO_LEAK_CHECK | GAP_NO_UNINITIALISED | GAP_NO_POSSIBLE_LEAKS | GAPS_BY_DEFAULT)))
        return NULL;
    TRY(try_gate(table, options, &trial));
    if (options->by && strcmp(options->by, "process") == 0 && !is_comparison(table))
        trial.met = sorts_in_process(&trial);
    *matters = could_be_met(table, options, &trial, gap);
    if (gap == GAP_NO_LEAK_CHECK)
        *advice = is_comparison(table) ? ", or leave them out with \"unit != 'bytes'\""
                                       : ", or leave them out with \"kind NOT LIKE 'Leak%'\"";
    else if (!is_comparison(table) && (gap == GAP_NO_UNINITIALISED || gap == GAP_NO_POSSIBLE_LEAKS))
        *advice = ", or gate only on other kinds";
    return NULL;
}
