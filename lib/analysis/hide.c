/* Taking functions out of a call graph. Hidden functions that call each other in a circle are one group. A group's own
 * cost goes up to its callers, in proportion to what they paid for it; an arc from it to a visible function becomes a
 * bridge from each of the visible functions above it. */
#include "analysis/callgraph.h"

/* A group's bridges start at no more than this many ancestors, the costliest, so that their number stays linear. */
enum { MOST_ANCESTORS = 64 };

struct ancestor {
    uint32_t node;
    double share;
};

struct group {
    int64_t self;
    int64_t cost, calls, arcs; /* of the arcs that enter it */
    struct ancestor *ancestors;
    uint32_t ancestor_count;
};

struct hider {
    struct callgraph *graph;
    struct adjacency out, in;
    struct components components;
    struct group *groups;
    VEC(struct ancestor) candidates;
};

static bool is_hidden(const struct hider *hider, uint32_t node)
{
    return hider->graph->nodes.at[node].flags & NODE_HIDDEN;
}

#define FOR_ENTERING(arc, hider, id)                                                                                   \
    for (uint32_t i_ = (hider)->components.first[id]; i_ < (hider)->components.first[(id) + 1]; i_++)                  \
        FOR_ARCS (arc, (hider)->graph, &(hider)->in, (hider)->components.members[i_])                                  \
            if ((hider)->components.of[(arc)->caller] != (id))

static int64_t total_weight(const struct group *group)
{
    return group->cost ? group->cost : group->calls ? group->calls : group->arcs;
}

static int64_t weight(const struct group *group, const struct graph_arc *arc)
{
    return group->cost ? amount_max(arc->cost, 0) : group->calls ? amount_max(arc->calls, 0) : 1;
}

static pk_error *charge_callers(struct hider *hider, uint32_t id, struct hidden_costs *hidden)
{
    struct group *group = &hider->groups[id];
    FOR_ENTERING (arc, hider, id) {
        group->cost = amount_capped_sum(group->cost, amount_max(arc->cost, 0));
        group->calls = amount_capped_sum(group->calls, amount_max(arc->calls, 0));
        group->arcs++;
    }
    struct apportioner apportioner = {.amount = group->self, .weight = total_weight(group)};
    FOR_ENTERING (arc, hider, id) {
        int64_t *self = is_hidden(hider, arc->caller) ? &hider->groups[hider->components.of[arc->caller]].self
                                                      : &hider->graph->nodes.at[arc->caller].self;
        struct hidden_charge charge = {.caller = arc->caller, .callee = arc->callee};
        charge.amount = apportion(&apportioner, weight(group, arc));
        *self = amount_capped_sum(*self, charge.amount);
        TRY_ALLOC(is_hidden(hider, arc->caller) || vec_push(&hidden->charges, charge));
    }
    hidden->orphaned = amount_capped_sum(hidden->orphaned, apportioner.amount);
    return NULL;
}

static int by_node(const void *a, const void *b)
{
    return ORDER(((const struct ancestor *)a)->node, ((const struct ancestor *)b)->node);
}

static int by_falling_share(const void *a, const void *b)
{
    int order = ORDER(((const struct ancestor *)b)->share, ((const struct ancestor *)a)->share);
    return order ? order : by_node(a, b);
}

static pk_error *find_ancestors(struct hider *hider, uint32_t id)
{
    struct group *group = &hider->groups[id];
    hider->candidates.len = 0;
    FOR_ENTERING (arc, hider, id) {
        double share = (double)weight(group, arc) / (double)total_weight(group);
        const struct group *above = &hider->groups[hider->components.of[arc->caller]];
        if (!is_hidden(hider, arc->caller))
            TRY_ALLOC(vec_push(&hider->candidates, (struct ancestor){.node = arc->caller, .share = share}));
        for (const struct ancestor *a = above->ancestors; a != above->ancestors + above->ancestor_count; a++)
            TRY_ALLOC(vec_push(&hider->candidates, (struct ancestor){.node = a->node, .share = a->share * share}));
    }
    struct ancestor *found = hider->candidates.at;
    size_t count = 0;
    array_sort(found, hider->candidates.len, sizeof *found, by_node);
    for (size_t i = 0; i < hider->candidates.len; i++)
        if (count && found[count - 1].node == found[i].node)
            found[count - 1].share += found[i].share;
        else
            found[count++] = found[i];
    array_sort(found, count, sizeof *found, by_falling_share);
    group->ancestor_count = count < MOST_ANCESTORS ? (uint32_t)count : MOST_ANCESTORS;
    TRY_ALLOC(group->ancestors = arena_array(&hider->graph->scratch, group->ancestor_count, struct ancestor));
    for (size_t i = 0; i < group->ancestor_count; i++)
        group->ancestors[i] = found[i];
    return NULL;
}

static int64_t part_of(int64_t amount, double share)
{
    enum { ONE = 1 << 30 };
    return amount == UNKNOWN ? UNKNOWN : amount_share(amount, amount_min((int64_t)(share * ONE + 0.5), ONE), ONE);
}

static pk_error *bridge_arcs(struct hider *hider)
{
    struct callgraph *graph = hider->graph;
    for (size_t i = 0, count = graph->arcs.len; i < count; i++) {
        struct graph_arc arc = graph->arcs.at[i];
        const struct group *group = &hider->groups[hider->components.of[arc.caller]];
        for (uint32_t j = 0; !is_hidden(hider, arc.callee) && j < group->ancestor_count; j++) {
            struct ancestor from = group->ancestors[j];
            bool alone = from.share > 1 - 1e-9;
            struct graph_arc bridge = {.caller = from.node,
                                       .callee = arc.callee,
                                       .calls = alone ? arc.calls : UNKNOWN,
                                       .cost = from.node == arc.callee ? UNKNOWN : part_of(arc.cost, from.share),
                                       .outermost = UNKNOWN,
                                       .flags = arc.flags | ARC_BRIDGE | (alone ? 0U : COST_ESTIMATED)};
            if (bridge.cost == UNKNOWN && !(arc.flags & COST_ESTIMATED))
                bridge.at_most = amount_max(arc_weight(&arc), 0);
            TRY_ALLOC(vec_push(&graph->arcs, bridge));
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < graph->arcs.len; i++)
        if (!is_hidden(hider, graph->arcs.at[i].caller) && !is_hidden(hider, graph->arcs.at[i].callee))
            graph->arcs.at[kept++] = graph->arcs.at[i];
    graph->arcs.len = kept;
    return callgraph_merge_arcs(graph);
}

static pk_error *hide(struct hider *hider, struct hidden_costs *hidden)
{
    struct callgraph *graph = hider->graph;
    const struct components *components = &hider->components;
    TRY(callgraph_adjacency(graph, OUTGOING, &hider->out));
    TRY(callgraph_adjacency(graph, INCOMING, &hider->in));
    TRY(callgraph_components(graph, &hider->out, NODE_HIDDEN, &hider->components));
    TRY_ALLOC(hider->groups = arena_array(&graph->scratch, components->count, struct group));
    for (uint32_t node = 0; node < graph->nodes.len; node++)
        if (is_hidden(hider, node)) {
            struct group *group = &hider->groups[components->of[node]];
            group->self = amount_capped_sum(group->self, graph->nodes.at[node].self);
        }
    for (uint32_t id = 0; id < components->count; id++)
        if (is_hidden(hider, components->members[components->first[id]]))
            TRY(charge_callers(hider, id, hidden));
    for (uint32_t id = components->count; id--;)
        if (is_hidden(hider, components->members[components->first[id]]))
            TRY(find_ancestors(hider, id));
    return bridge_arcs(hider);
}

pk_error *callgraph_hide(struct callgraph *graph, struct hidden_costs *hidden)
{
    struct hider hider = {.graph = graph};
    pk_error *error = hide(&hider, hidden);
    for (size_t i = 0; i < graph->nodes.len; i++) {
        struct graph_node *node = &graph->nodes.at[i];
        if (node->inclusive != UNKNOWN && node->inclusive < node->self && graph->total >= node->self)
            node->inclusive = node->self; /* a lower bound inside a cycle can be overtaken */
    }
    callgraph_cap_bounds(graph);
    vec_free(&hider.candidates);
    arena_free(&graph->scratch);
    return error;
}
