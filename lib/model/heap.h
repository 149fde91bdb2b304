/* The size of a heap over time. A snapshot is a level, so snapshots are never added up. What held the peak is given as
 * measured stacks. */
#pragma once

#include "model/fact_table.h"

enum { LIMIT_SNAPSHOTS = 1000000 }; /* in one file; Massif writes a thousand at most */

/* The metric of the stacks that held the peak. */
#define PEAK_METRIC "peak"

struct snapshot {
    uint32_t input;
    text_id time_unit; /* instructions, ms or bytes */
    uint32_t is_peak;  /* 1 in one snapshot of each input */
    int64_t time;
    int64_t heap, extra, stacks; /* the bytes asked for; the allocator's padding and headers; the threads' stacks */
};

/* An input's snapshots are added together, in their order. */
void builder_snapshot(struct builder *builder, struct snapshot snapshot);

/* From id 1 on, until the builder next adds any. */
struct snapshots {
    const struct snapshot *at;
    size_t len;
};

struct snapshots facts_snapshots(const struct facts *facts);

/* What Massif judges the peak by. */
static inline int64_t snapshot_total(const struct snapshot *snapshot)
{
    return amount_capped_sum(amount_capped_sum(snapshot->heap, snapshot->extra), snapshot->stacks);
}

extern const struct fact_table snapshot_table;
