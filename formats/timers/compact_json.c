#include "formats/timers/compact_json.h"

static bool ends_plain_text(unsigned char byte)
{
    return byte == '"' || byte == '\\' || byte < ' ';
}

/* Whether any of eight bytes does. */
static bool word_ends_plain_text(uint64_t word)
{
    const uint64_t ones = UINT64_MAX / 0xFF, quotes = word ^ ones * '"', escapes = word ^ ones * '\\';
    return (((quotes - ones) & ~quotes) | ((escapes - ones) & ~escapes) | ((word - ones * ' ') & ~word)) & ones * 0x80;
}

static inline bool take_string(struct span *rest, struct span *string)
{
    if (!span_take(rest, "\""))
        return false;
    size_t len = 0;
    while (len + 8 <= rest->len && !word_ends_plain_text(load_64(rest->at + len)))
        len += 8;
    while (len < rest->len && !ends_plain_text((unsigned char)rest->at[len]))
        len++;
    *string = (struct span){.at = rest->at, .len = len};
    *rest = span_from(*rest, len);
    return span_take(rest, "\"");
}

static bool take_digits(struct span *rest, struct span *digits)
{
    *digits = (struct span){.at = rest->at};
    while (digits->len < rest->len && is_digit(rest->at[digits->len]))
        digits->len++;
    *rest = span_from(*rest, digits->len);
    return digits->len == 1 || (digits->len && *digits->at != '0');
}

/* `levels` is how many more may lie inside it. The caller reports the end of the outermost. */
static bool take_object(const struct json *json, struct span *rest, unsigned depth, unsigned levels)
{
    if (!span_take(rest, "{"))
        return false;
    do {
        struct span key, value;
        if (!take_string(rest, &key) || !span_take(rest, ":") || !rest->len)
            return false;
        if (*rest->at == '{') {
            if (!levels || !take_object(json, rest, depth + 1, levels - 1))
                return false;
            json->object_end(json->context, depth + 1);
        } else if (*rest->at == '"' ? take_string(rest, &value) : take_digits(rest, &value)) {
            json->scalar(json->context, depth, key, value);
        } else {
            return false;
        }
    } while (span_take(rest, ","));
    return span_take(rest, "}");
}

/* The parser never sees these elements. Since each goes with its comma, it is left waiting for an element. */
static void take_elements(struct compact_json *compact, struct span *bytes)
{
    struct json *json = compact->json;
    for (struct span rest = *bytes; take_object(json, &rest, compact->array_depth + 1, 1) && span_take(&rest, ",");) {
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
