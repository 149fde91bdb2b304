/* Several inputs can tell of one task: Gradle's trace, its page, Kotlin's report as text and as JSON, and the log. This
 * says which of them count, so that nothing counts twice. Inputs of one kind are different builds, and add up.
 *
 * Of tasks, a trace supersedes a page, and either a plugin's report. Of a task's stages, one input's are kept. The
 * phases of a log go under the stage that ran the back end, in place of its children; or else in place of all. */
#pragma once

#include "base/options.h"
#include "model/timeline.h"

struct task_sources {
    const struct facts *facts;
    bool *superseded;   /* by input: its tasks' times do not count */
    bool *left_out;     /* by node: a stage that does not count */
    uint32_t *parents;  /* by node: its own, or the stage that it goes under, which may be a later node */
    text_id *tasks;     /* by node: the name of the task that it is, or is under; or 0 */
    uint32_t *reported; /* by name: the task's node in a plugin's report */
    struct arena arena;
};

/* Only inputs with these contents compete for tasks. `task` names the task of what stands under none, or is 0. */
pk_error *task_sources_choose(const struct facts *facts, unsigned contents, text_id task, struct task_sources *sources);

/* Whether a node is a task with a time that counts. */
bool task_sources_counts(const struct task_sources *sources, uint32_t node);

/* The remarks of a task's own input, and before them those of a plugin's report. */
struct task_remarks task_sources_remarks(const struct task_sources *sources, uint32_t node);

/* Tells of each superseded input that seems to be of another build. */
pk_error *task_sources_note(const struct task_sources *sources, const pk_options *options);

void task_sources_free(struct task_sources *sources);

/* Of the tasks that count, those that were not avoided. */
pk_error *count_tasks_run(const struct facts *facts, size_t *count);
