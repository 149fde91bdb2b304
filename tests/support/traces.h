/* Assembled traces of clang's. Times are in milliseconds. */
#pragma once

/* One event, with the comma after it. */
char *event_json(int thread, const char *name, const char *detail, int start_ms, int duration_ms);

/* The trace of one compile on thread 1, whose last millisecond is the event that names its source. */
char *trace_json(const char *source, int length_ms, const char *events);

#define INCLUDE(header, start_ms, duration_ms) event_json(1, "Source", header, start_ms, duration_ms)
#define INSTANCE(name, start_ms, duration_ms) event_json(1, "InstantiateFunction", name, start_ms, duration_ms)
