/* One JSON value as a stream of events, through yajl. Feeding stops at the value's end. */
#pragma once

#include "formats/reader.h"

struct json {
    /* Set by the caller; the rest starts as zero. The depth is 1 inside the outermost object, and the
     * key is the last that was read. */
    void *context;
    void (*scalar)(void *context, unsigned depth, struct span key, struct span value); /* anything but null */
    void (*open)(void *context, unsigned depth, struct span key); /* of an object or an array; may be NULL */
    void (*object_end)(void *context, unsigned depth);            /* may be NULL */

    struct yajl_handle_t *parser;
    struct text key;
    unsigned depth;
    uint64_t offset;    /* of the bytes fed so far or, after a failure, of the fault */
    size_t since_event; /* bytes since the last event */
    const char *fault;  /* what is wrong, or NULL */
    bool finished;
};

/* Returns false if memory ran out. Bad JSON sets `fault`, after which nothing more is parsed. */
bool json_feed(struct json *json, struct span bytes);

/* The first brace of some text that a key follows, after any prose or prefix; or NULL. */
const char *json_find_start(struct span head);

/* Feeds the input from that brace on, and stops at the builder's first failure. */
pk_error *json_read(struct json *json, struct reading *reading);

/* The same for a reader that feeds each block itself, from `start` in the peek's bytes or else from the first. */
typedef pk_error *json_block_fn(void *context, struct json *json, struct span block);
pk_error *json_read_blocks(struct json *json, const struct reading *reading, const char *start, json_block_fn *take,
                           void *context);

void json_free(struct json *json);
