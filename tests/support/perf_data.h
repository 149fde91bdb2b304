/* Writes a perf.data by hand, for what no recorder at hand can be made to write. Each event's records have an id, a
 * thread and a time, and its samples an address, a period and a chain. A thread is given as its pid and tid. */
#pragma once

#include "support.h"

#include <stdint.h>

#define IN_KERNEL ((uint64_t)-128)
#define IN_USER ((uint64_t)-512)

/* An array and its length, as two arguments. */
#define WORDS_OF(...) (const uint64_t[]){__VA_ARGS__}, LENGTH_OF(((const uint64_t[]){__VA_ARGS__}))

struct bytes {
    char *at;
    size_t len;
};

struct event_plan {
    uint32_t type; /* 1, software, with config 0 is cpu-clock */
    uint64_t config, flags;
    uint64_t more_fields, read_fields, branches;
};

struct perf_data {
    bool big_endian, is_pipe;
    struct event_plan events[4]; /* the first has the id 1, and so on */
    size_t event_count;          /* 0 stands for cpu-clock alone */
    struct bytes records, features[256];

    /* What the next records get. */
    uint64_t time, event;
    uint32_t pid, tid;
};

void add_number(const struct perf_data *data, struct bytes *to, uint64_t value, unsigned width);
void add_words(const struct perf_data *data, struct bytes *to, const uint64_t *words, size_t count);
void add_bytes(struct bytes *to, const void *bytes, size_t len);
void add_string(struct bytes *to, const char *text); /* with its NUL */

/* A record of the recorder's, which is as given; and one of the kernel's, which ends with its thread and time. */
void add_record(struct perf_data *data, uint32_t type, uint32_t misc, struct bytes body);
void add_kernel_record(struct perf_data *data, uint32_t type, uint32_t misc, const uint64_t *words, size_t count);

void add_mapping(struct perf_data *data, uint64_t start, uint64_t size, uint64_t offset, const char *path);
void add_name(struct perf_data *data, const char *name, bool by_exec);
void add_fork(struct perf_data *data, uint32_t parent_pid, uint32_t parent_tid);
void end_round(struct perf_data *data);

/* `chain` starts with a marker and the sampled address. `before` and `after` are further fields around it. */
void add_sample(struct perf_data *data, uint64_t period, const uint64_t *chain, size_t depth);
void add_sample_with(struct perf_data *data, uint64_t period, const uint64_t *chain, size_t depth, struct bytes before,
                     struct bytes after);

struct bytes perf_data_bytes(const struct perf_data *data);
void put_perf_data(const char *path, const struct perf_data *data);

/* Checks the folded stacks of a request against these lines, in any order. */
void assert_stacks(const char *request, const char *expected);
