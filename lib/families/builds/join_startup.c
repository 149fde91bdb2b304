#include "families/builds/joiner.h"

struct startup {
    int64_t time; /* up to the first task */
    int64_t in_stages;
    bool is_timed;
};

/* Any whole of a trace but the sum of its tasks is a stage, such as "Configure build". */
static bool is_stage(const struct facts *facts, const struct whole *whole)
{
    const struct metric *metric = &facts->metrics.at[whole->metric];
    return metric->content == CONTENT_TASKS && whole->total > 0 &&
           !span_is(facts_text(facts, metric->name), TASKS_WHOLE);
}

static uint32_t add_time(struct joiner *joiner, struct branch key, int64_t time)
{
    uint32_t id = tree_branch(joiner->deriving, &joiner->branches, key);
    joiner->branches.at[id].count++;
    builder_fits(joiner->deriving->builder, amount_add(&joiner->branches.at[id].total, time));
    return id;
}

static uint32_t add_startup(struct joiner *joiner, int64_t time)
{
    struct builder *builder = joiner->deriving->builder;
    struct branch key = {.kind = builder_string(builder, STARTUP_KIND),
                         .name = builder_string(builder, "[before the first task]")};
    return add_time(joiner, key, time);
}

/* The stages are left out where they do not fit, as when the tasks of buildSrc run within one. */
pk_error *join_startup(struct joiner *joiner)
{
    const struct facts *facts = joiner->deriving->facts;
    AUTO(arena_free) struct arena arena = {0};
    struct startup *startups = arena_array(&arena, facts->inputs.len, struct startup);
    struct fact_rows starts = facts_rows(facts, &task_start_table);
    TRY_ALLOC(startups);
    FOR_IDS (id, starts) {
        const struct task_start *task = (const struct task_start *)starts.at + id;
        struct startup *startup = &startups[facts->nodes.at[task->node].input];
        startup->time = startup->is_timed ? amount_min(startup->time, task->start) : task->start;
        startup->is_timed = true;
    }
    FOR_IDS (id, facts->wholes) {
        const struct whole *whole = &facts->wholes.at[id];
        int64_t *in_stages = &startups[whole->input].in_stages;
        *in_stages = amount_capped_sum(*in_stages, is_stage(facts, whole) ? whole->total : 0);
    }
    uint32_t branch = 0;
    FOR_IDS (input, facts->inputs)
        if (startups[input].time && !joiner->sources.superseded[input])
            branch = add_startup(joiner, startups[input].time);
    FOR_IDS (id, facts->wholes) {
        const struct whole *whole = &facts->wholes.at[id];
        const struct startup *startup = &startups[whole->input];
        if (!is_stage(facts, whole) || joiner->sources.superseded[whole->input] || startup->in_stages > startup->time)
            continue;
        add_time(
            joiner,
            (struct branch){.parent = branch, .kind = joiner->phase, .name = facts->metrics.at[whole->metric].name},
            whole->total);
    }
    return NULL;
}
