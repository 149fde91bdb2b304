#include "analysis/stacks.h"

struct unfolder {
    struct callgraph *graph;
    struct adjacency out;
    struct components components;
    uint32_t *head;    /* by component: the member through which most of its cost enters */
    uint32_t *parent;  /* by node: its caller in its cycle's tree */
    uint32_t *order;   /* the members of each component, parents first */
    int64_t *entering; /* by node: the cost of its arcs from other components */
    int64_t *total;    /* by node: what the stacks through it must add up to */
};

static int by_falling_weight(const void *a, const void *b)
{
    const struct graph_arc *left = a, *right = b;
    if (left->cost != right->cost)
        return ORDER(right->cost, left->cost);
    if (left->calls != right->calls)
        return ORDER(right->calls, left->calls);
    return left->caller != right->caller ? ORDER(left->caller, right->caller) : ORDER(left->callee, right->callee);
}

/* Reaches all it can by arcs that bring a good part of their callee's cost, and only then takes any arc. */
static void span_cycle(struct unfolder *unfolder, uint32_t id)
{
    const struct callgraph *graph = unfolder->graph;
    uint32_t first = unfolder->components.first[id], end = first;
    unfolder->order[end++] = unfolder->head[id];
    for (int strict = 1; strict >= 0; strict--)
        for (uint32_t i = first; i < end; i++)
            FOR_ARCS (arc, graph, &unfolder->out, unfolder->order[i]) {
                uint32_t callee = arc->callee;
                if (unfolder->components.of[callee] != id || callee == unfolder->head[id] ||
                    unfolder->parent[callee] != NO_NODE ||
                    (strict && arc->cost < graph->nodes.at[callee].inclusive / 4))
                    continue;
                unfolder->parent[callee] = arc->caller;
                unfolder->order[end++] = callee;
            }
}

static void choose_heads(struct unfolder *unfolder)
{
    const struct callgraph *graph = unfolder->graph;
    const uint32_t *of = unfolder->components.of;
    for (const struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++)
        if (of[arc->caller] != of[arc->callee])
            unfolder->entering[arc->callee] =
                amount_capped_sum(unfolder->entering[arc->callee], amount_max(arc->cost, 0));
    for (uint32_t id = 0; id < unfolder->components.count; id++)
        unfolder->head[id] = unfolder->components.members[unfolder->components.first[id + 1] - 1];
    for (uint32_t node = 0; node < graph->nodes.len; node++) {
        unfolder->parent[node] = NO_NODE;
        if (unfolder->entering[node] > unfolder->entering[unfolder->head[of[node]]])
            unfolder->head[of[node]] = node;
    }
    for (uint32_t node = 0; node < graph->nodes.len; node++)
        if (node != unfolder->head[of[node]]) {
            int64_t *sum = &unfolder->entering[unfolder->head[of[node]]];
            *sum = amount_capped_sum(*sum, unfolder->entering[node]);
        }
}

/* Gives each arc the part of its callee's total that it carries, callees first, so that the graph has no cycle and
 * every figure adds up. What no arc carries stays in `total`, and makes the node a root. */
static void conserve(struct unfolder *unfolder, struct apportioner *apportioners)
{
    struct callgraph *graph = unfolder->graph;
    const struct components *components = &unfolder->components;
    for (uint32_t id = 0; id < components->count; id++) {
        for (uint32_t i = components->first[id + 1]; i-- > components->first[id];) {
            uint32_t node = unfolder->order[i];
            int64_t total = graph->nodes.at[node].self;
            FOR_ARCS (arc, graph, &unfolder->out, node) {
                uint32_t target = components->of[arc->callee];
                if (target != id) {
                    arc->cost = apportion(&apportioners[target], amount_max(arc->cost, 0));
                    arc->callee = unfolder->head[target];
                } else {
                    arc->cost = unfolder->parent[arc->callee] == node ? unfolder->total[arc->callee] : 0;
                }
                total += arc->cost;
            }
            unfolder->total[node] = total;
        }
        /* A signal handler or a thread's first function costs more than its arcs show; a rounding error does not. */
        int64_t total = unfolder->total[unfolder->head[id]], paid = unfolder->entering[unfolder->head[id]];
        apportioners[id] = (struct apportioner){total, paid < total - total / 100 ? total : paid};
    }
}

static pk_error *unfold(struct unfolder *unfolder, struct frame root, int64_t least, frame_vec *frames)
{
    const struct callgraph *graph = unfolder->graph;
    AUTO(vec_free) frame_vec waiting = {0};
    TRY_ALLOC(vec_push(&waiting, root));
    while (waiting.len) {
        struct frame frame = waiting.at[--waiting.len];
        struct apportioner apportioner = {frame.total, unfolder->total[frame.node]};
        frame.self = frame.total;
        apportion(&apportioner,
                  graph->nodes.at[frame.node].self); /* first, so that rounding does not push a unit down a chain */
        FOR_ARCS (arc, graph, &unfolder->out, frame.node) {
            int64_t share = apportion(&apportioner, arc->cost);
            if (share < least || frame.depth + 1 == DEEPEST_BRANCH) {
                if (share < least / 2)
                    break; /* the arcs fall by cost */
                continue;
            }
            frame.self -= share;
            TRY_ALLOC(
                vec_push(&waiting, (struct frame){(uint32_t)frames->len, arc->callee, frame.depth + 1, 0, share}));
        }
        TRY_ALLOC(vec_push(frames, frame));
    }
    return NULL;
}

static pk_error *order_arcs(struct unfolder *unfolder)
{
    struct callgraph *graph = unfolder->graph;
    array_sort(graph->arcs.at, graph->arcs.len, sizeof(struct graph_arc), by_falling_weight);
    return callgraph_adjacency(graph, OUTGOING, &unfolder->out);
}

pk_error *callgraph_stacks(struct callgraph *graph, double least_branch, frame_vec *frames)
{
    struct unfolder unfolder = {.graph = graph};
    size_t count = graph->nodes.len;
    TRY(callgraph_adjacency(graph, OUTGOING, &unfolder.out));
    TRY(callgraph_components(graph, &unfolder.out, 0, &unfolder.components));
    unfolder.head = arena_array(&graph->scratch, count, uint32_t);
    unfolder.parent = arena_array(&graph->scratch, count, uint32_t);
    unfolder.order = arena_array(&graph->scratch, count, uint32_t);
    unfolder.entering = arena_array(&graph->scratch, count, int64_t);
    unfolder.total = arena_array(&graph->scratch, count, int64_t);
    struct apportioner *apportioners = arena_array(&graph->scratch, count, struct apportioner);
    TRY_ALLOC(!graph->scratch.failed);
    choose_heads(&unfolder);
    for (uint32_t id = 0; id < unfolder.components.count; id++)
        span_cycle(&unfolder, id);
    conserve(&unfolder, apportioners);
    TRY(callgraph_merge_arcs(graph));
    TRY(order_arcs(&unfolder));
    int64_t least = amount_max((int64_t)(least_branch * (double)graph->total), 1);
    for (uint32_t id = unfolder.components.count; id--;)
        if (apportioners[id].amount > 0)
            TRY(unfold(&unfolder, (struct frame){NO_NODE, unfolder.head[id], .total = apportioners[id].amount}, least,
                       frames));
    return NULL;
}
