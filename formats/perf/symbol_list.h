/* Symbols that come as a list, not in an ELF file: simpleperf's own, the kernel's and a JIT compiler's. A zeroed list
 * is empty. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/vec.h"

struct listed_symbol {
    uint64_t start, size;
    const char *name; /* as it was listed, so perhaps mangled; empty for what is no function */
    size_t order;
};

struct symbol_list {
    VEC(struct listed_symbol) symbols;
    bool is_sorted;
};

/* The name is copied to `names`, which many short lists can share. */
pk_error *symbol_list_add(struct symbol_list *list, struct arena *names, uint64_t start, uint64_t size,
                          struct span name);

/* The name of the last symbol that starts at or before the address, if it reaches that far; or else NULL. Of those that
 * start together, the one that was added last counts. */
const char *symbol_list_find(struct symbol_list *list, uint64_t address);

void symbol_list_free(struct symbol_list *list);
