/* Choosing the part of a call graph that is worth drawing. */
#pragma once

#include "analysis/callgraph.h"

/* Flags on nodes: the caller sets all but the last. */
enum {
    NODE_FOCUS = 1 << 8,    /* only what leads to such a node, or follows from it, is drawn */
    NODE_IGNORED = 1 << 9,  /* neither it nor what only it leads to is drawn */
    NODE_SKIPPED = 1 << 10, /* it is not drawn, and takes no step of the depth */
    NODE_KEPT = 1 << 11,
};

struct pruning {
    double min_node, min_edge; /* shares of the total or, with a focus, of its cost */
    size_t most_nodes;
    size_t most_side_arcs; /* beyond the heaviest into each node */
    int64_t depth;         /* steps from the focus or the roots; negative for any */
    bool never_bare;       /* if min_node leaves one node or none, the costliest are kept regardless */
};

/* Marks the nodes to keep, and leaves only the arcs to draw. A path through pruned nodes becomes an ARC_BRIDGE. */
pk_error *callgraph_prune(struct callgraph *graph, struct pruning pruning);
