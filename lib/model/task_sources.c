#include "model/task_sources.h"

/* What the inputs say of the task of one name. */
struct told {
    uint8_t task_rank, stage_rank; /* the highest */
    bool has_phases;
    uint32_t back_end; /* a node */
};

/* Gradle's own figures come before a plugin's, which also has phases; then, those with starts before those without. */
static uint8_t rank_of(const struct facts *facts, uint32_t node)
{
    unsigned contents = facts->inputs.at[facts->nodes.at[node].input].contents;
    if (!(contents & CONTENT_TASKS))
        return 1;
    return (uint8_t)((contents & CONTENT_PHASES ? 2 : 4) + (contents & CONTENT_TIMELINE ? 1 : 0));
}

static bool is_timed_task(const struct facts *facts, uint32_t node)
{
    return node_item(facts, node)->kind == ITEM_TASK && facts_cost(facts, node, METRIC_TIME).total != UNKNOWN;
}

static bool is_stage(const struct facts *facts, uint32_t node)
{
    return node_item(facts, node)->flags & ITEM_STAGE;
}

static void gather(struct task_sources *sources, unsigned contents, struct told *told)
{
    const struct facts *facts = sources->facts;
    FOR_IDS (id, facts->nodes) {
        const struct item *item = node_item(facts, id);
        unsigned own = facts->inputs.at[facts->nodes.at[id].input].contents;
        sources->parents[id] = facts->nodes.at[id].parent;
        sources->tasks[id] = item->kind == ITEM_TASK ? item->name : sources->tasks[sources->parents[id]];
        struct told *task = &told[sources->tasks[id]];
        uint8_t rank = rank_of(facts, id);
        if ((own & contents) && rank > task->task_rank && is_timed_task(facts, id))
            task->task_rank = rank;
        if (item->kind == ITEM_TASK && (own & CONTENT_PHASES))
            sources->reported[item->name] = id;
        if (is_stage(facts, id) && rank > task->stage_rank) {
            task->stage_rank = rank;
            task->back_end = 0;
        }
        if ((item->flags & ITEM_BACK_END) && rank == task->stage_rank && !task->back_end)
            task->back_end = id;
        task->has_phases |= item->kind == ITEM_PHASE && !is_stage(facts, id);
    }
}

static void decide(struct task_sources *sources, const struct told *told)
{
    const struct facts *facts = sources->facts;
    FOR_IDS (id, facts->nodes) {
        const struct node *node = &facts->nodes.at[id];
        const struct item *parent = node_item(facts, node->parent);
        const struct told *task = &told[sources->tasks[id]];
        if (is_stage(facts, id))
            sources->left_out[id] = rank_of(facts, id) < task->stage_rank || sources->left_out[node->parent] ||
                                    (task->has_phases && (!task->back_end || (parent->flags & ITEM_BACK_END)));
        else if (node_item(facts, id)->kind == ITEM_PHASE && parent->kind != ITEM_PHASE && task->back_end)
            sources->parents[id] = task->back_end;
        else if (rank_of(facts, id) < task->task_rank && is_timed_task(facts, id))
            sources->superseded[node->input] = true;
    }
}

pk_error *task_sources_choose(const struct facts *facts, unsigned contents, text_id task, struct task_sources *sources)
{
    AUTO(arena_free) struct arena scratch = {0};
    struct arena *arena = &sources->arena;
    size_t names = facts->strings.texts.len + 1, nodes = facts->nodes.len + 1;
    struct told *told = arena_array(&scratch, names, struct told);
    sources->facts = facts;
    sources->superseded = arena_array(arena, facts->inputs.len + 1, bool);
    sources->left_out = arena_array(arena, nodes, bool);
    sources->parents = arena_array(arena, nodes, uint32_t);
    sources->tasks = arena_array(arena, nodes, text_id);
    sources->reported = arena_array(arena, names, uint32_t);
    TRY_ALLOC(told && !arena->failed);
    sources->tasks[0] = task;
    gather(sources, contents, told);
    decide(sources, told);
    return NULL;
}

bool task_sources_counts(const struct task_sources *sources, uint32_t node)
{
    return is_timed_task(sources->facts, node) && !sources->superseded[sources->facts->nodes.at[node].input];
}

struct task_remarks task_sources_remarks(const struct task_sources *sources, uint32_t node)
{
    struct task_remarks own = facts_task_remarks(sources->facts, node);
    if (sources->facts->inputs.at[sources->facts->nodes.at[node].input].contents & CONTENT_PHASES)
        return own;
    struct task_remarks plugin = facts_task_remarks(sources->facts, sources->reported[sources->tasks[node]]);
    own.reason = plugin.reason ? plugin.reason : own.reason;
    own.gc = plugin.gc;
    return own;
}

/* The same build's tasks differ by a few milliseconds from one input to another. */
pk_error *task_sources_note(const struct task_sources *sources, const pk_options *options)
{
    const struct facts *facts = sources->facts;
    AUTO(arena_free) struct arena arena = {0};
    int64_t *counted = arena_array(&arena, facts->strings.texts.len + 1, int64_t);
    bool *noted = arena_array(&arena, facts->inputs.len + 1, bool);
    TRY_ALLOC(counted && noted);
    FOR_IDS (id, facts->nodes)
        if (task_sources_counts(sources, id))
            counted[sources->tasks[id]] =
                amount_capped_sum(counted[sources->tasks[id]], facts_cost(facts, id, METRIC_TIME).total);
    FOR_IDS (id, facts->nodes) {
        uint32_t input = facts->nodes.at[id].input;
        if (!sources->superseded[input] || noted[input] || !is_timed_task(facts, id))
            continue;
        int64_t time = facts_cost(facts, id, METRIC_TIME).total, other = counted[sources->tasks[id]];
        int64_t longer = amount_max(time, other), shorter = amount_max(amount_min(time, other), 0);
        noted[input] = longer - shorter > longer / 5 + SECOND / 2;
        if (noted[input])
            note(options,
                 "%s gives %s another time than the input whose tasks are shown, so it may be of another build",
                 facts_text(facts, facts->inputs.at[input].path).at, facts_text(facts, sources->tasks[id]).at);
    }
    return NULL;
}

void task_sources_free(struct task_sources *sources)
{
    arena_free(&sources->arena);
}

pk_error *count_tasks_run(const struct facts *facts, size_t *count)
{
    AUTO(task_sources_free) struct task_sources sources = {0};
    TRY(task_sources_choose(facts, CONTENT_TASKS, 0, &sources));
    *count = 0;
    FOR_IDS (id, facts->nodes)
        *count += task_sources_counts(&sources, id) && facts_task_ran(facts, id);
    return NULL;
}
