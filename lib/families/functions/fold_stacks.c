/* From measured stacks to functions, arcs and lines. Each is a sum over the stacks, so nothing is inferred. */
#include "families/functions/fold_stacks.h"

#include "families/functions/select_stacks.h"

/* The blank location stands for [hidden]: it is the whole of a stack that has no other frame left. */
static const uint32_t hidden_stack[] = {0};

/* A text such as `perf script` gives a file for each line, and none for the function. */
static bool is_hidden(struct solved *solved, const struct location *location)
{
    const struct item *function = &solved->facts->items.at[location->function];
    return hiding_hides(&solved->hiding, function) ||
           (!function->file && matcher_matches(&solved->hiding.files, location->file));
}

static pk_error *place_locations(struct solved *solved, uint32_t *node_of_location)
{
    const struct measured_stacks *measured = &solved->measured;
    struct callgraph *graph = &solved->graph;
    TRY_ALLOC(vec_push(&graph->nodes, (struct graph_node){.calls = UNKNOWN}));
    FOR_IDS (id, measured->locations) {
        const struct location *location = &measured->locations.at[id];
        uint32_t *node = &solved->node_of[location->function];
        if (location->inlined && solved->options->no_inline) {
            node_of_location[id] = FRAME_MERGED;
        } else if (is_hidden(solved, location)) {
            node_of_location[id] = FRAME_HIDDEN;
        } else {
            if (*node == NO_NODE) {
                *node = (uint32_t)graph->nodes.len;
                TRY_ALLOC(vec_push(&graph->nodes, (struct graph_node){.item = location->function, .calls = UNKNOWN}));
            }
            node_of_location[id] = *node;
        }
    }
    return NULL;
}

static void replace_hidden_stacks(struct solved *solved)
{
    const stack_vec *stacks = &solved->selection.stacks;
    for (struct weighted_stack *stack = stacks->at; stack != stacks->at + stacks->len; stack++) {
        uint32_t at = 0;
        while (at < stack->depth && !frame_is_shown(solved->nodes.of[stack->frames[at]]))
            at++;
        if (at == stack->depth) {
            stack->frames = hidden_stack;
            stack->depth = COUNT_OF(hidden_stack);
        }
    }
}

/* A function that is in none of the stacks kept gets no row. */
static void take_sums(struct solved *solved)
{
    const struct selection *selection = &solved->selection;
    for (size_t at = 0; at < solved->graph.nodes.len; at++) {
        struct graph_node *node = &solved->graph.nodes.at[at];
        const struct stack_sum *sum = &solved->sums[at];
        node->self = sum->self;
        node->inclusive = selection->has_callers ? sum->inclusive : UNKNOWN;
        if (!sum->last_stack)
            node->flags |= NODE_HIDDEN;
        else if (selection->has_callers && selection->lacks_callers && sum->inclusive != selection->total)
            node->flags |= COST_ESTIMATED;
    }
    solved->graph.total = selection->total;
}

static pk_error *find_arcs(struct solved *solved)
{
    AUTO(set_free) stack_arc_set arcs = {0};
    TRY(stack_arcs(&solved->selection.stacks, solved->nodes, solved->nodes, &arcs));
    TRY_ALLOC(vec_reserve(&solved->graph.arcs, arcs.len));
    FOR_IDS (id, arcs) {
        const struct stack_arc *arc = &arcs.at[id];
        solved->graph.arcs.at[solved->graph.arcs.len++] = (struct graph_arc){.caller = arc->caller,
                                                                             .callee = arc->callee,
                                                                             .calls = UNKNOWN,
                                                                             .cost = arc->cost,
                                                                             .outermost = UNKNOWN,
                                                                             .flags = arc->direct ? 0 : ARC_BRIDGE};
    }
    return NULL;
}

pk_error *fold_stacks(struct solved *solved)
{
    TRY(select_stacks(solved));
    uint32_t *node_of_location = arena_array(&solved->arena, solved->measured.locations.len, uint32_t);
    TRY_ALLOC(node_of_location);
    TRY(place_locations(solved, node_of_location));
    solved->nodes = (struct frame_keys){.of = node_of_location, .count = solved->graph.nodes.len};
    TRY_ALLOC(solved->sums = arena_array(&solved->arena, solved->nodes.count, struct stack_sum));
    if (hiding_is_asked(solved->options) || solved->options->no_inline)
        replace_hidden_stacks(solved);
    stack_sums(&solved->selection.stacks, solved->nodes, solved->sums);
    take_sums(solved);
    return solved->needs_arcs && solved->selection.has_callers ? find_arcs(solved) : NULL;
}

/* Gives each location its line in `costs`: that of its function, or with `picked` that of the sources. The locations of
 * a node that is not picked get the blank line. */
static pk_error *place_lines(struct solved *solved, const bool *picked, struct line_costs *costs,
                             struct frame_keys *keys)
{
    const struct facts *facts = solved->facts;
    uint32_t *line_of = arena_array(&solved->arena, solved->measured.locations.len, uint32_t);
    TRY_ALLOC(line_of);
    for (size_t id = 0; id < solved->measured.locations.len; id++) {
        const struct location *location = &solved->measured.locations.at[id];
        uint32_t node = line_of[id] = solved->nodes.of[id];
        if (!frame_is_shown(node))
            continue;
        line_of[id] = 0;
        if (picked && !picked[node])
            continue;
        text_id file = location->file ? location->file : facts->items.at[location->function].file;
        const struct line_cost *line = line_at(costs, picked ? 0 : node, file, location->line);
        TRY_ALLOC(line);
        line_of[id] = (uint32_t)(line - costs->lines.at);
    }
    *keys = (struct frame_keys){.of = line_of, .count = costs->lines.len + 1};
    return NULL;
}

static pk_error *sum_lines(struct solved *solved, struct frame_keys keys, struct line_costs *costs)
{
    struct stack_sum *sums = arena_array(&solved->arena, keys.count, struct stack_sum);
    TRY_ALLOC(sums);
    stack_sums(&solved->selection.stacks, keys, sums);
    FOR_IDS (id, costs->lines) {
        struct line_cost *line = &costs->lines.at[id];
        line->self = sums[id].self;
        line->samples = sums[id].samples;
        line->callees = solved->selection.has_callers ? sums[id].callees : UNKNOWN;
    }
    return NULL;
}

static bool has_any_line(const struct line_costs *costs)
{
    FOR_IDS (id, costs->lines)
        if (costs->lines.at[id].line)
            return true;
    return false;
}

pk_error *lines_of_stacks(struct solved *solved, struct line_costs *costs)
{
    AUTO(set_free) stack_arc_set arcs = {0};
    struct frame_keys lines = {0};
    TRY(place_lines(solved, NULL, costs, &lines));
    TRY(sum_lines(solved, lines, costs));
    if (solved->needs_arcs && solved->selection.has_callers && has_any_line(costs))
        TRY(stack_arcs(&solved->selection.stacks, lines, solved->nodes, &arcs));
    FOR_IDS (id, arcs) {
        const struct stack_arc *arc = &arcs.at[id];
        struct line_call call = {.line = arc->caller, .callee = arc->callee, .calls = UNKNOWN, .cost = arc->cost};
        TRY_ALLOC(set_add(&costs->calls, &call));
    }
    return NULL;
}

pk_error *source_lines_of_stacks(struct solved *solved, const bool *picked, struct line_costs *costs)
{
    struct frame_keys lines = {0};
    TRY(place_lines(solved, picked, costs, &lines));
    return sum_lines(solved, lines, costs);
}
