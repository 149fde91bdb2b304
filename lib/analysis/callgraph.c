#include "analysis/callgraph.h"

#include <assert.h>

pk_error *callgraph_adjacency(struct callgraph *graph, enum direction direction, struct adjacency *adjacency)
{
    uint32_t *first = arena_array(&graph->scratch, graph->nodes.len + 2, uint32_t);
    uint32_t *arcs = arena_array(&graph->scratch, graph->arcs.len, uint32_t);
    TRY_ALLOC(first && arcs);
    const struct graph_arc *arc = graph->arcs.at;
    for (size_t i = 0; i < graph->arcs.len; i++)
        first[2 + (direction == OUTGOING ? arc[i].caller : arc[i].callee)]++;
    for (size_t node = 0; node < graph->nodes.len; node++)
        first[node + 2] += first[node + 1];
    for (uint32_t i = 0; i < graph->arcs.len; i++)
        arcs[first[1 + (direction == OUTGOING ? arc[i].caller : arc[i].callee)]++] = i;
    *adjacency = (struct adjacency){.first = first, .arcs = arcs};
    return NULL;
}

pk_error *callgraph_merge_arcs(struct callgraph *graph)
{
    struct adjacency out = {0};
    TRY(callgraph_adjacency(graph, OUTGOING, &out));
    assert(out.first);
    struct graph_arc **latest = arena_array(&graph->scratch, graph->nodes.len, struct graph_arc *);
    TRY_ALLOC(latest);
    for (uint32_t node = 0; node < graph->nodes.len; node++)
        FOR_ARCS (arc, graph, &out, node) {
            struct graph_arc *twin = latest[arc->callee];
            if (!twin || twin->caller != node) {
                latest[arc->callee] = arc;
                continue;
            }
            if (!amount_add_known(&twin->calls, arc->calls) || !amount_add_known(&twin->outermost, arc->outermost))
                return error_overflow();
            if (!amount_add_known(&twin->cost, arc->cost))
                twin->cost = INT64_MAX; /* only a recursion gets here, and its cost is never used */
            twin->at_most = amount_min(amount_capped_sum(twin->at_most, arc->at_most), graph->total);
            twin->flags = (twin->flags & arc->flags) | ((twin->flags | arc->flags) & COST_ESTIMATED);
            arc->caller = NO_NODE;
        }
    size_t kept = 0;
    for (size_t i = 0; i < graph->arcs.len; i++)
        if (graph->arcs.at[i].caller != NO_NODE)
            graph->arcs.at[kept++] = graph->arcs.at[i];
    graph->arcs.len = kept;
    return NULL;
}

/* Tarjan's algorithm, with its call stack in `path`. */
struct search {
    const struct callgraph *graph;
    const struct adjacency *out;
    uint32_t within;
    struct components *found;
    uint32_t *order, *low, *next_arc, *path, *open;
    uint32_t visited, depth, open_count, placed;
};

static void enter(struct search *search, uint32_t node)
{
    search->order[node] = search->low[node] = ++search->visited;
    search->next_arc[node] = search->out->first[node];
    search->found->of[node] = NO_NODE;
    search->path[search->depth++] = search->open[search->open_count++] = node;
}

static void leave(struct search *search, uint32_t node)
{
    struct components *found = search->found;
    if (--search->depth && search->low[node] < search->low[search->path[search->depth - 1]])
        search->low[search->path[search->depth - 1]] = search->low[node];
    if (search->low[node] != search->order[node])
        return;
    for (uint32_t member = NO_NODE; member != node;) {
        member = search->open[--search->open_count];
        found->of[member] = found->count;
        found->members[search->placed++] = member;
    }
    found->first[++found->count] = search->placed;
}

static void step(struct search *search)
{
    const struct callgraph *graph = search->graph;
    uint32_t node = search->path[search->depth - 1];
    if (search->next_arc[node] == search->out->first[node + 1]) {
        leave(search, node);
        return;
    }
    uint32_t callee = graph->arcs.at[search->out->arcs[search->next_arc[node]++]].callee;
    if (search->within && !(graph->nodes.at[node].flags & graph->nodes.at[callee].flags & search->within))
        return;
    if (!search->order[callee])
        enter(search, callee);
    else if (search->found->of[callee] == NO_NODE && search->order[callee] < search->low[node])
        search->low[node] = search->order[callee];
}

pk_error *callgraph_components(struct callgraph *graph, const struct adjacency *out, uint32_t within,
                               struct components *components)
{
    struct search search = {.graph = graph, .out = out, .within = within, .found = components};
    uint32_t **arrays[] = {&components->of, &components->members, &components->first, &search.order,
                           &search.low,     &search.next_arc,     &search.path,       &search.open};
    components->count = 0;
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        TRY_ALLOC(*arrays[i] = arena_array(&graph->scratch, graph->nodes.len + 1, uint32_t));
    for (uint32_t root = 0; root < graph->nodes.len; root++) {
        if (!search.order[root])
            enter(&search, root);
        while (search.depth)
            step(&search);
    }
    return NULL;
}

void callgraph_free(struct callgraph *graph)
{
    vec_free(&graph->nodes);
    vec_free(&graph->arcs);
    arena_free(&graph->scratch);
}
