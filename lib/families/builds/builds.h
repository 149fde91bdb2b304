/* Where a build's work went: its tasks, the compilers' phases and passes, and one tree of them all. */
#pragma once

#include "model/task_sources.h"
#include "query/query.h"

enum {
    PART_PHASES = 1 << 1,
    PART_PASSES = 1 << 2,
    PART_TASKS = 1 << 3,
    PART_BUILD = 1 << 4,
    PART_SPREAD = LOCAL_PART(0),
    PART_TIMES = LOCAL_PART(1),
};

/* A row for each place that a phase has in the tree. A spread is for one phase, or for one in a task or an input. */
DERIVED_TABLE(phase, 1, NULL, id, name, root, input, task, count, total, min, max, self);
DERIVED_TABLE(spread, 1, "id, scope", id, scope, median, p95, stddev, times);

DERIVED_TABLE(task, 1, NULL, id, instance, name, project, outcome, duration);
DERIVED_TABLE(task_detail, 2, "id", id, instance, outcome, reason, uncached, gc);

extern const struct family builds_family;
extern const struct view phases_view, passes_view, tasks_view, build_view;

/* What a comparison of a compiler's times says when many rows find no partner. */
#define RENAMING_ADVICE                                                                                                \
    "of the time is in rows on one side only; the compiler has probably renamed its phases or passes between these "   \
    "versions, so go by [total]"

/* What a node lies under. */
struct place {
    text_id phase, step;
    text_id file;        /* the step of a log, or else the input; 0 if several files' passes are added up in the node */
    int64_t in_children; /* the time of the phases directly under it */
};

/* Chooses the sources, which start as zero, and gives a place for each node that lasts as long as they do. */
pk_error *find_places(const struct deriving *deriving, struct task_sources *sources, const struct place **found);

/* With threads, children can exceed their parent. */
static inline int64_t self_time(struct tally time, const struct place *place)
{
    return amount_max(amount_or_zero(time.total) - place->in_children, 0);
}

/* Says so if a log's phases are not known to be all of the compiler's work. */
void note_partial_phases(const struct query *query);

pk_error *derive_phases(const struct deriving *deriving);
pk_error *derive_spread(const struct deriving *deriving);
pk_error *derive_tasks(const struct deriving *deriving);
pk_error *derive_build(const struct deriving *deriving);

/* The inputs whose tasks count, and the sum of their times by the clock. */
struct task_inputs {
    uint32_t first, count;
    int64_t elapsed;
};

/* Also tells the user of an input that was superseded by one of another build. */
pk_error *find_task_inputs(const struct query *query, struct task_inputs *inputs);

pk_error *builds_add_to_page(struct page *page, pk_profile *profile);
