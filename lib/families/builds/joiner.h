/* The build's tree while its inputs are being joined. */
#pragma once

#include "families/builds/builds.h"
#include "model/tree.h"

struct joiner {
    const struct deriving *deriving;
    struct task_sources sources;
    tree branches;
    uint32_t *branch_of; /* by node; 0 for one that is left out */
    bool *in_phase;      /* by node */
    text_id task, phase, pass;
    text_id loose_report; /* the report whose passes may stand outside any phase */
};

/* The branch of --task, for what stands under no task; or 0, the root. */
static inline uint32_t default_task(struct joiner *joiner)
{
    text_id name = joiner->sources.tasks[0];
    return name ? tree_branch(joiner->deriving, &joiner->branches, (struct branch){.kind = joiner->task, .name = name})
                : 0;
}

/* After the nodes: adds each trace under its Ninja step or, without a Ninja log, all of them as one. */
pk_error *join_traces(struct joiner *joiner);

/* The kind of the row for the time before the first task. */
#define STARTUP_KIND "startup"

/* Adds that row, with what the build did in that time. */
pk_error *join_startup(struct joiner *joiner);
