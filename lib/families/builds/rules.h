/* The rules of `explain` for builds. docs/explain.md gives each one's thresholds. */
#pragma once

#include "query/advice.h"

extern const struct advice_rule build_rules[];

/* A build's tasks, and the whole that a gain is a share of. */
struct build_figures {
    const struct query *tree; /* with depth, kind, name and total_ms */
    double work_ms, clock_ms; /* the clock is 0 if no input gives it */
};

pk_error *fetch_build(struct advisor *advisor, struct build_figures *build);

/* Of the work or of the clock, whichever is more, so that it bounds the gain in both. */
double share_of_build(const struct build_figures *build, double milliseconds);

static inline const char *advisor_ms(struct advisor *advisor, double milliseconds)
{
    return advisor_amount(advisor, milliseconds / 1000, "seconds");
}

/* rules_native.c */
pk_error *find_release_link(struct advisor *advisor);
pk_error *find_many_links(struct advisor *advisor);
pk_error *find_dominant_pass(struct advisor *advisor);
pk_error *find_wide_exports(struct advisor *advisor);
pk_error *find_uncached_debug_link(struct advisor *advisor);

/* rules_gradle.c */
pk_error *find_slow_startup(struct advisor *advisor);
pk_error *find_uncached_tasks(struct advisor *advisor);
pk_error *find_full_recompiles(struct advisor *advisor);
pk_error *find_small_heap(struct advisor *advisor);

/* rules_cxx.c */
pk_error *find_repeated_headers(struct advisor *advisor);
pk_error *find_heavy_include(struct advisor *advisor);
pk_error *find_heavy_template(struct advisor *advisor);
pk_error *find_heavy_function(struct advisor *advisor);
pk_error *find_full_lto(struct advisor *advisor);
