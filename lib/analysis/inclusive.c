/* Inclusive costs. Outside cycles, a function costs its own work and its outgoing arcs. A cycle costs its members' own
 * work and the arcs that leave it. For a member there are two lower bounds, of which the larger is taken: its own work
 * with the arcs by which it leaves the cycle, and the arcs by which it is entered from outside. */
#include "analysis/callgraph.h"

struct group {
    int64_t cost;
    int64_t calls; /* from outside */
    uint32_t id;
};

struct solver {
    struct callgraph *graph;
    enum arc_costs costs;
    struct adjacency out;
    struct components components;
    struct group *groups; /* by component */
    int64_t *entering;    /* by node: the cost of its arcs from other components */
};

static bool is_cycle(const struct components *components, uint32_t id)
{
    return components->first[id + 1] - components->first[id] > 1;
}

static void count_outside_calls(struct solver *solver)
{
    const struct callgraph *graph = solver->graph;
    const uint32_t *of = solver->components.of;
    for (const struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++)
        if (of[arc->caller] != of[arc->callee]) {
            struct group *callee = &solver->groups[of[arc->callee]];
            callee->calls = amount_capped_sum(callee->calls, amount_or_zero(arc->calls));
        }
    /* A part of gprof's report can state more calls than its arcs show. */
    for (size_t node = 0; node < graph->nodes.len; node++)
        if (!is_cycle(&solver->components, of[node]))
            solver->groups[of[node]].calls = amount_max(solver->groups[of[node]].calls, graph->nodes.at[node].calls);
}

/* Returns the node's own work and the arcs by which it leaves its component, whose callees are already solved. */
static int64_t solve_node(struct solver *solver, uint32_t id)
{
    struct graph_node *node = &solver->graph->nodes.at[id];
    const uint32_t *of = solver->components.of;
    int64_t cost = node->self;
    FOR_ARCS (arc, solver->graph, &solver->out, id) {
        if (of[arc->callee] == of[id]) {
            arc->at_most = arc->outermost == UNKNOWN && solver->costs == ARCS_MEASURED ? amount_max(arc->cost, 0) : 0;
            arc->cost = arc->outermost;
            continue;
        }
        if (solver->costs == ARCS_COUNTED) {
            const struct group *group = &solver->groups[of[arc->callee]];
            arc->cost = amount_share(group->cost, amount_or_zero(arc->calls), group->calls);
            arc->flags |= COST_ESTIMATED;
        }
        struct graph_node *callee = &solver->graph->nodes.at[arc->callee];
        if (solver->costs == ARCS_MEASURED && (callee->flags & NODE_UNMEASURED))
            callee->flags |= arc->flags & COST_ESTIMATED; /* its cost will be that of its arcs */
        node->flags |= arc->flags & COST_ESTIMATED;
        cost = amount_capped_sum(cost, arc->cost);
        solver->entering[arc->callee] = amount_capped_sum(solver->entering[arc->callee], arc->cost);
    }
    if (!(node->flags & NODE_GIVEN))
        node->inclusive = cost;
    return solver->costs == ARCS_COUNTED && node->inclusive != UNKNOWN ? node->inclusive : cost;
}

static void finish_node(struct solver *solver, uint32_t id)
{
    struct graph_node *node = &solver->graph->nodes.at[id];
    uint32_t component = solver->components.of[id];
    bool in_cycle = is_cycle(&solver->components, component), counted = solver->costs == ARCS_COUNTED;
    if (node->inclusive == UNKNOWN || ((node->flags & NODE_GIVEN) && !counted))
        return;
    if (in_cycle || (node->flags & NODE_UNMEASURED))
        node->inclusive = amount_max(node->inclusive, solver->entering[id]);
    if (in_cycle && (counted || node->inclusive < solver->groups[component].cost)) {
        node->flags |= COST_ESTIMATED;
        node->at_most = counted ? 0 : solver->groups[component].cost;
    }
}

static int by_falling_cost(const void *a, const void *b)
{
    const struct group *left = a, *right = b;
    return left->cost != right->cost ? ORDER(right->cost, left->cost) : ORDER(left->id, right->id);
}

/* Reorders the groups, so it comes last. */
static void number_cycles(struct solver *solver)
{
    const struct components *components = &solver->components;
    uint32_t count = 0;
    for (uint32_t id = 0; id < components->count; id++)
        if (is_cycle(components, id))
            solver->groups[count++] = (struct group){.cost = solver->groups[id].cost, .id = id};
    array_sort(solver->groups, count, sizeof(struct group), by_falling_cost);
    solver->graph->largest_cycle = count ? solver->groups[0].cost : 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t id = solver->groups[rank].id;
        for (uint32_t i = components->first[id]; i < components->first[id + 1]; i++)
            solver->graph->nodes.at[components->members[i]].cycle = rank + 1;
    }
}

static bool has_negative_cost(const struct callgraph *graph)
{
    for (size_t i = 0; i < graph->nodes.len; i++)
        if (graph->nodes.at[i].self < 0)
            return true;
    return false;
}

void callgraph_cap_bounds(struct callgraph *graph)
{
    for (struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++) {
        if (!arc->at_most)
            continue;
        int64_t caller = node_ceiling(graph, &graph->nodes.at[arc->caller]);
        int64_t callee = node_ceiling(graph, &graph->nodes.at[arc->callee]);
        arc->at_most = amount_min(arc->at_most, amount_min(caller, callee));
    }
}

/* Producers overshoot by a little: Valgrind's --cache-sim by 2. */
static void cap_costs(struct callgraph *graph)
{
    for (struct graph_node *node = graph->nodes.at; node != graph->nodes.at + graph->nodes.len; node++) {
        node->inclusive = amount_min(node->inclusive, graph->total);
        node->at_most = amount_min(node->at_most, graph->total);
    }
    for (size_t i = 0; i < graph->arcs.len; i++)
        graph->arcs.at[i].cost = amount_min(graph->arcs.at[i].cost, graph->total);
    callgraph_cap_bounds(graph);
}

/* Where costs can be negative, as Xdebug's memory can, a part may truly exceed the whole, and nothing is a bound. */
static void drop_bounds(struct callgraph *graph)
{
    for (size_t i = 0; i < graph->nodes.len; i++)
        graph->nodes.at[i].at_most = 0;
    for (size_t i = 0; i < graph->arcs.len; i++)
        graph->arcs.at[i].at_most = 0;
}

pk_error *callgraph_solve(struct callgraph *graph, enum arc_costs costs)
{
    struct solver solver = {.graph = graph, .costs = costs};
    const struct components *components = &solver.components;
    TRY(callgraph_adjacency(graph, OUTGOING, &solver.out));
    TRY(callgraph_components(graph, &solver.out, 0, &solver.components));
    solver.groups = arena_array(&graph->scratch, components->count, struct group);
    solver.entering = arena_array(&graph->scratch, graph->nodes.len, int64_t);
    TRY_ALLOC(solver.groups && solver.entering);
    if (costs == ARCS_COUNTED)
        count_outside_calls(&solver);
    for (size_t i = 0; i < graph->nodes.len; i++) {
        uint32_t node = components->members[i];
        struct group *group = &solver.groups[components->of[node]];
        group->cost = amount_capped_sum(group->cost, solve_node(&solver, node));
    }
    for (uint32_t node = 0; node < graph->nodes.len; node++)
        finish_node(&solver, node);
    number_cycles(&solver);
    if (has_negative_cost(graph))
        drop_bounds(graph);
    else
        cap_costs(graph);
    arena_free(&graph->scratch);
    return NULL;
}
