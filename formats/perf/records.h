/* Cuts a stream of bytes into records, and unpacks those that hold others. It is fed in blocks of any size, and holds
 * no more than the one record that a block leaves unfinished. */
#pragma once

#include "formats/perf/order.h"

enum { LIMIT_PERF_RECORD = 256 << 20 }; /* bytes; only simpleperf's own records can pass 64 KiB */

struct record_framer {
    struct text partial; /* the start of a record */
    uint64_t to_skip;    /* bytes of a trace, or of a record that is of no use, which are still to come */
};

struct record_stream {
    record_fn *deliver;
    void *context;
    bool big_endian, is_simpleperf;
    uint64_t position; /* in the file, of the next record */
    bool is_damaged;   /* there is no record at `position`, and the rest was ignored */

    /* The rest is private. */
    struct record_framer outer, inner; /* of the file, and of what was decompressed */
    struct ZSTD_DCtx_s *zstd;
    struct text unpacked;
    struct text pieces; /* of a record that simpleperf split */
};

pk_error *record_stream_feed(struct record_stream *stream, struct span bytes);

/* Whether the bytes so far end inside a record. */
bool record_stream_is_cut(const struct record_stream *stream);

void record_stream_free(struct record_stream *stream);
