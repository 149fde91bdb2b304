/* A tree under construction, in which siblings of one kind and name are one branch. It ends up in the `branch` table.
 */
#pragma once

#include "model/derive.h"

struct branch {
    uint32_t parent;
    text_id kind, name;
    uint32_t item;
    int64_t count, total;
    int64_t in_children;
    bool elided; /* it gets no row, and its children move up */
};

typedef SET(struct branch, 3) tree;

/* Finds or adds a branch. A failure goes to the builder, and gives 0, the root. */
uint32_t tree_branch(const struct deriving *deriving, tree *branches, struct branch key);

/* Writes the rows, costliest child first. With `other`, what a parent has beyond its children gets a row of that
 * kind, and every row a path. `*whole` is the sum of the top rows. */
pk_error *tree_write(const struct deriving *deriving, tree *branches, unsigned part, text_id other, int64_t *whole);
