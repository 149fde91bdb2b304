/* The events of a profile: those that it recorded, and the usual ones that follow from them. */
#pragma once

#include "base/options.h"
#include "model/call_sites.h"

enum { MOST_TERMS = 9 };

/* What is being counted: a recorded metric, or a weighted sum of several, as estimated cycles are. */
struct event {
    const char *name;
    const char *unit; /* NULL for the metric's own */
    uint32_t term_count;
    struct event_term {
        uint32_t metric;
        int64_t factor;
    } terms[MOST_TERMS];
};

/* One event for each of another, as a miss rate is. */
struct ratio {
    const char *name;
    struct event part, whole;
    bool is_percent;
};

static inline struct event event_of_metric(const struct facts *facts, uint32_t metric)
{
    return (struct event){.name = facts_text(facts, facts->metrics.at[metric].name).at,
                          .term_count = 1,
                          .terms = {{.metric = metric, .factor = 1}}};
}

/* The metric whose scale the event has, and for a recorded event the metric itself. */
static inline uint32_t event_metric(const struct event *event)
{
    return event->terms[0].metric;
}

int64_t event_weighted_amount(const struct event *event, const amounts *table, uint32_t id);

static inline int64_t event_amount(const struct event *event, const amounts *table, uint32_t id)
{
    return event->unit ? event_weighted_amount(event, table, id) : amount_at(table, event_metric(event), id);
}

/* The event's amount for each of `count` rows, from `arena`; NULL means out of memory. */
int64_t *event_amounts(const struct event *event, row_costs costs, size_t count, struct arena *arena);

/* Each says whether the profile has one of that name. A recorded event comes before a derived one. */
bool event_find(const struct facts *facts, struct span name, struct event *event);
bool ratio_find(const struct facts *facts, struct span name, struct ratio *ratio);

/* The error for a name that is none of the profile's events, nor, if `ratios`, of its ratios. */
pk_error *event_unknown(const struct facts *facts, struct span name, bool ratios);

/* The first event that has any cost; and the one that --metric names, or else that. */
pk_error *event_default(const struct facts *facts, struct event *event);
pk_error *event_choose(const struct facts *facts, const pk_options *options, struct event *event);
