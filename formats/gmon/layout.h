/* The layouts of gmon.out: GNU's tagged records, and the two BSD headers. None states its word size, and the BSD ones
 * not their byte order; but only one guess fits an intact file. */
#pragma once

#include "formats/reader.h"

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
