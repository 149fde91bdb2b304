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

/* The flag of a node that stands for the unknown ways through a cycle. It has the cycle's number, and no item. */
enum { NODE_CYCLE = 1 << 14 };

/* Each function's cost is dealt out to its callers' stacks in proportion to their arcs, so the frames' self costs add
 * up to the total exactly. A frame lies only under a function that calls it, and holds no more than was measured of
 * the function and of the call. A cycle is opened along its heaviest arcs; what does not fit there lies under a
 * NODE_CYCLE, which is added to the graph. The graph's arcs are overwritten. No cost may be negative. */
pk_error *callgraph_stacks(struct callgraph *graph, double least_branch, frame_vec *frames);
