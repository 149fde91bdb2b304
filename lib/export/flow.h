/* How cost flows through a profile, whatever its format: as a graph of calls, or as a tree of stacks. Graphs and
 * exports are written from this alone. */
#pragma once

#include "analysis/stacks.h"
#include "model/profile.h"

struct flow_label {
    text_id name, file, object, kind;
    uint32_t line;
};

/* How a picture speaks of a flow. */
struct flow_style {
    const char *nodes;       /* what they are, in the plural */
    const char *after_total; /* such as " leaked", or NULL */
    const char *counted;     /* what an arc's count is of, in the singular; NULL for calls */
    bool names_code;         /* the names are those of functions, so they can be abbreviated and have a file */
    bool shows_amounts;      /* a cost is given in its unit as well as in percent */
    bool shows_self;
    bool is_tree; /* each branch is a node with its own count, and an edge has nothing to add */
};

enum tree_nodes {
    NODE_FOR_EACH_BRANCH,
    NODE_FOR_EACH_ITEM, /* the branches of one function or phase are one node, which counts once in each stack */
};

struct flow {
    /* These are set before the family is asked. */
    const struct facts *facts;
    struct text inputs;    /* their names */
    enum tree_nodes nodes; /* what the caller would like, of a tree */

    struct basis basis;
    struct flow_style style;
    struct callgraph graph;        /* a node's `item` is its id in the views */
    VEC(struct flow_label) labels; /* by node */
    bool infers_stacks;            /* only arcs were measured, so there are no frames until flow_stacks() */
    frame_vec frames;
    size_t metric_count; /* how many the inputs have, if the flow is for one of several */
};

/* The first family that has a flow and of which the profile has inputs, or NULL. */
const struct family *flow_family(const pk_profile *profile);

pk_error *flow_load(pk_profile *profile, const pk_options *options, enum tree_nodes nodes, struct flow *flow);

/* For a family whose part is a tree in the `branch` table. The flow's style must be set. */
pk_error *flow_from_tree(pk_profile *profile, const struct family *family, unsigned part, const pk_options *options,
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
