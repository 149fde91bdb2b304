/* The derived tables of a run-time profile. Those of format 2 get rows only from facts of that format, or from a view
 * that an import does not derive, so importing a gmon.out does not upgrade a store. */
#pragma once

#include "families/functions/solve.h"
#include "model/derive.h"

#define FUNCTIONS_PART_NUMBER 1 /* a macro, so that SQL can be made of it */

enum {
    PART_FUNCTIONS = FUNCTIONS_PART_NUMBER,
    PART_CALLS = LOCAL_PART(0),
    PART_LINES = LOCAL_PART(1),
    PART_COSTS = LOCAL_PART(2),
    PART_THREADS = LOCAL_PART(3),
    PART_STACKS = LOCAL_PART(4),
};

/* For one metric. */
DERIVED_TABLE(function, 1, NULL, id, name, file, line, object, self, inclusive, calls, cycle, estimated, overhead);
DERIVED_TABLE(function_samples, 2, "id", id, samples);
DERIVED_TABLE(call, 1, NULL, caller_id, callee_id, caller, callee, calls, cost, estimated, indirect);
DERIVED_TABLE(call_bound, 2, "caller_id, callee_id", caller_id, callee_id, at_most);

/* A profile's lines are in the first if it knows only their own cost, and otherwise in the second. */
DERIVED_TABLE(function_line, 1, NULL, id, name, object, file, line, self);
DERIVED_TABLE(calling_line, 2, NULL, id, name, object, file, line, self, samples, callees, callee, estimated);
DERIVED_TABLE(line_call, 2, NULL, caller_id, callee_id, caller, callee, file, line, calls, cost, estimated);

DERIVED_TABLE(thread_total, 2, "id", id, thread, tid, process, pid, self, samples);
DERIVED_TABLE(part_total, 2, NULL, id, name, part, thread, tid, pid, reason, self);

/* A stack's `names` are the one value that is no integer: a JSON array of the ids of strings, outermost first. A row
 * for each frame would make a store several times as large. */
DERIVED_TABLE(stack_names, 2, "id", id, depth, name, names);
DERIVED_TABLE(stack_total, 2, NULL, stack, thread, self, samples);

/* For every metric. */
DERIVED_TABLE(function_cost, 1, NULL, id, name, metric, unit, scale, self, inclusive);

pk_error *derive_functions(const struct deriving *deriving);
pk_error *derive_function_costs(const struct deriving *deriving);

/* Solves for the event that the options choose, and gives the notes on it. It needs no database. */
pk_error *derive_solved(const struct deriving *deriving, bool needs_arcs, struct solved *solved, struct basis *basis);

static inline text_id node_name(const struct deriving *deriving, const struct solved *solved, uint32_t node)
{
    return solved->graph.nodes.at[node].item ? solved_item(solved, node)->name
                                             : builder_string(deriving->builder, HIDDEN_NAME);
}

/* The rest is for derive_functions(). */
pk_error *write_lines(const struct deriving *deriving, struct solved *solved);
pk_error *write_threads(const struct deriving *deriving, struct solved *solved);
