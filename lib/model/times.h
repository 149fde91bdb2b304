/* The three times that a compiler's timers give. */
#pragma once

#include "model/builder.h"

struct times {
    int64_t wall, user, system; /* each may be UNKNOWN */
};

static const struct times no_times = {.wall = UNKNOWN, .user = UNKNOWN, .system = UNKNOWN};

static inline bool times_add(struct times *sum, struct times more)
{
    return amount_add_known(&sum->wall, more.wall) && amount_add_known(&sum->user, more.user) &&
           amount_add_known(&sum->system, more.system);
}

static inline struct times node_times(const struct facts *facts, uint32_t node)
{
    return (struct times){.wall = facts_cost(facts, node, METRIC_TIME).total,
                          .user = facts_cost(facts, node, METRIC_USER).total,
                          .system = facts_cost(facts, node, METRIC_SYSTEM).total};
}
