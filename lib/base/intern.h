/* Interned text: each distinct string is kept once and known by an id. Id 0 is "unknown", which is not the same as the
 * empty string. A zeroed table is empty. */
#pragma once

#include "base/arena.h"
#include "base/set.h"

typedef uint32_t text_id;

/* The bytes of a table of strings. They are counted, so that a result can outlive its profile without a copy. */
struct string_pool;

struct strings {
    VEC(struct span) texts; /* each ends in a NUL */
    struct hash_index index;
    struct string_pool *pool;
};

static inline text_id strings_lookup(const struct strings *strings, struct span text, uint32_t hash)
{
    const struct hash_index *index = &strings->index;
    if (!index->slots)
        return 0;
    for (size_t i = hash & index->mask;; i = (i + 1) & index->mask) {
        struct hash_slot slot = index->slots[i];
        if (!slot.id || (slot.hash == hash && span_equal(strings->texts.at[slot.id], text)))
            return slot.id;
    }
}

/* The text's id, or 0 if it is not there. */
static inline text_id strings_find(const struct strings *strings, struct span text)
{
    return strings_lookup(strings, text, hash_bytes(text.at, text.len));
}

/* The text's id; 0 means out of memory. */
text_id strings_add(struct strings *strings, struct span text);

/* The text of an id; the empty string for 0. */
static inline struct span strings_get(const struct strings *strings, text_id id)
{
    return id ? strings->texts.at[id] : (struct span){"", 0};
}

void strings_free(struct strings *strings);

/* Keeps the bytes of the present strings alive until string_pool_release(). Both accept NULL. */
struct string_pool *string_pool_share(struct string_pool *pool);
void string_pool_release(struct string_pool *pool);
