/* Laying out a table whose rows are a tree, with parents first and the costliest child first. */
#pragma once

#include "table/table.h"

struct tree_layout {
    const char *weight; /* the column by which rows are kept; there must be a `depth` too */
    size_t top;         /* how many rows are kept: the heaviest */
    size_t width;       /* of the terminal, or 0 */
};

/* Draws the branches before the last column. The children that are left out of a parent become one row, with the sums
 * of the columns that add. */
pk_error *screen_tree(pk_table *table, struct tree_layout layout);
