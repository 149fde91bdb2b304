/* Cost lines: the position columns, and then a cost for each event. */
#pragma once

#include "formats/callgrind/state.h"

/* Returns the line's end, or NULL if it is no cost line. */
const char *callgrind_cost_line(struct callgrind *reader, const char *at);

/* Takes a run of a function's short cost lines and jumps, and returns the first line that is neither. */
const char *callgrind_known_lines(struct callgrind *reader, const char *at, const char *block_end);
