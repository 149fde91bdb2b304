/* The functions of a running program: what each costs, and who calls whom. */
#pragma once

#include "analysis/callgraph.h"
#include "query/query.h"

enum {
    PART_FUNCTIONS = 1 << 0,
    PART_CALLS = LOCAL_PART(0),
    PART_LINES = LOCAL_PART(1),
    PART_COSTS = LOCAL_PART(2),
};

/* For one metric. */
DERIVED_TABLE(function, 1, NULL, id, name, file, line, object, self, inclusive, calls, cycle, estimated, overhead);
DERIVED_TABLE(call, 1, NULL, caller_id, callee_id, caller, callee, calls, cost, estimated, indirect);
DERIVED_TABLE(function_line, 1, NULL, id, name, object, file, line, self);

/* For every metric. */
DERIVED_TABLE(function_cost, 1, NULL, id, name, metric, unit, scale, self, inclusive);

extern const struct family functions_family;
extern const struct view flat_view, calls_view, annotate_view;

/* The options by which each of the views derives. */
#define PROFILE_OPTIONS "metric hide keep-contexts no-overhead"

/* What a comparison of each of them says when many rows find no partner. */
#define INLINING_ADVICE "of the cost is in rows on one side only; inlining is the likely cause, so try --inclusive"

/* The functions of a profile for one metric, folded and solved. */
struct folded {
    struct callgraph graph;
    uint32_t *node_of; /* by item; NO_NODE for one that is left out */
    struct arena arena;
};

pk_error *fold_functions(const struct deriving *deriving, uint32_t metric, struct folded *folded);
void folded_free(struct folded *folded);

pk_error *derive_functions(const struct deriving *deriving);
pk_error *derive_function_costs(const struct deriving *deriving);

/* The graph that the tables of functions and calls are written from, with its hidden nodes. It needs no database. */
pk_error *derive_callgraph(const struct deriving *deriving, struct callgraph *graph, struct basis *basis);
text_id node_name(const struct deriving *deriving, const struct graph_node *node);

/* The heading of every view of a run-time profile, up to its total. */
void head_profile(struct query *query);

/* If any row is marked as an estimate, says in the footer what the mark means. */
void explain_estimates(const struct query *query, pk_table *table);

pk_error *functions_load_flow(pk_profile *profile, const pk_options *options, struct flow *flow);
pk_error *functions_add_to_page(struct page *page, pk_profile *profile);
