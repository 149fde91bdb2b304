/* The row of each node in a picture of a graph. Left to itself, dot puts all the callees of a level side by side, and
 * opens a cycle wherever it first meets it. */
#pragma once

#include "table/graph.h"

/* The size of a node's type, in points. */
double node_font_size(const struct picture_node *node);

/* Gives each node a row below its callers' and no row more than a page's width. The edges that lead upwards are the
 * lightest that close a cycle. NULL if memory ran out. */
const uint32_t *picture_rows(const struct picture *picture, struct arena *arena);
