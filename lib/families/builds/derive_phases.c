/* The table of a build's phases: a row for each node, with its self time and what it lies under. */
#include "families/builds/builds.h"

/* The path of the one input that has passes, or 0. */
static text_id only_file(const struct facts *facts)
{
    text_id path = 0;
    FOR_IDS (id, facts->inputs) {
        if (!(facts->inputs.at[id].contents & CONTENT_PASSES))
            continue;
        if (path && path != facts->inputs.at[id].path)
            return 0;
        path = facts->inputs.at[id].path;
    }
    return path;
}

pk_error *find_places(const struct deriving *deriving, struct task_sources *sources, const struct place **found)
{
    const struct facts *facts = deriving->facts;
    text_id task = deriving->options->task ? builder_string(deriving->builder, deriving->options->task) : 0;
    TRY(task_sources_choose(facts, CONTENT_TASKS, task, sources));
    struct place *places = arena_array(&sources->arena, facts->nodes.len, struct place);
    TRY_ALLOC(*found = places);
    text_id sole_file = only_file(facts);
    FOR_IDS (id, facts->nodes) {
        const struct item *item = node_item(facts, id);
        struct place *parent = &places[sources->parents[id]];
        text_id path = facts->inputs.at[facts->nodes.at[id].input].path;
        places[id].phase = item->kind == ITEM_PHASE && !item->base ? item->name : parent->phase;
        places[id].step = item->flags & ITEM_STEP ? item->name : parent->step;
        places[id].file = places[id].step ? places[id].step : path ? path : sole_file;
        if (item->kind == ITEM_PHASE && !sources->left_out[id])
            parent->in_children =
                amount_capped_sum(parent->in_children, amount_or_zero(facts_cost(facts, id, METRIC_TIME).total));
    }
    return NULL;
}

pk_error *derive_phases(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    AUTO(task_sources_free) struct task_sources sources = {0};
    const struct place *places;
    TRY(find_places(deriving, &sources, &places));
    struct inserter rows = INSERTER(deriving, phase);
    int64_t whole = 0;
    FOR_IDS (id, facts->nodes) {
        const struct node *node = &facts->nodes.at[id];
        const struct item *item = node_item(facts, id);
        struct tally time = facts_cost(facts, id, METRIC_TIME);
        if (item->kind != ITEM_PHASE || sources.left_out[id])
            continue;
        if (node_item(facts, sources.parents[id])->kind != ITEM_PHASE)
            builder_fits(deriving->builder, amount_add(&whole, amount_or_zero(time.total)));
        INSERT(&rows, phase, .id = node->item, .name = item->name, .root = (item->flags & ITEM_ROOT) != 0,
               .input = facts->inputs.at[node->input].path, .task = or_null(sources.tasks[id]), .count = time.count,
               .total = time.total, .min = time.min, .max = time.max, .self = self_time(time, &places[id]));
    }
    TRY(inserter_finish(&rows));
    return write_basis(deriving, PART_PHASES, time_basis(deriving, CONTENT_PHASES, whole, "ms"));
}
