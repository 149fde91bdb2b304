/* The frames of the sanitizers' stacks. One that was printed without symbols gets them from its binary. */
#pragma once

#include "formats/binaries.h"
#include "formats/defects/record.h"
#include "symbols/lookup.h"

/* "#1 0x55b7 in rate /src/notes.c:28:15", or without the address in ThreadSanitizer's reports. */
struct frame_line {
    int64_t number;
    struct span text; /* what follows the address, which is the same in every run */
    bool has_address;
};

bool find_frame_line(struct span line, struct frame_line *frame);

/* What one printed frame stands for: more than one if functions were inlined there. */
struct frame_run {
    uint32_t first, count;
    uint32_t binary; /* in which it was looked up, or 0 */
    bool has_symbol, has_source;
};

/* Frames are most of a log, and few are distinct; so each is parsed and looked up once, and then known by its text. */
struct frame_cache {
    struct strings texts;
    VEC(struct frame_run) runs; /* by their ids */
    VEC(struct step) steps;
    struct strings binary_keys;
    VEC(struct binary_use) binaries; /* by their ids */
    int64_t frames_read;
    source_frames found;
    struct text scratch;
};

/* The run is empty after a failure. */
struct frame_run frame_cache_get(struct frame_cache *cache, struct reading *reading, const struct frame_line *line);

/* The frame for the place that heads a report of UBSan's, which names no function. */
struct frame frame_of_place(struct builder *builder, struct span place);

/* Says which binaries would give the frames that have no symbols. */
void frame_cache_report(struct frame_cache *cache, struct reading *reading, uint32_t input);

void frame_cache_free(struct frame_cache *cache);
