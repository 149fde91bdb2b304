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

/* A node with its frame, which is 0 for the root and for what is below the threshold. */
struct parsed_node {
    int64_t children, bytes;
    uint32_t frame;
};

/* Its last nodes may be missing. */
struct massif_tree {
    VEC(struct parsed_node) nodes;
    struct text lines; /* the nodes after those, as a tree that may not be needed is cheaper to keep so */
    int64_t heap;      /* of its snapshot */
};

/* Moves the lines, each of which parses and ends in LF, into the nodes. */
void massif_parse_lines(struct massif_tree *tree, struct heap_frames *frames);

/* Where a tree's bytes go. */
struct massif_charge {
    struct heap_frames *frames;
    uint32_t thread, metric;
};

/* Adds bytes of which no frame is known, under a name that says why. */
void massif_charge_unknown(const struct massif_charge *charge, const char *name, int64_t bytes);

/* Adds stacks whose costs come to `tree->heap` exactly. False if the tree's own figures do not add up. */
bool massif_charge_tree(const struct massif_charge *charge, struct massif_tree *tree);
