/* What a log's figures show that its tool did not look for. */
#include "families/defects/defects.h"

#include <inttypes.h>

/* A process that was cut short may have been checked, and is incomplete anyway. */
static bool lacks_leak_check(const struct facts *facts, uint32_t process)
{
    bool checked = facts->inputs.at[facts->nodes.at[process].input].gaps & GAPS_OF_DAMAGE;
    for (uint32_t metric = METRIC_DEFINITE; !checked && metric <= METRIC_REACHABLE; metric++)
        checked = facts_find_cost(facts, process, metric) != 0;
    return !checked && facts_cost(facts, process, METRIC_IN_USE).total > 0;
}

/* UBSan can give a line alone, and any sanitizer a frame that is named only for its object. */
static bool lacks_function(const struct facts *facts, uint32_t record)
{
    for (uint32_t id = facts_node_stack(facts, record, 0)->stack; id; id = facts->stacks.at[id].parent) {
        const struct item *frame = &facts->items.at[facts->stacks.at[id].item];
        if (!(frame->flags & (ITEM_OVERHEAD | ITEM_LIBRARY)))
            return !frame->name || span_starts(facts_text(facts, frame->name), "[");
    }
    return false;
}

static uint32_t gaps_of_record(const struct facts *facts, uint32_t record)
{
    enum leak_kind leak = record_leak(facts, record);
    if (lacks_function(facts, record))
        return GAP_UNNAMED_PLACES;
    if (amount_or_zero(facts_cost(facts, record, METRIC_CONTEXTS).total))
        return facts_find_cost(facts, record, METRIC_OCCURRENCES) ? 0 : GAP_NO_OCCURRENCES;
    return leak == LEAK_DEFINITE ? GAP_UNPLACED_LEAKS : 0;
}

/* A forked child's own file counts its parent's errors too, so this waits until every file has been read. */
static void find_unrecorded_errors(struct builder *builder)
{
    const struct facts *facts = builder_facts(builder);
    AUTO(set_free) program_set programs = {0};
    FOR_IDS (id, facts->attributes) {
        uint32_t node = facts->attributes.at[id].node, input = facts->nodes.at[node].input;
        if (facts->attributes.at[id].key != ATTRIBUTE_UNRECORDED || (facts->inputs.at[input].gaps & GAP_CONTRADICTION))
            continue;
        if (!programs.len && !builder_allocated(builder, programs_collect(facts, &programs)))
            return;
        int64_t missing = process_unrecorded(facts, node);
        uint32_t parent = forked_from(facts, &programs, node);
        if (!parent || parent == node || facts_cost(facts, parent, METRIC_CONTEXTS).total < missing)
            builder_contradiction(builder, input,
                                  "%s: Valgrind counts %" PRId64
                                  " more error%s than the log has records of; save all of it. If "
                                  "it is whole, name a forked child's parent too, or add --show-leak-kinds=all where "
                                  "--errors-for-leak-kinds is given",
                                  facts_text(facts, facts->inputs.at[input].path).at, missing, missing == 1 ? "" : "s");
    }
}

void defects_find_gaps(struct builder *builder)
{
    const struct facts *facts = builder_facts(builder);
    unsigned tools = 0;
    find_unrecorded_errors(builder);
    FOR_IDS (node, facts->nodes) {
        uint32_t kind = node_item(facts, node)->kind, input = facts->nodes.at[node].input;
        if (kind == ITEM_PROCESS && lacks_leak_check(facts, node))
            builder_gap(builder, input, GAP_NO_LEAK_CHECK);
        else if (kind == ITEM_RECORD)
            builder_gap(builder, input, gaps_of_record(facts, node));
        if (kind == ITEM_PROCESS)
            tools |= 1U << node_tool(facts, node);
    }
    /* TSan shows itself only by its reports, in a log that may hold the clean runs of other sanitizers. */
    if (tools && !(tools & ~(1U << TOOL_HELGRIND | 1U << TOOL_DRD)))
        FOR_IDS (input, facts->inputs)
            builder_gap(builder, input, facts->inputs.at[input].contents & CONTENT_DEFECTS ? GAP_THREADS_ONLY : 0);
}
