/* How cost flows through a profile, whatever its format: as a graph of calls, or as a tree of stacks. Graphs and
 * exports are written from this alone. */
#pragma once

#include "analysis/stacks.h"
#include "model/profile.h"

struct flow_label {
    text_id name, file, object, kind;
    uint32_t line;
};

struct flow {
    const struct facts *facts;
    enum part part; /* PART_FUNCTIONS, PART_BUILD or PART_LEAK_TREE */
    struct basis basis;
    struct callgraph graph;        /* a node's `item` is its id in the views */
    VEC(struct flow_label) labels; /* by node */
    frame_vec frames;              /* a tree's from the start; a call graph's after flow_stacks() */
    struct text inputs;            /* their names */
};

enum tree_nodes {
    NODE_FOR_EACH_BRANCH,
    NODE_FOR_EACH_ITEM, /* the branches of one function or phase are one node, which counts once in each stack */
};

/* Takes a run-time profile if there is one, else a build, else leaks. `command` words the error if there is none. */
pk_error *flow_load(pk_profile *profile, const char *command, const pk_options *options, enum tree_nodes nodes,
                    struct flow *flow);

/* Makes sure that there are frames. For a call graph they are inferred, which a note says, and its arcs are spent. */
pk_error *flow_stacks(struct flow *flow, const pk_options *options, double least_branch);

static inline struct span flow_text(const struct flow *flow, text_id id)
{
    return facts_text(flow->facts, id);
}

/* The unit of the amounts, which are not scaled: "nanoseconds" for any time. */
const char *flow_raw_unit(const struct flow *flow);

/* An amount in that unit. */
int64_t flow_raw(const struct flow *flow, int64_t amount);

void flow_free(struct flow *flow);
