/* From addresses to functions and lines. */
#pragma once

#include "formats/gmon/layout.h"
#include "symbols/binary.h"

/* A binary, with the items that its symbols have become. */
struct program {
    struct binary *binary;
    id_vec items;     /* by symbol; 0 until it is needed */
    id_vec name_uses; /* by item: how many symbols have had its name */
    text_id object;   /* only set where a load has several binaries, since rows do not depend on an input's name */
    bool is_noted;    /* what its kind means for the figures has been said */
    bool ndk;         /* android-ndk-profiler is linked in */
};

/* Adds the samples and calls to the builder. */
pk_error *gmon_charge(struct reading *reading, const struct gmon *gmon, struct program *program, uint64_t bias);
