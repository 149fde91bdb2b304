#include "base/text.h"

#include "base/utf8.h"
#include "base/vec.h"

#include <stdio.h>
#include <stdlib.h>

bool text_grow(struct text *text, size_t more)
{
    if (more < SIZE_MAX / 2 - text->len && vec_grow(&text->at, &text->cap, text->len + more + 1, 1))
        return true;
    text->failed = true;
    return false;
}

void text_separate(struct text *text, const char *separator)
{
    if (text->len)
        text_put(text, separator);
}

void text_repeat(struct text *text, const char *string, size_t times)
{
    struct span piece = span_of(string);
    while (times--)
        text_add(text, piece);
}

void text_spaces(struct text *text, size_t count)
{
    if (count && text_reserve(text, count)) {
        memset(text->at + text->len, ' ', count);
        text->len += count;
    }
}

void text_integer(struct text *text, int64_t value)
{
    if (!text_reserve(text, 20))
        return;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    if (value < 0)
        text->at[text->len++] = '-';
    size_t digits = 1;
    for (uint64_t bound = 10; digits < 19 && rest >= bound; bound *= 10)
        digits++;
    text->len += digits;
    for (char *at = text->at + text->len; digits--; rest /= 10)
        *--at = (char)('0' + rest % 10);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
    for (size_t room = 64; text_reserve(text, room);) {
        va_list copy;
        va_copy(copy, arguments);
        int len = vsnprintf(text->at + text->len, text->cap - text->len, format, copy);
        va_end(copy);
        text->failed |= len < 0;
        room = len < 0 ? 0 : (size_t)len;
        if (room < text->cap - text->len) {
            text->len += room;
            return;
        }
    }
}

static void add_checked(struct text *text, struct span bytes, bool spell_out)
{
    while (bytes.len) {
        size_t plain = 0;
        while (plain < bytes.len && ((unsigned char)(bytes.at[plain] - ' ') < 0x5F ||
                                     (!spell_out && (bytes.at[plain] == '\n' || bytes.at[plain] == '\t'))))
            plain++;
        text_add(text, (struct span){bytes.at, plain});
        bytes = span_from(bytes, plain);
        if (!bytes.len)
            break;
        const char *start = bytes.at;
        uint32_t code = utf8_next(&bytes);
        if (code == UTF8_INVALID || (utf8_is_control(code) && !spell_out))
            text_put(text, UTF8_REPLACEMENT);
        else if (utf8_is_control(code))
            text_printf(text, code < 0x100 ? "\\x%02x" : "\\u%04x", code);
        else
            text_add(text, span_between(start, bytes.at));
    }
}

void text_printable(struct text *text, struct span name)
{
    add_checked(text, name, true);
}

void text_repaired(struct text *text, struct span bytes)
{
    add_checked(text, bytes, false);
}

const char *text_string(struct text *text)
{
    if (!text_reserve(text, 0))
        return "";
    text->at[text->len] = '\0';
    return text->at;
}

void text_free(struct text *text)
{
    free(text->at);
    *text = (struct text){0};
}
