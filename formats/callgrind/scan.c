#include "formats/callgrind/scan.h"

bool callgrind_number(struct span *s, int64_t *value)
{
    struct span rest = *s;
    bool negative = span_take(&rest, "-");
    if (span_take(&rest, "0x")) {
        uint64_t number = 0;
        size_t digits = 0;
        for (const char *at; digits < rest.len && (at = memchr("0123456789abcdef", to_lower(rest.at[digits]), 16));
             digits++)
            number = number << 4 | (uint64_t)(is_digit(*at) ? *at - '0' : *at - 'a' + 10);
        if (!digits || digits > 16 || number > INT64_MAX)
            return false;
        *value = (int64_t)number;
        rest = span_from(rest, digits);
    } else if (!span_take_number(&rest, value)) {
        return false;
    }
    *value = negative ? -*value : *value;
    *s = rest;
    return true;
}
