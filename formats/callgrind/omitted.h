/* Self costs that a sampling producer leaves out. Each sample that enters a function stays there or goes on to one
 * callee, also in a recursion; so what its callers paid, less its calls, is exactly its own. */
#pragma once

#include "formats/callgrind/state.h"

/* At the end of a function's block, and for each call in it. */
void omitted_end_function(struct callgrind *reader);
void omitted_add_call(struct callgrind *reader, int64_t cost);

/* Adds the self costs to the part. Returns how much of `total` was left for no known function. */
int64_t omitted_restore(struct callgrind *reader, int64_t total);
