/* What Memcheck's text and XML have in common: processes, their records, and which leak check counts. The records are
 * held until the end, since a later leak check replaces an earlier one. */
#pragma once

#include "formats/reader.h"

enum leak_kind { LEAK_DEFINITE, LEAK_INDIRECT, LEAK_POSSIBLE, LEAK_REACHABLE, LEAK_KINDS, NOT_A_LEAK = LEAK_KINDS };

/* Each kind as the XML spells it, and as the text does. */
extern const char *const leak_kinds[LEAK_KINDS], *const leak_phrases[LEAK_KINDS];

struct process {
    uint32_t pid; /* 0 if it is not known */
    text_id command;
    int64_t figures[METRIC_LINES - METRIC_ERRORS]; /* the summaries', by metric from METRIC_ERRORS; or UNKNOWN */
    int64_t leaked_blocks[LEAK_KINDS];
    uint32_t check;      /* counts its leak checks */
    int64_t last_record; /* the number of the check's latest loss record */
    bool check_closed;
};

#define FIGURE(process, metric) ((process)->figures[(metric)-METRIC_ERRORS])

struct frame_text {
    struct span address, function, file, object; /* all but the first may be empty */
    int64_t line;
};

/* A record that is being read. A step with no item is a caption, which starts another stack. */
struct draft {
    text_id kind;
    enum leak_kind leak;
    int64_t bytes, blocks, number; /* of a leak: direct bytes only, and its loss record's number */
    uint64_t addresses;            /* a hash of the first stack's */
    bool past_first_stack;
    VEC(struct step) steps;
    struct text words; /* the headline and the captions, each ended by a line feed */
};

struct step {
    uint32_t item, line;
};

struct record {
    uint32_t process;
    text_id kind, error_message; /* the second is 0 for a leak, whose message changes between checks */
    uint32_t addresses[2];
    text_id message;
    enum leak_kind leak;
    uint32_t check, first_stack, stack_count;
    int64_t printed, occurrences, bytes, blocks;
};

struct records {
    struct builder *builder;
    VEC(struct process) processes;
    SET(struct record, 5) set;
    VEC(struct node_stack) stacks; /* each record's are a run */
};

/* Returns the new process's id, or 0. Row 0 exists after any call. */
uint32_t records_process(struct records *records, uint32_t pid);

/* Starts a new leak check, in place of the earlier ones. */
void process_start_check(struct process *process);

/* Starts on a leak summary, which ends its check. */
void process_start_summary(struct process *process);

/* Takes a count such as "1,228,800", and any "(+1,500)" after it. */
bool take_count(struct span *s, int64_t *count);

/* Starts a draft. If the headline is that of a leak, that settles its kind and figures; `kind` is otherwise used. */
void draft_start(struct builder *builder, struct draft *draft, struct span kind, struct span headline);
bool is_leak_headline(struct span headline);

void draft_frame(struct builder *builder, struct draft *draft, struct frame_text frame);
void draft_caption(struct builder *builder, struct draft *draft, struct span caption);
void draft_free(struct draft *draft);

/* Adds the draft to a process, and returns the record's id. */
uint32_t records_add(struct records *records, uint32_t process, const struct draft *draft);

/* The id of the record that the draft repeats, or 0. */
uint32_t records_find(struct records *records, uint32_t process, const struct draft *draft);

void records_finish(struct records *records, uint32_t input);
void records_free(struct records *records);

/* ITEM_OVERHEAD for Valgrind's own frames, ITEM_LIBRARY for the runtime's, and 0 for the user's. */
uint32_t frame_flags(struct frame_text frame);
