/* One tree from task to phase to pass. Reports and logs join where they name the same task. */
#include "families/builds/joiner.h"
#include "model/traces.h"

/* What lies directly under a branch. */
struct below {
    int64_t sum;
    int64_t logged;        /* the sum of all but stages, which a log measured one after another */
    int64_t longest_stage; /* a report's stages can overlap */
    bool has_foreign;      /* at any depth, something from an input that has no tasks */
};

/* Two reports of one compilation would count it twice, so only the first is drawn. Beside phases or traces, none is. */
static text_id choose_loose_report(const struct facts *facts)
{
    FOR_IDS (id, facts->items)
        if (!(facts->contents & CONTENT_PHASES) && facts_traces(facts).len < 2 &&
            (facts->items.at[id].flags & ITEM_IN_TREE))
            return facts->items.at[id].group;
    return 0;
}

static void add_cost(struct joiner *joiner, uint32_t node)
{
    struct branch *branch = &joiner->branches.at[joiner->branch_of[node]];
    struct tally time = facts_cost(joiner->deriving->facts, node, METRIC_TIME);
    builder_fits(joiner->deriving->builder,
                 amount_add(&branch->count, time.count) && amount_add(&branch->total, amount_or_zero(time.total)));
}

/* Returns false for a pass that had to be left out because it lies in no phase. */
static bool join_node(struct joiner *joiner, uint32_t id)
{
    const struct facts *facts = joiner->deriving->facts;
    const struct item *item = node_item(facts, id);
    uint32_t parent = joiner->sources.parents[id];
    struct branch key = {.parent = joiner->branch_of[parent], .name = item->name, .item = facts->nodes.at[id].item};
    joiner->in_phase[id] = item->kind == ITEM_PHASE || joiner->in_phase[parent];
    if (item->kind == ITEM_PHASE && item->base)
        key.name = facts->items.at[item->base].name;
    else if (item->kind != ITEM_TASK && item->kind != ITEM_PHASE && !(item->flags & ITEM_IN_TREE))
        return true;
    if (item->kind == ITEM_PASS && !joiner->in_phase[id] && item->group != joiner->loose_report)
        return false;
    key.kind = item->kind == ITEM_TASK                   ? joiner->task
               : item->kind == ITEM_PHASE && !item->base ? joiner->phase
                                                         : joiner->pass;
    if (!parent && item->kind != ITEM_TASK)
        key.parent = default_task(joiner);
    joiner->branch_of[id] = tree_branch(joiner->deriving, &joiner->branches, key);
    if (item->kind != ITEM_TASK || task_sources_counts(&joiner->sources, id))
        add_cost(joiner, id);
    return true;
}

/* Tasks and stages come first, since a log's phases can go under those of a later input. A task of a superseded input
 * appears only for the sake of its stages. */
static void join_nodes(struct joiner *joiner)
{
    const struct facts *facts = joiner->deriving->facts;
    bool whole_tree = true;
    FOR_IDS (id, facts->nodes) {
        const struct node *node = &facts->nodes.at[id];
        const struct item *item = node_item(facts, id);
        if (item->kind == ITEM_TASK && !joiner->sources.superseded[node->input])
            join_node(joiner, id);
        if (!(item->flags & ITEM_STAGE) || joiner->sources.left_out[id])
            continue;
        if (node->parent && !joiner->branch_of[node->parent])
            join_node(joiner, node->parent);
        join_node(joiner, id);
    }
    FOR_IDS (id, facts->nodes)
        if (node_item(facts, id)->kind != ITEM_TASK && !(node_item(facts, id)->flags & ITEM_STAGE))
            whole_tree &= join_node(joiner, id);
    if (!whole_tree)
        note(joiner->deriving->options,
             "some pass times lie in no phase, and are not in the tree; profkit passes shows them");
}

static uint32_t flags_of(const struct joiner *joiner, const struct branch *branch)
{
    return joiner->deriving->facts->items.at[branch->item].flags;
}

static bool is_reported(const struct joiner *joiner, const struct branch *branch)
{
    return branch->kind == joiner->task && branch->count > 0;
}

/* A task that only a log names takes the time of its phases. Any other task or stage is at least as long as what ran
 * in it. Children come after their parents, so this goes backwards. */
static void fit_totals(struct joiner *joiner, struct below *below)
{
    for (size_t id = joiner->branches.len; --id;) {
        struct branch *branch = &joiner->branches.at[id];
        bool is_stage = flags_of(joiner, branch) & ITEM_STAGE;
        int64_t least = amount_max(below[id].logged, below[id].longest_stage);
        if (is_reported(joiner, branch) && least > amount_capped_sum(branch->total, 10 * (int64_t)MILLISECOND))
            note(joiner->deriving->options,
                 "the log has more time for %s than the report, so they may be of different builds; "
                 "the log's is shown",
                 facts_text(joiner->deriving->facts, branch->name).at);
        if (is_stage || is_reported(joiner, branch))
            branch->total = amount_max(branch->total, least);
        else if (branch->kind == joiner->task)
            branch->total = below[id].sum;
        struct below *parent = &below[branch->parent];
        parent->sum = amount_capped_sum(parent->sum, branch->total);
        parent->logged = amount_capped_sum(parent->logged, is_stage ? 0 : branch->total);
        parent->longest_stage = amount_max(parent->longest_stage, is_stage ? branch->total : 0);
        parent->has_foreign |= below[id].has_foreign;
    }
}

/* A compilation's root that is all of its task says nothing more, and is elided. */
static void settle_tasks(struct joiner *joiner, struct below *below)
{
    const struct facts *facts = joiner->deriving->facts;
    struct branch *branches = joiner->branches.at;
    bool joined = false, unjoined = false;
    FOR_IDS (id, facts->nodes)
        if (node_item(facts, id)->kind != ITEM_TASK &&
            !(facts->inputs.at[facts->nodes.at[id].input].contents & CONTENT_TASKS))
            below[joiner->branch_of[id]].has_foreign = true;
    fit_totals(joiner, below);
    FOR_IDS (id, joiner->branches) {
        struct branch *branch = &branches[id];
        const struct branch *parent = &branches[branch->parent];
        joined |= is_reported(joiner, branch) && below[id].has_foreign;
        unjoined |= !branch->parent && !is_reported(joiner, branch) && below[id].has_foreign;
        if (branch->kind == joiner->task && !branch->count)
            branch->count = UNKNOWN;
        branch->elided = (flags_of(joiner, branch) & ITEM_ROOT) && below[id].sum && parent->kind == joiner->task &&
                         parent->total == branch->total;
    }
    if ((facts->contents & CONTENT_TASKS) && unjoined && !joined)
        note(joiner->deriving->options,
             "the report and the log share no task, so they are not joined, and their times are added; if the log has "
             "no '> Task' lines, say whose it is with --task PATH");
}

static pk_error *join(struct joiner *joiner, struct arena *arena)
{
    const struct deriving *deriving = joiner->deriving;
    const struct facts *facts = deriving->facts;
    const char *task = deriving->options->task;
    TRY(task_sources_choose(facts, CONTENT_TASKS, task ? builder_string(deriving->builder, task) : 0,
                            &joiner->sources));
    joiner->branch_of = arena_array(arena, facts->nodes.len, uint32_t);
    joiner->in_phase = arena_array(arena, facts->nodes.len, bool);
    TRY_ALLOC(!arena->failed && vec_extend(&joiner->branches, 1));
    join_nodes(joiner);
    TRY(join_traces(joiner));
    struct below *below = arena_array(arena, joiner->branches.len, struct below);
    TRY_ALLOC(below);
    settle_tasks(joiner, below);
    TRY(join_startup(joiner));
    int64_t whole;
    TRY(tree_write(deriving, &joiner->branches, PART_BUILD, builder_string(deriving->builder, "other"), &whole));
    return write_basis(deriving, PART_BUILD, time_basis(deriving, CONTENT_BUILD, whole, "ms"));
}

pk_error *derive_build(const struct deriving *deriving)
{
    struct builder *builder = deriving->builder;
    AUTO(arena_free) struct arena arena = {0};
    struct joiner joiner = {.deriving = deriving,
                            .task = builder_string(builder, "task"),
                            .phase = builder_string(builder, "phase"),
                            .pass = builder_string(builder, "pass"),
                            .loose_report = choose_loose_report(deriving->facts)};
    pk_error *error = join(&joiner, &arena);
    set_free(&joiner.branches);
    task_sources_free(&joiner.sources);
    return error;
}
