#include "formats/memcheck/counts.h"

#include "base/amount.h"

/* Web pages drop the space after a comma, so one is a separator only before exactly three digits. */
bool take_count(struct span *s, int64_t *count)
{
    struct span rest = span_trim_start(*s);
    if (!span_take_number(&rest, count))
        return false;
    while (rest.len >= 4 && rest.at[0] == ',' && is_digit(rest.at[1]) && is_digit(rest.at[2]) && is_digit(rest.at[3]) &&
           (rest.len == 4 || !is_digit(rest.at[4]))) {
        int64_t group = 0;
        rest = span_from(rest, 1);
        span_take_number(&rest, &group);
        if (__builtin_mul_overflow(*count, 1000, count) || !amount_add(count, group))
            return false;
    }
    rest = span_trim_start(rest);
    if (span_take(&rest, "(+") || span_take(&rest, "(-"))
        span_until(&rest, ')');
    *s = span_trim_start(rest);
    return true;
}

uint32_t pid_in(struct span text)
{
    int64_t pid;
    return take_count(&text, &pid) && pid <= UINT32_MAX ? (uint32_t)pid : 0;
}

/* "5,080 (16 direct, 5,064 indirect) bytes in 1 blocks are definitely lost in loss record 6 of 7". */
struct leak parse_leak(struct span headline)
{
    struct span s = headline;
    struct leak leak = {.kind = NOT_A_LEAK};
    if (!take_count(&s, &leak.bytes))
        return leak;
    int64_t both = leak.bytes;
    if (span_take(&s, "(") && !take_count(&s, &leak.bytes))
        return leak;
    leak.indirect = amount_max(both - leak.bytes, 0);
    const char *unit = span_find(s, "bytes in ");
    s = unit ? span_between(unit + strlen("bytes in "), span_end(s)) : span_from(s, s.len);
    if (!take_count(&s, &leak.blocks) || !span_take_any_case(&s, "blocks are "))
        return leak;
    leak.kind = LEAK_DEFINITE;
    while (leak.kind < LEAK_KINDS && !span_take_any_case(&s, leak_phrases[leak.kind]))
        leak.kind++;
    const char *record = span_find(s, "record ");
    s = record ? span_between(record + strlen("record "), span_end(s)) : span_from(s, s.len);
    if (!take_count(&s, &leak.number))
        leak.number = UNKNOWN;
    if (!span_take(&s, "of") || !take_count(&s, &leak.out_of))
        leak.out_of = UNKNOWN;
    return leak;
}
