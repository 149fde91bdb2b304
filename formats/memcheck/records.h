/* What Valgrind's text and XML have in common: processes, their records, and which leak check counts. The records are
 * held until the end, since a later leak check replaces an earlier one. */
#pragma once

#include "formats/defects/record.h"
#include "formats/memcheck/counts.h"

struct process {
    uint32_t pid, parent; /* 0 if it is not known */
    text_id command;
    enum tool tool;
    int64_t figures[METRIC_LINES - METRIC_ERRORS]; /* the summaries', by metric from METRIC_ERRORS; or UNKNOWN */
    int64_t leaked_blocks[LEAK_KINDS];
    int64_t listed_errors, listed_contexts; /* in the XML's <errorcounts>, which has no leaks; or UNKNOWN */
    uint32_t since_exec;                    /* its records before this id are of a program that it has replaced */
    uint32_t check;                         /* counts its leak checks */
    int64_t loss_records[LEAK_KINDS];       /* in all of them */
    int64_t last_record, records_in_check;  /* the numbers in the check's latest "loss record 6 of 7" */
    int64_t unmatched_contexts;             /* in <errorcounts>, with no <error> */
    uint32_t gaps;                          /* what its options left unchecked */
    bool has_heap_summary, lists_no_leaks;  /* the second is --leak-check=summary, which counts none as an error */
    bool counts_other_leaks;                /* as errors, by its options */
    bool counts_inherited;                  /* its Valgrind counts a descriptor that it inherited as an error */
    bool check_closed;
    bool checked_again; /* a check that had records was replaced */
    bool forked;        /* the file shows that it is a copy of another process */
    bool may_inherit;   /* its counts may hold errors of which the file cannot have the records */
};

#define FIGURE(process, metric) ((process)->figures[(metric)-METRIC_ERRORS])

/* The loss records that Valgrind counts as errors, unless it is told otherwise. */
static inline int64_t process_leak_errors(const struct process *process)
{
    return process->loss_records[LEAK_DEFINITE] + process->loss_records[LEAK_POSSIBLE];
}

struct record {
    uint32_t process;
    text_id kind, error_message; /* the second is 0 for a leak, whose message changes between checks */
    uint32_t addresses[2];
    uint32_t later_message; /* in `later_messages`, if a later check has changed it */
    uint32_t check;
    bool is_inherited; /* a descriptor that was open from the start */
    struct defect defect;
};

struct records {
    struct builder *builder;
    VEC(struct process) processes;
    SET(struct record, 5) set;
    stack_list stacks;
    VEC(struct text) later_messages; /* not interned, or memory would grow with each check */
};

/* Returns the new process's id, or 0. Row 0 exists after any call. */
uint32_t records_process(struct records *records, uint32_t pid);

/* Starts a new leak check, in place of the earlier ones. */
void process_start_check(struct process *process);

/* Starts on a leak summary, which ends its check. */
void process_start_summary(struct process *process);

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

/* Records that Valgrind left at the first error, as it was told to. */
void report_early_exit(const struct reading *reading, uint32_t input, uint64_t line);

#define STOPPED_REPORTING "so later errors are missing; fix some, or run with --error-limit=no"

void records_free(struct records *records);
