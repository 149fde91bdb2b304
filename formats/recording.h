/* What the readers of sampled recordings share: events as metrics, --during, and saying when a recording misleads. */
#pragma once

#include "formats/reader.h"

#define UNKNOWN_FRAME "[unknown]"
#define KERNEL_OBJECT "[kernel.kallsyms]"

/* The time that threads spent waiting. It is a metric of its own, and is never added to the time on the CPU. */
#define OFF_CPU_EVENT "off-cpu"

/* The metric of a run-time profile. It fails if an earlier input has the name in another unit or scale. */
uint32_t profile_metric(struct builder *builder, struct span name, struct span unit, int64_t scale);

/* The metric of an event, under the recorder's name for it, such as "cpu-clock:u". A clock's periods are times. */
uint32_t recording_metric(struct builder *builder, struct span event);

/* Adds the name of a frame that has no symbol: "[libfoo.so]" for /lib/libfoo.so. */
void recording_name_unnamed(struct text *name, struct span object);

/* The part of a recording that --during keeps, which is all of it if the option was not given. */
struct time_window {
    uint64_t from, to;    /* nanoseconds after the first sample; `to` is left out */
    uint64_t first, last; /* the times of the samples that were offered */
    bool has_samples, kept_any;
};

pk_error *time_window_start(const pk_options *options, struct time_window *window);

/* Whether a moment, in nanoseconds by the recording's clock, is in the window. */
static inline bool time_window_holds(const struct time_window *window, uint64_t time)
{
    uint64_t elapsed = window->has_samples && time > window->first ? time - window->first : 0;
    return elapsed >= window->from && elapsed < window->to;
}

/* Offers each sample's time, in order, and says whether to keep the sample. */
static inline bool time_window_keeps(struct time_window *window, uint64_t time)
{
    if (!window->has_samples)
        window->first = time;
    window->has_samples = true;
    window->last = time > window->last ? time : window->last;
    bool keeps = time_window_holds(window, time);
    window->kept_any |= keeps;
    return keeps;
}

/* The nanoseconds from `start` to `end` that lie in the window. */
uint64_t time_window_overlap(const struct time_window *window, uint64_t start, uint64_t end);

/* After the last sample: an error if --during kept nothing, or if the samples had no times. */
pk_error *time_window_finish(const struct reading *reading, const struct time_window *window);

/* The frames at which the kernel ends a stack, unless kernel.perf_event_max_stack says otherwise. */
enum { KERNEL_STACK_LIMIT = 127 };

/* What a reader knows of a recording's flaws. The numbers count samples, of all events. */
struct recording_flaws {
    bool is_simpleperf;
    bool is_unwound;      /* its stacks come from unwinding tables, not from frame pointers */
    int64_t samples;      /* that were read */
    int64_t lost;         /* that the recorder dropped */
    int64_t cut;          /* whose stacks are longer than what was recorded of them */
    uint32_t depth_limit; /* the frames at which those end; 0 if it was the copy of the stack that ended */
    int64_t throttles;    /* times that the kernel paused the sampling */
    const char *obstacle; /* why its stacks could not be unwound here, and what to do; or NULL */
};

/* Warns of lost samples, and notes stacks that are cut off or broken, each with its share and the cure. Call it after
 * the input's last builder_stack_cost(), since it finds the broken stacks among those. */
void recording_report(struct reading *reading, uint32_t input, const struct recording_flaws *flaws);
