/* Names for the functions that Valgrind knew only by address, as in a stripped binary. The file has no build ids, so a
 * name is given only to an address at which a function starts, and many at which none does show another build. */
#pragma once

#include "formats/reader.h"
#include "symbols/lookup.h"

/* An executable or library that has such functions. */
struct bare_object {
    text_id path;
    struct binary *binary; /* with symbols, or NULL */
    uint32_t named, misplaced;
    int64_t unnamed_cost;
};

struct bare_function {
    text_id address, object;
    text_id name, file; /* 0 if it stays an address */
    uint32_t line;
};

/* Of one input. It starts as zero, but for `reading`. */
struct addresses {
    struct reading *reading;
    SET(struct bare_object, 1) objects;
    SET(struct bare_function, 2) functions;
    id_vec unnamed;
    source_frames frames;
    struct text name;
};

/* Such as 0x0000000000001050, perhaps with a context after it. */
static inline bool is_bare_address(struct span name)
{
    return span_starts(name, "0x");
}

/* Gives a function whose name is an address its true name, file and line. Returns false if they cannot be found. */
bool addresses_name(struct addresses *addresses, struct item *function);

/* For the new item of such a function. */
void addresses_leave_unnamed(struct addresses *addresses, uint32_t function);

/* Says what is still without a name, if that is much of `total`, and warns of a binary that does not fit. */
void addresses_report(struct addresses *addresses, uint32_t input, uint32_t metric, int64_t total);

void addresses_free(struct addresses *addresses);
