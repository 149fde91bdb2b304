/* The costs of source lines, which are kept only for the views that show them. Both take the function and the file from
 * the reader, and `count` costs in the order of the events. */
#pragma once

#include "formats/callgrind/state.h"

void callgrind_charge_line(struct callgrind *reader, int64_t line, const int64_t *costs, size_t count);

/* For the call that the reader is at. */
void callgrind_charge_call_site(struct callgrind *reader, uint32_t arc, int64_t line, const int64_t *costs,
                                size_t count);
