/* One report of gprof's, as its text has it: a flat table, a call graph, or both. */
#pragma once

#include "model/facts.h"

enum { ALL_SHARES = 10000, HUNDREDTH = SECOND / 100 };

/* A row of the flat table, or an entry of the graph. Times are in billionths of the report's unit. */
struct gprof_function {
    uint32_t index; /* the graph's [N], which is what identifies a function; 0 in GNU's flat table */
    text_id name;
    int64_t self, children, calls; /* `children` may be UNKNOWN */
    int64_t share;                 /* of ALL_SHARES: a row's own time, an entry's with its callees */
    double share_margin;           /* how far that may be out, from rounding */
    int64_t cumulative;            /* of a row: its own time and that of those above it */
    int64_t self_by_calls;         /* of a row: its own time for each call, times its calls */
    int64_t per_call_margin;       /* how far the difference of two such products, as `children` is, may be out */
    bool has_entry, wants_entry;   /* the second: it is shown as a callee, so the graph must have it */
    uint32_t item;
};

struct gprof_arc {
    uint32_t caller, callee; /* ids in `entries` */
    int64_t calls;
};

struct gprof_report {
    VEC(struct gprof_function) rows;
    SET(struct gprof_function, 1) entries;
    VEC(struct gprof_arc) arcs;
    uint64_t flat_line, graph_line; /* where each half starts, or 0 */
    int64_t tick;                   /* of "Each sample counts as", or 0 */
    bool counts_cycles;
    bool graph_loses_samples; /* its granularity is finer than its seconds */
    bool is_restored;         /* its times are no longer rounded */
    int64_t shares;           /* of the flat rows, added up */
    double shares_margin;     /* how far that sum may be out */
};
