/* The heading of the memcheck view, and its notes. They speak of every record, however the rows are grouped. */
#include "table/figures.h"
#include "table/names.h"
#include "views/memcheck.h"

const char *const kinds_of_leak[KINDS_OF_LEAK][2] = {{"Leak_DefinitelyLost", "definitely lost"},
                                                     {"Leak_IndirectlyLost", "indirectly lost"},
                                                     {"Leak_PossiblyLost", "possibly lost"},
                                                     {"Leak_StillReachable", "still reachable"}};

size_t kind_of_leak(struct span kind)
{
    size_t position = 0;
    while (position < KINDS_OF_LEAK && !span_is(kind, kinds_of_leak[position][0]))
        position++;
    return position;
}

struct findings {
    int64_t errors, leaks; /* printed records */
    int64_t leaked[KINDS_OF_LEAK];
    int64_t allocs, frees; /* UNKNOWN if no process says */
    bool has_leak_row;
    bool unplaced;       /* lost bytes that no record accounts for */
    bool uncounted;      /* a record whose occurrences are unknown */
    uint32_t leaker;     /* the PID of a process that has a loss record */
    bool several_leaked; /* another has one too */
};

static bool add_known(int64_t *sum, int64_t amount)
{
    if (amount == UNKNOWN)
        return true;
    *sum = amount_or_zero(*sum);
    return amount_add(sum, amount);
}

static bool add_record(const struct facts *facts, uint32_t node, struct findings *findings)
{
    const struct item *item = node_item(facts, node);
    int64_t records = amount_or_zero(facts_cost(facts, node, METRIC_CONTEXTS).total);
    findings->uncounted |= records && !facts_find_cost(facts, node, METRIC_OCCURRENCES);
    size_t kind = item->flags & ITEM_LEAK ? kind_of_leak(facts_text(facts, item->object)) : KINDS_OF_LEAK;
    if (kind == KINDS_OF_LEAK)
        return amount_add(&findings->errors, records);
    uint32_t pid = facts->nodes.at[facts->nodes.at[node].parent].instance;
    if (records && pid) {
        findings->several_leaked |= findings->leaker && findings->leaker != pid;
        findings->leaker = pid;
    }
    findings->has_leak_row = true;
    findings->unplaced |=
        !records && (METRIC_DEFINITE + kind == METRIC_DEFINITE || METRIC_DEFINITE + kind == METRIC_POSSIBLE);
    return amount_add(&findings->leaks, records) &&
           add_known(&findings->leaked[kind], facts_cost(facts, node, METRIC_BYTES).total);
}

static pk_error *sum_up(const struct facts *facts, struct findings *findings)
{
    *findings = (struct findings){.allocs = UNKNOWN, .frees = UNKNOWN};
    bool fits = true;
    FOR_IDS (node, facts->nodes)
        if (node_item(facts, node)->kind == ITEM_RECORD)
            fits &= add_record(facts, node, findings);
        else if (node_item(facts, node)->kind == ITEM_PROCESS)
            fits &= add_known(&findings->allocs, facts_cost(facts, node, METRIC_ALLOCS).total) &&
                    add_known(&findings->frees, facts_cost(facts, node, METRIC_FREES).total);
    return fits ? NULL : error_overflow();
}

/* One leak that is reported for each kind or process is no sign of a wrapper. */
static pk_error *suggest_hiding(const struct query *query)
{
#define PLACED_LEAKS "FROM record WHERE leak AND records"
    sqlite3 *db = query->profile->db;
    int64_t function, other, most;
    TRY(db_value(db, &function, "SELECT function " PLACED_LEAKS " AND function"));
    if (function == UNKNOWN)
        return NULL;
    TRY(db_value(db, &other, "SELECT function " PLACED_LEAKS " AND function != %lld", (long long)function));
    if (other != UNKNOWN)
        return NULL;
    TRY(db_value(db, &most, "SELECT count(*) " PLACED_LEAKS " GROUP BY kind, pid ORDER BY 1 DESC"));
    struct span name = name_stem(facts_text(query->facts, (text_id)function));
    if (most > 1 && !span_among(name, "main ???"))
        note(query->options,
             "every leak is placed in %.*s; if that wraps the allocator, --hide '^%.*s' shows its callers",
             SPAN_SHOWN(name), SPAN_SHOWN(name));
    return NULL;
}

static pk_error *advise(const struct query *query, const struct findings *findings)
{
    const pk_options *options = query->options;
    if (findings->leaks > 1)
        TRY(suggest_hiding(query));
    if (findings->unplaced)
        note(options, "some leaks are only in the summary; run with --leak-check=full to see where they come from");
    if (findings->several_leaked && query->table->inputs.len == 1)
        note(options, "a forked child reports the blocks that it inherited, so a sum can count one more than once; see "
                      "--by process");
    /* Here an unknown cell is no good news: the error did happen. */
    if (findings->uncounted && options->fail_if && span_find(span_of(options->fail_if), "occurrences"))
        return errorf(PK_ERROR_INPUT, "the gate cannot be decided: the log does not say how often each error happened; "
                                      "run Valgrind with -s, or gate on records");
    return NULL;
}

static void add_findings(struct text *heading, const struct findings *findings)
{
    const char *separator = ": ";
    if (findings->errors)
        figure_counted(heading, findings->errors, "memory error, ", "memory errors, ");
    else
        text_put(heading, "no memory errors, ");
    if (findings->leaks)
        figure_counted(heading, findings->leaks, "leak", "leaks");
    else
        text_put(heading, findings->has_leak_row ? "in the leak summary" : "no leaks reported");
    for (size_t kind = 0; kind < KINDS_OF_LEAK; kind++)
        if (findings->leaked[kind]) {
            text_put(heading, separator);
            figure_cost(heading, (double)findings->leaked[kind], "bytes");
            text_printf(heading, " %s", kinds_of_leak[kind][1]);
            separator = ", ";
        }
}

pk_error *memcheck_head(struct query *query)
{
    struct span command = facts_text(query->facts, facts_first_input(query->facts, FAMILY_MEMCHECK)->subject);
    struct text *heading = query_heading(query), *footer = &query->table->footer;
    struct findings findings;
    TRY(sum_up(query->facts, &findings));
    if (command.len && query->table->inputs.len == 1)
        text_printf(heading, "%.60s, ", command.at);
    add_findings(heading, &findings);
    if (findings.allocs != UNKNOWN && findings.frees != UNKNOWN) {
        text_put(footer, "heap: ");
        figure_counted(footer, findings.allocs, "allocation, ", "allocations, ");
        figure_counted(footer, findings.frees, "free\n", "frees\n");
    }
    return advise(query, &findings);
}
