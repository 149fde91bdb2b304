/* Fast path for `perf script`, whose text is the same few lines of callers over and over. Each distinct line is parsed
 * once. The table is too large for the processor's cache, so lines are looked up in batches, in which the waits for
 * memory overlap. A zeroed table is empty. */
#pragma once

#include "base/intern.h"

/* A frame that does not depend on the lines around it. */
struct known_frame {
    uint32_t name;
    text_id object;
    uint32_t location;
};

struct known_frames {
    struct strings lines;
    VEC(struct known_frame) frames; /* by line */
    size_t bytes;
};

enum { BATCH_LINES = 64 };

struct line_batch {
    size_t count;
    struct span lines[BATCH_LINES];
    uint32_t known[BATCH_LINES]; /* an id in `frames`, or 0 */
};

/* Takes lines off a block of lines_block(). */
void known_frames_batch(const struct known_frames *known, struct span *block, struct line_batch *batch);

/* False if memory ran out. A table that has grown large takes no more. */
bool known_frames_add(struct known_frames *known, struct span line, struct known_frame frame);

void known_frames_free(struct known_frames *known);
