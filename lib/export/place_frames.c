/* Puts a tree of frames on source lines. A call graph says what each line of a function costs, and each line that calls
 * another, but not under which callers. So each frame's cost fills the lines in turn: the sums by line are right, and
 * there are no more stacks than frames and lines together. */
#include "export/flow.h"

/* A line of `node` that calls `callee`, or with NO_NODE for that, has a cost of its own. */
struct line_share {
    uint32_t node, callee;
    text_id file;
    uint32_t line;
    int64_t left;
};

/* The lines of one node and callee: a run of the shares. */
struct line_group {
    uint32_t node, callee;
    uint32_t next, end;
    int64_t in_frames, on_lines;
};

struct placer {
    struct flow *flow;
    VEC(struct line_share) shares; /* the place of each has its position, after one with no line for each node */
    SET(struct line_group, 2) groups;
    id_vec frame_groups; /* by frame: the group of the call to it */
};

static int by_group_and_falling_cost(const void *a, const void *b)
{
    const struct line_share *left = a, *right = b;
    if (left->node != right->node || left->callee != right->callee)
        return left->node != right->node ? ORDER(left->node, right->node) : ORDER(left->callee, right->callee);
    if (left->left != right->left)
        return ORDER(right->left, left->left);
    return left->file != right->file ? ORDER(left->file, right->file) : ORDER(left->line, right->line);
}

static struct line_group *group_of(const struct placer *placer, uint32_t node, uint32_t callee)
{
    uint32_t id = set_find(&placer->groups, (&(struct line_group){.node = node, .callee = callee}));
    return id ? &placer->groups.at[id] : NULL;
}

static pk_error *add_group(struct placer *placer, uint32_t node, uint32_t callee, int64_t cost, uint32_t *id)
{
    TRY_ALLOC(*id = set_add(&placer->groups, (&(struct line_group){.node = node, .callee = callee})));
    placer->groups.at[*id].in_frames = amount_capped_sum(placer->groups.at[*id].in_frames, cost);
    return NULL;
}

static pk_error *find_groups(struct placer *placer)
{
    const struct frame *frames = placer->flow->frames.at;
    TRY_ALLOC(vec_extend(&placer->frame_groups, placer->flow->frames.len));
    for (size_t i = 0; i < placer->flow->frames.len; i++) {
        uint32_t own;
        TRY(add_group(placer, frames[i].node, NO_NODE, frames[i].self, &own));
        if (frames[i].parent != NO_NODE)
            TRY(add_group(placer, frames[frames[i].parent].node, frames[i].node, frames[i].total,
                          &placer->frame_groups.at[i]));
    }
    return NULL;
}

static pk_error *add_share(struct placer *placer, struct line_share share)
{
    struct line_group *group = group_of(placer, share.node, share.callee);
    if (!group || share.left <= 0)
        return NULL;
    group->on_lines = amount_capped_sum(group->on_lines, share.left);
    TRY_ALLOC(vec_push(&placer->shares, share));
    return NULL;
}

/* Where the cost of a call is not known, its lines share by their numbers of calls. */
static pk_error *find_shares(struct placer *placer)
{
    const struct flow *flow = placer->flow;
    for (size_t i = 0; i < flow->lines.len; i++) {
        const struct flow_line *line = &flow->lines.at[i];
        TRY(add_share(
            placer,
            (struct line_share){
                .node = line->node, .callee = NO_NODE, .file = line->file, .line = line->line, .left = line->self}));
    }
    for (size_t i = 0; i < flow->sites.len; i++) {
        const struct flow_site *site = &flow->sites.at[i];
        TRY(add_share(placer, (struct line_share){.node = site->caller,
                                                  .callee = site->callee,
                                                  .file = site->file,
                                                  .line = site->line,
                                                  .left = site->cost == UNKNOWN ? site->calls : site->cost}));
    }
    array_sort(placer->shares.at, placer->shares.len, sizeof(struct line_share), by_group_and_falling_cost);
    return NULL;
}

/* Scales each group's lines to what its frames hold. A function's frames can hold more than its lines, as they are
 * charged with its smallest branches; that is on no line. */
static pk_error *make_places(struct placer *placer)
{
    struct flow *flow = placer->flow;
    struct apportioner apportioner = {0};
    for (uint32_t node = 0; node < flow->graph.nodes.len; node++)
        TRY_ALLOC(vec_push(&flow->places, (struct flow_place){.node = node}));
    for (uint32_t i = 0; i < placer->shares.len; i++) {
        struct line_share *share = &placer->shares.at[i];
        struct line_group *group = group_of(placer, share->node, share->callee);
        if (!group->end) {
            int64_t held = share->callee == NO_NODE ? amount_min(group->in_frames, group->on_lines) : group->in_frames;
            apportioner = (struct apportioner){.amount = held, .weight = group->on_lines};
            group->next = i;
        }
        group->end = i + 1;
        share->left = apportion(&apportioner, share->left);
        TRY_ALLOC(vec_push(&flow->places,
                           (struct flow_place){.node = share->node, .file = share->file, .line = share->line}));
    }
    return NULL;
}

/* The place of the group's line that is being filled. It lowers `*amount` to the room there. */
static uint32_t next_place(const struct placer *placer, struct line_group *group, int64_t *amount)
{
    while (group->next < group->end && placer->shares.at[group->next].left <= 0)
        group->next++;
    if (group->next == group->end)
        return group->node;
    *amount = amount_min(*amount, placer->shares.at[group->next].left);
    return (uint32_t)placer->flow->graph.nodes.len + group->next;
}

/* Adds a stack for as much of `*left` as fits on one line of each frame. */
static pk_error *add_stack(struct placer *placer, uint32_t innermost, int64_t *left)
{
    struct flow *flow = placer->flow;
    const struct frame *frames = flow->frames.at;
    struct flow_stack stack = {
        .first = (uint32_t)flow->stack_places.len,
        .depth = frames[innermost].depth + 1,
        .samples = UNKNOWN,
        .total = *left,
    };
    TRY_ALLOC(vec_extend(&flow->stack_places, (size_t)stack.first + stack.depth));
    uint32_t *places = flow->stack_places.at + stack.first;
    places[0] = next_place(placer, group_of(placer, frames[innermost].node, NO_NODE), &stack.total);
    for (uint32_t at = innermost, i = 1; i < stack.depth; at = frames[at].parent, i++)
        places[i] = next_place(placer, &placer->groups.at[placer->frame_groups.at[at]], &stack.total);
    for (uint32_t i = 0; i < stack.depth; i++)
        if (places[i] >= flow->graph.nodes.len)
            placer->shares.at[places[i] - flow->graph.nodes.len].left -= stack.total;
    *left -= stack.total;
    TRY_ALLOC(vec_push(&flow->stacks, stack));
    return NULL;
}

static void placer_free(struct placer *placer)
{
    vec_free(&placer->shares);
    set_free(&placer->groups);
    vec_free(&placer->frame_groups);
}

pk_error *flow_place_frames(struct flow *flow)
{
    AUTO(placer_free) struct placer placer = {.flow = flow};
    TRY(find_groups(&placer));
    TRY(find_shares(&placer));
    TRY(make_places(&placer));
    for (uint32_t i = 0; i < flow->frames.len; i++)
        for (int64_t left = flow->frames.at[i].self; left > 0;)
            TRY(add_stack(&placer, i, &left));
    return NULL;
}
