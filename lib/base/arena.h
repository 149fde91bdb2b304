/* An arena hands out memory that never moves and is all freed at once. A zeroed one is empty. */
#pragma once

#include "base/span.h"

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t left;
    bool failed; /* sticky, so that several allocations need one check */
};

/* Zeroed room for `count` elements, or NULL. */
#define arena_array(arena, count, type) ((type *)arena_zeroed(arena, count, sizeof(type)))
void *arena_zeroed(struct arena *arena, size_t count, size_t size);

/* A copy with a NUL after it, or NULL. */
char *arena_copy(struct arena *arena, struct span text);

void arena_free(struct arena *arena);
