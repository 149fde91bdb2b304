/* Was this profile recorded from this binary? The file names none, and the wrong one gives a believable table. */
#include "formats/gmon/gmon.h"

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
    return offset <= 1 || (offset <= MOST_PROLOGUE && binary_may_return_to(binary, self));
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

const char *gmon_mismatch(const struct gmon *gmon, const struct binary *binary, uint64_t *bias)
{
    *bias = 0;
    if (gmon->word_size != binary->word_size)
        return gmon->word_size == 4 ? "the profile is 32-bit and the binary 64-bit"
                                    : "the profile is 64-bit and the binary 32-bit";
    if (gmon->big_endian != binary->big_endian)
        return "their byte orders differ";
    /* glibc's range ends at etext. Some older systems left the load address of a PIE in. */
    bool by_text_end = binary->text_end && gmon->has_histogram && !gmon->page_ranged;
    uint64_t excess = gmon->high - (binary->text_end + 3) / 4 * 4;
    if (by_text_end && excess && !(binary->relocatable && excess % PAGE == 0 && excess <= gmon->low))
        return "the profile's address range does not end where the binary's code does";
    *bias = by_text_end ? excess : 0;
    if (!binary_is_stripped(binary) && misfit_percent(gmon, binary, *bias) > (by_text_end ? 25 : 5))
        return "the profile's calls do not lead to the starts of the binary's functions";
    for (size_t i = 0; !by_text_end && !gmon->arcs.len && i < gmon->bins.len; i++) {
        size_t at = binary_symbol_from(binary, 2 * gmon->bins.at[i].start);
        if (binary_is_stripped(binary) ||
            (at < binary->symbols.len && binary->symbols.at[at].start / 2 < gmon->bins.at[i].end))
            return NULL;
        if (i + 1 == gmon->bins.len)
            return "none of the profile's samples lies in a function of the binary";
    }
    return NULL;
}
