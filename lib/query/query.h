/* Running a view. Every view takes the same steps: rows, match, where, sort, gate, cumulative, top (refine.h), and for
 * a person a layout (screen.h). */
#pragma once

#include "query/account.h"
#include "query/view.h"

struct query {
    pk_profile *profile;
    const struct facts *facts;
    const pk_options *options;
    const struct family *family;
    const struct view *view;
    const struct grouping *grouping;
    struct requirement requirement;
    struct basis basis;
    pk_table *table;
    size_t added_columns; /* by the view's add_columns(); they are the table's first */
    const char *reads;    /* the columns that those are worked out from */
    size_t all_rows;      /* before any was filtered out */
    size_t top;           /* how many of the table's rows are to be shown */
};

/* Finds the view, which for NULL is the natural one, and the grouping that --by names. */
pk_error *query_start(struct query *query, pk_profile *profile, const char *view, const pk_options *options);

/* Derives what the view needs, and fetches every row with the columns that the options or `also` mention. */
pk_error *query_rows(struct query *query, const char *also);

void query_free(struct query *query);

/* The view's whole, in its unit. */
static inline double query_whole(const struct query *query)
{
    return (double)amount_or_zero(query->basis.total) / (double)query->basis.scale;
}

/* Starts a heading with "INPUTS: ". */
struct text *query_heading(struct query *query);

/* An amount of a basis, in its unit. */
static inline struct cell cell_in_units(int64_t amount, struct basis basis)
{
    return amount == UNKNOWN  ? (struct cell){0}
           : basis.scale == 1 ? cell_integer(amount)
                              : cell_real((double)amount / (double)basis.scale);
}
