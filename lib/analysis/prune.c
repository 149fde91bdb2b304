#include "analysis/prune.h"

enum { ROOT = 1 << 12, ELIGIBLE = 1 << 13 };
enum { LINK_DISCOUNT = 20 };

struct pruner {
    struct callgraph *graph;
    struct pruning pruning;
    struct adjacency adjacency[2];
    uint32_t *queue, *steps;
    double basis;
};

/* Spreads ELIGIBLE from the nodes that have the `start` flag, never through an ignored one. */
static void spread(struct pruner *pruner, uint32_t start, enum direction direction)
{
    struct callgraph *graph = pruner->graph;
    struct graph_node *nodes = graph->nodes.at;
    size_t count = 0;
    for (uint32_t node = 0; node < graph->nodes.len; node++) {
        pruner->steps[node] = (nodes[node].flags & (start | NODE_IGNORED)) == start ? 0 : UINT32_MAX;
        if (pruner->steps[node] == 0)
            pruner->queue[count++] = node;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t node = pruner->queue[i];
        nodes[node].flags |= ELIGIBLE;
        FOR_ARCS (arc, graph, &pruner->adjacency[direction], node) {
            uint32_t next = direction == OUTGOING ? arc->callee : arc->caller;
            bool counts = !(nodes[node].flags & NODE_SKIPPED);
            if ((counts && pruner->steps[node] == pruner->pruning.depth) || pruner->steps[next] != UINT32_MAX ||
                (nodes[next].flags & NODE_IGNORED))
                continue;
            pruner->steps[next] = pruner->steps[node] + counts;
            pruner->queue[count++] = next;
        }
    }
}

/* The roots are the members of components that nothing else calls. */
static pk_error *mark_roots(struct pruner *pruner)
{
    struct callgraph *graph = pruner->graph;
    struct components components;
    TRY(callgraph_components(graph, &pruner->adjacency[OUTGOING], 0, &components));
    bool *called = arena_array(&graph->scratch, components.count, bool);
    TRY_ALLOC(called);
    for (const struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++)
        called[components.of[arc->callee]] |= components.of[arc->caller] != components.of[arc->callee];
    for (size_t node = 0; node < graph->nodes.len; node++)
        graph->nodes.at[node].flags |= called[components.of[node]] ? 0U : ROOT;
    return NULL;
}

static int64_t node_cost(const struct graph_node *node)
{
    return amount_max(node->inclusive, node->self);
}

static pk_error *select_nodes(struct pruner *pruner)
{
    const struct callgraph *graph = pruner->graph;
    int64_t focus = -1;
    for (size_t node = 0; node < graph->nodes.len; node++)
        if (graph->nodes.at[node].flags & NODE_FOCUS)
            focus = amount_max(amount_max(focus, 0), node_cost(&graph->nodes.at[node]));
    pruner->basis = (double)(focus < 0 ? graph->total : focus);
    if (focus < 0)
        TRY(mark_roots(pruner));
    spread(pruner, focus < 0 ? ROOT : NODE_FOCUS, OUTGOING);
    if (focus >= 0)
        spread(pruner, NODE_FOCUS, INCOMING);
    return NULL;
}

struct candidate {
    double score;
    uint32_t id; /* a node or an arc */
};

static int by_falling_score(const void *a, const void *b)
{
    const struct candidate *left = a, *right = b;
    return left->score != right->score ? ORDER(right->score, left->score) : ORDER(left->id, right->id);
}

/* By inclusive cost alone, a long chain of callers that do nothing would crowd out the functions that do the work. */
static double score(const struct graph_node *node)
{
    enum { SELF_WEIGHT = 20 };
    double cost =
        (double)node_cost(node) + SELF_WEIGHT * (double)node->self + 1e-12 * (double)amount_max(node->calls, 0);
    return node->flags & NODE_FOCUS ? 1e30 * (cost + 1) : cost;
}

static size_t find_candidates(const struct pruner *pruner, double least, struct candidate *candidates)
{
    const struct callgraph *graph = pruner->graph;
    size_t count = 0;
    for (uint32_t id = 0; id < graph->nodes.len; id++) {
        const struct graph_node *node = &graph->nodes.at[id];
        bool heavy = !(node->flags & NODE_SKIPPED) && (double)node_cost(node) >= least;
        if ((node->flags & ELIGIBLE) && (heavy || (node->flags & NODE_FOCUS)))
            candidates[count++] = (struct candidate){.score = score(node), .id = id};
    }
    return count;
}

static bool has_arc_of(const struct pruner *pruner, uint32_t node, enum direction direction, int64_t least)
{
    FOR_ARCS (arc, pruner->graph, &pruner->adjacency[direction], node)
        if (arc->caller != arc->callee && arc_weight(arc) >= least &&
            !(pruner->graph->nodes.at[arc->caller].flags & NODE_SKIPPED))
            return true;
    return false;
}

/* A function that only hands its cost on, from one caller to one callee, says little more than a dashed edge does. */
static bool is_link(const struct pruner *pruner, uint32_t id)
{
    const struct graph_node *node = &pruner->graph->nodes.at[id];
    int64_t cost = node_cost(node), most = cost - cost / 20;
    return cost > 0 && node->self < cost / 100 && has_arc_of(pruner, id, INCOMING, most) &&
           has_arc_of(pruner, id, OUTGOING, most);
}

static pk_error *keep_costliest(struct pruner *pruner)
{
    struct callgraph *graph = pruner->graph;
    struct candidate *candidates = arena_array(&graph->scratch, graph->nodes.len, struct candidate);
    TRY_ALLOC(candidates);
    size_t count = find_candidates(pruner, pruner->pruning.min_node * pruner->basis, candidates);
    if (count <= 1 && pruner->pruning.never_bare)
        count = find_candidates(pruner, 0, candidates);
    for (size_t i = 0; i < count && count > pruner->pruning.most_nodes; i++)
        candidates[i].score /= is_link(pruner, candidates[i].id) ? LINK_DISCOUNT : 1;
    array_sort(candidates, count, sizeof *candidates, by_falling_score);
    for (size_t i = 0; i < count && i < pruner->pruning.most_nodes; i++)
        graph->nodes.at[candidates[i].id].flags |= NODE_KEPT;
    return NULL;
}

static bool heavier(const struct graph_arc *a, const struct graph_arc *b)
{
    return !b || (arc_weight(a) != arc_weight(b) ? arc_weight(a) > arc_weight(b) : a->calls > b->calls);
}

static uint32_t heaviest_caller(const struct pruner *pruner, uint32_t node)
{
    const struct graph_arc *best = NULL;
    FOR_ARCS (arc, pruner->graph, &pruner->adjacency[INCOMING], node)
        if (arc->caller != node && (pruner->graph->nodes.at[arc->caller].flags & ELIGIBLE) && heavier(arc, best))
            best = arc;
    return best ? best->caller : NO_NODE;
}

/* The nearest kept node up the heaviest arcs, or NO_NODE. `anchors` remembers it, plus 1, for each node on the way. */
static uint32_t anchor(const struct pruner *pruner, uint32_t node, uint32_t *anchors)
{
    const uint32_t dead_end = NO_NODE;
    size_t count = 0;
    while (node != NO_NODE && !anchors[node] && !(pruner->graph->nodes.at[node].flags & NODE_KEPT)) {
        anchors[node] = dead_end;
        pruner->queue[count++] = node;
        node = heaviest_caller(pruner, node);
    }
    if (node != NO_NODE && anchors[node])
        node = anchors[node] == dead_end ? NO_NODE : anchors[node] - 1;
    while (node != NO_NODE && count)
        anchors[pruner->queue[--count]] = node + 1;
    return node;
}

static pk_error *bridge_arcs(struct pruner *pruner)
{
    struct callgraph *graph = pruner->graph;
    const struct graph_node *nodes = graph->nodes.at;
    uint32_t *anchors = arena_array(&graph->scratch, graph->nodes.len, uint32_t);
    AUTO(vec_free) VEC(struct graph_arc) kept = {0};
    TRY_ALLOC(anchors);
    for (size_t i = 0; i < graph->arcs.len; i++) {
        struct graph_arc arc = graph->arcs.at[i];
        if (!(nodes[arc.callee].flags & NODE_KEPT) || !(nodes[arc.caller].flags & ELIGIBLE))
            continue;
        if (!(nodes[arc.caller].flags & NODE_KEPT)) {
            arc.caller = anchor(pruner, arc.caller, anchors);
            arc.flags |= ARC_BRIDGE | COST_ESTIMATED; /* it follows only the heaviest way */
            arc.calls = UNKNOWN;
            if (arc.caller == NO_NODE || arc.caller == arc.callee)
                continue;
        }
        TRY_ALLOC(vec_push(&kept, arc));
    }
    for (graph->arcs.len = 0; graph->arcs.len < kept.len; graph->arcs.len++)
        graph->arcs.at[graph->arcs.len] = kept.at[graph->arcs.len];
    return callgraph_merge_arcs(graph);
}

static bool is_heavy(const struct pruner *pruner, const struct graph_arc *arc)
{
    int64_t weight = arc_weight(arc);
    if (weight == UNKNOWN)
        return !(arc->flags & ARC_BRIDGE);
    /* A bridge is long and vague, so it must matter to its callee. */
    if ((arc->flags & ARC_BRIDGE) && pruner->pruning.min_edge > 0 &&
        weight < node_cost(&pruner->graph->nodes.at[arc->callee]) / 10)
        return false;
    return (double)weight >= pruner->pruning.min_edge * pruner->basis;
}

/* Marks the heaviest of the arcs that are not the main way into their callee. */
static pk_error *keep_side_arcs(struct pruner *pruner, bool *keeps)
{
    struct callgraph *graph = pruner->graph;
    struct candidate *candidates = arena_array(&graph->scratch, graph->arcs.len, struct candidate);
    size_t count = 0;
    TRY_ALLOC(candidates);
    for (uint32_t i = 0; i < graph->arcs.len; i++)
        if (!keeps[i] && is_heavy(pruner, &graph->arcs.at[i]))
            candidates[count++] = (struct candidate){.score = (double)arc_weight(&graph->arcs.at[i]), .id = i};
    array_sort(candidates, count, sizeof *candidates, by_falling_score);
    for (size_t i = 0; i < count && i < pruner->pruning.most_side_arcs; i++)
        keeps[candidates[i].id] = true;
    return NULL;
}

/* Each node keeps its heaviest arc, however light, so that none floats free. */
static pk_error *drop_light_arcs(struct pruner *pruner)
{
    struct callgraph *graph = pruner->graph;
    bool *keeps = arena_array(&graph->scratch, graph->arcs.len, bool);
    TRY_ALLOC(keeps);
    TRY(callgraph_adjacency(graph, INCOMING, &pruner->adjacency[INCOMING]));
    for (uint32_t node = 0; node < graph->nodes.len; node++)
        pruner->steps[node] = heaviest_caller(pruner, node);
    for (size_t i = 0; i < graph->arcs.len; i++) {
        struct graph_arc *arc = &graph->arcs.at[i];
        const struct graph_node *callee = &graph->nodes.at[arc->callee];
        arc->cost = amount_min(arc->cost, node_cost(callee));
        arc->at_most = amount_min(arc->at_most, amount_max(node_ceiling(graph, callee), 0));
        keeps[i] = pruner->steps[arc->callee] == arc->caller;
    }
    TRY(keep_side_arcs(pruner, keeps));
    size_t kept = 0;
    for (size_t i = 0; i < graph->arcs.len; i++)
        if (keeps[i])
            graph->arcs.at[kept++] = graph->arcs.at[i];
    graph->arcs.len = kept;
    return NULL;
}

pk_error *callgraph_prune(struct callgraph *graph, struct pruning pruning)
{
    struct pruner pruner = {.graph = graph, .pruning = pruning};
    pruner.queue = arena_array(&graph->scratch, graph->nodes.len, uint32_t);
    pruner.steps = arena_array(&graph->scratch, graph->nodes.len, uint32_t);
    TRY_ALLOC(pruner.queue && pruner.steps);
    TRY(callgraph_adjacency(graph, OUTGOING, &pruner.adjacency[OUTGOING]));
    TRY(callgraph_adjacency(graph, INCOMING, &pruner.adjacency[INCOMING]));
    TRY(select_nodes(&pruner));
    TRY(keep_costliest(&pruner));
    TRY(bridge_arcs(&pruner));
    return drop_light_arcs(&pruner);
}
