/* What each source line of each function costs, and what its calls cost. */
#pragma once

#include "analysis/callgraph.h"
#include "base/set.h"

struct line_cost {
    uint32_t node;
    uint32_t file, line; /* 0 where unknown; the file is the caller's own id */
    uint32_t flags;      /* LINE_... */
    int64_t self, samples;
    int64_t callees; /* UNKNOWN if the profile does not tie calls to lines */
};

enum {
    LINE_SELF_ESTIMATED = 1 << 0,    /* it holds hidden cost whose line the profile does not give */
    LINE_CALLEES_ESTIMATED = 1 << 1, /* within a recursion, `callees` is only an upper bound */
};

struct line_call {
    uint32_t line; /* an id in `lines` */
    uint32_t callee;
    uint32_t flags; /* LINE_CALLEES_ESTIMATED, of `cost` */
    int64_t calls, cost;
};

struct line_costs {
    SET(struct line_cost, 3) lines;
    SET(struct line_call, 2) calls;
};

/* Finds or adds a line, which starts with no cost; NULL means out of memory. */
struct line_cost *line_at(struct line_costs *costs, uint32_t node, uint32_t file, uint32_t line);

/* Adds to the calls that have the same line and callee; false means out of memory. */
bool line_call_add(struct line_costs *costs, struct line_call call);

static inline bool line_has_cost(const struct line_cost *line)
{
    return line->self || line->samples || amount_or_zero(line->callees);
}

void line_costs_free(struct line_costs *costs);
