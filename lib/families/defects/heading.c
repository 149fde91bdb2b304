/* The heading of the memcheck view, and its notes. They speak of every record, however the rows are grouped. */
#include "base/pattern.h"
#include "base/utf8.h"
#include "families/defects/defects.h"
#include "table/figures.h"
#include "table/names.h"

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
    enum leak_kind kind = item->flags & ITEM_LEAK ? kind_of_leak(facts_text(facts, item->category)) : NOT_A_LEAK;
    if (kind == NOT_A_LEAK)
        return amount_add(&findings->errors, records);
    if (records) {
        findings->several_leaked |= findings->leaker && findings->leaker != facts->nodes.at[node].parent;
        findings->leaker = facts->nodes.at[node].parent;
    }
    findings->has_leak_row = true;
    findings->unplaced |= !records && (kind == LEAK_DEFINITE || kind == LEAK_POSSIBLE);
    return amount_add(&findings->leaks, records) &&
           add_known(&findings->leaked[kind], facts_cost(facts, node, METRIC_BYTES).total);
}

static bool add_process(const struct facts *facts, uint32_t node, struct findings *findings)
{
    return add_known(&findings->indirect, facts_cost(facts, node, METRIC_INDIRECT).total) &&
           add_known(&findings->allocs, facts_cost(facts, node, METRIC_ALLOCS).total) &&
           add_known(&findings->frees, facts_cost(facts, node, METRIC_FREES).total);
}

pk_error *memcheck_findings(const struct facts *facts, struct findings *findings)
{
    *findings = (struct findings){.allocs = UNKNOWN, .frees = UNKNOWN};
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
    struct program {
        uint32_t pid;
        text_id command;
    };
    AUTO(set_free) SET(struct program, 2) parents = {0};
    *found = false;
    FOR_IDS (id, facts->attributes) {
        const struct attribute *attribute = &facts->attributes.at[id];
        struct span text = facts_text(facts, attribute->value);
        int64_t pid = 0;
        if (attribute->key != ATTRIBUTE_PARENT)
            continue;
        *found |= !span_take_number(&text, &pid);
        struct program parent = {(uint32_t)pid, node_item(facts, attribute->node)->name};
        TRY_ALLOC(set_add(&parents, &parent));
    }
    FOR_IDS (node, facts->nodes) {
        struct program program = {facts->nodes.at[node].instance, node_item(facts, node)->name};
        *found |= node_item(facts, node)->kind == ITEM_PROCESS && set_find(&parents, &program);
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
    if (findings->indirect > findings->leaked[LEAK_INDIRECT])
        note(options, "some indirectly lost bytes are in no row, since only the messages of other leaks tell of them; "
                      "run with --show-leak-kinds=all");
    if (facts_gaps(query->facts, CONTENT_DEFECTS) & GAP_NO_LEAK_CHECK)
        note(options, "memory was in use at exit, and was not checked for leaks; run with --leak-check=full");
    if (findings->several_leaked)
        TRY(find_fork(query->facts, &forked));
    if (forked)
        note(options, "a forked child reports the blocks that it inherited, so a sum can count one more than once; see "
                      "--by process");
    return NULL;
}

static void add_findings(struct text *heading, const struct findings *findings, bool unchecked)
{
    const char *separator = ": ";
    if (findings->errors)
        figure_counted(heading, findings->errors, "memory error, ", "memory errors, ");
    else
        text_put(heading, "no memory errors, ");
    if (findings->leaks)
        figure_counted(heading, findings->leaks, "leak", "leaks");
    else
        text_put(heading, findings->has_leak_row ? "in the leak summary"
                          : unchecked            ? "no leak check"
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
}

pk_error *memcheck_head(struct query *query)
{
    struct span command = facts_text(query->facts, facts_first_input(query->facts, CONTENT_DEFECTS)->subject);
    struct text *heading = query_heading(query), *footer = &query->table->footer;
    struct findings findings;
    TRY(memcheck_findings(query->facts, &findings));
    if (command.len && query->table->inputs.len == 1)
        text_printf(heading, "%.60s, ", command.at);
    add_findings(heading, &findings, facts_gaps(query->facts, CONTENT_DEFECTS) & GAP_NO_LEAK_CHECK);
    if (findings.allocs != UNKNOWN && findings.frees != UNKNOWN) {
        text_put(footer, "heap: ");
        figure_counted(footer, findings.allocs, "allocation, ", "allocations, ");
        figure_counted(footer, findings.frees, "free\n", "frees\n");
    }
    return advise(query, &findings);
}
