/* The rows of a view over all the repetitions of two sides, paired up. Profiles are taken one at a time, the old side's
 * first, and none is needed afterwards; so memory follows the rows. */
#pragma once

#include "compare/repetitions.h"
#include "compare/rule.h"

struct pair {
    text_id key;
    text_id loose_key;                    /* the same without the directories of a path */
    text_id name, old_name, unit, report; /* in `texts`; `old_name` only if it was renamed */
    uint32_t latest[SIDES];               /* in `values`; 0 if the side lacks the row */
    text_id outcomes[SIDES];              /* the last that the side had, if the view has any */
    bool merged;                          /* into another pair, so it is no row */
    bool picked;                          /* by --name, --match and --exclude */
};

/* What one profile has for a pair. */
struct paired_value {
    uint32_t earlier, profile;
    double value; /* NaN if unknown */
};

typedef SET(struct pair, 1) pair_set;
enum { TOTAL_PAIR = 1 };

struct pairing {
    /* Set by the caller. The table gets each profile's inputs, warnings and gaps. */
    const pk_options *options;
    pk_table *table;

    const struct view *view;
    const struct grouping *grouping;
    const char *value; /* the column that is compared */
    struct repetitions sides[SIDES];
    struct text first_inputs[SIDES];
    struct name_filter filter;
    struct strings texts;
    pair_set pairs;
    pair_set totals; /* the inputs' other totals, for the heading */
    VEC(struct paired_value) values;
    VEC(double) wholes[SIDES], scratch[SIDES]; /* by repetition */
    double tick, samples[SIDES];
    size_t fewest_tasks[SIDES], most_tasks[SIDES]; /* that ran in one profile */
    bool lacks_tasks;                              /* some profile does not tell of any */
    bool unmeasured;
    bool zero_is_good; /* as for a run without defects */
    bool is_peak;      /* so different work cannot be added up */
    bool is_mixed;     /* different work had to be taken for repetitions */
    text_id metric;
};

pk_error *pairing_add(struct pairing *pairing, enum side side, pk_profile *profile);

/* After the last profile, of which each side has had one. */
pk_error *pairing_finish(struct pairing *pairing);

static inline size_t pairing_count(const struct pairing *pairing, enum side side)
{
    return pairing->sides[side].count;
}

/* A pair's value in each repetition of a side. They may be reordered, and last until the next call for that side. */
double *pair_values(const struct pairing *pairing, const struct pair *pair, enum side side);

void pairing_free(struct pairing *pairing);
