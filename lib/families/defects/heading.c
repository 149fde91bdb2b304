/* The heading of the memcheck view, and its notes. They speak of every record, however the rows are grouped. */
#include "base/pattern.h"
#include "base/utf8.h"
#include "families/defects/defects.h"
#include "table/figures.h"
#include "table/names.h"

/* What all the records and processes add up to. */
struct findings {
    int64_t errors, leaks; /* printed records */
    int64_t unrecorded;    /* errors that only a summary counts */
    int64_t leaked[LEAK_KINDS];
    int64_t indirect;      /* by the processes' own figures */
    int64_t allocs, frees; /* UNKNOWN if no process says */
    unsigned tools;        /* a bit for each */
    uint32_t gaps;
    bool has_leak_row;
    bool unplaced;       /* lost bytes that none of Memcheck's records accounts for */
    uint32_t leaker;     /* the node of a process that has a loss record */
    bool several_leaked; /* another has one too */
};

enum { THREAD_TOOLS = 1 << TOOL_HELGRIND | 1 << TOOL_DRD | 1 << TOOL_TSAN };

static bool add_record(const struct facts *facts, uint32_t node, struct findings *findings)
{
    enum tool tool = node_tool(facts, node);
    findings->tools |= 1U << tool;
    int64_t records = amount_or_zero(facts_cost(facts, node, METRIC_CONTEXTS).total);
    enum leak_kind kind = record_leak(facts, node);
    if (kind == NOT_A_LEAK)
        return amount_add(&findings->errors, records);
    if (records) {
        findings->several_leaked |= findings->leaker && findings->leaker != facts->nodes.at[node].parent;
        findings->leaker = facts->nodes.at[node].parent;
    }
    findings->has_leak_row = true;
    findings->unplaced |= tool == TOOL_MEMCHECK && !records && (kind == LEAK_DEFINITE || kind == LEAK_POSSIBLE);
    return amount_add(&findings->leaks, records) &&
           amount_add_known(&findings->leaked[kind], facts_cost(facts, node, METRIC_BYTES).total);
}

static bool add_process(const struct facts *facts, uint32_t node, struct findings *findings)
{
    bool contradicts = facts->inputs.at[facts->nodes.at[node].input].gaps & GAP_CONTRADICTION;
    findings->tools |= 1U << node_tool(facts, node);
    return amount_add(&findings->unrecorded, contradicts ? process_unrecorded(facts, node) : 0) &&
           amount_add_known(&findings->indirect, facts_cost(facts, node, METRIC_INDIRECT).total) &&
           amount_add_known(&findings->allocs, facts_cost(facts, node, METRIC_ALLOCS).total) &&
           amount_add_known(&findings->frees, facts_cost(facts, node, METRIC_FREES).total);
}

static pk_error *add_up(const struct facts *facts, struct findings *findings)
{
    *findings = (struct findings){.allocs = UNKNOWN, .frees = UNKNOWN, .gaps = facts_gaps(facts, CONTENT_DEFECTS)};
    bool fits = true;
    FOR_IDS (node, facts->nodes)
        if (node_item(facts, node)->kind == ITEM_RECORD)
            fits &= add_record(facts, node, findings);
        else if (node_item(facts, node)->kind == ITEM_PROCESS)
            fits &= add_process(facts, node, findings);
    return fits ? NULL : error_overflow();
}

/* Whether a process is a forked copy: its file shows that, or its parent is there with the same command. */
static pk_error *find_fork(const struct facts *facts, bool *found)
{
    AUTO(set_free) program_set programs = {0};
    TRY_ALLOC(programs_collect(facts, &programs));
    *found = false;
    FOR_IDS (id, facts->attributes) {
        const struct attribute *attribute = &facts->attributes.at[id];
        *found |= attribute->key == ATTRIBUTE_PARENT &&
                  (!facts_text(facts, attribute->value).len || forked_from(facts, &programs, attribute->node));
    }
    return NULL;
}

/* One leak that is reported for each kind or process is no sign of a wrapper. */
static pk_error *suggest_hiding(const struct query *query)
{
#define PLACED_LEAKS "FROM record WHERE leak AND records"
    enum { NAME_IN_NOTE = 100 };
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
    if (most < 2 || span_among(name, "main ???"))
        return NULL;
    AUTO(text_free) struct text pattern = {0};
    pattern_add_literal(&pattern, utf8_fit(name, NAME_IN_NOTE));
    note(query->options, "every leak is placed in %.*s; if that wraps the allocator, --hide '^%s' shows its callers",
         SPAN_SHOWN(utf8_fit(name, NAME_IN_NOTE)), text_string(&pattern));
    TRY_ALLOC(!pattern.failed);
    return NULL;
}

static pk_error *advise(const struct query *query, const struct findings *findings)
{
    const pk_options *options = query->options;
    bool forked = false;
    if (findings->leaks > 1)
        TRY(suggest_hiding(query));
    if (findings->unplaced)
        note(options, "some leaks are only in the summary; run with --leak-check=full to see where they come from");
    if (findings->gaps & GAP_NO_LEAK_CHECK)
        note(options, "the log shows no check for leaks; run Valgrind with --leak-check=full, and let it show them");
    if (findings->indirect > findings->leaked[LEAK_INDIRECT])
        note(options, "some indirectly lost bytes are only in the indirect_bytes of the leaks that hold them; for rows "
                      "of their own, run with --show-leak-kinds=all");
    if (findings->several_leaked)
        TRY(find_fork(query->facts, &forked));
    if (forked)
        note(options, "a forked child reports the blocks that it inherited, so a sum can count one more than once; see "
                      "--by process");
    return NULL;
}

/* A sanitizer reports one defect again in each process, so the rows say how many there are. */
static pk_error *count_defects(const struct query *query, bool leaks, int64_t records, const char *noun,
                               struct text *heading)
{
    AUTO(text_free) struct text plural = {0};
    int64_t defects = records;
    if (records)
        TRY(db_value(query->profile->db, &defects,
                     "SELECT sum(CASE WHEN tool THEN 1 ELSE records END) FROM " RECORDS " WHERE leak = %d AND records",
                     leaks));
    text_printf(&plural, "%ss", noun);
    if (defects)
        figure_counted(heading, defects, noun, text_string(&plural));
    else
        text_printf(heading, "no %s", text_string(&plural));
    if (records > defects) {
        text_put(heading, " in ");
        figure_counted(heading, records, "report", "reports");
    }
    TRY_ALLOC(!plural.failed);
    return NULL;
}

static pk_error *add_errors(const struct query *query, const struct findings *findings, struct text *heading)
{
    const char *noun = !(findings->tools & ~(unsigned)THREAD_TOOLS)          ? "thread error"
                       : findings->tools & (THREAD_TOOLS | 1U << TOOL_UBSAN) ? "error"
                                                                             : "memory error";
    if (findings->errors || !findings->unrecorded)
        TRY(count_defects(query, false, findings->errors, noun, heading));
    if (findings->unrecorded) {
        text_put(heading, findings->errors ? " and " : "");
        figure_counted(heading, findings->unrecorded, "error with no record", "errors with no record");
    }
    return NULL;
}

static pk_error *add_leaks(const struct query *query, const struct findings *findings, struct text *heading)
{
    const char *separator = ": ";
    if (!findings->has_leak_row && !(findings->tools & 1U << TOOL_MEMCHECK))
        return NULL;
    text_put(heading, ", ");
    if (findings->leaks)
        TRY(count_defects(query, true, findings->leaks, "leak", heading));
    else
        text_put(heading, findings->has_leak_row                               ? "in the leak summary"
                          : findings->gaps & (GAP_NO_LEAK_CHECK | GAP_STOPPED) ? "no leak check"
                                                                               : "no leaks reported");
    for (size_t kind = 0; kind < LEAK_KINDS; kind++) {
        int64_t bytes = amount_max(findings->leaked[kind], kind == LEAK_INDIRECT ? findings->indirect : 0);
        if (!bytes)
            continue;
        text_put(heading, separator);
        figure_cost(heading, (double)bytes, "bytes");
        text_printf(heading, " %s", leak_phrases[kind]);
        separator = ", ";
    }
    return NULL;
}

pk_error *memcheck_head(struct query *query)
{
    struct span command = facts_text(query->facts, facts_first_input(query->facts, CONTENT_DEFECTS)->subject);
    struct text *heading = query_heading(query), *footer = &query->table->footer;
    struct findings findings;
    TRY(add_up(query->facts, &findings));
    if (command.len && query->table->inputs.len == 1)
        text_printf(heading, "%.60s, ", command.at);
    if (findings.tools) {
        TRY(add_errors(query, &findings, heading));
        TRY(add_leaks(query, &findings, heading));
    } else {
        text_put(heading, "no reports");
    }
    if (findings.gaps & GAP_STOPPED)
        text_put(footer, "a process stopped at an error, so any later ones and its leaks are unknown\n");
    if (findings.allocs != UNKNOWN && findings.frees != UNKNOWN) {
        text_put(footer, "heap: ");
        figure_counted(footer, findings.allocs, "allocation, ", "allocations, ");
        figure_counted(footer, findings.frees, "free\n", "frees\n");
    }
    return advise(query, &findings);
}
