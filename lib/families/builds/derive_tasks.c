/* The table of a build's tasks, in which each counts once however many inputs tell of it. */
#include "families/builds/builds.h"

static pk_error *write_remarks(const struct deriving *deriving, const struct task_sources *sources)
{
    const struct facts *facts = deriving->facts;
    struct inserter rows = INSERTER(deriving, task_detail);
    FOR_IDS (id, facts->nodes) {
        if (!task_sources_counts(sources, id))
            continue;
        struct task_remarks remarks = task_sources_remarks(sources, id);
        if (remarks.reason || remarks.uncached || remarks.gc != UNKNOWN)
            INSERT(&rows, task_detail, .id = facts->nodes.at[id].item, .instance = facts->nodes.at[id].instance,
                   .outcome = or_null(facts_task_outcome(facts, id)), .reason = or_null(remarks.reason),
                   .uncached = or_null(remarks.uncached), .gc = remarks.gc);
    }
    return inserter_finish(&rows);
}

pk_error *derive_tasks(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    AUTO(task_sources_free) struct task_sources sources = {0};
    TRY(task_sources_choose(facts, CONTENT_TASKS, 0, &sources));
    struct inserter rows = INSERTER(deriving, task);
    int64_t total = 0;
    FOR_IDS (id, facts->nodes) {
        if (!task_sources_counts(&sources, id))
            continue;
        const struct item *item = node_item(facts, id);
        int64_t duration = facts_cost(facts, id, METRIC_TIME).total;
        builder_fits(deriving->builder, amount_add(&total, duration));
        INSERT(&rows, task, .id = facts->nodes.at[id].item, .instance = facts->nodes.at[id].instance,
               .name = item->name, .project = or_null(item->group), .outcome = or_null(facts_task_outcome(facts, id)),
               .duration = duration);
    }
    TRY(inserter_finish(&rows));
    TRY(write_remarks(deriving, &sources));
    return write_basis(deriving, PART_TASKS, time_basis(deriving, CONTENT_TASKS, total, "ms"));
}

pk_error *find_task_inputs(const struct query *query, struct task_inputs *inputs)
{
    const struct facts *facts = query->facts;
    AUTO(task_sources_free) struct task_sources sources = {0};
    *inputs = (struct task_inputs){0};
    TRY(task_sources_choose(facts, CONTENT_TASKS, 0, &sources));
    FOR_IDS (id, facts->inputs)
        if ((facts->inputs.at[id].contents & CONTENT_TASKS) && !sources.superseded[id]) {
            inputs->first = inputs->count++ ? inputs->first : id;
            inputs->elapsed = amount_capped_sum(inputs->elapsed, amount_or_zero(facts->inputs.at[id].elapsed));
        }
    return task_sources_note(&sources, query->options);
}
