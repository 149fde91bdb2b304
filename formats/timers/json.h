/* One JSON value as a stream of events, through yajl. Feeding stops at the value's end. */
#pragma once

#include "base/text.h"

struct json {
    /* Set by the caller; the rest starts as zero. The depth is 1 inside the outermost object. */
    void *context;
    void (*scalar)(void *context, unsigned depth, struct span key, struct span value); /* a string or a number */
    void (*object_end)(void *context, unsigned depth);                                 /* may be NULL */

    struct yajl_handle_t *parser;
    struct text key;
    unsigned depth;
    uint64_t offset;   /* of the bytes fed so far or, after a failure, of the fault */
    size_t quiet;      /* bytes since the last event */
    const char *fault; /* what is wrong, or NULL */
    bool finished;
};

/* Returns false if memory ran out. Bad JSON sets `fault`, after which nothing more is parsed. */
bool json_feed(struct json *json, struct span bytes);

void json_free(struct json *json);
