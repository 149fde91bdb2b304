/* A graph that is ready to draw: pruned, labelled and weighted. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"

/* Labels are printable UTF-8, with LF between their lines. Shares run from 0 to 1. */
struct picture_node {
    uint32_t id; /* as in the views' `id` column */
    const char *label, *full_name;
    double share, self_share;
};

struct picture_edge {
    uint32_t from, to; /* positions */
    const char *label;
    double share;
    bool dashed;
};

struct picture {
    const char *title;
    bool sideways;    /* for a tree with many leaves */
    bool fits_a_page; /* its nodes are few enough to be set in rows no wider than a page */
    VEC(struct picture_node) nodes;
    VEC(struct picture_edge) edges;
    struct arena text;
};

static inline void picture_free(struct picture *picture)
{
    vec_free(&picture->nodes);
    vec_free(&picture->edges);
    arena_free(&picture->text);
}
