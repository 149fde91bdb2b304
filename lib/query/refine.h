/* The steps that every table takes, whatever gave its rows. */
#pragma once

#include "model/facts.h"
#include "query/columns.h"
#include "query/name_filter.h"

#define TOTAL_ROW "[total]"
#define UNDECIDED "the gate cannot be decided: "

/* Says whether the rows that a gap left out could have met the gate, and may give further advice. The table is a
 * view's, or that of its diff or history. Without such a test, any gap could. */
typedef pk_error *gap_test(const pk_table *table, const pk_options *options, enum gap gap, bool *matters,
                           const char **advice);

struct refining {
    const char *sort;    /* unless --sort is given; NULL keeps the order */
    const char *shown;   /* unless --columns is given; NULL for all */
    const char *choices; /* the names that --columns and --sort may use; NULL for those of the table */
    bool picked;         /* the caller has applied --name, --match and --exclude */
    bool has_total;      /* the first row is [total], and stays first; as ROW_REST it is only there to be seen */

    /* What a gate must know besides the table's account, so that it never passes for want of data. */
    gap_test *gap_matters;
    const char *undecided; /* a reason of the caller's own why it cannot pass, or NULL */
    bool unmeasured;
    struct row *total;  /* set by refine(), whether or not the filters leave it */
    bool may_be_empty;  /* no row, or a column that is unknown in every row, is a good result */
    bool needs_no_rows; /* [total] alone will do, unless a filter took the others */
};

/* Match, where, sort, gate and cumulative; and the choice of columns. `*top` is how many rows to show. */
pk_error *refine(pk_table *table, const pk_options *options, struct refining refining, size_t *top);

/* Applies --fail-if. Rows that meet it are named in the table's `tripped`; a want of data is an error. */
pk_error *gate(pk_table *table, const pk_options *options, struct refining refining);

/* Sorts the rows from `first_row` on, by a --sort. Ties keep their order. */
pk_error *sort_rows(pk_table *table, size_t first_row, const char *text, const char *choices);
