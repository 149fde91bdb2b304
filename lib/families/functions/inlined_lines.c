/* --hide-file hides a function that lies in a library's header, but the user's own lines may have been inlined into it,
 * as a comparator's are into a sort. For the views of lines, such a function gets a twin that is shown. The twin has
 * those lines' cost and makes their calls, so only the rest goes up to the callers. */
#include "families/functions/inlined_lines.h"

static bool is_hidden_by_file_alone(struct solved *solved, uint32_t node)
{
    const struct item *item = solved_item(solved, node);
    return !solved_shows(solved, node) && !matcher_matches(&solved->hiding.names, item->name) &&
           !matcher_matches(&solved->hiding.objects, item->object);
}

static bool stays_shown(struct solved *solved, uint32_t node, text_id file)
{
    return node != NO_NODE && file && !matcher_matches(&solved->hiding.files, file) &&
           is_hidden_by_file_alone(solved, node);
}

/* The figure of a call within a recursion cannot be taken out of its arc's. */
static bool call_stays_shown(struct solved *solved, uint32_t caller, uint32_t callee, text_id file)
{
    return callee != NO_NODE && stays_shown(solved, caller, file) && !solved_recurse(solved, caller, callee);
}

uint32_t node_of_line(struct solved *solved, uint32_t node, text_id file)
{
    return solved->twin_of && stays_shown(solved, node, file) && solved->twin_of[node] ? solved->twin_of[node] : node;
}

uint32_t node_of_call(struct solved *solved, uint32_t caller, uint32_t callee, text_id file)
{
    return solved->twin_of && call_stays_shown(solved, caller, callee, file) ? solved->twin_of[caller] : caller;
}

static pk_error *add_twin(struct solved *solved, uint32_t node)
{
    struct callgraph *graph = &solved->graph;
    struct graph_node twin = graph->nodes.at[node];
    if (solved->twin_of[node])
        return NULL;
    twin.self = 0;
    twin.cycle = 0;
    twin.flags &= ~(uint32_t)NODE_HIDDEN;
    solved->twin_of[node] = (uint32_t)graph->nodes.len;
    TRY_ALLOC(vec_push(&graph->nodes, twin));
    return NULL;
}

static pk_error *move_lines(struct solved *solved)
{
    const struct facts *facts = solved->facts;
    FOR_IDS (id, facts->lines) {
        uint32_t node = solved->node_of[facts->lines.at[id].item];
        int64_t cost = event_amount(&solved->event, &facts->line_costs, id);
        if (!cost || !stays_shown(solved, node, facts->lines.at[id].file))
            continue;
        TRY(add_twin(solved, node));
        struct graph_node *nodes = solved->graph.nodes.at;
        if (!amount_add(&nodes[node].self, -cost) || !amount_add(&nodes[solved->twin_of[node]].self, cost))
            return error_overflow();
    }
    return NULL;
}

/* A call is taken from its function by an arc of the opposite cost, which merging adds to the true one. */
static pk_error *move_calls(struct solved *solved)
{
    struct call_details details = facts_call_details(solved->facts);
    const int64_t *costs = event_amounts(&solved->event, details.site_costs, details.sites.len, &solved->arena);
    TRY_ALLOC(costs);
    FOR_IDS (id, details.sites) {
        const struct call_site *site = &details.sites.at[id];
        const struct arc *arc = &solved->facts->arcs.at[site->arc];
        uint32_t caller = solved->node_of[arc->caller], callee = solved->node_of[arc->callee];
        if (!call_stays_shown(solved, caller, callee, site->file))
            continue;
        TRY(add_twin(solved, caller));
        struct graph_arc taken = {.caller = caller, .callee = callee, .calls = -site->calls, .cost = -costs[id]};
        struct graph_arc given = {
            .caller = solved->twin_of[caller], .callee = callee, .calls = site->calls, .cost = costs[id]};
        TRY_ALLOC(vec_push(&solved->graph.arcs, taken) && vec_push(&solved->graph.arcs, given));
    }
    return callgraph_merge_arcs(&solved->graph);
}

pk_error *split_inlined_lines(struct solved *solved)
{
    TRY_ALLOC(solved->twin_of = arena_array(&solved->arena, solved->graph.nodes.len, uint32_t));
    TRY(move_lines(solved));
    return move_calls(solved);
}
