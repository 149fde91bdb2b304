#include "formats/log/pending.h"

pk_error *pending_start(struct pending *pending, struct builder *builder)
{
    pending->builder = builder;
    TRY_ALLOC(vec_extend(&pending->nodes, 1) && vec_extend(&pending->tasks, 1));
    return NULL;
}

void pending_free(struct pending *pending)
{
    for (size_t i = 0; i < pending->tasks.len; i++)
        vec_free(&pending->tasks.at[i].levels);
    set_free(&pending->tasks);
    set_free(&pending->nodes);
}

static void switch_to(struct pending *pending, struct span name, bool is_step)
{
    struct builder *builder = pending->builder;
    struct item item = {.kind = ITEM_TASK, .name = builder_text(builder, name), .flags = is_step ? ITEM_STEP : 0U};
    struct pending_task task = {.item = builder_item(builder, item), .is_step = is_step};
    pending->task = set_add(&pending->tasks, &task);
    builder_allocated(builder, pending->task != 0);
}

void pending_switch_task(struct pending *pending, struct span path)
{
    switch_to(pending, path, false);
}

void pending_switch_step(struct pending *pending, struct build_step step)
{
    pending->task = 0;
    pending->compiles_due = step.is_one_compile ? 1 : SIZE_MAX;
    if (step.name.len)
        switch_to(pending, step.name, true);
}

void pending_end_compile(struct pending *pending)
{
    if (pending_task(pending)->is_step && !pending->compiles_due--)
        pending->steps_overlap = true;
}

uint32_t pending_node(struct pending *pending, uint32_t parent, uint32_t item, uint32_t instance)
{
    struct pending_node key = {.parent = parent, .item = item, .instance = instance};
    uint32_t id = set_add(&pending->nodes, &key);
    if (!id)
        builder_allocated(pending->builder, false);
    return id;
}

uint32_t pending_find(const struct pending *pending, uint32_t parent, uint32_t item)
{
    struct pending_node key = {.parent = parent, .item = item};
    uint32_t id = set_find(&pending->nodes, &key);
    return pending->nodes.at[id].wall.count ? id : 0;
}

static uint32_t new_level(struct pending *pending)
{
    return pending_node(pending, 0, 0, (uint32_t)pending->nodes.len);
}

uint32_t pending_level(struct pending *pending, size_t rank)
{
    struct pending_task *task = pending_task(pending);
    if (!builder_allocated(pending->builder, vec_extend(&task->levels, rank + 1)))
        return 0;
    if (!task->levels.at[rank])
        task->levels.at[rank] = new_level(pending);
    if (task->used_ranks <= rank)
        task->used_ranks = rank + 1;
    return task->levels.at[rank];
}

uint32_t pending_passes(struct pending *pending)
{
    struct pending_task *task = pending_task(pending);
    return task->passes ? task->passes : (task->passes = new_level(pending));
}

void pending_activate(struct pending *pending, uint32_t id)
{
    struct pending_node *entry = &pending->nodes.at[id], *parent = &pending->nodes.at[entry->parent];
    entry->wall.total = entry->wall.min = entry->wall.max = entry->user = entry->system = UNKNOWN;
    if (id && entry->parent) {
        entry->next_sibling = parent->first_child;
        parent->first_child = id;
    }
}

void pending_table_row(struct pending *pending, struct table_row row)
{
    struct pending_task *task = pending_task(pending);
    uint32_t level = task->tables ? task->tables : (task->tables = new_level(pending));
    uint32_t id = pending_node(pending, level, row.item, 0);
    struct pending_node *node = &pending->nodes.at[id];
    if (!node->input) /* it is never emptied, so is active once it has its input */
        pending_activate(pending, id);
    node->input = row.input;
    int64_t wall = row.times.wall;
    struct tally once = {.count = wall != UNKNOWN, .total = wall, .min = wall, .max = wall};
    builder_fits(pending->builder, tally_add(&node->wall, once) && amount_add_known(&node->user, row.times.user) &&
                                       amount_add_known(&node->system, row.times.system));
}

/* The recursion is as deep as the nesting, which has a limit. */
void pending_move(struct pending *pending, uint32_t from, uint32_t to)
{
    uint32_t child = pending->nodes.at[from].first_child;
    pending->nodes.at[from].first_child = 0;
    while (child && !builder_failed(pending->builder)) {
        struct pending_node moved = pending->nodes.at[child];
        uint32_t id = pending_node(pending, to, moved.item, moved.instance);
        struct pending_node *sum = &pending->nodes.at[id];
        if (!sum->wall.count)
            pending_activate(pending, id);
        sum->input = moved.input;
        builder_fits(pending->builder, tally_add(&sum->wall, moved.wall) && amount_add_known(&sum->user, moved.user) &&
                                           amount_add_known(&sum->system, moved.system));
        pending->nodes.at[child].wall.count = 0;
        pending_move(pending, child, id);
        child = moved.next_sibling;
    }
}

void pending_claim(struct pending *pending, size_t rank, uint32_t parent)
{
    struct pending_task *task = pending_task(pending);
    while (task->used_ranks > rank)
        pending_move(pending, task->levels.at[--task->used_ranks], parent);
    pending_move(pending, task->passes, parent);
}

static void emit_children(struct pending *pending, uint32_t pending_id, uint32_t parent, uint32_t phases_input)
{
    struct builder *builder = pending->builder;
    for (uint32_t id = pending->nodes.at[pending_id].first_child; id && !builder_failed(builder);
         id = pending->nodes.at[id].next_sibling) {
        const struct pending_node *entry = &pending->nodes.at[id];
        uint32_t kind = builder_facts(builder)->items.at[entry->item].kind;
        uint32_t input = kind == ITEM_PHASE                            ? phases_input
                         : kind == ITEM_REPORT || pending->keeps_files ? entry->input
                                                                       : 0;
        uint32_t node = builder_node(
            builder, (struct node){.input = input, .parent = parent, .item = entry->item, .instance = entry->instance});
        builder_cost(builder, node, METRIC_TIME, entry->wall);
        builder_amount(builder, node, METRIC_USER, entry->user);
        builder_amount(builder, node, METRIC_SYSTEM, entry->system);
        if (kind == ITEM_PHASE && !pending->nodes.at[entry->parent].item)
            builder_phases_whole(builder, phases_input, entry->wall.total);
        emit_children(pending, id, node, phases_input);
    }
}

/* A task gets a node only if it has something under it. */
static void emit_level(struct pending *pending, const struct pending_task *task, uint32_t level, uint32_t phases_input)
{
    if (!pending->nodes.at[level].first_child)
        return;
    bool is_named = task->item && !(task->is_step && pending->steps_overlap);
    emit_children(pending, level, is_named ? builder_node(pending->builder, (struct node){.item = task->item}) : 0,
                  phases_input);
}

void pending_finish(struct pending *pending, uint32_t phases_input)
{
    for (const struct pending_task *task = pending->tasks.at; task < pending->tasks.at + pending->tasks.len; task++) {
        for (size_t rank = 0; rank < task->used_ranks; rank++)
            emit_level(pending, task, task->levels.at[rank], phases_input);
        emit_level(pending, task, task->passes, phases_input);
        emit_level(pending, task, task->tables, phases_input);
    }
}
