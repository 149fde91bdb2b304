#include "formats/gmon/match.h"

#include "formats/gmon/instructions.h"

enum {
    PAGE = 4096,
    MOST_PROLOGUE = 256, /* bytes from a function's start to its call to mcount */
    ARCS_CHECKED = 512,
};

static bool arc_fits(const struct binary *binary, uint64_t self)
{
    size_t at = binary_symbol_from(binary, self);
    if (at == binary->symbols.len || self < binary->symbols.at[at].start)
        return false;
    uint64_t offset = self - binary->symbols.at[at].start;
    /* gprof -s rewrites the addresses as the functions' own. */
    return offset <= 1 || (offset <= MOST_PROLOGUE && call_before(binary, self).kind != CALL_NONE);
}

/* Arcs that do not fit, in per cent of a sample that is spread over the file. */
static size_t misfit_percent(const struct gmon *gmon, const struct binary *binary, uint64_t bias)
{
    size_t step = gmon->arcs.len / ARCS_CHECKED + 1, checked = 0, misfits = 0;
    for (size_t i = 0; i < gmon->arcs.len; i += step, checked++)
        misfits += !arc_fits(binary, gmon->arcs.at[i].self - bias);
    return checked ? 100 * misfits / checked : 0;
}

bool gmon_covers_code(const struct gmon *gmon, const struct binary *binary, uint64_t bias)
{
    for (size_t i = 0; i < binary->code.len; i++)
        if (binary->code.at[i].start < gmon->high - bias && binary->code.at[i].end > gmon->low - bias)
            return true;
    return !gmon->has_histogram;
}

/* By how much the profile's range ends past the binary's code. */
static uint64_t excess_of(const struct gmon *gmon, const struct binary *binary)
{
    return gmon->high - (binary->text_end + 3) / 4 * 4;
}

/* Some older systems left the load address of a PIE in. */
static bool ends_with_code(const struct gmon *gmon, const struct binary *binary)
{
    uint64_t excess = excess_of(gmon, binary);
    return binary->text_end && gmon->has_histogram &&
           (!excess || (gmon->has_libc_bins && binary->relocatable && excess % PAGE == 0 && excess <= gmon->low));
}

/* Only a C library's own recorder takes the range from the binary's start to `etext`. A debug probe takes that of its
 * samples, and a program that calls monstartup() itself any that it likes. */
static bool should_end_with_code(const struct gmon *gmon, const struct binary *binary)
{
    if (!binary->text_end || !gmon->has_libc_bins || !binary->code.len)
        return false;
    if (gmon->low > binary->code.at[0].start && gmon->low % PAGE)
        return false;
    for (size_t i = 0; i < binary->symbols.len; i++)
        if (span_among(span_of(binary->symbols.at[i].name), "__gmon_start__ monstartup _monstartup __monstartup"))
            return true;
    return false;
}

static bool has_sample_in_a_function(const struct gmon *gmon, const struct binary *binary)
{
    for (size_t i = 0; i < gmon->bins.len; i++) {
        size_t at = binary_symbol_from(binary, 2 * gmon->bins.at[i].start);
        if (at < binary->symbols.len && binary->symbols.at[at].start / 2 < gmon->bins.at[i].end)
            return true;
    }
    return false;
}

bool gmon_shows_build(const struct gmon *gmon, const struct binary *binary)
{
    return gmon->arcs.len || ends_with_code(gmon, binary);
}

const char *gmon_mismatch(const struct gmon *gmon, const struct binary *binary, uint64_t *bias)
{
    *bias = 0;
    if (gmon->word_size != binary->word_size)
        return gmon->word_size == 4 ? "the profile is 32-bit and the binary 64-bit"
                                    : "the profile is 64-bit and the binary 32-bit";
    if (gmon->big_endian != binary->big_endian)
        return "their byte orders differ";
    bool range_fits = ends_with_code(gmon, binary);
    if (!range_fits && should_end_with_code(gmon, binary))
        return "the profile's address range does not end where the binary's code does";
    *bias = range_fits ? excess_of(gmon, binary) : 0;
    if (binary_is_stripped(binary))
        return NULL;
    if (misfit_percent(gmon, binary, *bias) > (range_fits ? 25 : 5))
        return "the profile's calls do not lead to the starts of the binary's functions";
    if (!range_fits && !gmon->arcs.len && gmon->bins.len && !has_sample_in_a_function(gmon, binary))
        return "none of the profile's samples lies in a function of the binary";
    return NULL;
}
