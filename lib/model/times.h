/* The three times that a compiler's timers give. */
#pragma once

#include "model/builder.h"

struct times {
    int64_t wall, user, system; /* each may be UNKNOWN */
};

static const struct times no_times = {.wall = UNKNOWN, .user = UNKNOWN, .system = UNKNOWN};

/* A sum is unknown only while all of its terms are. Both say whether it fits. */
static inline bool add_known(int64_t *sum, int64_t more)
{
    *sum = *sum == UNKNOWN && more != UNKNOWN ? 0 : *sum;
    return more == UNKNOWN || amount_add(sum, more);
}

static inline bool times_add(struct times *sum, struct times more)
{
    return add_known(&sum->wall, more.wall) && add_known(&sum->user, more.user) && add_known(&sum->system, more.system);
}

static inline struct times node_times(const struct facts *facts, uint32_t node)
{
    return (struct times){.wall = facts_cost(facts, node, METRIC_TIME).total,
                          .user = facts_cost(facts, node, METRIC_USER).total,
                          .system = facts_cost(facts, node, METRIC_SYSTEM).total};
}
