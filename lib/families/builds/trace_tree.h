/* A trace's own nesting as a part of the build's tree: stages, and under them headers, templates and functions. */
#pragma once

#include "model/traces.h"
#include "model/tree.h"

/* The time that a branch needs to be worth a row, given all the traces. It bounds the tree at some ten thousand rows
 * for each level, however many files were compiled. */
int64_t trace_tree_least(const struct facts *facts);

/* Merges these traces under a branch. Below the first two levels, what takes less than `least` in all of them together
 * is left in its parent's time. A failure goes to the builder. */
void trace_tree_add(const struct deriving *deriving, tree *branches, uint32_t parent, const uint32_t *traces,
                    size_t count, int64_t least);
