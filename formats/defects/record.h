/* What the readers of defect reports share: frames, the record that is being read, and how one becomes facts. */
#pragma once

#include "formats/reader.h"
#include "model/defect_kinds.h"

/* A frame as a tool prints it. Any part may be empty. */
struct frame_text {
    struct span address, function, file, object;
    struct span path; /* of the file, where the tool gives that beside its name */
    int64_t line;
};

struct step {
    uint32_t item, line;
};

struct frame {
    struct step step;
    uint32_t address; /* a hash */
};

/* ITEM_OVERHEAD for a checking tool's own frames; ITEM_LIBRARY for those of a language's runtime, perhaps with
 * ITEM_SEALED or ITEM_GATEWAY; and 0 for the user's. */
uint32_t frame_flags(const struct frame_text *frame);

struct frame frame_intern(struct builder *builder, const struct frame_text *frame);

/* A record that is being read. A step with no item is a caption, which starts another stack. */
struct draft {
    uint64_t addresses; /* a hash of the first stack */
    bool past_first_stack;
    VEC(struct step) steps;
    struct text words; /* the headline and the captions, each ended by a line feed */
};

void draft_start(struct builder *builder, struct draft *draft, struct span headline);
struct span draft_headline(const struct draft *draft);
void draft_frame(struct builder *builder, struct draft *draft, struct frame frame);
void draft_caption(struct builder *builder, struct draft *draft, struct span caption);
void draft_free(struct draft *draft);

/* These two are for a draft that has no caption yet. */
void draft_extend_headline(struct builder *builder, struct draft *draft, const char *separator, struct span more);
void draft_drop_frames(struct draft *draft);

/* A record that has been read, with its repeats added up. */
struct defect {
    text_id kind, message;
    enum tool tool;
    enum leak_kind leak;
    uint32_t first_stack, stack_count; /* a run of a stack_list */
    int64_t printed, occurrences;      /* the second may be UNKNOWN */
    int64_t bytes, blocks;             /* of a leak: its own */
    int64_t indirect;                  /* the bytes that only those blocks point to, where the tool says */
};

typedef VEC(struct node_stack) stack_list;

void defect_keep_stacks(struct builder *builder, struct defect *defect, const struct draft *draft, stack_list *stacks);

/* Adds the node of a process. `serial` tells it from the input's others, which can have the same PID. */
uint32_t add_process_node(struct builder *builder, uint32_t input, uint32_t serial, uint32_t pid, text_id command,
                          enum tool tool);

/* Adds a defect under the node of its process. `serial` tells it from others with the same kind and message. */
void add_defect_node(struct builder *builder, uint32_t process, uint32_t serial, const struct defect *defect,
                     const stack_list *stacks);

/* A row for leaked bytes that a summary counts and no record has. */
struct defect unlisted_leak(struct builder *builder, enum leak_kind kind, int64_t bytes, int64_t blocks);

/* An input's totals: first its records, and then, if leaks were checked, the bytes of each kind. */
void add_record_total(struct builder *builder, uint32_t input, int64_t records);
void add_leak_total(struct builder *builder, uint32_t input, enum leak_kind kind, int64_t bytes);
