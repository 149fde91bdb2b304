/* Binaries, as readers meet them. The loader reads the ELF files that the user named before any other input, into
 * `reading->binaries`. */
#pragma once

#include "formats/reader.h"
#include "symbols/binaries.h"

/* What an input has in one binary, for reading_report_binaries(). */
struct binary_use {
    struct span path; /* as recorded */
    struct binary_match match;
    int64_t cost;    /* of all that lies in the binary */
    int64_t unnamed; /* of the part of that which got no name */
};

/* Says which binaries were missing, stripped, unchecked or of another build, with the share of `whole` that each
 * affects and the cure. Another build that the user named is a warning on the input, and the rest are a few notes.
 * `noun` is what the costs count, such as "samples" or "frames". It sorts `uses`. */
void reading_report_binaries(struct reading *reading, uint32_t input, struct binary_use *uses, size_t count,
                             int64_t whole, const char *noun);

/* After the last input: if some binary was not found, says which of the named ones were of no use. */
void report_unused_binaries(const struct binaries *binaries, const pk_options *options);
