/* Stacks inferred from a call graph, for flame graphs and for programs that know only stacks. */
#pragma once

#include "analysis/callgraph.h"

struct frame {
    uint32_t parent; /* a position, or NO_NODE */
    uint32_t node, depth;
    int64_t self, total;
};

/* Parents come before their children, and a subtree is a run of the array. */
typedef VEC(struct frame) frame_vec;

/* A real profile has billions of paths, so a branch is charged to its parent if it is under this share of the total,
 * or lies deeper than this. */
#define LEAST_BRANCH 0.0001
enum { DEEPEST_BRANCH = 1000 };

/* Each function's cost is shared out to its callers' stacks in proportion to their arcs, so the frames' self costs add
 * up to the total exactly. A cycle is opened into a tree along its heaviest arcs. The graph's arcs are overwritten.
 * No cost may be negative. */
pk_error *callgraph_stacks(struct callgraph *graph, double least_branch, frame_vec *frames);
