/* Which functions an arc joins. The recorder rounds the caller's return address down, glibc to 16 bytes, and at -O0,
 * -O1 and -Os several functions can lie in that window. The binary's code shows which of them made the call. */
#pragma once

#include "formats/gmon/layout.h"
#include "symbols/binary.h"

#define NO_SYMBOL UINT32_MAX

/* Positions among the binary's symbols, or NO_SYMBOL. */
struct arc_ends {
    uint32_t caller, callee;
};

/* Fills `ends`, which has room for each of the profile's arcs. Returns false if memory ran out. */
bool gmon_find_arc_ends(const struct gmon *gmon, const struct binary *binary, uint64_t bias, struct arc_ends *ends);
