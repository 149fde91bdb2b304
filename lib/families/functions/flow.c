/* A profile as a graph of calls, for pictures and exports. */
#include "export/flow.h"
#include "families/functions/functions.h"

/* The whole graph is wanted, so it is taken as it is solved: a trip through the tables would select nothing, and take
 * as long as reading the profile. */
static pk_error *load_calls(pk_profile *profile, const pk_options *options, struct flow *flow)
{
    const struct deriving deriving = {&profile->builder, flow->facts, .options = options};
    struct callgraph *graph = &flow->graph;
    TRY(derive_callgraph(&deriving, graph, &flow->basis));
    uint32_t *kept_as = arena_array(&graph->scratch, graph->nodes.len, uint32_t);
    TRY_ALLOC(kept_as && vec_reserve(&flow->labels, graph->nodes.len));
    for (size_t i = 0; i < graph->nodes.len; i++) {
        struct graph_node node = graph->nodes.at[i];
        const struct item *item = &flow->facts->items.at[node.item];
        if (node.flags & NODE_HIDDEN)
            continue;
        node.flags &= COST_ESTIMATED;
        kept_as[i] = (uint32_t)flow->labels.len;
        graph->nodes.at[flow->labels.len] = node;
        flow->labels.at[flow->labels.len++] =
            (struct flow_label){node_name(&deriving, &node), item->file, item->object, .line = item->line};
    }
    graph->nodes.len = flow->labels.len;
    for (struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++) {
        arc->caller = kept_as[arc->caller];
        arc->callee = kept_as[arc->callee];
        arc->outermost = UNKNOWN;
    }
    return builder_check(&profile->builder);
}

pk_error *functions_load_flow(pk_profile *profile, const pk_options *options, struct flow *flow)
{
    AUTO(vec_free) id_vec metrics = {0};
    TRY(facts_metrics(flow->facts, CONTENT_PROFILE, &metrics));
    for (size_t i = 0; i < metrics.len; i++)
        TRY_ALLOC(vec_push(&flow->metrics, flow->facts->metrics.at[metrics.at[i]].name));
    flow->infers_stacks = true;
    flow->style = (struct flow_style){.nodes = "functions", .names_code = true, .shows_self = true};
    return load_calls(profile, options, flow);
}
