/* The frames of Massif and DHAT, which print them as Memcheck does, and the stacks that are made of them. Add all of an
 * input's frames before its first stack. */
#pragma once

#include "formats/reader.h"
#include "model/heap.h"
#include "model/stacks.h"

enum { LIMIT_HEAP_DEPTH = 1000 }; /* frames in a stack; Valgrind records 500 at most */

struct heap_frame {
    text_id address; /* in `addresses` */
    text_id function, file, object;
    uint32_t line;
    bool is_allocator;
    uint32_t location[2]; /* as it stands alone and as it is inlined; 0 until it is needed */
};

struct heap_frames {
    struct builder *builder; /* set by the caller, with the next two; the rest starts as zero */
    bool keeps_lines;
    bool keeps_allocators; /* where pages are counted, malloc() is one more caller */
    struct strings texts, addresses;
    VEC(struct heap_frame) frames; /* by text */
    id_vec source_files;           /* by function: the first of its files that is no header */
    id_vec locations;
};

/* The id of a frame such as "0x1094B2: load (store.c:48)". Any other text is taken for a name. */
uint32_t heap_frame(struct heap_frames *frames, struct span text);

/* The stack of these frames, innermost first, less the allocators at its top. */
uint32_t heap_stack(struct heap_frames *frames, const uint32_t *ids, size_t depth, enum stack_extent extent);

void heap_frames_free(struct heap_frames *frames);

/* Adds a metric of a heap profile, with its whole. `unit` must be that of the other inputs that have it. */
uint32_t heap_metric(struct builder *builder, uint32_t input, const char *name, const char *unit, int64_t whole);

/* The one thread of an input that knows none. `pid` may be NO_THREAD_ID. */
uint32_t heap_thread(struct builder *builder, uint32_t input, uint32_t pid);
