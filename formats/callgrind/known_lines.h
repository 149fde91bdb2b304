/* A fast path for cost lines. Most of a large profile is a few thousand short lines over and over, such as "+4 * 1".
 * Parsing one mispredicts a branch at the end of each field, so what the plain parser made of it is remembered. */
#pragma once

#include "base/set.h"

/* What a position does to the source line: line = (relative ? line : 0) + step. */
struct move {
    int64_t step;
    bool relative;
};

struct known_line {
    uint64_t bytes[2]; /* with its line end, and then zeros */
    int32_t step, cost;
    int64_t kept; /* all ones if the step is relative */
};

enum { KNOWN_LINE_BITS = 12, KNOWN_LINES = 1 << KNOWN_LINE_BITS };

/* Its lowest set bit is the top bit of the word's first line end. */
static inline uint64_t line_ends(uint64_t word)
{
    const uint64_t ones = 0x0101010101010101U, others = word ^ ones * '\n';
    return (others - ones) & ~others & ones << 7;
}

/* Reads 16 bytes, and gives the line's length with its line end. A longer line has a key that is never remembered. */
static inline unsigned known_line_key(const char *at, uint64_t key[2])
{
    uint64_t first = load_little_endian(at), second = load_little_endian(at + 8);
    uint64_t in_first = line_ends(first), in_second = line_ends(second), goes_on = in_first ? 0 : UINT64_MAX;
    key[0] = first & (in_first ^ (in_first - 1));
    key[1] = second & (in_second ^ (in_second - 1)) & goes_on;
    return (unsigned)(goes_on & 8) + (unsigned)__builtin_ctzll(in_first | ((in_second | 1ULL << 63) & goes_on)) / 8 + 1;
}

static inline struct known_line *known_line_slot(struct known_line *table, const uint64_t key[2])
{
    return &table[(key[0] + key[1] * 31) * 0x9E3779B97F4A7C15U >> (64 - KNOWN_LINE_BITS)];
}
