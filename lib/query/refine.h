/* The steps that every table takes, whatever gave its rows. */
#pragma once

#include "query/columns.h"
#include "query/name_filter.h"

#define TOTAL_ROW "[total]"
#define UNDECIDED "the gate cannot be decided: "

struct refining {
    const char *sort;    /* unless --sort is given; NULL keeps the order */
    const char *shown;   /* unless --columns is given; NULL for all */
    const char *choices; /* the names that --columns and --sort may use; NULL for those of the table */
    bool has_total;      /* the first row is [total], and stays first */

    /* What a gate must know, so that it never passes for want of data. */
    const char *incomplete; /* the path of an input that is */
    bool unmeasured;
    bool may_be_empty;  /* no row, or a column that is unknown in every row, is a good result */
    bool needs_no_rows; /* [total] alone will do, unless a filter took the others */
};

/* Match, where, gate, sort and cumulative; and the choice of columns. `*top` is how many rows to show. */
pk_error *refine(pk_table *table, const pk_options *options, struct refining refining, size_t *top);

/* Applies --fail-if. Rows that meet it are named in the table's `tripped`; a want of data is an error. */
pk_error *gate(pk_table *table, const pk_options *options, struct refining refining);

/* Sorts the rows from `first_row` on, by a --sort. Ties keep their order. */
pk_error *sort_rows(pk_table *table, size_t first_row, const char *text, const char *choices);
