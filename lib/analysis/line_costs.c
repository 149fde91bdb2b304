#include "analysis/line_costs.h"

struct line_cost *line_at(struct line_costs *costs, uint32_t node, uint32_t file, uint32_t line)
{
    struct line_cost key = {.node = node, .file = file, .line = line};
    uint32_t id = set_add(&costs->lines, &key);
    return id ? &costs->lines.at[id] : NULL;
}

bool line_call_add(struct line_costs *costs, struct line_call call)
{
    struct line_call key = {.line = call.line, .callee = call.callee};
    uint32_t id = set_add(&costs->calls, &key);
    if (!id)
        return false;
    struct line_call *sum = &costs->calls.at[id];
    sum->calls = call.calls == UNKNOWN ? UNKNOWN : amount_capped_sum(sum->calls, call.calls);
    sum->cost = amount_capped_sum(sum->cost, call.cost);
    sum->flags |= call.flags;
    return true;
}

void line_costs_free(struct line_costs *costs)
{
    set_free(&costs->lines);
    set_free(&costs->calls);
}
