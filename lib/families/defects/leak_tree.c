/* The tree of leaked bytes, by the stacks that allocated them. */
#include "families/defects/placer.h"
#include "model/tree.h"

/* A process's indirectly lost bytes. Where they have no records, they are drawn with the blocks that hold them. */
struct indirect_bytes {
    uint32_t process;
    bool have_records;
    int64_t held;
};

typedef SET(struct indirect_bytes, 1) indirect_set;

static bool has_stack(const struct facts *facts, uint32_t node)
{
    return facts_node_stack(facts, node, 0)->stack != 0;
}

static bool is_leak(const struct facts *facts, uint32_t node)
{
    return node_item(facts, node)->kind == ITEM_RECORD && record_leak(facts, node) != NOT_A_LEAK;
}

static pk_error *collect_indirect(const struct facts *facts, indirect_set *processes)
{
    FOR_IDS (node, facts->nodes) {
        if (!is_leak(facts, node))
            continue;
        struct indirect_bytes key = {.process = facts->nodes.at[node].parent};
        uint32_t id = set_add(processes, &key);
        TRY_ALLOC(id && processes->at);
        struct indirect_bytes *sum = &processes->at[id];
        sum->have_records |= record_leak(facts, node) == LEAK_INDIRECT && has_stack(facts, node);
        sum->held = amount_capped_sum(sum->held, amount_or_zero(facts_cost(facts, node, METRIC_INDIRECT).total));
    }
    return NULL;
}

/* Reachable blocks that Valgrind was not asked to show are no leak, and often outweigh all that are. */
static int64_t drawn_bytes(const struct facts *facts, const indirect_set *processes, uint32_t node)
{
    struct indirect_bytes key = {.process = facts->nodes.at[node].parent};
    uint32_t id = is_leak(facts, node) ? set_find(processes, &key) : 0;
    enum leak_kind kind = record_leak(facts, node);
    if (!id || (kind == LEAK_REACHABLE && !has_stack(facts, node)))
        return 0;
    int64_t bytes = amount_or_zero(facts_cost(facts, node, METRIC_BYTES).total);
    if (processes->at[id].have_records)
        return bytes;
    return amount_capped_sum(bytes, kind == LEAK_INDIRECT
                                        ? -processes->at[id].held
                                        : amount_or_zero(facts_cost(facts, node, METRIC_INDIRECT).total));
}

pk_error *derive_leak_tree(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    struct builder *builder = deriving->builder;
    AUTO(placer_free) struct placer placer = {0};
    AUTO(set_free) indirect_set processes = {0};
    AUTO(set_free) tree branches = {0};
    AUTO(vec_free) id_vec frames = {0};
    TRY(placer_start(&placer, deriving));
    TRY(collect_indirect(facts, &processes));
    TRY_ALLOC(vec_extend(&branches, 1));
    text_id kind = builder_string(builder, "frame"), bytes = facts->metrics.at[METRIC_BYTES].name;
    FOR_IDS (node, facts->nodes) {
        int64_t leaked = drawn_bytes(facts, &processes, node), blocks = facts_cost(facts, node, METRIC_BLOCKS).total;
        if (leaked <= 0)
            continue;
        for (uint32_t id = facts_node_stack(facts, node, 0)->stack; id; id = facts->stacks.at[id].parent)
            TRY_ALLOC(placer_hides(&placer, facts->stacks.at[id].item) || vec_push(&frames, facts->stacks.at[id].item));
        TRY_ALLOC(frames.len || vec_push(&frames, 0));
        for (uint32_t at = 0; frames.len;) {
            uint32_t item = frames.at[--frames.len];
            text_id name = item ? facts->items.at[item].name : builder_string(builder, NO_STACK);
            at = tree_branch(deriving, &branches,
                             (struct branch){.parent = at, .kind = kind, .name = name, .item = item});
            builder_fits(builder, amount_add(&branches.at[at].total, leaked) &&
                                      amount_add(&branches.at[at].count, amount_or_zero(blocks)));
        }
    }
    int64_t whole;
    TRY(tree_write(deriving, &branches, PART_LEAK_TREE, 0, &whole));
    return write_basis(deriving, PART_LEAK_TREE, count_basis(whole, bytes));
}
