/* The stubs through which a binary calls the functions of others. They have no symbols. */
#pragma once

#include "symbols/binary.h"

/* A word of the global offset table, and the function whose address the loader puts there. */
struct plt_slot {
    uint64_t address;
    const char *name;
};

/* A zeroed one has not been read. */
struct plt {
    bool read;
    VEC(struct code_range) sections;
    uint64_t table; /* the address of .got.plt */
    SET(struct plt_slot, 2) slots;
};

/* The mangled name of the function whose stub holds the address, or NULL. */
pk_error *plt_target(struct plt *plt, const struct binary *binary, uint64_t address, const char **name);

void plt_free(struct plt *plt);
