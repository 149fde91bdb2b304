/* Taking the metrics of a profile in turn, for an export. */
#pragma once

#include "export/flow.h"
#include "io/sink.h"

/* One export. A format with room for several metrics takes the flow of each in turn. */
struct export
{
    pk_profile *profile;
    const pk_options *options;
    struct sink *sink;
    bool needs_stacks; /* the format has no calls */
};

/* `position` counts the metrics from 0, which is the default. The options send notes only for that one. */
typedef pk_error *metric_fn(void *context, struct flow *flow, const pk_options *options, uint32_t position);

/* Calls `take` for the metric that --metric names, or else for each. The flows have their lines and stacks. */
pk_error *export_each_metric(const struct export *export, metric_fn *take, void *context);

/* The unit of a flow's raw amounts, as a static word: "nanoseconds", "billionths", "bytes" or "count". */
const char *export_unit(const struct flow *flow);

/* Adds to the amount of a row under a metric. */
pk_error *export_add(amounts *table, uint32_t position, uint32_t row, int64_t amount);
