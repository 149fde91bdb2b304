#include "base/arena.h"

#include <stdlib.h>

enum { BLOCK_SIZE = 64 << 10, ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *older;
    _Alignas(ALIGNMENT) char bytes[];
};

static char *take(struct arena *arena, size_t size)
{
    size = (size / ALIGNMENT + 1) * ALIGNMENT;
    if (size > arena->left) {
        bool alone = size > BLOCK_SIZE / 4;
        struct arena_block *block = calloc(1, sizeof *block + (alone ? size : BLOCK_SIZE));
        if (!block) {
            arena->failed = true;
            return NULL;
        }
        block->older = arena->blocks;
        arena->blocks = block;
        if (alone)
            return block->bytes;
        arena->next = block->bytes;
        arena->left = BLOCK_SIZE;
    }
    arena->left -= size;
    arena->next += size;
    return arena->next - size;
}

void *arena_zeroed(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        arena->failed = true;
        return NULL;
    }
    return take(arena, bytes ? bytes - 1 : 0);
}

char *arena_copy(struct arena *arena, struct span text)
{
    char *copy = take(arena, text.len);
    if (copy && text.len)
        memcpy(copy, text.at, text.len);
    return copy;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *older = arena->blocks->older;
        free(arena->blocks);
        arena->blocks = older;
    }
    *arena = (struct arena){0};
}
