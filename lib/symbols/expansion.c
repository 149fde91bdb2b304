/* Nothing is parsed here. Whatever looks like a reference or a pack expansion is taken for one, even inside an
 * identifier, which can only make a bound higher. */
#include "symbols/expansion.h"

#include <math.h>

enum { MOST_REFERENCES = 512 };

struct reference {
    bool to_parameter; /* T_, T0_ ...; or else a substitution: S_, S0_ ... */
    uint64_t number;
    double size;
};

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* A name has fewer parts than bytes, so a number above `most` refers to nothing. Numbers wrap as the demanglers' do. */
static bool starts_with_reference(struct span rest, size_t most, struct reference *reference)
{
    *reference = (struct reference){.to_parameter = *rest.at == 'T'};
    if (*rest.at != 'S' && *rest.at != 'T')
        return false;
    size_t end = 1;
    for (; end < rest.len && (is_digit(rest.at[end]) || is_capital(rest.at[end])); end++)
        reference->number = reference->number * (reference->to_parameter ? 10 : 36) +
                            (uint64_t)(is_digit(rest.at[end]) ? rest.at[end] - '0' : rest.at[end] - 'A' + 10);
    reference->number += end > 1;
    return end < rest.len && rest.at[end] == '_' && (uint32_t)reference->number <= most;
}

/* A substitution holds at most the text before its first use, with the references there that have lower numbers. A
 * template argument may hold any of them. */
static double size_of(const struct reference *reference, size_t position, const struct reference *earlier)
{
    double size = (double)position;
    for (; earlier != reference; earlier++) {
        if (!earlier->to_parameter && !reference->to_parameter && earlier->number == reference->number)
            return earlier->size;
        if (earlier->to_parameter || reference->to_parameter || earlier->number < reference->number)
            size += earlier->size;
    }
    return size;
}

enum repetition { NOT_A_PACK, PLAIN_PACK, PATTERN };

/* "DpOT_" gives each element of a pack once. Any other expansion repeats a pattern, which may hold a further one. */
static enum repetition repetition_at(struct span rest, bool in_expression)
{
    if (span_take(&rest, "Dp")) {
        while (span_take(&rest, "O") || span_take(&rest, "R") || span_take(&rest, "K"))
            continue;
        return span_starts(rest, "T") ? PLAIN_PACK : PATTERN;
    }
    if (!in_expression || rest.len < 4)
        return NOT_A_PACK;
    if (span_starts(rest, "sZ") || span_starts(rest, "sP"))
        return PLAIN_PACK;
    bool is_fold = *rest.at == 'f' && memchr("lrLR", rest.at[1], 4);
    return span_starts(rest, "sp") || is_fold ? PATTERN : NOT_A_PACK;
}

struct expansion expansion_bound(struct span name)
{
    struct reference references[MOST_REFERENCES];
    size_t count = 0;
    double size = (double)name.len, repeats = 1;
    bool in_expression = false, has_pack = false, has_pattern = false;
    for (size_t at = 0; at < name.len; at++) {
        struct span rest = span_from(name, at);
        if (count == MOST_REFERENCES)
            return (struct expansion){.all = INFINITY, .silent = INFINITY};
        if (starts_with_reference(rest, name.len, &references[count])) {
            references[count].size = size_of(&references[count], at, references);
            size += references[count++].size;
        }
        in_expression |= *rest.at == 'X' || span_starts(rest, "DT") || span_starts(rest, "Dt");
        enum repetition repetition = repetition_at(rest, in_expression);
        repeats *= repetition == PATTERN && has_pattern ? sqrt((double)name.len) : 1;
        has_pack |= repetition != NOT_A_PACK;
        has_pattern |= repetition == PATTERN;
    }
    return (struct expansion){.all = size * repeats, .silent = has_pack ? size * repeats : 0};
}

bool has_huge_binder(struct span name)
{
    enum { HUGE_DIGITS = 4, HASH_DIGITS = 11 };
    size_t hash_end = 0; /* of the latest crate's hash, which can hold any letters */
    for (size_t at = 0; span_starts(name, "_R") && at < name.len; at++) {
        struct span rest = span_from(name, at);
        bool is_hash = span_take(&rest, "Cs");
        if (!is_hash && (at < hash_end || !(span_take(&rest, "FG") || span_take(&rest, "DG"))))
            continue;
        size_t digits = 0;
        while (digits < rest.len && (is_digit(rest.at[digits]) || is_letter(rest.at[digits])))
            digits++;
        if (is_hash && digits <= HASH_DIGITS)
            hash_end = at + 2 + digits;
        else if (!is_hash && digits >= HUGE_DIGITS && digits < rest.len && rest.at[digits] == '_')
            return true;
    }
    return false;
}
