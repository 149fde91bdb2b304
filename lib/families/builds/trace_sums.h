/* Adding up the events of traces by some key, with no time counted twice: an event inside another of its key, as in a
 * recursive template or a header that includes itself, adds nothing to the total. */
#pragma once

#include "model/derive.h"
#include "model/traces.h"

/* What a detail of a trace is. */
enum subject { SUBJECT_NONE, SUBJECT_HEADER, SUBJECT_INSTANCE, SUBJECT_TEMPLATE, SUBJECT_CLASS, SUBJECT_FUNCTION };

enum subject subject_of(const struct facts *facts, const struct item *item);

struct event_key {
    uint32_t first, second; /* the first is 0 for an event that is passed over */
};

struct event_sum {
    struct event_key key;
    struct tally outermost;
    int64_t count; /* of all its events */
    int64_t self;  /* their time in no other event that has a key */
    uint32_t longest;
    const struct trace *longest_in;
    uint32_t open; /* while a trace is walked: how many of its events the present one is in */
};

struct open_event {
    uint32_t event;
    uint32_t own, nearest; /* its sum, or 0; and that or else the sum of the nearest event around it */
};

struct event_sums {
    /* Set by the caller. `around` is the key of the nearest event around this one that has any, or zero. */
    const struct deriving *deriving;
    struct event_key (*key_of)(struct event_sums *sums, const struct trace *trace, uint32_t item,
                               struct event_key around);

    SET(struct event_sum, 2) rows;
    VEC(struct open_event) path;
    id_vec by_item;      /* for `key_of` to remember what it works out */
    struct text scratch; /* and to work in */
};

/* A failure goes to the builder. */
void event_sums_add(struct event_sums *sums, const struct trace *trace);

void event_sums_free(struct event_sums *sums);

/* Keys for `key_of`: a header's path; and its path with that of its includer, which may be the source file. */
struct event_key header_key(struct event_sums *sums, const struct trace *trace, uint32_t item, struct event_key around);
struct event_key include_key(struct event_sums *sums, const struct trace *trace, uint32_t item,
                             struct event_key around);

/* The name of a template with "<$>" for its arguments. */
struct event_key template_key(struct event_sums *sums, const struct trace *trace, uint32_t item,
                              struct event_key around);

/* The source file that a trace is of or, if it does not say, the trace's own path. */
text_id trace_source(const struct facts *facts, const struct trace *trace);
