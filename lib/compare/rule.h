/* A view's comparison rule, put to work: the name, key and value of each row, and the total. diff, history and the
 * page's trend all go through here, so they cannot disagree. */
#pragma once

#include "query/query.h"

struct rule {
    const struct view *view;
    const struct grouping *grouping;
    const char *value;   /* the column that is compared */
    bool counts;         /* that is a count which --metric names, so it is the unit too */
    struct text columns; /* all that the rule reads, with spaces between */
    bool drops_directories, had_directories;
    struct text name, key, loose_key; /* of the latest row */
    const struct facts *facts;        /* if the rows are a profile's */
    id_vec inputs;                    /* by the text of its path, once a row has named one */
    bool failed;
};

/* An option that can have no effect on the comparison is a usage error. `facts` may be NULL. */
pk_error *rule_start(struct rule *rule, const struct catalog *catalog, struct view_choice choice,
                     const struct facts *facts, const pk_options *options);
void rule_free(struct rule *rule);

/* Reports whether any allocation has failed. */
pk_error *rule_check(const struct rule *rule);

/* Its text is valid until the next row is read. The name ends in a NUL. */
struct compared_row {
    struct span name, key, unit, group, outcome;
    struct span loose_key; /* if the key has an input's directories, the same without them; otherwise no bytes */
    double value;          /* NaN if it is unknown */
};

/* Returns false for a row that is not compared. */
bool rule_read_row(struct rule *rule, const pk_table *table, const struct row *row, struct compared_row *compared);

/* One run's rows, ready to be compared. */
struct comparable {
    const struct grouping *paired_as; /* the caller may set it, to pair rows by another rule than the query's own */
    struct query query;
    struct rule rule;
    struct total total;
    pk_options options; /* those that the rows were derived with */
};

/* `view` is NULL for the natural one. Free it after a failure too. */
pk_error *comparable_fetch(struct comparable *run, pk_profile *profile, const char *view, const pk_options *options);
void comparable_free(struct comparable *run);

/* A compared value as a cell, and a change as a percentage: infinite if it is from 0. */
struct cell compared_figure(double value);
struct cell compared_percent(double change, double of);

/* Functions that are on one side only pair up if their name, without parameters and clone suffix, is unique among
 * those on each side. */
enum side { OLD, NEW, SIDES };

struct stem {
    text_id text;
    uint32_t row[SIDES], count[SIDES];
};

typedef SET(struct stem, 1) stem_set;

/* Gives 0 for want of memory, which stems_add() then reports. */
text_id stem_of(struct strings *texts, text_id name);

/* `row` is any number of the caller's. */
pk_error *stems_add(stem_set *stems, text_id stem, enum side side, uint32_t row);

static inline bool stem_pairs(const struct stem *stem)
{
    return stem->count[OLD] == 1 && stem->count[NEW] == 1;
}
