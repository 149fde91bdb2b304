/* The smallest pieces of the format. The first three run along a block of lines, whose line ends are their only guard.
 */
#pragma once

#include "base/span.h"

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static inline const char *line_end(const char *at, const char *block_end)
{
    return memchr(at, '\n', (size_t)(block_end - at));
}

static inline bool starts_cost_line(char c)
{
    return is_digit(c) || c == '+' || c == '-' || c == '*';
}

/* Takes a decimal or 0x number, which may be negative. */
bool callgrind_number(struct span *s, int64_t *value);
