/* A set is an array of rows with a hash index on the first words of each. A row's id is its position: ids start at 1,
 * follow the order of arrival, and never change. Row 0 is zero and stands for "none". A zeroed set is empty. */
#pragma once

#include "base/span.h"
#include "base/vec.h"

struct hash_index {
    struct hash_slot {
        uint32_t hash, id;
    } * slots;
    size_t mask, used;
};

/* The key is the first `key_words` 32-bit words of `type`, and must have no padding. */
#define SET(type, key_words)                                                                                           \
    struct {                                                                                                           \
        type *at;                                                                                                      \
        size_t len, cap;                                                                                               \
        struct hash_index index;                                                                                       \
        uint32_t (*key)[key_words]; /* never set: it carries the key's size in its type */                             \
    }

/* The id of the row with the key of `*row`, or 0. */
#define set_find(s, row) set_lookup(&(s)->index, (s)->at, sizeof *(s)->at, 1 ? (row) : (s)->at, sizeof *(s)->key)

/* The same, but a missing row is added as a copy of `*row`; 0 means out of memory. Rows may move. */
#define set_add(s, row)                                                                                                \
    set_insert(&(s)->index, &(s)->at, &(s)->len, &(s)->cap, sizeof *(s)->at, 1 ? (row) : (s)->at, sizeof *(s)->key)

/* Takes the address of any SET, and leaves it empty. */
void set_free(void *set);

/* Records that `id` has this hash. */
bool hash_index_add(struct hash_index *index, uint32_t hash, uint32_t id);

static inline uint64_t hash_mix(uint64_t a, uint64_t b)
{
    __uint128_t product = (__uint128_t)(a ^ 0x9E3779B97F4A7C15U) * (b ^ 0xD1B54A32D192ED03U);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Sixteen bytes a step, since a loop over single bytes would cost as much as the parsing. */
static inline uint32_t hash_bytes(const void *bytes, size_t len)
{
    const unsigned char *at = bytes;
    uint64_t state = len, first = 0, last = 0;
    if (len >= 8) {
        for (size_t i = 0; i + 16 < len; i += 16)
            state = hash_mix(load_64(at + i) ^ state, load_64(at + i + 8));
        first = load_64(len > 16 ? at + len - 16 : at);
        last = load_64(at + len - 8);
    } else if (len >= 4) {
        first = load_32(at);
        last = load_32(at + len - 4);
    } else if (len) {
        first = (uint64_t)at[0] << 16 | (uint64_t)at[len / 2] << 8 | at[len - 1];
    }
    return (uint32_t)hash_mix(hash_mix(first ^ state, last), len);
}

static inline uint32_t set_lookup(const struct hash_index *index, const void *rows, size_t row_size, const void *key,
                                  size_t key_size)
{
    if (!index->slots)
        return 0;
    uint32_t hash = hash_bytes(key, key_size);
    for (size_t i = hash & index->mask;; i = (i + 1) & index->mask) {
        struct hash_slot slot = index->slots[i];
        if (!slot.id || (slot.hash == hash && memcmp((const char *)rows + slot.id * row_size, key, key_size) == 0))
            return slot.id;
    }
}

uint32_t set_append(struct hash_index *index, void *rows, size_t *len, size_t *cap, size_t row_size, const void *row,
                    size_t key_size);

static inline uint32_t set_insert(struct hash_index *index, void *rows, size_t *len, size_t *cap, size_t row_size,
                                  const void *row, size_t key_size)
{
    const void *first;
    memcpy(&first, rows, sizeof first);
    uint32_t id = set_lookup(index, first, row_size, row, key_size);
    return id ? id : set_append(index, rows, len, cap, row_size, row, key_size);
}
