#include "formats/callgrind/scan.h"

bool callgrind_number(struct span *s, int64_t *value)
{
    struct span rest = *s;
    bool negative = span_take(&rest, "-");
    if (span_take(&rest, "0x")) {
        uint64_t number;
        if (!span_take_hex(&rest, &number) || number > INT64_MAX)
            return false;
        *value = (int64_t)number;
    } else if (!span_take_number(&rest, value)) {
        return false;
    }
    *value = negative ? -*value : *value;
    *s = rest;
    return true;
}
