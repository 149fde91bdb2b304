/* What the facts say of one record or one process. */
#include "families/defects/defects.h"

text_id node_attribute(const struct facts *facts, uint32_t node, enum attribute_key key)
{
    struct attribute wanted = {.node = node, .key = key};
    return facts->attributes.at[set_find(&facts->attributes, &wanted)].value;
}

enum tool node_tool(const struct facts *facts, uint32_t node)
{
    enum tool tool = tool_named(facts_text(facts, node_attribute(facts, node, ATTRIBUTE_TOOL)));
    return tool == TOOLS ? TOOL_MEMCHECK : tool;
}

enum leak_kind record_leak(const struct facts *facts, uint32_t node)
{
    const struct item *item = node_item(facts, node);
    return item->flags & ITEM_LEAK ? kind_of_leak(facts_text(facts, item->category)) : NOT_A_LEAK;
}

static int64_t number_of(const struct facts *facts, uint32_t node, enum attribute_key key)
{
    struct span text = facts_text(facts, node_attribute(facts, node, key));
    int64_t number;
    return span_take_number(&text, &number) ? number : 0;
}

int64_t process_unrecorded(const struct facts *facts, uint32_t node)
{
    return number_of(facts, node, ATTRIBUTE_UNRECORDED);
}

bool programs_collect(const struct facts *facts, program_set *programs)
{
    FOR_IDS (node, facts->nodes) {
        const struct item *item = node_item(facts, node);
        struct program program = {.pid = facts->nodes.at[node].instance, .command = item->name, .node = node};
        if (item->kind == ITEM_PROCESS && program.pid && !set_add(programs, &program))
            return false;
    }
    return true;
}

uint32_t forked_from(const struct facts *facts, const program_set *programs, uint32_t node)
{
    struct program parent = {.pid = (uint32_t)number_of(facts, node, ATTRIBUTE_PARENT),
                             .command = node_item(facts, node)->name};
    uint32_t id = set_find(programs, &parent);
    return id ? programs->at[id].node : 0;
}
