#pragma once

#include "families/functions/solved.h"

/* Only the selection, for a heading. The first three members must be set. */
pk_error *select_stacks(struct solved *solved);

/* Whether an option keeps only some of the stacks. */
bool stacks_are_filtered(const pk_options *options);

/* Whether a metric's costs are at measured stacks. */
bool metric_is_measured(const struct facts *facts, uint32_t metric);
