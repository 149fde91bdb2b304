/* A fast path for a long array of small objects, as LLVM writes a trace's events: no blanks, no escapes, and only
 * strings and whole numbers. It takes a third of the parser's time, and leaves all else to the parser. */
#pragma once

#include "formats/json.h"

struct compact_json {
    /* Set by the caller. `cancel` undoes the scalars of an object that turned out to need the parser. */
    struct json *json;
    unsigned array_depth;
    void (*cancel)(void *context);

    bool at_element; /* the parser has had the comma after an object of that array */
};

/* As json_feed(), with the same calls of `scalar` and `object_end`. */
bool compact_json_feed(struct compact_json *compact, struct span bytes);
