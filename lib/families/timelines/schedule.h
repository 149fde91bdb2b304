/* The builds of a profile by the clock: for each task, its share of the clock and its place among the chains of
 * dependencies. Several builds are laid end to end. */
#pragma once

#include "analysis/overlap.h"
#include "model/task_sources.h"

struct scheduled_task {
    uint32_t node;
    struct interval interval; /* its start counts from the first task's */

    /* All UNKNOWN or 0 without dependencies. */
    int64_t slack;
    int64_t ready;      /* when the last of the tasks that it waits for ended */
    uint32_t waits_for; /* that task's node */
    bool critical;
};

struct clock_totals {
    int64_t span, work, busy;
    int64_t path;         /* the critical path's sum, or UNKNOWN */
    int64_t before_first; /* the build's time before its first task */
    size_t tasks, ran, known;
    uint32_t lanes;
};

struct scheduled_build {
    uint32_t input;
    struct scheduled_task *tasks; /* task i is vertex i of the graph */
    struct clock_totals totals;
    struct dag graph; /* it has no vertices if the dependencies are not known */
};

struct schedule {
    const struct facts *facts;
    struct task_sources sources;
    VEC(struct scheduled_build) builds;
    struct clock_totals totals;
    struct arena arena;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `build` is being declared */
#define FOR_BUILDS(build, schedule)                                                                                    \
    for (const struct scheduled_build *build = (schedule)->builds.at;                                                  \
         (build) != (schedule)->builds.at + (schedule)->builds.len; (build)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The schedule starts as zero. */
pk_error *schedule_work_out(const struct facts *facts, struct schedule *schedule);

void schedule_free(struct schedule *schedule);
