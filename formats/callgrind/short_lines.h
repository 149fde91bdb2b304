/* A fast path for the lines that make up most of a large profile, such as "+4 -2 1": a position or two and at most one
 * cost, in under 16 bytes. A byte loop mispredicts at every field's end; this classifies all the bytes at once and has
 * no branch that depends on them. It accepts only what the plain parser would, with the same result. */
#pragma once

#include "base/set.h"

#if defined(__SSE2__) && !defined(PROFKIT_PORTABLE)
#include <emmintrin.h>
#endif

typedef signed char byte_vector __attribute__((vector_size(16)));

static inline uint64_t load_little_endian(const void *bytes)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(load_64(bytes)) : load_64(bytes);
}

/* A bit for each byte of a comparison's result. */
static inline unsigned bits_of(byte_vector flags)
{
#if defined(__SSE2__) && !defined(PROFKIT_PORTABLE)
    return (unsigned)_mm_movemask_epi8((__m128i)flags);
#else
    const uint64_t pick = 0x8040201008040201U, gather = 0x0101010101010101U;
    uint64_t low = (load_little_endian(&flags) & pick) * gather >> 56;
    return (unsigned)(low | (load_little_endian((const char *)&flags + 8) & pick) * gather >> 56 << 8);
#endif
}

/* The value of 0 to 8 digits. */
static inline int64_t digits_value(const char *at, unsigned count)
{
    uint64_t digits = (load_little_endian(at) & 0x0F0F0F0F0F0F0F0FU) << (32 - 4 * count) << (32 - 4 * count);
    digits = (digits * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FFU;
    digits = (digits * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFFU;
    return (int64_t)(digits * (1 + (10000ULL << 32)) >> 32);
}

/* Takes a line whose last position column is the source line, and moves `*line`. Returns its length without the line
 * end, or 0 if it is not such a line. It may read 24 bytes. */
static inline unsigned take_short_line(const char *at, bool two_positions, int64_t *line, int64_t *cost)
{
    byte_vector bytes;
    memcpy(&bytes, at, sizeof bytes);
    unsigned len = (unsigned)__builtin_ctz(bits_of(bytes == '\n') | 1U << 16), end = 1U << len, inside = end - 1;
    unsigned digits = bits_of((bytes >= '0') & (bytes <= '9')) & inside, blanks = bits_of(bytes == ' ') & inside;
    unsigned signs = bits_of((bytes == '+') | (bytes == '-')) & inside, stars = bits_of(bytes == '*') & inside;
    unsigned starts = blanks << 1 | 1, gaps = blanks | end | end << 1;
    unsigned from = two_positions ? (unsigned)__builtin_ctz(gaps) + 1 : 0,
             to = (unsigned)__builtin_ctz(gaps >> from) + from;
    unsigned after = inside >> to >> 1 << to << 1, marked = ((signs | stars) >> from) & 1;
    unsigned line_digits = to - from - marked, cost_digits = len - to - (len > to);
    unsigned faults = ((digits | blanks | signs | stars) ^ inside) | (blanks & starts) | ((signs | stars) & ~starts) |
                      (signs << 1 & ~digits) | (stars << 1 & ~gaps) | (after & ~digits);
    if (faults | (len == 16) | (from >= len) | (line_digits > 8) | (cost_digits > 8))
        return 0;
    int64_t step = digits_value(at + from + marked, line_digits), negate = -(int64_t)(at[from] == '-');
    *line = (*line & -(int64_t)marked) + ((step ^ negate) - negate);
    *cost = digits_value(at + to + 1, cost_digits);
    return len;
}
