/* Sums over measured stacks. A stack is a flat array of frames, and the caller says what each frame counts as: its
 * function, say, or its line. Whatever a key stands for, it counts once in a stack, so recursion needs no care and
 * nothing is an estimate. Each algorithm takes time in proportion to the frames. */
#pragma once

#include "analysis/stacks.h"
#include "base/set.h"

struct weighted_stack {
    const uint32_t *frames; /* innermost first */
    uint32_t depth;
    int64_t cost, samples;
};

/* The costs' magnitudes must add up to an amount that fits, and so must the samples. */
typedef VEC(struct weighted_stack) stack_vec;

/* Keys of frames that are stepped over. Every stack must have a frame with another key. */
#define FRAME_HIDDEN (UINT32_MAX - 1) /* an arc across it is a bridge */
#define FRAME_MERGED UINT32_MAX       /* it is a part of its caller */

struct frame_keys {
    const uint32_t *of; /* by frame */
    size_t count;       /* the keys are less than this */
};

static inline bool frame_is_shown(uint32_t key)
{
    return key < FRAME_HIDDEN;
}

struct stack_sum {
    int64_t self, samples; /* of the stacks that end in the key */
    int64_t inclusive;     /* of those that hold it */
    int64_t callees;       /* of those that hold it with a frame further in */
    uint32_t last_stack, last_calling_stack;
};

/* Adds to `sums`, which has a zeroed element for each key. */
void stack_sums(const stack_vec *stacks, struct frame_keys keys, struct stack_sum *sums);

struct stack_arc {
    uint32_t caller, callee;
    int64_t cost; /* of the stacks that hold it */
    bool direct;  /* somewhere it crosses no hidden frame */
    uint32_t last_stack;
};

typedef SET(struct stack_arc, 2) stack_arc_set;

/* The two ends may go by different keys, which must step over the same frames. */
pk_error *stack_arcs(const stack_vec *stacks, struct frame_keys callers, struct frame_keys callees,
                     stack_arc_set *arcs);

enum tree_root { FROM_OUTERMOST, FROM_INNERMOST };

/* The tree of the stacks, with the costliest child first; a frame's `node` is a key. A frame that costs less than
 * `least` gets no children, and has their cost as its own. */
pk_error *stack_tree(const stack_vec *stacks, struct frame_keys keys, enum tree_root root, int64_t least,
                     frame_vec *frames);

/* The other way: a stack for each frame of a tree that has a cost of its own. Their frames are the tree's nodes, and
 * lie in `arena`. */
pk_error *tree_stacks(const frame_vec *frames, struct arena *arena, stack_vec *stacks);
