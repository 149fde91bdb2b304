/* gmon.out holds addresses and no names, so each file is parsed when it is read and is given its binary at the end. */
#pragma once

#include "formats/reader.h"
#include "symbols/binary.h"

/* A bin that has samples. Addresses are in units of two bytes, as in gprof. */
struct bin {
    uint64_t start, end;
    uint32_t samples, rate;
};

struct gmon_arc {
    uint64_t from, self; /* the callee's return address, rounded down; and that of its call to mcount */
    uint64_t count;
};

struct gmon {
    uint32_t input;
    const char *path, *layout;
    unsigned word_size;
    bool big_endian;
    uint64_t low, high; /* over all its histograms */
    uint32_t rate;      /* of the first */
    bool has_histogram;
    bool has_libc_bins;   /* its first histogram has the shape that a C library gives it */
    unsigned call_window; /* the bytes to which return addresses may have been rounded down */
    VEC(struct bin) bins;
    VEC(struct gmon_arc) arcs;
};

/* Whether the bytes start as a BSD header, which has no signature. */
enum bid gmon_bid_bsd(struct span head);

/* Finds the word size and byte order, and fills `gmon`. With `force`, a cut file gives its whole records, and
 * `*cut_at` the offset of the rest; that is otherwise 0. */
pk_error *gmon_parse(struct span bytes, bool force, struct gmon *gmon, size_t *cut_at);

void gmon_free(struct gmon *gmon);

/* Why the profile was not recorded from the binary, or NULL. `*bias` is what to subtract from its addresses. */
const char *gmon_mismatch(const struct gmon *gmon, const struct binary *binary, uint64_t *bias);

/* Whether anything in the profile would have shown it, had the binary been another build. */
bool gmon_shows_build(const struct gmon *gmon, const struct binary *binary);

/* Whether the binary may start threads, by the functions that it uses. */
bool gmon_starts_threads(const struct binary *binary);

/* Whether the profile's range holds any of the binary's code. */
bool gmon_covers_code(const struct gmon *gmon, const struct binary *binary, uint64_t bias);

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

/* ITEM_OVERHEAD for the profiler's own functions. Some of android-ndk-profiler's have ordinary names, so they count
 * only with `ndk`. */
uint32_t overhead_flag(struct span name, bool ndk);
#define NDK_PROFILER_SIGN "profCount"
