/* The rows of a view over all the repetitions of two sides, paired up. */
#pragma once

#include "compare/rule.h"

struct pair {
    text_id key;
    text_id name, old_name, unit, report; /* in `texts`; `old_name` only if it was renamed */
    bool present[SIDES];
    bool merged; /* into another pair, so it is no row */
};

struct pairing {
    const struct view *view;
    const struct grouping *grouping;
    const char *value; /* the column that is compared */
    size_t counts[SIDES], runs;
    struct strings texts;
    SET(struct pair, 1) pairs; /* the first is [total] */
    VEC(double) values;        /* `runs` for each pair, the old side's first; NaN if unknown */
    double tick;
    bool unmeasured;
    size_t unchecked; /* how many of the runs had no leak check */
    text_id metric;
};

/* Adds each profile's inputs and warnings to `table`. */
pk_error *pairing_build(struct pairing *pairing, pk_profile *const *const profiles[SIDES], const pk_options *options,
                        pk_table *table);
void pairing_free(struct pairing *pairing);

static inline double *pair_values(const struct pairing *pairing, uint32_t id, enum side side)
{
    return pairing->values.at + id * pairing->runs + (side == NEW ? pairing->counts[OLD] : 0);
}
