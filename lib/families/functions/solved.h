/* A profile's functions for one event, as the user sees them: folded, filtered and solved. Every table and the flow
 * are written from this. */
#pragma once

#include "analysis/line_costs.h"
#include "analysis/weighted_stacks.h"
#include "families/functions/events.h"
#include "model/combining.h"
#include "query/hiding.h"

/* The measured stacks that the options keep. */
struct selection {
    id_vec costs;                    /* ids in the facts' costs */
    stack_vec stacks;                /* the same, added up for each stack; their frames are locations */
    int64_t whole, whole_samples;    /* before any filter; the samples may be UNKNOWN */
    int64_t total, samples;          /* after */
    size_t threads, whole_threads;   /* those that have a cost */
    bool has_callers, lacks_callers; /* some stacks do */
};

struct solved {
    /* These are given. */
    const struct facts *facts;
    const pk_options *options;
    struct event event;
    bool keeps_idle_calls; /* a line's calls are listed even where they cost nothing */
    bool only_for_lines;   /* so it may have nodes that are no functions; see inlined_lines.c */
    bool needs_arcs;       /* those of measured stacks take longer than all the rest */

    pk_options silent;      /* what `options` points to after solve_again() */
    struct callgraph graph; /* a node's `item` is 0 for [hidden]; its total is of what the filters keep */
    uint32_t *node_of;      /* by item; NO_NODE for one that is left out */
    struct hiding hiding;
    struct arena arena;
    bool is_measured;

    /* Of a profile of calls. */
    bool separates_recursion; /* a name without a recursion level is never on the stack twice */
    bool estimates_arcs;      /* they have no cost of their own, so have it from their counts of calls */
    struct hidden_costs hidden;
    uint32_t *twin_of; /* by node, or NULL: the one that has its lines which are not hidden, or 0 */

    /* Of measured stacks. */
    struct measured_stacks measured;
    struct selection selection;
    struct frame_keys nodes; /* by location */
    struct stack_sum *sums;  /* by node */
};

static inline const struct item *solved_item(const struct solved *solved, uint32_t node)
{
    return &solved->facts->items.at[solved->graph.nodes.at[node].item];
}

static inline bool solved_shows(const struct solved *solved, uint32_t node)
{
    return node != NO_NODE && !(solved->graph.nodes.at[node].flags & NODE_HIDDEN);
}

#define HIDDEN_NAME "[hidden]"

static inline struct span solved_name(const struct solved *solved, uint32_t node)
{
    return solved->graph.nodes.at[node].item ? facts_text(solved->facts, solved_item(solved, node)->name)
                                             : span_of(HIDDEN_NAME);
}

/* What percentages are of. */
static inline int64_t solved_whole(const struct solved *solved)
{
    return solved->is_measured ? solved->selection.whole : solved->graph.total;
}

static inline bool solved_counts_samples(const struct solved *solved)
{
    return solved->is_measured && solved->selection.whole_samples != UNKNOWN;
}

/* Whether a call from one node to the other can lead back to the first. */
static inline bool solved_recurse(const struct solved *solved, uint32_t caller, uint32_t callee)
{
    const struct graph_node *nodes = solved->graph.nodes.at;
    return caller == callee || (nodes[caller].cycle && nodes[caller].cycle == nodes[callee].cycle);
}
