#include "formats/log/pending.h"

pk_error *pending_start(struct pending *pending, struct builder *builder)
{
    pending->builder = builder;
    NEED(vec_extend(&pending->twigs, 1) && vec_extend(&pending->tasks, 1));
    return NULL;
}

void pending_free(struct pending *pending)
{
    for (size_t i = 0; i < pending->tasks.len; i++)
        vec_free(&pending->tasks.at[i].levels);
    set_free(&pending->tasks);
    set_free(&pending->twigs);
}

void pending_switch_task(struct pending *pending, struct span path)
{
    struct builder *builder = pending->builder;
    struct pending_task task = {
        .item = builder_item(builder, (struct item){ITEM_TASK, .name = builder_text(builder, path)})};
    pending->task = set_add(&pending->tasks, &task);
    builder_need(builder, pending->task != 0);
}

uint32_t pending_twig(struct pending *pending, uint32_t parent, uint32_t item, uint32_t instance)
{
    struct twig key = {parent, item, .instance = instance};
    uint32_t id = set_add(&pending->twigs, &key);
    if (!id)
        builder_need(pending->builder, false);
    return id;
}

uint32_t pending_find(const struct pending *pending, uint32_t parent, uint32_t item)
{
    struct twig key = {parent, .item = item};
    uint32_t id = set_find(&pending->twigs, &key);
    return pending->twigs.at[id].wall.count ? id : 0;
}

static uint32_t new_level(struct pending *pending)
{
    return pending_twig(pending, 0, 0, (uint32_t)pending->twigs.len);
}

uint32_t pending_level(struct pending *pending, size_t rank)
{
    struct pending_task *task = pending_task(pending);
    if (!builder_need(pending->builder, vec_extend(&task->levels, rank + 1)))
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
    struct twig *twig = &pending->twigs.at[id], *parent = &pending->twigs.at[twig->parent];
    twig->wall.total = twig->wall.min = twig->wall.max = twig->user = twig->system = UNKNOWN;
    if (id && twig->parent) {
        twig->next_sibling = parent->first_child;
        parent->first_child = id;
    }
}

static bool add_known(int64_t *sum, int64_t more)
{
    *sum = *sum == UNKNOWN && more != UNKNOWN ? 0 : *sum;
    return more == UNKNOWN || amount_add(sum, more);
}

/* The recursion is as deep as the nesting, which has a limit. */
void pending_move(struct pending *pending, uint32_t from, uint32_t to)
{
    uint32_t child = pending->twigs.at[from].first_child;
    pending->twigs.at[from].first_child = 0;
    while (child && !pending->builder->failure) {
        struct twig moved = pending->twigs.at[child];
        uint32_t id = pending_twig(pending, to, moved.item, moved.instance);
        struct twig *sum = &pending->twigs.at[id];
        if (!sum->wall.count)
            pending_activate(pending, id);
        builder_fits(pending->builder, tally_add(&sum->wall, moved.wall) && add_known(&sum->user, moved.user) &&
                                           add_known(&sum->system, moved.system));
        pending->twigs.at[child].wall.count = 0;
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

static void emit_children(struct pending *pending, uint32_t twig_id, uint32_t parent, uint32_t phases_input)
{
    struct builder *builder = pending->builder;
    for (uint32_t id = pending->twigs.at[twig_id].first_child; id && !builder->failure;
         id = pending->twigs.at[id].next_sibling) {
        const struct twig *twig = &pending->twigs.at[id];
        bool is_phase = builder->facts.items.at[twig->item].kind == ITEM_PHASE;
        uint32_t node =
            builder_node(builder, (struct node){is_phase ? phases_input : 0, parent, twig->item, twig->instance});
        builder_cost(builder, node, METRIC_TIME, twig->wall);
        builder_amount(builder, node, METRIC_USER, twig->user);
        builder_amount(builder, node, METRIC_SYSTEM, twig->system);
        if (is_phase && !pending->twigs.at[twig->parent].item)
            builder_whole(builder, phases_input,
                          builder_metric(builder, (struct metric){builder_string(builder, "time"), FAMILY_PHASES,
                                                                  builder_string(builder, "ms"), MILLISECOND}),
                          twig->wall.total);
        emit_children(pending, id, node, phases_input);
    }
}

void pending_finish(struct pending *pending, uint32_t phases_input)
{
    for (size_t i = 0; i < pending->tasks.len; i++) {
        const struct pending_task *task = &pending->tasks.at[i];
        uint32_t node = 0;
        for (size_t rank = 0; rank <= task->used_ranks; rank++) {
            uint32_t level = rank < task->used_ranks ? task->levels.at[rank] : task->passes;
            if (pending->twigs.at[level].first_child && task->item && !node)
                node = builder_node(pending->builder, (struct node){.item = task->item});
            emit_children(pending, level, node, phases_input);
        }
    }
}
