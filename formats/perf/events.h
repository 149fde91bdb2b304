/* The events of a recording, and the layout that each gives to its records. */
#pragma once

#include "base/intern.h"
#include "base/text.h"
#include "formats/perf/abi.h"

enum { LIMIT_PERF_EVENTS = 10000 }; /* in one recording, with or without samples */

struct perf_event {
    uint32_t type;
    uint64_t config, flags;
    uint64_t period;                        /* of a sample that states none */
    uint64_t fields, read_fields, branches; /* sets of sample_field, read_field and branch_flag */
    uint64_t register_mask;
    uint32_t depth_limit;
    struct span name; /* empty until the recording gives one */
};

struct event_id {
    uint64_t id;
    uint32_t event;
};

/* A zeroed one is empty. An event is known by its position. */
struct perf_events {
    VEC(struct perf_event) list;
    SET(struct event_id, 2) ids;
    struct arena names;
};

struct perf_sample {
    uint32_t event, pid, tid;
    enum cpu_mode mode;
    uint64_t ip, time, period;
    struct cursor counters;  /* for each: a value, and then the read_fields that belong to a counter */
    struct cursor chain;     /* addresses and markers, innermost first */
    struct cursor branches;  /* for each: from, to and flags */
    struct cursor registers; /* of the user's code, one for each bit of the event's mask */
    bool is_32_bit;          /* the process, if there are registers */
    struct span stack;       /* the valid part of the copy */
};

/* Adds the event that a perf_event_attr describes. */
pk_error *perf_events_add(struct perf_events *events, struct cursor attribute);
pk_error *perf_events_add_id(struct perf_events *events, size_t event, uint64_t id);

/* The position of the event that has this id, or the number of events. */
size_t perf_events_find(const struct perf_events *events, uint64_t id);

/* Does nothing if there is no such event. */
pk_error *perf_events_rename(struct perf_events *events, size_t event, struct span name);

/* Adds the name that the recorder has for an event, with ":u" or ":k". */
void perf_event_name(const struct perf_event *event, bool is_simpleperf, struct text *name);

void perf_events_free(struct perf_events *events);

/* False if the record is shorter than its fields, or belongs to no event. */
bool perf_sample_parse(const struct perf_events *events, const struct perf_record *record, struct perf_sample *sample);

/* Whether its chain ends with a marker and a cookie, in the place of the user's part, which the kernel sends later. */
static inline bool perf_sample_is_deferred(const struct perf_sample *sample)
{
    struct cursor chain = sample->chain;
    cursor_bytes(&chain, cursor_left(&chain) - 2 * sizeof(uint64_t));
    return cursor_u64(&chain) == CHAIN_USER_DEFERRED;
}

/* When, and in which thread, the kernel wrote a record. The time is 0 if the record does not say. */
struct record_origin {
    uint32_t pid, tid;
    uint64_t time;
};

struct record_origin perf_record_origin(const struct perf_events *events, const struct perf_record *record);
