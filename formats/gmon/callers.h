/* Which function made a call. The recorder rounds the return address down, glibc to 16 bytes, and at -O0, -O1 and -Os
 * several functions can lie in that window. The binary's code shows which of them it was. */
#pragma once

#include "formats/gmon/gmon.h"

struct caller_search {
    const struct gmon *gmon;
    const struct binary *binary;
    uint64_t bias;

    /* The rest starts as zero. */
    size_t last;                  /* the symbol found last: a file is in the order of its callers */
    VEC(uint64_t) mcount_returns; /* by symbol: its arcs' `self`, or 0 if none shows it called. Filled on first need */
    bool out_of_memory;
};

/* The position of the arc's caller among the binary's symbols, or SIZE_MAX. `callee` is that of its callee. */
size_t find_caller(struct caller_search *search, const struct gmon_arc *arc, size_t callee);

void caller_search_free(struct caller_search *search);
