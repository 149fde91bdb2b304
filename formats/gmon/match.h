/* Was this profile recorded from this binary? The file names none, and the wrong one gives a believable table. */
#pragma once

#include "formats/gmon/layout.h"
#include "symbols/binary.h"

/* Why the profile was not recorded from the binary, or NULL. `*bias` is what to subtract from its addresses. */
const char *gmon_mismatch(const struct gmon *gmon, const struct binary *binary, uint64_t *bias);

/* Whether anything in the profile would have shown it, had the binary been another build. */
bool gmon_shows_build(const struct gmon *gmon, const struct binary *binary);

/* Whether the profile's range holds any of the binary's code. */
bool gmon_covers_code(const struct gmon *gmon, const struct binary *binary, uint64_t bias);
