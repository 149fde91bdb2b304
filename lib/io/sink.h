/* Buffered output to the host's callback. Write to `out`, call sink_drain() between records, and sink_finish() last. */
#pragma once

#include "base/text.h"

struct sink {
    pk_write_fn *write; /* set by the caller, with `context`; the rest starts as zero */
    void *context;
    struct text out;
    int failure; /* the errno value of the first write that failed */
};

/* Passes on what has gathered, once it is worth a write. Returns false if there is no point in going on. */
bool sink_drain(struct sink *sink);

/* Passes on the rest, frees the buffer, and reports any failure since the start. */
pk_error *sink_finish(struct sink *sink);
