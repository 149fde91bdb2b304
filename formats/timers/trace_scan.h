/* A fast path for events just as LLVM writes them: its keys in its order, no blanks, no escapes, and whole numbers.
 * It is several times as fast as the JSON parser, which reads every other event. */
#pragma once

#include "base/amount.h"
#include "base/span.h"

/* What an event says, whichever of the two reads it. Times are in nanoseconds. */
struct event_fields {
    char phase;
    int64_t tid, start, duration, count;
    struct span name, detail;
};

static const struct event_fields no_event_fields = {.start = UNKNOWN, .duration = UNKNOWN, .count = 1};

/* Takes one event and the comma after it, or else takes nothing. */
bool trace_scan_event(struct span *bytes, struct event_fields *fields);
