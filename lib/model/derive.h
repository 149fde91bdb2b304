/* From facts to the tables of derived.sql. All that needs an algorithm is done here, in C: folding, cycles, inclusive
 * and self cost, percentiles. Views then select and add up in SQL. */
#pragma once

#include "analysis/callgraph.h"
#include "base/options.h"
#include "model/builder.h"
#include "model/db.h"

/* What to derive. The values are stored, in `basis` and `branch`. */
enum part {
    PART_FUNCTIONS = 1 << 0,
    PART_PHASES = 1 << 1,
    PART_PASSES = 1 << 2,
    PART_TASKS = 1 << 3,
    PART_BUILD = 1 << 4,
    PART_RECORDS = 1 << 5,
    PART_CODE = 1 << 6,
    PART_INPUTS = 1 << 7,
    PART_LEAK_TREE = 1 << 8,
    /* These add to one of the above. */
    PART_CALLS = 1 << 9,
    PART_LINES = 1 << 10,
    PART_SPREAD = 1 << 11,
    PART_TIMES = 1 << 12,
    PART_STACK_TEXT = 1 << 13,
    PART_PROCESSES = 1 << 14,
};

struct deriving {
    struct builder *builder; /* for the facts, and to intern the text that is made here */
    const struct facts *facts;
    const pk_options *options;
    unsigned parts;
    sqlite3 *db;
    int64_t run;
};

/* Writes those of the parts for which there are facts. The tables must have no rows for the run. */
pk_error *derive(const struct deriving *deriving);

struct basis {
    int64_t total, scale;
    text_id unit, metric;
    int64_t tick;
};

/* The graph that the tables of functions and calls are written from, with its hidden nodes. It needs no database. */
pk_error *derive_callgraph(const struct deriving *deriving, struct callgraph *graph, struct basis *basis);
text_id node_name(const struct deriving *deriving, const struct graph_node *node);

/* "task" or "input" if a phase's samples are to be kept apart by that, and otherwise NULL. */
const char *spread_scope(const pk_options *options);

/* What stands for the function of a record that has no frame. */
#define NO_STACK "[no stack]"

/* The rest is for the files that derive. */

#define INSERTER(deriving, name)                                                                                       \
    {                                                                                                                  \
        .db = (deriving)->db, .run = (deriving)->run, .table = (name)                                                  \
    }

pk_error *write_basis(const struct deriving *deriving, enum part part, struct basis basis);

/* The basis of a part that is measured in time, with `unit` as "ms" or "seconds". */
struct basis time_basis(const struct deriving *deriving, unsigned families, int64_t total, const char *unit);

/* Interns text of any length, and empties it for its next use. */
text_id derived_text(const struct deriving *deriving, struct text *text);

/* The functions of a profile for one metric, folded and solved. */
struct folded {
    struct callgraph graph;
    uint32_t *node_of; /* by item; NO_NODE for one that is left out */
    struct arena arena;
};

pk_error *fold_functions(const struct deriving *deriving, uint32_t metric, struct folded *folded);
void folded_free(struct folded *folded);

/* The ids of the metrics that the profile's inputs have, in their order. */
pk_error *profile_metrics(const struct facts *facts, id_vec *metrics);

pk_error *derive_functions(const struct deriving *deriving);
pk_error *derive_function_costs(const struct deriving *deriving);
pk_error *derive_timings(const struct deriving *deriving);
pk_error *derive_spread(const struct deriving *deriving);
pk_error *derive_build(const struct deriving *deriving);
pk_error *derive_records(const struct deriving *deriving);
pk_error *derive_leak_tree(const struct deriving *deriving);
