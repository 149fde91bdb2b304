/* A profile as a graph of calls, and as its lines or its stacks, for pictures and exports. The whole of each is wanted,
 * so it is taken as it is solved: a trip through the tables would select nothing, and take as long as reading the
 * profile. */
#include "export/flow.h"
#include "families/functions/functions.h"
#include "families/functions/solve_lines.h"

struct flow_loader {
    struct flow *flow;
    struct solved solved;
    uint32_t *kept_as; /* by node: its position in the flow, which has no hidden ones */
};

static void flow_loader_free(struct flow_loader *loader)
{
    solved_free(&loader->solved);
}

static pk_error *label_nodes(struct flow_loader *loader, const struct deriving *deriving)
{
    struct solved *solved = &loader->solved;
    struct flow *flow = loader->flow;
    TRY_ALLOC(loader->kept_as = arena_array(&solved->arena, solved->graph.nodes.len, uint32_t));
    for (uint32_t node = 0; node < solved->graph.nodes.len; node++) {
        const struct item *item = solved_item(solved, node);
        loader->kept_as[node] = solved_shows(solved, node) ? (uint32_t)flow->labels.len : NO_NODE;
        if (solved_shows(solved, node))
            TRY_ALLOC(vec_push(&flow->labels, (struct flow_label){.name = node_name(deriving, solved, node),
                                                                  .file = item->file,
                                                                  .object = item->object,
                                                                  .line = item->line}));
    }
    return NULL;
}

static pk_error *load_lines(struct flow_loader *loader)
{
    AUTO(line_costs_free) struct line_costs costs = {0};
    struct flow *flow = loader->flow;
    loader->solved.keeps_idle_calls = true;
    TRY(solve_lines(&loader->solved, &costs));
    FOR_IDS (id, costs.lines) {
        const struct line_cost *line = &costs.lines.at[id];
        struct flow_line own = {
            .node = loader->kept_as[line->node], .file = line->file, .line = line->line, .self = line->self};
        TRY_ALLOC(!line->self || vec_push(&flow->lines, own));
    }
    FOR_IDS (id, costs.calls) {
        const struct line_call *call = &costs.calls.at[id];
        const struct line_cost *line = &costs.lines.at[call->line];
        struct flow_site site = {.caller = loader->kept_as[line->node],
                                 .callee = loader->kept_as[call->callee],
                                 .file = line->file,
                                 .line = line->line,
                                 .calls = call->calls,
                                 .cost = call->cost};
        TRY_ALLOC(site.callee == NO_NODE || vec_push(&flow->sites, site));
    }
    return NULL;
}

static pk_error *load_frames(struct flow_loader *loader)
{
    frame_vec *frames = &loader->flow->frames;
    TRY(stack_tree(&loader->solved.selection.stacks, loader->solved.nodes, FROM_OUTERMOST, 0, frames));
    for (size_t i = 0; i < frames->len; i++)
        frames->at[i].node = loader->kept_as[frames->at[i].node];
    return NULL;
}

/* `place_of` is by location. */
static pk_error *load_places(struct flow_loader *loader, uint32_t *place_of)
{
    const struct solved *solved = &loader->solved;
    for (size_t id = 0; id < solved->measured.locations.len; id++) {
        const struct location *location = &solved->measured.locations.at[id];
        uint32_t node = frame_is_shown(solved->nodes.of[id]) ? loader->kept_as[solved->nodes.of[id]] : NO_NODE;
        struct flow_place place = {
            .node = node, .file = location->file, .line = location->line, .inlined = location->inlined != 0};
        place_of[id] = node == NO_NODE ? NO_NODE : (uint32_t)loader->flow->places.len;
        TRY_ALLOC(node == NO_NODE || vec_push(&loader->flow->places, place));
    }
    return NULL;
}

static pk_error *add_stack_places(struct flow *flow, struct id_list frames, const uint32_t *place_of,
                                  struct flow_stack *stack)
{
    TRY_ALLOC(vec_reserve(&flow->stack_places, flow->stack_places.len + frames.len));
    stack->first = (uint32_t)flow->stack_places.len;
    for (size_t i = 0; i < frames.len; i++)
        if (place_of[frames.at[i]] != NO_NODE)
            flow->stack_places.at[flow->stack_places.len++] = place_of[frames.at[i]];
    if (flow->stack_places.len == stack->first)
        flow->stack_places.at[flow->stack_places.len++] = place_of[0]; /* [hidden] */
    stack->depth = (uint32_t)flow->stack_places.len - stack->first;
    return NULL;
}

static pk_error *load_stacks(struct flow_loader *loader)
{
    struct solved *solved = &loader->solved;
    const struct measured_stacks *measured = &solved->measured;
    uint32_t *place_of = arena_array(&solved->arena, measured->locations.len, uint32_t);
    struct flow_stack *shared = arena_array(&solved->arena, measured->stacks.len, struct flow_stack); /* by stack */
    TRY_ALLOC(place_of && shared);
    TRY(load_places(loader, place_of));
    for (size_t i = 0; i < solved->selection.costs.len; i++) {
        const struct stack_cost *cost = &measured->costs.at[solved->selection.costs.at[i]];
        struct flow_stack *stack = &shared[cost->stack];
        if (!stack->depth)
            TRY(add_stack_places(loader->flow, measured->stacks.at[cost->stack].frames, place_of, stack));
        stack->thread = cost->thread;
        stack->extent = measured->stacks.at[cost->stack].extent;
        stack->samples = cost->samples;
        stack->total = cost->total;
        TRY_ALLOC(vec_push(&loader->flow->stacks, *stack));
    }
    return NULL;
}

/* The graph is moved and not copied, so this comes last. */
static void take_graph(struct flow_loader *loader)
{
    struct callgraph *graph = &loader->flow->graph;
    *graph = loader->solved.graph;
    loader->solved.graph = (struct callgraph){0};
    for (size_t i = 0; i < graph->nodes.len; i++) {
        graph->nodes.at[i].flags &= COST_ESTIMATED | NODE_GIVEN;
        if (loader->kept_as[i] != NO_NODE)
            graph->nodes.at[loader->kept_as[i]] = graph->nodes.at[i];
    }
    graph->nodes.len = loader->flow->labels.len;
    for (struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++) {
        arc->caller = loader->kept_as[arc->caller];
        arc->callee = loader->kept_as[arc->callee];
        arc->outermost = UNKNOWN;
    }
}

static pk_error *name_metrics(struct flow *flow)
{
    TRY(facts_metrics(flow->facts, CONTENT_PROFILE, &flow->metrics));
    for (size_t i = 0; i < flow->metrics.len; i++)
        flow->metrics.at[i] = flow->facts->metrics.at[flow->metrics.at[i]].name;
    return NULL;
}

pk_error *functions_load_flow(pk_profile *profile, const pk_options *options, struct flow *flow)
{
    const struct deriving deriving = {.builder = &profile->builder, .facts = flow->facts, .options = options};
    AUTO(flow_loader_free) struct flow_loader loader = {.flow = flow};
    flow->style = (struct flow_style){.nodes = "functions", .names_code = true, .shows_self = true};
    TRY(name_metrics(flow));
    TRY(derive_solved(&deriving, !(flow->wanted & FLOW_FRAMES), &loader.solved, &flow->basis));
    TRY(label_nodes(&loader, &deriving));
    flow->measured_stacks = loader.solved.is_measured;
    flow->infers_stacks = !flow->measured_stacks;
    if (flow->measured_stacks && (flow->wanted & FLOW_FRAMES))
        TRY(load_frames(&loader));
    if (flow->measured_stacks && (flow->wanted & FLOW_STACKS))
        TRY(load_stacks(&loader));
    if (!flow->measured_stacks && (flow->wanted & FLOW_LINES))
        TRY(load_lines(&loader));
    take_graph(&loader);
    return builder_check(&profile->builder);
}
