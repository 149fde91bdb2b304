/* All binary input passes through a cursor, which knows its end. Running out is remembered, so a parser reads like the
 * format's specification and checks once for each record. */
#pragma once

#include "base/span.h"

struct cursor {
    struct span bytes;
    size_t position; /* stays at the damage once the bytes have run out */
    bool big_endian, ran_out;
};

static inline size_t cursor_left(const struct cursor *cursor)
{
    return cursor->bytes.len - cursor->position;
}

/* The next `count` bytes, or none. */
static inline struct span cursor_bytes(struct cursor *cursor, uint64_t count)
{
    cursor->ran_out |= count > cursor_left(cursor);
    struct span taken = {cursor->bytes.at + cursor->position, cursor->ran_out ? 0 : (size_t)count};
    cursor->position += taken.len;
    return taken;
}

/* An unsigned integer of 1 to 8 bytes, or 0. */
static inline uint64_t cursor_uint(struct cursor *cursor, unsigned width)
{
    struct span bytes = cursor_bytes(cursor, width);
    uint64_t value = 0;
    if (cursor->big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)) { /* fast path: words in the host's order */
        if (bytes.len == sizeof(uint64_t))
            return load_64(bytes.at);
        if (bytes.len == sizeof(uint32_t))
            return load_32(bytes.at);
    }
    for (size_t i = 0; i < bytes.len; i++)
        value = value << 8 | (unsigned char)bytes.at[cursor->big_endian ? i : bytes.len - 1 - i];
    return value;
}
