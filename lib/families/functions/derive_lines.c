/* The tables of a profile's lines, and of the calls that they make. */
#include "families/functions/solve_lines.h"
#include "families/functions/tables.h"

static pk_error *write_plain_lines(const struct deriving *deriving, const struct solved *solved,
                                   const struct line_costs *costs)
{
    struct inserter rows = INSERTER(deriving, function_line);
    FOR_IDS (id, costs->lines) {
        const struct line_cost *line = &costs->lines.at[id];
        INSERT(&rows, function_line, .id = solved->graph.nodes.at[line->node].item,
               .name = node_name(deriving, solved, line->node),
               .object = or_null(solved_item(solved, line->node)->object), .file = or_null(line->file),
               .line = or_null(line->line), .self = line->self);
    }
    return inserter_finish(&rows);
}

static pk_error *write_calling_lines(const struct deriving *deriving, struct solved *solved,
                                     const struct line_costs *costs)
{
    uint32_t *costliest = arena_array(&solved->arena, costs->lines.len, uint32_t); /* by line: a call */
    TRY_ALLOC(costliest);
    FOR_IDS (id, costs->calls) {
        uint32_t *best = &costliest[costs->calls.at[id].line];
        if (!*best || costs->calls.at[id].cost > costs->calls.at[*best].cost)
            *best = id;
    }
    struct inserter rows = INSERTER(deriving, calling_line);
    FOR_IDS (id, costs->lines) {
        const struct line_cost *line = &costs->lines.at[id];
        text_id callee = costliest[id] ? node_name(deriving, solved, costs->calls.at[costliest[id]].callee) : 0;
        if (line_has_cost(line))
            INSERT(&rows, calling_line, .id = solved->graph.nodes.at[line->node].item,
                   .name = node_name(deriving, solved, line->node),
                   .object = or_null(solved_item(solved, line->node)->object), .file = or_null(line->file),
                   .line = or_null(line->line), .self = line->self,
                   .samples = solved_counts_samples(solved) ? line->samples : UNKNOWN, .callees = line->callees,
                   .callee = or_null(callee), .estimated = line->flags != 0);
    }
    return inserter_finish(&rows);
}

static pk_error *write_line_calls(const struct deriving *deriving, const struct solved *solved,
                                  const struct line_costs *costs)
{
    const struct graph_node *nodes = solved->graph.nodes.at;
    struct inserter rows = INSERTER(deriving, line_call);
    FOR_IDS (id, costs->calls) {
        const struct line_call *call = &costs->calls.at[id];
        const struct line_cost *line = &costs->lines.at[call->line];
        INSERT(&rows, line_call, .caller_id = nodes[line->node].item, .callee_id = nodes[call->callee].item,
               .caller = node_name(deriving, solved, line->node), .callee = node_name(deriving, solved, call->callee),
               .file = or_null(line->file), .line = or_null(line->line), .calls = call->calls, .cost = call->cost,
               .estimated = call->flags != 0);
    }
    return inserter_finish(&rows);
}

pk_error *write_lines(const struct deriving *deriving, struct solved *solved)
{
    AUTO(line_costs_free) struct line_costs costs = {0};
    AUTO(solved_free) struct solved split = {0};
    if (deriving->options->hide_file && !solved->is_measured) {
        TRY(solve_again(deriving->facts, deriving->options, FOR_LINES, &split));
        solved = &split;
    }
    TRY(solve_lines(solved, &costs));
    if (!solved->is_measured && facts_call_details(solved->facts).sites.len <= 1)
        return write_plain_lines(deriving, solved, &costs);
    TRY(write_calling_lines(deriving, solved, &costs));
    return write_line_calls(deriving, solved, &costs);
}
