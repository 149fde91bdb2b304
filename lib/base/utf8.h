/* Names keep the bytes that the input had. These functions let each output decide what to do with the odd ones. */
#pragma once

#include "base/span.h"

enum { UTF8_INVALID = 0x110000 };
#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

/* Takes one character from a span that is not empty; or one byte, and returns UTF8_INVALID. */
uint32_t utf8_next(struct span *s);

/* Whether a terminal would obey the character: C0, DEL, C1, and those that reorder or break lines. */
bool utf8_is_control(uint32_t code);

/* The terminal columns that the text takes. wcwidth() is of no use here, since it follows the locale. */
size_t utf8_width(struct span s);

/* The longest start of the text that takes at most `width` columns. */
struct span utf8_fit(struct span s, size_t width);
