/* A flame graph that is ready to draw. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"

/* Texts are printable UTF-8. `left` and `width` are shares of the picture's width. */
struct flame_bar {
    const char *label, *full_name, *figures;
    uint32_t depth;
    double left, width;
    bool is_stand_in; /* it is no function, but stands for all, or for some that are not known */
};

struct flame {
    const char *title, *subtitle;
    VEC(struct flame_bar) bars; /* parents first, and a subtree is a run */
    struct arena text;
};

static inline void flame_free(struct flame *flame)
{
    vec_free(&flame->bars);
    arena_free(&flame->text);
}
