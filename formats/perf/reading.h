/* perf.data, as Linux perf and Android's simpleperf write it. It is read in one pass, and memory follows the number of
 * distinct stacks:
 *
 *     container.c   the header and the features, and then the data in blocks
 *     records.c     blocks to records; order.c puts them in the order of their times
 *     perf.c        what each record does to the threads and their mappings (processes.c)
 *     samples.c     a sample's costs, on the CPU and off it
 *     chains.c      its addresses to a stack, each of which frames.c names by its object (objects.c) */
#pragma once

#include "formats/perf/objects.h"
#include "formats/perf/records.h"
#include "formats/recording.h"
#include "model/stacks.h"
#include "symbols/unwind.h"

/* A stack that a chain of addresses gave, under one state of the mappings. */
struct known_chain {
    uint64_t digest[2];
    uint32_t object; /* of the sampled address */
    bool is_named;   /* likewise */
    bool is_cut;     /* at the kernel's limit, or at the end of the stack's copy */

    /* Its stack, and its latest samples, which the builder is given when one of another thread or metric comes. Adding
     * them up here saves two cache misses for each. */
    struct stack_cost cost;
};

struct chain_place {
    uint64_t place;
    uint32_t object;
    bool in_kernel;
};

struct perf_chains {
    SET(struct known_chain, 4) known;
    VEC(uint64_t) completed; /* a chain that had to be put together */
    VEC(struct chain_place) places;
    id_vec locations;
    struct unwound_stack unwound;
    const char *obstacle; /* why stacks could not be unwound, if so */
};

/* What has been added up for one metric. */
struct event_total {
    uint32_t metric; /* the builder's, or 0 before the first sample */
    int64_t total;
    bool leaves_cpu; /* each sample is taken as a thread starts to wait */
};

/* The value that a counter had at the last sample. */
struct counter {
    uint64_t id;
    uint32_t tid;
    uint64_t value;
};

struct perf_samples {
    VEC(struct event_total) totals; /* by event */
    struct event_total off_cpu;
    SET(struct counter, 3) counters;
    VEC(struct text) deferred; /* see perf_thread */
    struct time_window window;
};

struct perf_reading {
    struct reading *reading;
    struct source *source; /* the input, or the main file of a folder */
    uint32_t input;
    bool big_endian;

    struct perf_events events;
    struct perf_features features;
    struct record_stream stream;
    struct record_queue queue;
    struct perf_processes processes;
    uint32_t kernel; /* the process that holds the kernel's mappings */
    struct perf_objects objects;
    struct perf_chains chains;
    struct perf_samples samples;

    struct recording_flaws flaws;
    int64_t lost_records, lost_samples;
    const char *hardware_trace; /* its name, if the recording holds one */
};

/* container.c. Reads the events and the features, and feeds the data to `stream`. */
pk_error *perf_read_container(struct perf_reading *perf);

/* folder.c. Reads the files that hold the records of a recording that is a folder. */
pk_error *perf_read_folder(struct perf_reading *perf);

/* An error for damage at a position; or with --force, a warning and NULL. */
pk_error *perf_damaged(struct perf_reading *perf, uint64_t position, const char *what);

/* samples.c. Each takes records in the order of their times. */
pk_error *perf_add_sample(struct perf_reading *perf, const struct perf_record *record);
pk_error *perf_add_deferred_chain(struct perf_reading *perf, const struct perf_record *record);
pk_error *perf_add_switch(struct perf_reading *perf, const struct perf_record *record);

/* Gives the builder the totals, the first event's first. */
pk_error *perf_finish_samples(struct perf_reading *perf);
void perf_samples_free(struct perf_samples *samples);

/* chains.c. `callers` is the user's part of the chain, if the kernel sent that later; or else it is empty. The result
 * is valid until the next call. */
pk_error *perf_chain_of(struct perf_reading *perf, const struct perf_sample *sample, uint32_t process,
                        struct cursor callers, struct known_chain **result);

/* Gives the builder the samples that a chain holds, or that all do. */
void known_chain_flush(struct known_chain *chain, struct builder *builder);
void perf_chains_flush(struct perf_chains *chains, struct builder *builder);

void perf_chains_free(struct perf_chains *chains);
