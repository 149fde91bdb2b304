/* The tree is made from the top down, by parting the stacks that share a path according to their next frame. So the
 * frames come out in their final order, nothing is hashed, and a branch that is left out is never walked. */
#include "analysis/weighted_stacks.h"

/* A stack, and how far along it the tree has come. */
struct walk {
    const uint32_t *next;
    uint32_t left;
    uint32_t key; /* of the frame that was taken last, or NO_NODE past the end */
    int64_t cost;
};

/* The walks that share a path are a run of the array. */
struct branch {
    struct frame frame;
    uint32_t first, count;
};

struct tree_maker {
    struct frame_keys keys;
    enum tree_root root;
    int64_t least;
    struct walk *walks, *spare;
    uint32_t *branch_of; /* by key, while a run is parted: its branch's position in `waiting`, plus 1 */
    VEC(struct branch) waiting;
};

static void take_frame(const struct tree_maker *maker, struct walk *walk)
{
    while (walk->left) {
        walk->left--;
        walk->key = maker->keys.of[maker->root == FROM_INNERMOST ? *walk->next++ : *--walk->next];
        if (frame_is_shown(walk->key))
            return;
    }
    walk->key = NO_NODE;
}

/* Moves each walk of the run on by a frame, and adds a waiting branch for each key that they come to. */
static pk_error *count_children(struct tree_maker *maker, const struct branch *parent, struct frame child)
{
    for (struct walk *walk = maker->walks + parent->first; walk != maker->walks + parent->first + parent->count;
         walk++) {
        take_frame(maker, walk);
        if (walk->key == NO_NODE)
            continue;
        if (!maker->branch_of[walk->key]) {
            child.node = walk->key;
            TRY_ALLOC(vec_push(&maker->waiting, (struct branch){.frame = child}));
            maker->branch_of[walk->key] = (uint32_t)maker->waiting.len;
        }
        struct branch *branch = &maker->waiting.at[maker->branch_of[walk->key] - 1];
        branch->count++;
        branch->frame.total += walk->cost;
    }
    return NULL;
}

/* Gives each of the waiting branches from `from` on a run of its own within its parent's. */
static void part_walks(struct tree_maker *maker, const struct branch *parent, size_t from)
{
    uint32_t end = parent->first;
    for (size_t i = from; i < maker->waiting.len; i++)
        maker->waiting.at[i].first = end += maker->waiting.at[i].count;
    memcpy(maker->spare, maker->walks + parent->first, parent->count * sizeof(struct walk));
    for (const struct walk *walk = maker->spare; walk != maker->spare + parent->count; walk++)
        if (walk->key != NO_NODE)
            maker->walks[--maker->waiting.at[maker->branch_of[walk->key] - 1].first] = *walk;
    for (size_t i = from; i < maker->waiting.len; i++)
        maker->branch_of[maker->waiting.at[i].frame.node] = 0;
}

static int by_rising_cost(const void *a, const void *b)
{
    const struct frame *left = &((const struct branch *)a)->frame, *right = &((const struct branch *)b)->frame;
    return left->total != right->total ? ORDER(left->total, right->total) : ORDER(right->node, left->node);
}

/* Leaves the branch's children waiting, the costliest on top, and takes their cost out of its own. */
static pk_error *open_branch(struct tree_maker *maker, struct branch *parent, struct frame child)
{
    size_t from = maker->waiting.len;
    TRY(count_children(maker, parent, child));
    part_walks(maker, parent, from);
    for (size_t i = from; i < maker->waiting.len; i++)
        parent->frame.self -= maker->waiting.at[i].frame.total;
    if (maker->waiting.len - from > 1)
        array_sort(maker->waiting.at + from, maker->waiting.len - from, sizeof(struct branch), by_rising_cost);
    return NULL;
}

static pk_error *make_tree(struct tree_maker *maker, uint32_t walk_count, frame_vec *frames)
{
    struct branch branch = {.count = walk_count};
    TRY(open_branch(maker, &branch, (struct frame){.parent = NO_NODE}));
    while (maker->waiting.len) {
        branch = maker->waiting.at[--maker->waiting.len];
        struct frame child = {.parent = (uint32_t)frames->len, .depth = branch.frame.depth + 1};
        branch.frame.self = branch.frame.total;
        if (branch.frame.total >= maker->least || -branch.frame.total >= maker->least)
            TRY(open_branch(maker, &branch, child));
        TRY_ALLOC(vec_push(frames, branch.frame));
    }
    return NULL;
}

pk_error *stack_tree(const stack_vec *stacks, struct frame_keys keys, enum tree_root root, int64_t least,
                     frame_vec *frames)
{
    AUTO(arena_free) struct arena arena = {0};
    struct tree_maker maker = {.keys = keys, .root = root, .least = least};
    maker.walks = arena_array(&arena, stacks->len, struct walk);
    maker.spare = arena_array(&arena, stacks->len, struct walk);
    maker.branch_of = arena_array(&arena, keys.count, uint32_t);
    TRY_ALLOC(maker.walks && maker.spare && maker.branch_of);
    for (size_t i = 0; i < stacks->len; i++) {
        const struct weighted_stack *stack = &stacks->at[i];
        maker.walks[i] = (struct walk){.next = stack->frames + (root == FROM_INNERMOST ? 0 : stack->depth),
                                       .left = stack->depth,
                                       .cost = stack->cost};
    }
    pk_error *error = make_tree(&maker, (uint32_t)stacks->len, frames);
    vec_free(&maker.waiting);
    return error;
}

pk_error *tree_stacks(const frame_vec *frames, struct arena *arena, stack_vec *stacks)
{
    for (uint32_t innermost = 0; innermost < frames->len; innermost++) {
        const struct frame *frame = &frames->at[innermost];
        if (!frame->self)
            continue;
        uint32_t *nodes = arena_array(arena, (size_t)frame->depth + 1, uint32_t), depth = 0;
        TRY_ALLOC(nodes);
        for (uint32_t at = innermost; at != NO_NODE; at = frames->at[at].parent)
            nodes[depth++] = frames->at[at].node;
        TRY_ALLOC(vec_push(stacks, (struct weighted_stack){.frames = nodes, .depth = depth, .cost = frame->self}));
    }
    return NULL;
}
