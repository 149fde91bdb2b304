/* What a log's figures show that its tool did not look for. */
#include "families/defects/defects.h"

/* A process that was cut short may have been checked, and is incomplete anyway. */
static bool lacks_leak_check(const struct facts *facts, uint32_t process)
{
    bool checked = facts->inputs.at[facts->nodes.at[process].input].gaps & GAPS_OF_DAMAGE;
    for (uint32_t metric = METRIC_DEFINITE; !checked && metric <= METRIC_REACHABLE; metric++)
        checked = facts_find_cost(facts, process, metric) != 0;
    return !checked && facts_cost(facts, process, METRIC_IN_USE).total > 0;
}

static bool lacks_occurrences(const struct facts *facts, uint32_t record)
{
    return amount_or_zero(facts_cost(facts, record, METRIC_CONTEXTS).total) &&
           !facts_find_cost(facts, record, METRIC_OCCURRENCES);
}

void defects_find_gaps(struct builder *builder)
{
    const struct facts *facts = builder_facts(builder);
    FOR_IDS (node, facts->nodes) {
        uint32_t kind = node_item(facts, node)->kind, input = facts->nodes.at[node].input;
        if (kind == ITEM_PROCESS && lacks_leak_check(facts, node))
            builder_gap(builder, input, GAP_NO_LEAK_CHECK);
        else if (kind == ITEM_RECORD && lacks_occurrences(facts, node))
            builder_gap(builder, input, GAP_NO_OCCURRENCES);
    }
}
