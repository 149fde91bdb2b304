/* Protobuf's wire format, a field at a time and with no schema. Damage ends the loop over a message and is remembered,
 * so a parser checks once for each message:
 *
 *     struct protobuf message = {.rest = bytes};
 *     for (struct protobuf_field field; protobuf_next(&message, &field);)
 *         if (field.number == NAME)
 *             name = field.bytes;
 *     if (message.damaged) ...
 */
#pragma once

#include "base/text.h"
#include "io/cursor.h"

enum protobuf_type { PROTOBUF_VARINT = 0, PROTOBUF_FIXED64 = 1, PROTOBUF_BYTES = 2, PROTOBUF_FIXED32 = 5 };

struct protobuf {
    struct span rest; /* stays at the start of a damaged field */
    bool damaged;
    bool ran_out; /* the damage is that the last field is not all there */
};

struct protobuf_field {
    uint32_t number;
    enum protobuf_type type;
    uint64_t value;    /* a number's value; 0 for PROTOBUF_BYTES */
    struct span bytes; /* a string, a message or packed numbers; for a number, its own bytes */
};

/* Takes a varint, with a fast path for the single byte that most keys and lengths are. */
static inline bool protobuf_take_varint(struct span *bytes, uint64_t *value)
{
    if (!bytes->len || (*bytes->at & 0x80))
        return span_take_varint(bytes, value);
    *value = (uint64_t)*bytes->at;
    *bytes = span_from(*bytes, 1);
    return true;
}

static inline bool protobuf_fail(struct protobuf *message, bool ran_out)
{
    message->damaged = true;
    message->ran_out = ran_out;
    return false;
}

/* Takes the next field. It fails at the end, and at damage. A repeated number may be packed or not: in either case
 * protobuf_take_varint() takes its values off `field->bytes`. */
static inline bool protobuf_next(struct protobuf *message, struct protobuf_field *field)
{
    enum { LONGEST_VARINT = 10 };
    struct span rest = message->rest;
    uint64_t key, size = 0, value = 0;
    if (!rest.len)
        return false;
    if (!protobuf_take_varint(&rest, &key))
        return protobuf_fail(message, rest.len < LONGEST_VARINT);
    unsigned type = key & 7;
    bool is_fixed = type == PROTOBUF_FIXED64 || type == PROTOBUF_FIXED32;
    if (key < 8 || key > UINT32_MAX || !(is_fixed || type == PROTOBUF_VARINT || type == PROTOBUF_BYTES))
        return protobuf_fail(message, false);
    const char *start = rest.at;
    if (is_fixed)
        size = type == PROTOBUF_FIXED64 ? sizeof(uint64_t) : sizeof(uint32_t);
    else if (!protobuf_take_varint(&rest, type == PROTOBUF_BYTES ? &size : &value))
        return protobuf_fail(message, rest.len < LONGEST_VARINT);
    if (size > rest.len)
        return protobuf_fail(message, true);
    if (is_fixed)
        value = cursor_uint(&(struct cursor){.bytes = rest}, (unsigned)size);
    message->rest = span_from(rest, (size_t)size);
    *field = (struct protobuf_field){
        .number = (uint32_t)(key >> 3),
        .type = (enum protobuf_type)type,
        .value = value,
        .bytes = span_between(type == PROTOBUF_BYTES ? rest.at : start, message->rest.at),
    };
    return true;
}

static inline void protobuf_add_number(struct text *out, uint32_t number, uint64_t value)
{
    text_varint(out, (uint64_t)number << 3 | PROTOBUF_VARINT);
    text_varint(out, value);
}

/* Adds what has been gathered in `content` as a field, and empties that. */
static inline void protobuf_add_bytes(struct text *out, uint32_t number, struct text *content)
{
    text_varint(out, (uint64_t)number << 3 | PROTOBUF_BYTES);
    text_varint(out, content->len);
    text_add(out, text_span(content));
    out->failed |= content->failed;
    content->len = 0;
}
