/* A call graph as plain arrays, and the algorithms on it. None recurses, and each takes time in proportion to the
 * nodes and arcs. Working memory comes from the graph's arena. */
#pragma once

#include "base/amount.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/vec.h"

#define NO_NODE UINT32_MAX

enum {
    COST_ESTIMATED = 1 << 0,  /* a node's inclusive cost, or an arc's cost, is an estimate or a lower bound */
    NODE_GIVEN = 1 << 1,      /* the caller of callgraph_solve() has set `inclusive` */
    NODE_UNMEASURED = 1 << 2, /* it is only known as a callee */
    NODE_HIDDEN = 1 << 3,
    ARC_BRIDGE = 1 << 4, /* it stands for a path through nodes that were taken out */
};

struct graph_node {
    int64_t self, inclusive, calls;
    uint32_t item; /* the caller's own */
    uint32_t flags;
    uint32_t cycle;  /* 0 outside cycles; 1 is the costliest */
    int64_t at_most; /* a bound on an inclusive cost that is only a lower bound, or 0 */
};

struct graph_arc {
    uint32_t caller, callee;
    int64_t calls, cost;
    int64_t outermost; /* the part of the cost that is known to enter no recursion, or UNKNOWN */
    uint32_t flags;
    int64_t at_most; /* a bound on a cost that is UNKNOWN, or 0 */
};

/* What to rank and draw an arc by: its cost, or else the bound on it, or else UNKNOWN. */
static inline int64_t arc_weight(const struct graph_arc *arc)
{
    return arc->cost == UNKNOWN && arc->at_most ? arc->at_most : arc->cost;
}

struct callgraph {
    VEC(struct graph_node) nodes;
    VEC(struct graph_arc) arcs;
    int64_t total;
    int64_t largest_cycle; /* its cost, after callgraph_solve() */
    struct arena scratch;
};

/* The most that a solved node can cost with its callees. */
static inline int64_t node_ceiling(const struct callgraph *graph, const struct graph_node *node)
{
    if (node->at_most)
        return node->at_most;
    return node->inclusive == UNKNOWN || (node->flags & COST_ESTIMATED) ? graph->total : node->inclusive;
}

/* For each node, the positions of its arcs: arcs[first[n]] up to arcs[first[n + 1]]. */
struct adjacency {
    uint32_t *first, *arcs;
};

#define FOR_ARCS(arc, graph, adjacency, node)                                                                          \
    for (uint32_t at_ = (adjacency)->first[node], more_ = 1; more_ && at_ < (adjacency)->first[(node) + 1]; at_++)     \
        for (struct graph_arc * (arc) = (more_ = 0, &(graph)->arcs.at[(adjacency)->arcs[at_]]); !more_; more_ = 1)

enum direction { OUTGOING, INCOMING };

pk_error *callgraph_adjacency(struct callgraph *graph, enum direction direction, struct adjacency *adjacency);

/* Strongly connected components, numbered callees first. Those of component c are members[first[c]] up to
 * members[first[c + 1]]. */
struct components {
    uint32_t *of, *members, *first;
    uint32_t count;
};

/* With `within` other than 0, only arcs between nodes that have that flag count. */
pk_error *callgraph_components(struct callgraph *graph, const struct adjacency *out, uint32_t within,
                               struct components *components);

/* Adds up the arcs that have the same two ends. */
pk_error *callgraph_merge_arcs(struct callgraph *graph);

enum arc_costs {
    ARCS_MEASURED, /* arcs carry their cost, which inside a recursion counts the same work once for each level */
    ARCS_COUNTED,  /* arcs carry only calls, so a callee's cost is shared out by them */
};

/* Finds the cycles and the inclusive costs, and leaves each arc with a cost that can be trusted, or UNKNOWN.
 * A measured cost that cannot be trusted is still a bound, since counting work again only adds to it. */
pk_error *callgraph_solve(struct callgraph *graph, enum arc_costs costs);

/* Lowers each arc's bound to what its two ends can cost. */
void callgraph_cap_bounds(struct callgraph *graph);

/* Hidden cost that came to a visible function along one of its arcs. */
struct hidden_charge {
    uint32_t caller, callee;
    int64_t amount;
};

struct hidden_costs {
    VEC(struct hidden_charge) charges;
    int64_t orphaned; /* what had no caller to go to */
};

/* After callgraph_solve(): charges the self cost of NODE_HIDDEN nodes to their callers, and bridges their arcs. */
pk_error *callgraph_hide(struct callgraph *graph, struct hidden_costs *hidden);

void callgraph_free(struct callgraph *graph);
