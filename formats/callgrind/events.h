/* The events that a part counts: those of its columns, and those that are sums of others. */
#pragma once

#include "formats/callgrind/state.h"

/* Each takes the value of its header line: `events:` and `event:`. */
void callgrind_start_events(struct callgrind *reader, struct span names);
void callgrind_define_event(struct callgrind *reader, struct span definition);
