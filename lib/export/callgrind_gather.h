/* An export to Callgrind's format is gathered for all metrics first, since a line of the file has them all. */
#pragma once

#include "export/metrics.h"

struct exported_function {
    uint32_t item;
    uint32_t is_inner; /* 1 for the activations below the outermost, which Valgrind names f'2 */
    struct flow_label label;
};

/* A line's own cost or, with a callee, that of its calls to that function. */
struct exported_cost {
    uint32_t function;
    text_id file; /* 0 for the function's own */
    uint32_t line, callee;
    int64_t calls;
};

struct exported_event {
    text_id name;
    const char *unit;
    bool is_sampled;
};

struct exported_profile {
    const struct facts *facts;
    struct text inputs;
    VEC(struct exported_event) events;
    SET(struct exported_function, 2) functions;
    SET(struct exported_cost, 4) costs;
    amounts amounts;     /* by event and cost */
    bool folds_contexts; /* the flows keep them, though the user did not ask */
    bool uncounted, estimated, has_inner, lacks_callers;
};

/* A metric_fn. */
pk_error *callgrind_gather(void *exported, struct flow *flow, const pk_options *options, uint32_t position);
