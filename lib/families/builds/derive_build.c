/* One tree from task to phase to pass. Reports and logs join where they name the same task. */
#include "families/builds/builds.h"
#include "model/tree.h"

struct joiner {
    const struct deriving *deriving;
    tree branches;
    uint32_t *branch_of; /* by node; 0 for one that is left out */
    bool *in_phase;      /* by node */
    text_id task, phase, pass;
    text_id loose_report; /* the report whose passes may stand outside any phase */
};

/* Two reports of one compilation would count it twice, so only the first is drawn. Beside phases, none is. */
static text_id choose_loose_report(const struct facts *facts)
{
    FOR_IDS (id, facts->items)
        if (!(facts->contents & CONTENT_PHASES) && (facts->items.at[id].flags & ITEM_IN_TREE))
            return facts->items.at[id].group;
    return 0;
}

static uint32_t default_task(struct joiner *joiner)
{
    const struct deriving *deriving = joiner->deriving;
    if (!deriving->options->task)
        return 0;
    text_id name = builder_string(deriving->builder, deriving->options->task);
    return tree_branch(deriving, &joiner->branches, (struct branch){0, joiner->task, .name = name});
}

/* Returns false for a pass that had to be left out because it lies in no phase. */
static bool join_node(struct joiner *joiner, uint32_t id)
{
    const struct deriving *deriving = joiner->deriving;
    const struct facts *facts = deriving->facts;
    const struct node *node = &facts->nodes.at[id];
    const struct item *item = node_item(facts, id);
    struct branch key = {joiner->branch_of[node->parent], .name = item->name, .item = node->item};
    joiner->in_phase[id] = item->kind == ITEM_PHASE || joiner->in_phase[node->parent];
    if (item->kind == ITEM_PHASE && item->base)
        key.name = facts->items.at[item->base].name;
    else if (item->kind != ITEM_TASK && item->kind != ITEM_PHASE && !(item->flags & ITEM_IN_TREE))
        return true;
    if (item->kind == ITEM_PASS && !joiner->in_phase[id] && item->group != joiner->loose_report)
        return false;
    key.kind = item->kind == ITEM_TASK                   ? joiner->task
               : item->kind == ITEM_PHASE && !item->base ? joiner->phase
                                                         : joiner->pass;
    if (!node->parent && item->kind != ITEM_TASK)
        key.parent = default_task(joiner);
    joiner->branch_of[id] = tree_branch(deriving, &joiner->branches, key);
    struct branch *branch = &joiner->branches.at[joiner->branch_of[id]];
    struct tally time = facts_cost(facts, id, METRIC_TIME);
    builder_fits(deriving->builder,
                 amount_add(&branch->count, time.count) && amount_add(&branch->total, amount_or_zero(time.total)));
    return true;
}

/* A task that only a log names takes the time of its phases. A compilation's root that is all of its task says nothing
 * more, and is elided. */
static void time_tasks(struct joiner *joiner, int64_t *logged)
{
    const struct deriving *deriving = joiner->deriving;
    struct branch *branches = joiner->branches.at;
    bool joined = false, unjoined = false;
    FOR_IDS (id, joiner->branches)
        logged[branches[id].parent] = amount_capped_sum(logged[branches[id].parent], branches[id].total);
    FOR_IDS (id, joiner->branches) {
        struct branch *branch = &branches[id];
        bool reported = branch->kind == joiner->task && branch->count > 0;
        joined |= reported && logged[id];
        unjoined |= !branch->parent && !reported;
        if (reported && logged[id] > amount_capped_sum(branch->total, 10 * (int64_t)MILLISECOND))
            note(deriving->options,
                 "the log has more time for %s than the report, so they may be of different builds; "
                 "the log's is shown",
                 facts_text(deriving->facts, branch->name).at);
        if (branch->kind == joiner->task) {
            branch->total = amount_max(branch->total, logged[id]);
            branch->count = reported ? branch->count : UNKNOWN;
        }
        const struct branch *parent = &branches[branch->parent];
        branch->elided = (deriving->facts->items.at[branch->item].flags & ITEM_ROOT) && logged[id] &&
                         parent->kind == joiner->task && parent->total == branch->total;
    }
    if ((deriving->facts->contents & CONTENT_TASKS) && unjoined && !joined)
        note(deriving->options, "the report and the log share no task, so they are not joined, and their times are "
                                "added; if the log has no '> Task' lines, say whose it is with --task PATH");
}

static pk_error *join(struct joiner *joiner, struct arena *arena)
{
    const struct deriving *deriving = joiner->deriving;
    const struct facts *facts = deriving->facts;
    joiner->branch_of = arena_array(arena, facts->nodes.len, uint32_t);
    joiner->in_phase = arena_array(arena, facts->nodes.len, bool);
    TRY_ALLOC(!arena->failed && vec_extend(&joiner->branches, 1));
    bool whole_tree = true;
    FOR_IDS (id, facts->nodes)
        whole_tree &= join_node(joiner, id);
    if (!whole_tree)
        note(deriving->options, "some pass times lie in no phase, and are not in the tree; profkit passes shows them");
    int64_t *logged = arena_array(arena, joiner->branches.len, int64_t), whole;
    TRY_ALLOC(logged);
    time_tasks(joiner, logged);
    TRY(tree_write(deriving, &joiner->branches, PART_BUILD, builder_string(deriving->builder, "other"), &whole));
    return write_basis(deriving, PART_BUILD, time_basis(deriving, CONTENT_BUILD, whole, "ms"));
}

pk_error *derive_build(const struct deriving *deriving)
{
    struct builder *builder = deriving->builder;
    AUTO(arena_free) struct arena arena = {0};
    struct joiner joiner = {deriving, .task = builder_string(builder, "task"),
                            .phase = builder_string(builder, "phase"), .pass = builder_string(builder, "pass"),
                            .loose_report = choose_loose_report(deriving->facts)};
    pk_error *error = join(&joiner, &arena);
    set_free(&joiner.branches);
    return error;
}
