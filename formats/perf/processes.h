/* The threads and processes of a recording, as they are at the time of the record that is being read. */
#pragma once

#include "base/intern.h"
#include "base/text.h"

enum {
    LIMIT_PROCESS_MAPPINGS = 200000, /* in one process at a time */
    LIMIT_MAPPINGS = 50000000,       /* in all */
};

/* A range of addresses that holds an object's code. An address plus `shift` is the place in that object. */
struct mapping {
    uint64_t start, end, shift;
    uint32_t object;
};

struct perf_process {
    uint32_t pid;
    id_vec mappings; /* by address, and none overlap */
    uint64_t state;  /* equal only where the mappings are, so what was looked up under it still holds */
};

struct perf_thread {
    uint32_t pid, tid;
    uint32_t process;
    text_id name;    /* the builder's */
    uint32_t in_use; /* the builder's id for it, once it has a cost */
    int64_t samples;

    uint32_t waiting_stack; /* where it left the CPU, or 0 if it is not known to wait */
    uint64_t waiting_since;
    uint32_t deferred; /* which of the reader's lists holds its samples that lack their callers, or 0 */
};

/* A zeroed one is empty. Rows move when one is added. */
struct perf_processes {
    SET(struct perf_process, 1) processes;
    SET(struct perf_thread, 2) threads;
    SET(struct mapping, 7) mappings;
    uint64_t states;
    size_t mappings_in_use;
};

/* These find the row, or add it. 0 means out of memory. */
uint32_t perf_process_of(struct perf_processes *all, uint32_t pid);
uint32_t perf_thread_of(struct perf_processes *all, uint32_t pid, uint32_t tid);

/* A new mapping replaces what it overlaps. That is all there is to go by, as unmapping is not recorded. */
pk_error *perf_process_map(struct perf_processes *all, uint32_t pid, struct mapping mapping);

/* Gives a process the mappings of its parent, as fork() does. */
pk_error *perf_process_inherit(struct perf_processes *all, uint32_t pid, uint32_t parent_pid);

/* Drops the mappings of a process, as exec() does. */
pk_error *perf_process_clear(struct perf_processes *all, uint32_t pid);

/* The mapping that holds an address, or NULL. */
const struct mapping *perf_process_find(const struct perf_processes *all, uint32_t process, uint64_t address);

void perf_processes_free(struct perf_processes *all);
