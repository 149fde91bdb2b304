#include "formats/timers/compact_json.h"

#define EACH_BYTE(byte) (UINT64_MAX / 0xFF * (byte))

/* The next eight bytes, with the first in the lowest bits; NULs stand for those past the end. */
static inline uint64_t next_word(struct span rest)
{
    uint64_t word = 0;
    if (rest.len >= sizeof word)
        memcpy(&word, rest.at, sizeof word);
    else
        memcpy(&word, rest.at, rest.len);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* These two set the top bit of the first byte that ends a run, and perhaps of later ones. A NUL ends either. */
static inline uint64_t ends_plain_text(uint64_t word)
{
    uint64_t quotes = word ^ EACH_BYTE('"'), escapes = word ^ EACH_BYTE('\\');
    return ((quotes - EACH_BYTE(1)) | (escapes - EACH_BYTE(1)) | (word - EACH_BYTE(' '))) & ~word & EACH_BYTE(0x80);
}

static inline uint64_t ends_digits(uint64_t word)
{
    return ((word - EACH_BYTE('0')) | (word + EACH_BYTE(0x7F - '9')) | word) & EACH_BYTE(0x80);
}

static inline struct span take_run(struct span *rest, uint64_t (*ends)(uint64_t))
{
    struct span run = {.at = rest->at};
    uint64_t marks;
    while (!(marks = ends(next_word(span_from(*rest, run.len)))))
        run.len += sizeof marks;
    run.len += (size_t)__builtin_ctzll(marks) / 8;
    *rest = span_from(*rest, run.len);
    return run;
}

static inline bool take_string(struct span *rest, struct span *string)
{
    if (!span_take(rest, "\""))
        return false;
    *string = take_run(rest, ends_plain_text);
    return span_take(rest, "\"");
}

static inline bool take_digits(struct span *rest, struct span *digits)
{
    *digits = take_run(rest, ends_digits);
    return digits->len == 1 || (digits->len && *digits->at != '0');
}

static inline bool take_key(struct span *rest, struct span *key)
{
    return take_string(rest, key) && span_take(rest, ":") && rest->len;
}

/* An object, whose values may be objects of scalars. The caller reports the end of the outermost. */
static inline bool take_object(const struct json *json, struct span *rest, unsigned outermost)
{
    unsigned depth = outermost;
    if (!span_take(rest, "{"))
        return false;
    for (struct span key, value; take_key(rest, &key);) {
        if (depth == outermost && span_take(rest, "{")) {
            depth++;
            continue;
        }
        if (!(*rest->at == '"' ? take_string(rest, &value) : take_digits(rest, &value)))
            return false;
        json->scalar(json->context, depth, key, value);
        if (depth > outermost && span_take(rest, "}"))
            json->object_end(json->context, depth--);
        if (!span_take(rest, ","))
            return depth == outermost && span_take(rest, "}");
    }
    return false;
}

/* The parser never sees these elements. Since each goes with its comma, it is left waiting for an element. */
static void take_elements(struct compact_json *compact, struct span *bytes)
{
    struct json *json = compact->json;
    for (struct span rest = *bytes; take_object(json, &rest, compact->array_depth + 1) && span_take(&rest, ",");) {
        json->object_end(json->context, compact->array_depth + 1);
        json->offset += bytes->len - rest.len;
        *bytes = rest;
    }
    compact->cancel(json->context);
}

bool compact_json_feed(struct compact_json *compact, struct span bytes)
{
    struct json *json = compact->json;
    while (bytes.len && !json->fault && !json->finished) {
        if (compact->at_element)
            take_elements(compact, &bytes);
        const char *boundary = span_find(bytes, "},{");
        struct span slow = span_between(bytes.at, boundary ? boundary + strlen("},") : span_end(bytes));
        if (!json_feed(json, slow))
            return false;
        compact->at_element = boundary && json->depth == compact->array_depth;
        bytes = span_from(bytes, slow.len);
    }
    return true;
}
