/* The frames of each address that has been looked up. Every frame of a new stack is found here, at random among
 * hundreds of thousands, so the time is all cache misses. Unlike a SET, this table has its rows in its slots, which
 * makes that one miss for each, and lets the misses of a whole chain overlap. A zeroed table is empty. */
#pragma once

#include "base/set.h"

/* Where all the places of a function have the same frame, one site stands for those in a block of this many bytes. */
enum { SITE_BLOCK = 128 };

enum { MOST_SITE_OBJECTS = (1 << 23) - 1, MOST_SITE_FRAMES = (1 << 30) - 1 };

/* A place in an object, or a run of them. */
struct code_site {
    uint64_t place;
    uint32_t object : 23;  /* 0 in an empty slot */
    uint32_t further : 8;  /* places after the first */
    uint32_t by_block : 1; /* the same for all the sites of an object */

    uint32_t frames : 30; /* the builder's location; with `has_inlined`, where a run of those starts */
    uint32_t has_inlined : 1, is_named : 1;
};

struct site_table {
    struct code_site *slots;
    size_t mask, used;
};

struct site_key {
    uint64_t place;
    uint32_t object;
    bool by_block;
};

static inline size_t site_home(const struct site_table *table, struct site_key key)
{
    return (size_t)hash_mix(key.by_block ? key.place / SITE_BLOCK : key.place, key.object) & table->mask;
}

/* What to prefetch for a site. The caller does that, as GCC drops a call to a function that only prefetches. */
static inline const void *site_table_slot(const struct site_table *table, struct site_key key)
{
    return table->slots ? &table->slots[site_home(table, key)] : NULL;
}

/* The site, valid until one is added; or NULL. */
static inline const struct code_site *site_table_find(const struct site_table *table, struct site_key key)
{
    if (!table->slots)
        return NULL;
    for (size_t i = site_home(table, key); table->slots[i].object; i = (i + 1) & table->mask)
        if (key.place - table->slots[i].place <= table->slots[i].further && table->slots[i].object == key.object)
            return &table->slots[i];
    return NULL;
}

/* Adds a site that is not there. False means out of memory. */
bool site_table_add(struct site_table *table, struct code_site site);

void site_table_free(struct site_table *table);
