#include "base/intern.h"

#include <stdatomic.h>
#include <stdlib.h>

struct string_pool {
    struct arena bytes;
    atomic_uint holders;
};

text_id strings_add(struct strings *strings, struct span text)
{
    uint32_t hash = hash_bytes(text.at, text.len);
    text_id id = strings_lookup(strings, text, hash);
    if (id)
        return id;
    if (!strings->pool)
        strings->pool = string_pool_share(calloc(1, sizeof *strings->pool));
    if (!strings->pool || !vec_extend(&strings->texts, 1) || strings->texts.len == UINT32_MAX)
        return 0;
    id = (text_id)strings->texts.len;
    struct span copy = {arena_copy(&strings->pool->bytes, text), text.len};
    if (!copy.at || !vec_push(&strings->texts, copy) || !hash_index_add(&strings->index, hash, id))
        return 0;
    return id;
}

void strings_free(struct strings *strings)
{
    vec_free(&strings->texts);
    free(strings->index.slots);
    string_pool_release(strings->pool);
    *strings = (struct strings){0};
}

struct string_pool *string_pool_share(struct string_pool *pool)
{
    if (pool)
        atomic_fetch_add(&pool->holders, 1);
    return pool;
}

void string_pool_release(struct string_pool *pool)
{
    if (pool && atomic_fetch_sub(&pool->holders, 1) == 1) {
        arena_free(&pool->bytes);
        free(pool);
    }
}
