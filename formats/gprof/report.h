/* One report of gprof's, as its text has it: a flat table, a call graph, or both. text.c fills it, and report.c pairs
 * the two halves and gives them to the builder. */
#pragma once

#include "formats/log/log.h"

/* A row of the flat table, or an entry of the graph. Times are in billionths of the report's unit. */
struct gprof_function {
    uint32_t index; /* the graph's [N], which is what identifies a function; 0 in GNU's flat table */
    text_id name;
    int64_t self, children, calls; /* `children` may be UNKNOWN */
    int64_t doubt;                 /* how far a flat row's `children` may be out, from rounding */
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
    int64_t shares, top_share; /* of the flat rows, in hundredths of a per cent */
    int64_t share_doubt;
};

/* Gives the report to the builder, and empties it. */
void gprof_report_finish(struct log *log, struct gprof_report *report);

void gprof_report_free(struct gprof_report *report);
