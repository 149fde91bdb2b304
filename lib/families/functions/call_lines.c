/* The lines of a profile that records calls: their own costs, their calls, and the hidden cost that they led to. */
#include "families/functions/call_lines.h"

#include "families/functions/inlined_lines.h"

/* Hidden cost that came along one arc, to be shared among the arc's lines by what they paid. */
struct arc_charge {
    uint32_t caller, callee;
    struct apportioner left;
};

struct line_solver {
    struct solved *solved;
    const struct facts *facts;
    struct call_details details;
    const int64_t *site_costs, *inlined_costs;
    struct line_costs *costs;
    SET(struct arc_charge, 2) charges;
};

/* For cost whose line is a guess: a line of the function's own file, or without one its first. */
static struct line_cost *guessed_line(struct line_solver *solver, uint32_t node, uint32_t host_line)
{
    const struct item *function = solved_item(solver->solved, node);
    struct line_cost *line = line_at(solver->costs, node, function->file, host_line ? host_line : function->line);
    if (line && line->line)
        line->flags |= LINE_SELF_ESTIMATED;
    return line;
}

static pk_error *add_self(struct line_cost *line, int64_t cost)
{
    TRY_ALLOC(line);
    return amount_add(&line->self, cost) ? NULL : error_overflow();
}

static bool is_hidden_file(struct line_solver *solver, text_id file)
{
    return matcher_matches(&solver->solved->hiding.files, file);
}

/* `moved` is by line: how much of it has gone to host lines. */
static pk_error *move_inlined_lines(struct line_solver *solver, int64_t *moved)
{
    const struct facts *facts = solver->facts;
    FOR_IDS (id, solver->details.inlined_lines) {
        const struct inlined_line *inlined = &solver->details.inlined_lines.at[id];
        const struct source_line *line = &facts->lines.at[inlined->line];
        int64_t cost = solver->inlined_costs[id];
        uint32_t node = solver->solved->node_of[line->item];
        if (!cost || !solved_shows(solver->solved, node) || !is_hidden_file(solver, line->file))
            continue;
        moved[inlined->line] = amount_capped_sum(moved[inlined->line], cost);
        TRY(add_self(guessed_line(solver, node, inlined->host_line), cost));
    }
    return NULL;
}

static pk_error *add_own_costs(struct line_solver *solver)
{
    const struct facts *facts = solver->facts;
    int64_t *moved = arena_array(&solver->solved->arena, facts->lines.len, int64_t);
    TRY_ALLOC(moved);
    TRY(move_inlined_lines(solver, moved));
    FOR_IDS (id, facts->lines) {
        const struct source_line *line = &facts->lines.at[id];
        int64_t cost = amount_capped_sum(event_amount(&solver->solved->event, &facts->line_costs, id), -moved[id]);
        uint32_t node = node_of_line(solver->solved, solver->solved->node_of[line->item], line->file);
        if (cost && solved_shows(solver->solved, node))
            TRY(add_self(is_hidden_file(solver, line->file) ? guessed_line(solver, node, 0)
                                                            : line_at(solver->costs, node, line->file, line->line),
                         cost));
    }
    return NULL;
}

static struct arc_charge site_ends(const struct line_solver *solver, const struct call_site *site)
{
    const struct arc *arc = &solver->facts->arcs.at[site->arc];
    uint32_t caller = solver->solved->node_of[arc->caller], callee = solver->solved->node_of[arc->callee];
    return (struct arc_charge){.caller = node_of_call(solver->solved, caller, callee, site->file), .callee = callee};
}

static pk_error *weigh_charges(struct line_solver *solver)
{
    const struct hidden_costs *hidden = &solver->solved->hidden;
    for (size_t i = 0; i < hidden->charges.len; i++) {
        const struct hidden_charge *charge = &hidden->charges.at[i];
        struct arc_charge key = {.caller = charge->caller, .callee = charge->callee, .left.amount = charge->amount};
        TRY_ALLOC(set_add(&solver->charges, &key));
    }
    FOR_IDS (site, solver->details.sites) {
        struct arc_charge key = site_ends(solver, &solver->details.sites.at[site]);
        uint32_t id = set_find(&solver->charges, &key);
        if (id) {
            struct apportioner *left = &solver->charges.at[id].left;
            left->weight = amount_capped_sum(left->weight, amount_max(solver->site_costs[site], 0));
        }
    }
    return NULL;
}

/* Whether a call can be under way twice at once, so that its figure counts some work more than once. */
static bool may_nest(const struct line_solver *solver, const struct call_site *site, struct arc_charge ends)
{
    const struct item *caller = &solver->facts->items.at[solver->facts->arcs.at[site->arc].caller];
    if (solver->solved->separates_recursion && !(caller->flags & ITEM_RECURSIVE))
        return false;
    return solved_recurse(solver->solved, ends.caller, ends.callee);
}

static pk_error *add_call(struct line_solver *solver, struct line_cost *line, struct line_call call)
{
    call.line = (uint32_t)(line - solver->costs->lines.at);
    TRY_ALLOC(line_call_add(solver->costs, call));
    line->callees = amount_capped_sum(line->callees, call.cost);
    line->flags |= call.flags;
    return NULL;
}

/* What is left of a call to a hidden function is what that spent in functions that are shown. */
static pk_error *add_site(struct line_solver *solver, uint32_t id, uint32_t input_flags)
{
    const struct call_site *site = &solver->details.sites.at[id];
    struct arc_charge ends = site_ends(solver, site);
    int64_t cost = solver->site_costs[id];
    if ((!cost && !solver->solved->keeps_idle_calls) || !solved_shows(solver->solved, ends.caller) ||
        ends.callee == NO_NODE)
        return NULL;
    struct line_cost *line = is_hidden_file(solver, site->file)
                                 ? guessed_line(solver, ends.caller, site->host_line)
                                 : line_at(solver->costs, ends.caller, site->file, site->line);
    uint32_t charge = set_find(&solver->charges, &ends);
    int64_t hidden = charge ? apportion(&solver->charges.at[charge].left, amount_max(cost, 0)) : 0;
    TRY(add_self(line, hidden));
    if (charge && hidden >= cost)
        return NULL;
    bool estimated = charge || (input_flags & INPUT_ESTIMATED) || may_nest(solver, site, ends);
    return add_call(solver, line,
                    (struct line_call){.callee = ends.callee,
                                       .flags = estimated ? LINE_CALLEES_ESTIMATED : 0,
                                       .calls = input_flags & INPUT_UNCOUNTED ? UNKNOWN : site->calls,
                                       .cost = amount_capped_sum(cost, -hidden)});
}

static pk_error *add_calls(struct line_solver *solver)
{
    uint32_t input_flags = facts_input_flags(solver->facts, CONTENT_PROFILE);
    TRY(weigh_charges(solver));
    FOR_IDS (id, solver->details.sites)
        TRY(add_site(solver, id, input_flags));
    FOR_IDS (id, solver->charges) {
        const struct arc_charge *charge = &solver->charges.at[id];
        if (charge->left.amount)
            TRY(add_self(guessed_line(solver, charge->caller, 0), charge->left.amount));
    }
    return NULL;
}

/* What a function has beyond its lines goes to no line. */
static pk_error *add_remainders(struct line_solver *solver)
{
    const struct callgraph *graph = &solver->solved->graph;
    int64_t *placed = arena_array(&solver->solved->arena, graph->nodes.len, int64_t);
    TRY_ALLOC(placed);
    FOR_IDS (id, solver->costs->lines) {
        const struct line_cost *line = &solver->costs->lines.at[id];
        placed[line->node] = amount_capped_sum(placed[line->node], line->self);
    }
    for (uint32_t at = 0; at < graph->nodes.len; at++) {
        const struct graph_node *node = &graph->nodes.at[at];
        if (solved_shows(solver->solved, at) && node->self != placed[at])
            TRY(add_self(line_at(solver->costs, at, solver->facts->items.at[node->item].file, 0),
                         amount_capped_sum(node->self, -placed[at])));
    }
    return NULL;
}

/* However often a recursion counts the same work, no call costs more than the function that makes it. */
static void cap_calls(struct line_solver *solver)
{
    const struct callgraph *graph = &solver->solved->graph;
    struct line_costs *costs = solver->costs;
    FOR_IDS (id, costs->lines) {
        struct line_cost *line = &costs->lines.at[id];
        if (solver->details.sites.len <= 1 || solver->solved->estimates_arcs)
            line->callees = UNKNOWN;
        else if (line->flags & LINE_CALLEES_ESTIMATED)
            line->callees = amount_min(line->callees, node_ceiling(graph, &graph->nodes.at[line->node]));
    }
    FOR_IDS (id, costs->calls) {
        struct line_call *call = &costs->calls.at[id];
        if (call->flags & LINE_CALLEES_ESTIMATED)
            call->cost = amount_min(amount_min(call->cost, costs->lines.at[call->line].callees),
                                    node_ceiling(graph, &graph->nodes.at[call->callee]));
    }
}

static void line_solver_free(struct line_solver *solver)
{
    set_free(&solver->charges);
}

pk_error *lines_of_calls(struct solved *solved, struct line_costs *costs)
{
    AUTO(line_solver_free) struct line_solver solver = {.solved = solved, .facts = solved->facts, .costs = costs};
    struct call_details details = solver.details = facts_call_details(solved->facts);
    solver.site_costs = event_amounts(&solved->event, details.site_costs, details.sites.len, &solved->arena);
    solver.inlined_costs =
        event_amounts(&solved->event, details.inlined_line_costs, details.inlined_lines.len, &solved->arena);
    TRY_ALLOC(solver.site_costs && solver.inlined_costs);
    TRY(add_own_costs(&solver));
    TRY(add_calls(&solver));
    TRY(add_remainders(&solver));
    cap_calls(&solver);
    return NULL;
}
