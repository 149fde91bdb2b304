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

/* What is loaded beyond the graph, where the profile has it. */
enum flow_detail {
    FLOW_FRAMES = 1 << 0, /* `frames`, of sampled stacks */
    FLOW_LINES = 1 << 1,  /* `lines` and `sites`, of a call graph */
    FLOW_STACKS = 1 << 2, /* `places`, `stack_places` and `stacks`, of sampled stacks */
};

/* In these, a node is a position in the graph, a file of 0 is the node's own, and a line of 0 is unknown. Rows may
 * repeat, and may hold less than the graph's nodes and arcs do. */
struct flow_line {
    uint32_t node;
    text_id file;
    uint32_t line;
    int64_t self;
};

struct flow_site {
    uint32_t caller, callee;
    text_id file;
    uint32_t line;
    int64_t calls, cost; /* either may be UNKNOWN; within a cycle the cost may be a bound */
};

struct flow_place {
    uint32_t node;
    text_id file;
    uint32_t line;
    bool inlined; /* into the next place outwards */
};

struct flow_stack {
    uint32_t first, depth; /* its run of `stack_places`, innermost first */
    uint32_t thread;       /* an id in the facts, or 0 */
    uint32_t extent;
    int64_t samples, total;
};

struct flow {
    /* These are set before the family is asked. */
    struct builder *builder; /* for names that no input has */
    const struct facts *facts;
    struct text inputs;    /* their names */
    enum tree_nodes nodes; /* what the caller would like, of a tree */
    unsigned wanted;       /* FLOW_... */

    struct basis basis;
    struct flow_style style;
    struct callgraph graph;        /* a node's `item` is its id in the views, and the same under every metric */
    VEC(struct flow_label) labels; /* by node */
    bool infers_stacks;            /* only arcs were measured, so there are no frames until flow_stacks() */
    bool measured_stacks;          /* it comes from sampled stacks, to which --focus and --ignore have been applied */
    frame_vec frames;
    id_vec metrics; /* the names of all that --metric can pick, if there is a choice */

    VEC(struct flow_line) lines;
    VEC(struct flow_site) sites; /* the same rows under every metric */
    VEC(struct flow_place) places;
    id_vec stack_places; /* positions in `places` */
    VEC(struct flow_stack) stacks;
};

/* The first family that has a flow and of which the profile has inputs, or NULL. */
const struct family *flow_family(const pk_profile *profile);

/* Takes a flow that is zero but for `nodes` and `wanted`. The flow may then have no node. */
pk_error *flow_load_any(pk_profile *profile, const pk_options *options, struct flow *flow);

/* The same, but a flow without nodes is an error. */
pk_error *flow_load(pk_profile *profile, const pk_options *options, struct flow *flow);

/* For a family whose part is a tree in the `branch` table. The flow's style must be set. */
pk_error *flow_from_tree(pk_profile *profile, const struct family *family, unsigned part, const pk_options *options,
                         struct flow *flow);

bool flow_has_negative_costs(const struct flow *flow);

/* Makes sure that there are frames. For a call graph they are inferred, which a note says, and its arcs are spent. */
pk_error *flow_stacks(struct flow *flow, const pk_options *options, double least_branch);

/* Gives `places` and `stacks` to a flow that has only frames, from its `lines` and `sites`. */
pk_error *flow_place_frames(struct flow *flow);

static inline struct span flow_text(const struct flow *flow, text_id id)
{
    return facts_text(flow->facts, id);
}

static inline struct span flow_name(const struct flow *flow, uint32_t node)
{
    return flow_text(flow, flow->labels.at[node].name);
}

/* An amount's share of the whole, from 0 to 1. */
double flow_share(const struct flow *flow, int64_t amount);

/* The unit of the amounts, which are not scaled: "nanoseconds" for any time. */
const char *flow_raw_unit(const struct flow *flow);

/* An amount in that unit. */
int64_t flow_raw(const struct flow *flow, int64_t amount);

void flow_free(struct flow *flow);
