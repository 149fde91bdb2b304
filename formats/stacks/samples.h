/* A recording that was printed as text, a sample at a time. script.c and report_sample.c parse the two layouts, and
 * this adds up what they find. */
#pragma once

#include "formats/recording.h"
#include "formats/stacks/functions.h"
#include "io/lines.h"

enum { MOST_LINES_OF_PROSE = 20 }; /* before the first sample of a file that is to be recognised */

struct sample {
    text_id event, thread_name; /* 0 if not printed */
    uint32_t pid, tid;          /* NO_THREAD_ID if not printed */
    int64_t time, period;       /* UNKNOWN if not printed */
};

struct sampled_event {
    text_id name;
    uint32_t metric;
    int64_t whole;
};

struct sampled_process {
    uint32_t pid;
    text_id name;
};

struct sampler {
    struct reading *reading;
    struct builder *builder;
    uint32_t input;
    struct lines lines;
    struct function_table functions;
    id_vec stack; /* the locations of the sample being read, innermost first */
    struct time_window window;
    struct recording_flaws flaws;
    SET(struct sampled_event, 1) events;
    SET(struct sampled_process, 1) processes;
    VEC(struct thread) threads; /* those with a pid, whose process gets its name at the end */
    uint32_t newest_thread;
};

pk_error *sampler_start(struct sampler *sampler, struct reading *reading);

/* Whether --during keeps the sample. Call it once for each. */
bool sampler_keeps(struct sampler *sampler, const struct sample *sample);

/* The sample's cost at `sampler->stack`, with no metric yet. A sample without a period weighs 1. */
struct stack_cost sampler_cost(struct sampler *sampler, const struct sample *sample, enum stack_extent extent);

/* Adds a cost to an event. */
void sampler_add(struct sampler *sampler, text_id event, bool has_period, struct stack_cost cost);

void sampler_warn_of_cut(struct sampler *sampler);
pk_error *sampler_finish(struct sampler *sampler);
void sampler_free(struct sampler *sampler);
