/* The tree of one of Massif's snapshots. It is callee first: a node's children are its callers. */
#pragma once

#include "formats/heap/frames.h"

/* A line such as "n1: 90000 0x1094B2: load (store.c:48)". */
struct massif_node {
    int64_t children, bytes;
    struct span text;
};

/* The line has no blanks around it. */
bool massif_parse_node(struct span line, struct massif_node *node);

/* Whether a last line without a line end is whole all the same. */
bool massif_node_is_whole(const struct massif_node *node);

struct massif_tree {
    struct text lines; /* each parses, and ends in LF; the last nodes may be missing */
    int64_t heap;      /* of its snapshot */
};

/* Where a tree's bytes go. */
struct massif_charge {
    struct heap_frames *frames;
    uint32_t input, thread, metric;
};

/* Adds bytes of which no frame is known, under a name that says why. */
void massif_charge_unknown(const struct massif_charge *charge, const char *name, int64_t bytes);

/* Adds stacks whose costs come to `tree->heap` exactly. False if the tree's own figures do not add up. */
bool massif_charge_tree(const struct massif_charge *charge, const struct massif_tree *tree);
