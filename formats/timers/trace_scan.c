#include "formats/timers/trace_scan.h"

#include "model/times.h"

#define EACH_BYTE(byte) (UINT64_MAX / 0xFF * (byte))

/* A string or a number within a word of the end of the bytes is left to the parser, so whole words can be read. */
enum { WORD = sizeof(uint64_t) };

/* These two set the top bit of the first byte that ends a run, and perhaps of later ones. */
static inline uint64_t ends_plain_text(uint64_t word)
{
    uint64_t quotes = word ^ EACH_BYTE('"'), escapes = word ^ EACH_BYTE('\\');
    return ((quotes - EACH_BYTE(1)) | (escapes - EACH_BYTE(1)) | (word - EACH_BYTE(' '))) & ~word & EACH_BYTE(0x80);
}

static inline uint64_t ends_digits(uint64_t word)
{
    return ((word - EACH_BYTE('0')) | (word + EACH_BYTE(0x7F - '9')) | word) & EACH_BYTE(0x80);
}

static inline size_t first_marked(uint64_t marks)
{
    return (size_t)__builtin_ctzll(marks) / 8;
}

/* What follows an opening quote, and the closing one. */
static inline bool take_string(struct span *rest, struct span *string)
{
    for (size_t len = 0; len + WORD <= rest->len; len += WORD) {
        uint64_t marks = ends_plain_text(load_little_endian(rest->at + len));
        if (marks) {
            *string = (struct span){.at = rest->at, .len = len + first_marked(marks)};
            *rest = span_from(*rest, string->len);
            return span_take(rest, "\"");
        }
    }
    return false;
}

/* The value of a word's first `count` bytes, from 1 to 8, which are digits. Neighbours are joined in three steps. */
static inline int64_t value_of_digits(uint64_t word, size_t count)
{
    word = word << 8 * (WORD - count) & EACH_BYTE(0x0F);
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    return (int64_t)((word * 10000 + (word >> 32)) & UINT32_MAX);
}

/* Takes at most 15 digits, so that microseconds still fit as nanoseconds. */
static inline bool take_number(struct span *rest, int64_t *value)
{
    if (rest->len < 2 * (size_t)WORD)
        return false;
    uint64_t word = load_little_endian(rest->at), marks = ends_digits(word);
    size_t len = marks ? first_marked(marks) : WORD;
    if (!len || (len > 1 && *rest->at == '0'))
        return false;
    for (*value = value_of_digits(word, len); len < 2 * WORD - 1 && is_digit(rest->at[len]); len++)
        *value = *value * 10 + (rest->at[len] - '0');
    *rest = span_from(*rest, len);
    return true;
}

static inline bool take_time(struct span *rest, int64_t *time)
{
    if (!take_number(rest, time))
        return false;
    *time *= MICROSECOND;
    return true;
}

/* Before LLVM 19, and in a total, the phase comes first. */
static inline bool take_phase_and_times(struct span *rest, struct event_fields *fields)
{
    struct span category;
    int64_t id;
    if (span_take(rest, ",\"ph\":\"X\""))
        fields->phase = 'X';
    if (!span_take(rest, ",\"ts\":") || !take_time(rest, &fields->start))
        return false;
    if (fields->phase || span_take(rest, ",\"ph\":\"X\"")) {
        fields->phase = 'X';
        return span_take(rest, ",\"dur\":") && take_time(rest, &fields->duration);
    }
    if (!span_take(rest, ",\"cat\":\"") || !take_string(rest, &category))
        return false;
    fields->phase = span_take(rest, ",\"ph\":\"b\"") ? 'b' : span_take(rest, ",\"ph\":\"e\"") ? 'e' : '\0';
    return fields->phase && span_take(rest, ",\"id\":") && take_number(rest, &id);
}

static inline bool take_arguments(struct span *rest, struct event_fields *fields)
{
    int64_t mean;
    if (span_take(rest, ",\"args\":{\"detail\":\""))
        return take_string(rest, &fields->detail) && span_take(rest, "}");
    if (span_take(rest, ",\"args\":{\"count\":"))
        return take_number(rest, &fields->count) && span_take(rest, ",\"avg ms\":") && take_number(rest, &mean) &&
               span_take(rest, "}");
    return true;
}

bool trace_scan_event(struct span *bytes, struct event_fields *fields)
{
    struct span rest = *bytes;
    int64_t pid;
    *fields = no_event_fields;
    if (!span_take(&rest, "{\"pid\":") || !take_number(&rest, &pid) || !span_take(&rest, ",\"tid\":") ||
        !take_number(&rest, &fields->tid) || !take_phase_and_times(&rest, fields) ||
        !span_take(&rest, ",\"name\":\"") || !take_string(&rest, &fields->name) || !take_arguments(&rest, fields) ||
        !span_take(&rest, "},"))
        return false;
    *bytes = rest;
    return true;
}
