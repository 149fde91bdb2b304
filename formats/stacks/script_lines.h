/* The lines of `perf script`. Its option -F makes every field optional:
 *
 *     comm [pid/]tid [cpu] seconds: period event: text
 *     <tab> address name+0xoffset (object)
 *       file:line
 */
#pragma once

#include "base/span.h"

struct script_heading {
    struct span thread;
    uint32_t pid, tid;    /* NO_THREAD_ID if absent */
    int64_t time, period; /* UNKNOWN if absent */
    struct span event;    /* without its colon; empty if absent */
    struct span rest;     /* a tracepoint's text, the sampled frame where there are no stacks, or a PERF_RECORD_ */
};

/* Other headings are those of side records, such as mappings. */
static inline bool is_sample(const struct script_heading *heading)
{
    return !span_starts(heading->event, "PERF_RECORD_") && !span_starts(span_trim_start(heading->rest), "PERF_RECORD_");
}

struct script_frame {
    struct span address;
    struct span name, object; /* empty where they are unknown or not printed */
    bool has_object;          /* it was printed, if only as unknown */
    bool inlined;
};

struct script_source {
    struct span file; /* empty if unknown */
    uint32_t line;
    bool inlined;
};

/* Says whether the line can only be a heading, since it has a time, or an event after a number. Any other is read as
 * far as it goes. */
bool script_heading(struct span line, struct script_heading *heading);

/* Whether the line starts just as perf sets a frame. */
bool script_frame_is_exact(struct span line);

/* Each says whether the line is of its kind. */
bool script_frame(struct span line, struct script_frame *frame);
bool script_source(struct span line, struct script_source *source);

/* The frame at the end of a heading's `rest`. */
bool script_last_frame(struct span rest, struct script_frame *frame);

/* Whether perf or simpleperf writes this for code without a symbol. */
bool is_placeholder(struct span name);
