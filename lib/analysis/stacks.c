/* First the graph is made to conserve cost: callees first, each function's total is dealt out to the arcs that enter
 * it, within what was measured of them. What is left has no cycle, and is unfolded from its roots. */
#include "analysis/stacks.h"

enum { RARE = 100 }; /* an arc is rare if it brings less than one part in this many of its callee's cost */

struct balance {
    int64_t total;    /* what the stacks through the node must add up to */
    int64_t entering; /* the measured cost of its arcs from other components */
    int64_t supplied; /* the part of the total that those arcs carry */
    int64_t unplaced; /* the part that no arc carries, which makes the node a root */
    uint32_t next_arc;
    bool visited, placed;
};

struct unfolder {
    struct callgraph *graph;
    struct adjacency out, in;
    struct components components;
    struct balance *balances; /* by node, with room for a node for each cycle */
    uint32_t *path;
};

/* The evidence for how much of a callee an arc within a cycle brings, the best first. */
enum evidence { BY_COST, BY_BOUND, BY_CALLS };

static int by_falling_weight(const void *a, const void *b)
{
    const struct graph_arc *left = a, *right = b;
    if (left->cost != right->cost)
        return ORDER(right->cost, left->cost);
    if (left->at_most != right->at_most)
        return ORDER(right->at_most, left->at_most);
    if (left->calls != right->calls)
        return ORDER(right->calls, left->calls);
    return left->caller != right->caller ? ORDER(left->caller, right->caller) : ORDER(left->callee, right->callee);
}

static pk_error *order_arcs(struct unfolder *unfolder)
{
    struct callgraph *graph = unfolder->graph;
    array_sort(graph->arcs.at, graph->arcs.len, sizeof(struct graph_arc), by_falling_weight);
    return callgraph_adjacency(graph, OUTGOING, &unfolder->out);
}

static bool is_inner(const struct unfolder *unfolder, const struct graph_arc *arc)
{
    return unfolder->components.of[arc->caller] == unfolder->components.of[arc->callee];
}

/* What more a caller can hold. */
static int64_t room_in(const struct unfolder *unfolder, uint32_t caller)
{
    const struct callgraph *graph = unfolder->graph;
    return amount_max(amount_max(node_ceiling(graph, &graph->nodes.at[caller]), 0) - unfolder->balances[caller].total,
                      0);
}

/* An arc from a caller that is already placed would close a circle, so it has no weight. */
static int64_t weight_of(const struct unfolder *unfolder, const struct graph_arc *arc, enum evidence evidence)
{
    enum evidence best = arc->outermost != UNKNOWN ? BY_COST : arc->at_most ? BY_BOUND : BY_CALLS;
    if (evidence != best || !is_inner(unfolder, arc) || unfolder->balances[arc->caller].placed)
        return 0;
    if (evidence == BY_CALLS)
        return amount_max(arc->calls, 1);
    int64_t measured = evidence == BY_COST ? arc->outermost : arc->at_most;
    return amount_min(amount_max(measured, 0), room_in(unfolder, arc->caller));
}

static void deal_to_inner_arcs(struct unfolder *unfolder, uint32_t node, enum evidence evidence)
{
    struct balance *balance = &unfolder->balances[node];
    int64_t weight = 0;
    FOR_ARCS (arc, unfolder->graph, &unfolder->in, node)
        weight = amount_capped_sum(weight, weight_of(unfolder, arc, evidence));
    struct apportioner apportioner = {
        .amount = evidence == BY_CALLS ? balance->unplaced : amount_min(balance->unplaced, weight), .weight = weight};
    FOR_ARCS (arc, unfolder->graph, &unfolder->in, node) {
        int64_t share =
            amount_min(apportion(&apportioner, weight_of(unfolder, arc, evidence)), room_in(unfolder, arc->caller));
        if (!share)
            continue;
        arc->cost += share;
        unfolder->balances[arc->caller].total += share;
        balance->unplaced -= share;
    }
}

/* Callers from outside come first, since their costs are exact. */
static void place(struct unfolder *unfolder, uint32_t node)
{
    struct balance *balance = &unfolder->balances[node];
    balance->placed = true;
    balance->supplied = amount_min(balance->total, balance->entering);
    balance->unplaced = balance->total - balance->supplied;
    for (enum evidence evidence = BY_COST; evidence <= BY_CALLS && balance->unplaced; evidence++)
        deal_to_inner_arcs(unfolder, node, evidence);
}

/* A rare call, as from a destructor to the interpreter, would lead the search through all the cycle too soon. */
static bool is_rare(const struct unfolder *unfolder, const struct graph_arc *arc)
{
    return arc->outermost != UNKNOWN && arc->outermost < unfolder->graph->nodes.at[arc->callee].inclusive / RARE;
}

/* A depth-first search along the heaviest arcs, so that the arcs that it breaks are those that lead back. */
static void place_from(struct unfolder *unfolder, uint32_t head)
{
    size_t depth = 0;
    unfolder->path[depth++] = head;
    unfolder->balances[head].visited = true;
    while (depth) {
        uint32_t node = unfolder->path[depth - 1];
        uint32_t at = unfolder->out.first[node] + unfolder->balances[node].next_arc++;
        if (at == unfolder->out.first[node + 1]) {
            place(unfolder, node);
            depth--;
            continue;
        }
        const struct graph_arc *arc = &unfolder->graph->arcs.at[unfolder->out.arcs[at]];
        if (is_inner(unfolder, arc) && !unfolder->balances[arc->callee].visited && !is_rare(unfolder, arc)) {
            unfolder->balances[arc->callee].visited = true;
            unfolder->path[depth++] = arc->callee;
        }
    }
}

static pk_error *add_arc(struct callgraph *graph, uint32_t caller, uint32_t callee, int64_t cost)
{
    TRY_ALLOC(!cost || vec_push(&graph->arcs, (struct graph_arc){.caller = caller, .callee = callee, .cost = cost}));
    return NULL;
}

/* Some members were entered at more cost than they now hold, and others hold more than their callers could take. The
 * one led to the other by some way through the cycle, for which a new node stands. */
static pk_error *join_through_cycle(struct unfolder *unfolder, const uint32_t *members, size_t count)
{
    struct callgraph *graph = unfolder->graph;
    int64_t spare = 0, unplaced = 0;
    for (size_t i = 0; i < count; i++) {
        const struct balance *balance = &unfolder->balances[members[i]];
        spare = amount_capped_sum(spare, balance->entering - balance->supplied);
        unplaced += balance->unplaced;
    }
    int64_t joined = amount_min(spare, unplaced);
    if (!joined)
        return NULL;
    uint32_t cycle = (uint32_t)graph->nodes.len;
    struct graph_node node = {
        .inclusive = joined,
        .calls = UNKNOWN,
        .flags = NODE_CYCLE | COST_ESTIMATED,
        .cycle = graph->nodes.at[members[0]].cycle,
    };
    TRY_ALLOC(vec_push(&graph->nodes, node));
    unfolder->balances[cycle].total = joined;
    struct apportioner above = {.amount = joined, .weight = spare}, below = {.amount = joined, .weight = unplaced};
    for (size_t i = 0; i < count; i++) {
        struct balance *balance = &unfolder->balances[members[i]];
        int64_t given = apportion(&above, balance->entering - balance->supplied),
                taken = apportion(&below, balance->unplaced);
        balance->total += given;
        balance->supplied += given;
        balance->unplaced -= taken;
        TRY(add_arc(graph, members[i], cycle, given));
        TRY(add_arc(graph, cycle, members[i], taken));
    }
    return NULL;
}

/* gprof's text states each function's cost rounded, and its arcs are shares of that by their calls. If they have all
 * its calls, then any more that its callees bring it is the rounding. */
static bool has_shares_of_all_calls(const struct unfolder *unfolder, uint32_t id)
{
    const struct graph_node *node = &unfolder->graph->nodes.at[id];
    int64_t calls = 0;
    FOR_ARCS (arc, unfolder->graph, &unfolder->in, id)
        if (!is_inner(unfolder, arc) && (arc->flags & COST_ESTIMATED))
            calls = amount_capped_sum(calls, amount_or_zero(arc->calls));
    return (node->flags & NODE_GIVEN) && calls && calls >= node->calls;
}

/* A signal handler or a thread's first function costs more than its arcs show, and so is a root. A rounding error
 * makes none. */
static void deal_to_outer_arcs(struct unfolder *unfolder, uint32_t node)
{
    struct balance *balance = &unfolder->balances[node];
    bool is_slight = balance->unplaced <= amount_min(balance->total / 100, unfolder->graph->total / 100000);
    if (balance->entering && (is_slight || has_shares_of_all_calls(unfolder, node))) {
        balance->supplied += balance->unplaced;
        balance->unplaced = 0;
    }
    struct apportioner apportioner = {.amount = balance->supplied, .weight = balance->entering};
    FOR_ARCS (arc, unfolder->graph, &unfolder->in, node)
        if (!is_inner(unfolder, arc)) {
            arc->cost = apportion(&apportioner, amount_max(arc->cost, 0));
            unfolder->balances[arc->caller].total += arc->cost;
        }
}

static pk_error *conserve_component(struct unfolder *unfolder, uint32_t id)
{
    const struct components *components = &unfolder->components;
    const uint32_t *members = &components->members[components->first[id]];
    size_t count = components->first[id + 1] - components->first[id];
    uint32_t head = members[count - 1];
    for (size_t i = 0; i < count; i++)
        if (unfolder->balances[members[i]].entering > unfolder->balances[head].entering)
            head = members[i];
    place_from(unfolder, head);
    for (size_t i = 0; i < count; i++)
        if (!unfolder->balances[members[i]].visited)
            place_from(unfolder, members[i]);
    TRY(join_through_cycle(unfolder, members, count));
    for (size_t i = 0; i < count; i++)
        deal_to_outer_arcs(unfolder, members[i]);
    return NULL;
}

/* Leaves in each arc's `cost` what it carries. Within a cycle, `outermost` keeps the cost that it had. */
static pk_error *conserve(struct unfolder *unfolder)
{
    struct callgraph *graph = unfolder->graph;
    for (size_t node = 0; node < graph->nodes.len; node++)
        unfolder->balances[node].total = graph->nodes.at[node].self;
    for (struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++) {
        int64_t *entering = &unfolder->balances[arc->callee].entering;
        if (is_inner(unfolder, arc)) {
            arc->outermost = arc->cost;
            arc->cost = 0;
        } else {
            *entering = amount_capped_sum(*entering, amount_max(arc->cost, 0));
        }
    }
    for (uint32_t id = 0; id < unfolder->components.count; id++)
        TRY(conserve_component(unfolder, id));
    return NULL;
}

static pk_error *unfold(struct unfolder *unfolder, struct frame root, int64_t least, frame_vec *frames)
{
    const struct callgraph *graph = unfolder->graph;
    AUTO(vec_free) frame_vec waiting = {0};
    TRY_ALLOC(vec_push(&waiting, root));
    while (waiting.len) {
        struct frame frame = waiting.at[--waiting.len];
        struct apportioner apportioner = {.amount = frame.total, .weight = unfolder->balances[frame.node].total};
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
            struct frame callee = {
                .parent = (uint32_t)frames->len, .node = arc->callee, .depth = frame.depth + 1, .total = share};
            TRY_ALLOC(vec_push(&waiting, callee));
        }
        TRY_ALLOC(vec_push(frames, frame));
    }
    return NULL;
}

pk_error *callgraph_stacks(struct callgraph *graph, double least_branch, frame_vec *frames)
{
    struct unfolder unfolder = {.graph = graph};
    size_t count = graph->nodes.len;
    TRY(order_arcs(&unfolder));
    TRY(callgraph_adjacency(graph, INCOMING, &unfolder.in));
    TRY(callgraph_components(graph, &unfolder.out, 0, &unfolder.components));
    unfolder.balances = arena_array(&graph->scratch, count + count / 2, struct balance);
    unfolder.path = arena_array(&graph->scratch, count, uint32_t);
    TRY_ALLOC(!graph->scratch.failed);
    TRY(conserve(&unfolder));
    TRY(order_arcs(&unfolder));
    int64_t least = amount_max((int64_t)(least_branch * (double)graph->total), 1);
    for (size_t i = count; i--;) {
        uint32_t node = unfolder.components.members[i];
        struct frame root = {.parent = NO_NODE, .node = node, .total = unfolder.balances[node].unplaced};
        if (root.total > 0)
            TRY(unfold(&unfolder, root, least, frames));
    }
    return NULL;
}
