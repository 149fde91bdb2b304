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

/* DWARF's LEB128: seven bits a byte, lowest first. A signed number comes in two's complement. */
static inline uint64_t cursor_leb128(struct cursor *cursor, bool is_signed)
{
    uint64_t value = 0, byte = 0x80;
    unsigned shift = 0;
    while (byte & 0x80) {
        byte = cursor_uint(cursor, 1);
        value |= shift < 64 ? (byte & 0x7F) << shift : 0;
        shift += shift < 64 ? 7 : 0;
    }
    return is_signed && (byte & 0x40) && shift < 64 ? value | UINT64_MAX << shift : value;
}

/* A cursor of its own over the next `count` elements of `size` bytes. */
static inline struct cursor cursor_part(struct cursor *cursor, uint64_t count, size_t size)
{
    uint64_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = UINT64_MAX;
    return (struct cursor){.bytes = cursor_bytes(cursor, bytes), .big_endian = cursor->big_endian};
}

/* The text up to the next NUL, or to the end. */
static inline struct span cursor_string(struct cursor *cursor)
{
    struct span rest = span_from(cursor->bytes, cursor->position), text = span_until(&rest, '\0');
    cursor->position = cursor->bytes.len - rest.len;
    return text;
}
