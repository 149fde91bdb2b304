/* The cost of each line, by function and by source file. */
#include "families/functions/solve_lines.h"

#include "families/functions/call_lines.h"
#include "families/functions/fold_stacks.h"

pk_error *solve_lines(struct solved *solved, struct line_costs *costs)
{
    return solved->is_measured ? lines_of_stacks(solved, costs) : lines_of_calls(solved, costs);
}

/* One instance of a template can call another from the same line, so the sum of their calls can pass the total. */
static void add_line(const struct solved *solved, struct line_cost *sum, const struct line_cost *line)
{
    sum->self = amount_capped_sum(sum->self, line->self);
    sum->callees = line->callees == UNKNOWN ? UNKNOWN : amount_capped_sum(sum->callees, line->callees);
    sum->flags |= line->flags;
    if (sum->callees > amount_max(solved->graph.total, line->callees)) {
        sum->callees = solved->graph.total;
        sum->flags |= LINE_CALLEES_ESTIMATED;
    }
}

static bool spends_more(const struct line_cost *line, const struct line_cost *other)
{
    return line->self != other->self ? line->self > other->self : line->callees > other->callees;
}

/* `line_of` gives each line of a function its line of the sources, or 0. */
static pk_error *merge_calls(const struct line_costs *by_function, const uint32_t *line_of, struct line_costs *costs)
{
    FOR_IDS (id, by_function->calls) {
        struct line_call call = by_function->calls.at[id];
        call.line = line_of[call.line];
        TRY_ALLOC(!call.line || line_call_add(costs, call));
    }
    return NULL;
}

pk_error *solve_source_lines(struct solved *solved, const bool *picked, struct line_costs *costs)
{
    AUTO(line_costs_free) struct line_costs by_function = {0};
    TRY(solve_lines(solved, &by_function));
    uint32_t *line_of = arena_array(&solved->arena, by_function.lines.len, uint32_t);
    uint32_t *costliest = arena_array(&solved->arena, by_function.lines.len, uint32_t); /* the other way */
    TRY_ALLOC(line_of && costliest);
    if (solved->is_measured)
        TRY(source_lines_of_stacks(solved, picked, costs));
    FOR_IDS (id, by_function.lines) {
        const struct line_cost *line = &by_function.lines.at[id];
        if (!picked[line->node])
            continue;
        struct line_cost *sum = line_at(costs, 0, line->file, line->line);
        TRY_ALLOC(sum);
        uint32_t *best = &costliest[line_of[id] = (uint32_t)(sum - costs->lines.at)];
        if (!*best || spends_more(line, &by_function.lines.at[*best]))
            *best = id;
        if (!solved->is_measured)
            add_line(solved, sum, line);
    }
    FOR_IDS (id, costs->lines)
        costs->lines.at[id].node = by_function.lines.at[costliest[id]].node;
    return merge_calls(&by_function, line_of, costs);
}
