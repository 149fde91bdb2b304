/* A span is a borrowed run of bytes. The functions that take `struct span *` consume from its front on success. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *at;
    size_t len;
};

/* For "%.*s" in a message, which has no use for more. */
#define SPAN_SHOWN(s) (int)((s).len < 200 ? (s).len : 200), (s).at

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_letter(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

static inline char to_lower(char c)
{
    return (char)(is_letter(c) ? c | 0x20 : c);
}

/* The digit's value, or -1. */
static inline int hex_digit(char c)
{
    return is_digit(c) ? c - '0' : (unsigned char)(to_lower(c) - 'a') < 6 ? to_lower(c) - 'a' + 10 : -1;
}

static inline uint64_t load_64(const void *bytes)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

/* With the first byte in the lowest bits. */
static inline uint64_t load_little_endian(const void *bytes)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(load_64(bytes)) : load_64(bytes);
}

static inline uint32_t load_32(const void *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span s)
{
    return s.at + s.len;
}

static inline struct span span_from(struct span s, size_t offset)
{
    return (struct span){s.at + offset, s.len - offset};
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.at, b.at, a.len) == 0);
}

static inline bool span_is(struct span s, const char *text)
{
    return span_equal(s, span_of(text));
}

static inline bool span_starts(struct span s, const char *prefix)
{
    size_t len = strlen(prefix);
    return s.len >= len && memcmp(s.at, prefix, len) == 0;
}

static inline bool span_has_prefix(struct span s, struct span prefix)
{
    return s.len >= prefix.len && span_equal((struct span){s.at, prefix.len}, prefix);
}

static inline bool span_ends(struct span s, const char *suffix)
{
    size_t len = strlen(suffix);
    return s.len >= len && memcmp(s.at + s.len - len, suffix, len) == 0;
}

static inline bool span_take(struct span *s, const char *prefix)
{
    if (!span_starts(*s, prefix))
        return false;
    *s = span_from(*s, strlen(prefix));
    return true;
}

static inline bool span_take_end(struct span *s, const char *suffix)
{
    if (!span_ends(*s, suffix))
        return false;
    s->len -= strlen(suffix);
    return true;
}

static inline struct span span_trim_start(struct span s)
{
    while (s.len && is_blank(*s.at))
        s = span_from(s, 1);
    return s;
}

static inline struct span span_trim_end(struct span s)
{
    while (s.len && is_blank(s.at[s.len - 1]))
        s.len--;
    return s;
}

static inline struct span span_trim(struct span s)
{
    return span_trim_end(span_trim_start(s));
}

/* As span_trim(), for line ends and other control characters too. */
static inline struct span span_trim_space(struct span text)
{
    while (text.len && (unsigned char)*text.at <= ' ')
        text = span_from(text, 1);
    while (text.len && (unsigned char)span_end(text)[-1] <= ' ')
        text.len--;
    return text;
}

/* Takes what precedes the next `separator`, and the separator; or all, if there is none. */
static inline struct span span_until(struct span *s, char separator)
{
    const char *found = s->len ? memchr(s->at, separator, s->len) : NULL;
    struct span part = {s->at, found ? (size_t)(found - s->at) : s->len};
    if (s->len)
        *s = span_from(*s, part.len + (found != NULL));
    return part;
}

/* The first or last place of `needle`, or NULL. */
const char *span_find(struct span s, const char *needle);
const char *span_find_last(struct span s, const char *needle);

/* As span_take(), whatever the case of the letters. */
static inline bool span_take_any_case(struct span *s, const char *prefix)
{
    size_t i = 0;
    for (; prefix[i]; i++)
        if (i == s->len || (s->at[i] != prefix[i] && ((s->at[i] ^ prefix[i]) != 0x20 || !is_letter(prefix[i]))))
            return false;
    *s = span_from(*s, i);
    return true;
}

/* Takes the next run of bytes that are not blanks; it is empty at the end. */
struct span span_word(struct span *s);

/* Whether `word` is one of the space-separated `words`. */
bool span_among(struct span word, const char *words);

/* What follows the last slash or backslash. */
struct span span_base_name(struct span path);

/* Takes decimal digits. It fails if there are none, or if the value does not fit. */
bool span_take_number(struct span *s, int64_t *value);

/* The same for hexadecimal digits in either case, of which there may be 16. */
bool span_take_hex(struct span *s, uint64_t *value);

/* Takes DIGITS[.DIGITS] as a count of 10^-decimals, with integers only. Further decimals are dropped. */
bool span_take_fixed(struct span *s, int decimals, int64_t *value);

/* Takes the digits at the end, and leaves what precedes them. */
bool span_take_last_number(struct span *s, int64_t *value);
