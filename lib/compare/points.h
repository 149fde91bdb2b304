/* What each stored run has for the rows that history follows. */
#pragma once

#include "compare/rule.h"
#include "query/name_filter.h"
#include "store/store.h"

struct point {
    uint32_t run; /* a position in `runs` */
    text_id key, unit;
    text_id name;
    double value;
};

struct followed_run {
    int64_t id;
    unsigned contents;
    struct total total; /* its basis, if the store has one; and otherwise without a unit */
};

struct points {
    /* Set by the caller. */
    const struct store *store;
    const pk_options *options;
    struct view_choice choice;
    VEC(struct followed_run) runs; /* by rising id */

    bool picks; /* rows are followed, and not the total */
    struct name_filter filter;
    struct strings texts;
    SET(struct point, 3) found;
};

pk_error *points_find(struct points *points);
void points_free(struct points *points);

/* The position of the latest run before `end` that has anything for the view, or SIZE_MAX. */
size_t points_latest_run(const struct points *points, size_t end);
