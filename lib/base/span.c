#include "base/span.h"

const char *span_find(struct span s, const char *needle)
{
    size_t len = strlen(needle);
    while (s.len >= len) {
        const char *start = memchr(s.at, needle[0], s.len - len + 1);
        if (!start || memcmp(start, needle, len) == 0)
            return start;
        s = span_between(start + 1, span_end(s));
    }
    return NULL;
}

const char *span_find_last(struct span s, const char *needle)
{
    size_t len = strlen(needle);
    for (size_t end = s.len; end >= len; end--)
        if (s.at[end - len] == needle[0] && memcmp(s.at + end - len, needle, len) == 0)
            return s.at + end - len;
    return NULL;
}

struct span span_word(struct span *s)
{
    *s = span_trim_start(*s);
    struct span word = {s->at, 0};
    while (word.len < s->len && !is_blank(s->at[word.len]))
        word.len++;
    if (word.len)
        *s = span_from(*s, word.len);
    return word;
}

bool span_among(struct span word, const char *words)
{
    for (struct span rest = span_of(words); rest.len;)
        if (span_equal(span_until(&rest, ' '), word))
            return true;
    return false;
}

struct span span_base_name(struct span path)
{
    size_t start = path.len;
    while (start && path.at[start - 1] != '/' && path.at[start - 1] != '\\')
        start--;
    return span_from(path, start);
}

static bool append_digit(int64_t *value, int digit)
{
    return !__builtin_mul_overflow(*value, 10, value) && !__builtin_add_overflow(*value, digit, value);
}

bool span_take_number(struct span *s, int64_t *value)
{
    int64_t number = 0;
    size_t i = 0;
    for (size_t safe = s->len < 18 ? s->len : 18; i < safe && is_digit(s->at[i]); i++) /* these cannot overflow */
        number = number * 10 + (s->at[i] - '0');
    for (; i >= 18 && i < s->len && is_digit(s->at[i]); i++)
        if (!append_digit(&number, s->at[i] - '0'))
            return false;
    if (i == 0)
        return false;
    *value = number;
    *s = span_from(*s, i);
    return true;
}

bool span_take_hex(struct span *s, uint64_t *value)
{
    uint64_t number = 0;
    size_t i = 0;
    for (int digit; i < s->len && (digit = hex_digit(s->at[i])) >= 0; i++)
        number = number << 4 | (unsigned)digit;
    if (i == 0 || i > 2 * sizeof number)
        return false;
    *value = number;
    *s = span_from(*s, i);
    return true;
}

bool span_take_fixed(struct span *s, int decimals, int64_t *value)
{
    struct span rest = *s;
    int64_t number;
    if (!span_take_number(&rest, &number))
        return false;
    if (rest.len > 1 && rest.at[0] == '.' && is_digit(rest.at[1]))
        for (rest = span_from(rest, 1); rest.len && is_digit(*rest.at); rest = span_from(rest, 1))
            if (decimals-- > 0 && !append_digit(&number, *rest.at - '0'))
                return false;
    while (decimals-- > 0)
        if (!append_digit(&number, 0))
            return false;
    *value = number;
    *s = rest;
    return true;
}

bool span_take_last_number(struct span *s, int64_t *value)
{
    size_t start = s->len;
    while (start && is_digit(s->at[start - 1]))
        start--;
    struct span digits = span_from(*s, start);
    if (!span_take_number(&digits, value))
        return false;
    s->len = start;
    return true;
}
