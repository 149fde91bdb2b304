#pragma once

#include "families/functions/solved.h"

/* The lines of each function. */
pk_error *solve_lines(struct solved *solved, struct line_costs *costs);

/* The same for each line of the sources, whichever functions have it. A line's `node` is the function that spends
 * most there, so the set can no longer be searched. Only the nodes that are `picked` count. */
pk_error *solve_source_lines(struct solved *solved, const bool *picked, struct line_costs *costs);
