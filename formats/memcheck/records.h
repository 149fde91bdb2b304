/* What Memcheck's text and XML have in common: processes, their records, and which leak check counts. The records are
 * held until the end, since a later leak check replaces an earlier one. */
#pragma once

#include "formats/reader.h"
#include "model/leaks.h"

#define UNKNOWN_KIND "Unknown"

struct process {
    uint32_t pid, parent; /* 0 if it is not known */
    text_id command;
    int64_t figures[METRIC_LINES - METRIC_ERRORS]; /* the summaries', by metric from METRIC_ERRORS; or UNKNOWN */
    int64_t leaked_blocks[LEAK_KINDS];
    int64_t listed_errors, listed_contexts; /* in the XML's <errorcounts>, which has no leaks; or UNKNOWN */
    uint32_t since_exec;                    /* its records before this id are of a program that it has replaced */
    uint32_t check;                         /* counts its leak checks */
    int64_t leak_errors; /* loss records in all of them, of the kinds that Valgrind counts as errors */
    int64_t last_record; /* the number of the check's latest loss record */
    bool check_closed;
    bool checked_again; /* a check that had records was replaced */
    bool forked;        /* the file shows that it is a copy of another process */
};

#define FIGURE(process, metric) ((process)->figures[(metric)-METRIC_ERRORS])

struct frame_text {
    struct span address, function, file, object; /* all but the first may be empty */
    int64_t line;
};

struct step {
    uint32_t item, line;
};

struct frame {
    struct step step;
    uint32_t address; /* a hash */
};

/* A record that is being read. A step with no item is a caption, which starts another stack. */
struct draft {
    uint64_t addresses; /* a hash of the first stack's */
    bool past_first_stack;
    VEC(struct step) steps;
    struct text words; /* the headline and the captions, each ended by a line feed */
};

struct leak {
    enum leak_kind kind;
    int64_t bytes, blocks; /* direct ones only */
    int64_t indirect;      /* the bytes that only those blocks point to */
    int64_t number;        /* of its loss record, or UNKNOWN */
};

struct record {
    uint32_t process;
    text_id kind, error_message; /* the second is 0 for a leak, whose message changes between checks */
    uint32_t addresses[2];
    text_id message;
    uint32_t later_message; /* in `later_messages`, if a later check has changed it */
    enum leak_kind leak;
    uint32_t check, first_stack, stack_count;
    int64_t printed, occurrences, bytes, blocks, indirect;
};

struct records {
    struct builder *builder;
    VEC(struct process) processes;
    SET(struct record, 5) set;
    VEC(struct node_stack) stacks;   /* each record's are a run */
    VEC(struct text) later_messages; /* not interned, or memory would grow with each check */
};

/* Returns the new process's id, or 0. Row 0 exists after any call. */
uint32_t records_process(struct records *records, uint32_t pid);

/* Starts a new leak check, in place of the earlier ones. */
void process_start_check(struct process *process);

/* Starts on a leak summary, which ends its check. */
void process_start_summary(struct process *process);

/* Takes a count such as "1,228,800", and any "(+1,500)" after it. */
bool take_count(struct span *s, int64_t *count);

/* The PID that the text starts with, or 0. */
uint32_t pid_in(struct span text);

/* Its kind is NOT_A_LEAK if the headline is not that of a loss record. */
struct leak parse_leak(struct span headline);

struct frame frame_intern(struct builder *builder, struct frame_text frame);

void draft_start(struct builder *builder, struct draft *draft, struct span headline);
struct span draft_headline(const struct draft *draft);
void draft_frame(struct builder *builder, struct draft *draft, struct frame frame);
void draft_caption(struct builder *builder, struct draft *draft, struct span caption);
void draft_free(struct draft *draft);

/* Adds the draft to a process, and returns the record's id. A leak's kind is in its headline, and overrides `kind`. */
uint32_t records_add(struct records *records, uint32_t process, const struct draft *draft, struct span kind);

/* The id of the record that the draft repeats, or 0. */
uint32_t records_find(struct records *records, uint32_t process, const struct draft *draft, struct span kind);

/* Hands the records that count, and the processes, to the builder. */
void records_finish(struct records *records, const struct reading *reading, uint32_t input);

/* The rest of the warning for a process whose output just stops. */
#define UNFINISHED                                                                                                     \
    "its later errors and its leaks are missing. If it was killed or the file is cut short, let it run to its end; "   \
    "if it ran another program, as a child of system() does, give Valgrind --trace-children=yes or "                   \
    "--child-silent-after-fork=yes"

/* Warns that a signal ended a process early; unless that is how a writer into a pipe ends, or how a forked
 * worker is told to. */
void report_signal(const struct reading *reading, uint32_t input, uint64_t line, struct span signal, bool is_worker);

void records_free(struct records *records);

/* ITEM_OVERHEAD for Valgrind's own frames; ITEM_LIBRARY for the runtime's, perhaps with ITEM_SEALED or ITEM_GATEWAY;
 * and 0 for the user's. */
uint32_t frame_flags(struct frame_text frame);
