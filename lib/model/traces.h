/* The facts of a compiler's or a linker's trace. What is kept for each trace is in tables of its own, since a node for
 * each row would take five times the memory. */
#pragma once

#include "model/fact_table.h"

/* A trace's events lie together, its root first. Each thread's come parents first, in the order of time. A thread's
 * outermost ones are under the event of the main thread that waited for them, whose children can so exceed it. */
struct trace_event {
    uint32_t parent; /* 0 for a root */
    uint32_t item;   /* a pass or a detail */
    int64_t duration;
};

/* The time of one name in one trace. Under DETAIL_FILES these stand in place of nodes. */
struct trace_total {
    uint32_t input, item;
    int64_t count, time;
};

struct trace {
    uint32_t input;
    uint32_t root; /* without DETAIL_EVENTS, only a few events follow it */
    uint32_t threads;
    int64_t start;       /* in nanoseconds since 1970, or UNKNOWN */
    int64_t length;      /* by the clock */
    int64_t thread_time; /* added up over its threads */
};

/* The rows, from id 1 on. */
struct traces {
    const struct trace *at;
    size_t len;
};

struct trace_event_rows {
    const struct trace_event *at;
    size_t len;
};

struct trace_totals {
    const struct trace_total *at;
    size_t len;
};

extern const struct fact_table trace_event_table, trace_total_table, trace_table;

uint32_t builder_trace_event(struct builder *builder, struct trace_event event);
void builder_trace_total(struct builder *builder, struct trace_total total);
void builder_trace(struct builder *builder, struct trace trace);

struct trace_totals facts_trace_totals(const struct facts *facts);
struct traces facts_traces(const struct facts *facts);
struct trace_event_rows facts_trace_events(const struct facts *facts);

/* The title of the report that a trace's passes are in. */
text_id trace_report(const struct facts *facts, const struct trace *trace);

/* The id after the last of a trace's events. */
uint32_t trace_events_end(struct trace_event_rows events, const struct trace *trace);

#define FOR_TRACE_EVENTS(id, events, trace)                                                                            \
    for (uint32_t id = (trace)->root, end_ = trace_events_end(events, trace); (id) < end_; (id)++)
