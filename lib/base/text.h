/* A growing buffer of bytes. A zeroed one is empty. A failed allocation is remembered, so check `failed` once, last. */
#pragma once

#include "base/error.h"
#include "base/span.h"

struct text {
    char *at;
    size_t len, cap;
    bool failed;
};

bool text_grow(struct text *text, size_t more);

/* Makes room for `more` bytes and a NUL. */
static inline bool text_reserve(struct text *text, size_t more)
{
    return more < text->cap - text->len || text_grow(text, more);
}

static inline void text_add(struct text *text, struct span bytes)
{
    if (bytes.len && text_reserve(text, bytes.len)) {
        memcpy(text->at + text->len, bytes.at, bytes.len);
        text->len += bytes.len;
    }
}

static inline void text_char(struct text *text, char c)
{
    if (text_reserve(text, 1))
        text->at[text->len++] = c;
}

static inline void text_put(struct text *text, const char *string)
{
    text_add(text, span_of(string));
}

static inline struct span text_span(const struct text *text)
{
    return (struct span){text->at ? text->at : "", text->len};
}

/* Adds `separator` unless the text is empty. */
void text_separate(struct text *text, const char *separator);

void text_repeat(struct text *text, const char *string, size_t times);
void text_spaces(struct text *text, size_t count);
void text_integer(struct text *text, int64_t value);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(struct text *text, const char *format, va_list arguments);

/* Adds seven bits a byte, lowest first, as protobuf does. */
static inline void text_varint(struct text *text, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        text_char(text, (char)(value | 0x80));
    text_char(text, (char)value);
}

/* Takes what text_varint() wrote. */
static inline bool span_take_varint(struct span *s, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < s->len && i < 10; i++) {
        *value |= (uint64_t)(s->at[i] & 0x7F) << 7 * i;
        if (!(s->at[i] & 0x80)) {
            *s = span_from(*s, i + 1);
            return true;
        }
    }
    return false;
}

/* Adds a name as one line of valid UTF-8 that no terminal obeys: control characters are spelt out as escapes. */
void text_printable(struct text *text, struct span name);

/* Adds text with U+FFFD in the place of each byte that is not UTF-8, and of each control character but tab and LF. */
void text_repaired(struct text *text, struct span bytes);

/* The text as a C string, valid until it next changes. */
const char *text_string(struct text *text);

void text_free(struct text *text);
