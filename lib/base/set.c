#include "base/set.h"

#include <stdlib.h>

static void place(struct hash_slot *slots, size_t mask, struct hash_slot slot)
{
    size_t i = slot.hash & mask;
    while (slots[i].id)
        i = (i + 1) & mask;
    slots[i] = slot;
}

bool hash_index_add(struct hash_index *index, uint32_t hash, uint32_t id)
{
    if (2 * index->used >= index->mask) {
        size_t mask = index->slots ? 4 * index->mask + 3 : 63;
        struct hash_slot *slots = calloc(mask + 1, sizeof *slots);
        if (!slots)
            return false;
        for (size_t i = 0; index->slots && i <= index->mask; i++)
            if (index->slots[i].id)
                place(slots, mask, index->slots[i]);
        free(index->slots);
        index->slots = slots;
        index->mask = mask;
    }
    place(index->slots, index->mask, (struct hash_slot){.hash = hash, .id = id});
    index->used++;
    return true;
}

uint32_t set_append(struct hash_index *index, void *rows, size_t *len, size_t *cap, size_t row_size, const void *row,
                    size_t key_size)
{
    if (*len == 0 && !vec_pad(rows, len, cap, 1, row_size))
        return 0;
    if (*len == UINT32_MAX || (*len == *cap && !vec_grow(rows, cap, *len + 1, row_size)))
        return 0;
    uint32_t id = (uint32_t)*len;
    if (!hash_index_add(index, hash_bytes(row, key_size), id))
        return 0;
    char *first;
    memcpy(&first, rows, sizeof first);
    memcpy(first + id * row_size, row, row_size);
    ++*len;
    return id;
}

void set_free(void *set)
{
    SET(uint32_t, 1) any;
    memcpy(&any, set, sizeof any);
    free(any.at);
    free(any.index.slots);
    memset(set, 0, sizeof any);
}
