/* The text of Memcheck, Helgrind and DRD. Processes interleave line by line, even inside a stack, so all state is kept
 * for each PID. text.c reads the records, and processes.c how each process began and ended. */
#pragma once

#include "formats/log/log.h"
#include "formats/memcheck/phrases.h"

struct log_writer {
    uint32_t pid;
    uint32_t process; /* 0 until it has said something that only these tools say */
    enum { IDLE, HEADLINE, IN_RECORD, ASIDE, OTHER_TOOL } state;
    uint32_t finished_in; /* the log's `run` at its ERROR SUMMARY */
    uint64_t banner_line; /* 0 once that has come */
    uint64_t signal_line; /* where a signal ended it, or 0 */
    text_id signal;
    enum tool tool;
    bool finished, indents;
    bool in_held_lock; /* Helgrind's first stack is that of a lock which was taken before the error */
    int64_t repeats;   /* from "7 errors in context 1 of 2:", for the record after it; or 0 */
    struct draft draft;
};

struct memcheck {
    struct records records;
    SET(struct log_writer, 1) writers;
    uint32_t run;   /* counts the times that a PID which had finished began again, as in logs from a container */
    enum tool tool; /* of the latest banner, and so of a child that has none */
    bool has_exec;
    uint64_t hole_line; /* the first that starts with a run of NUL bytes, or 0 */
    uint32_t latest;    /* the writer of the latest line */
    struct text held;   /* its half of a frame, which the next line may finish */
    struct strings frame_lines;
    VEC(struct frame) frames; /* by their ids */
};

/* Makes the PID's the latest writer. Gives NULL after a failure, as does the next. */
struct log_writer *writer_of(struct log *log, struct memcheck *memcheck, uint32_t pid);
struct process *process_of(struct log *log, struct memcheck *memcheck, struct log_writer *writer);

/* Takes a line of the banner or of a summary, and returns false for any other. */
bool process_line(struct log *log, struct memcheck *memcheck, struct log_writer *writer, struct span line);

/* Takes a line that starts no record, since it may tell of a fatal signal. */
void process_other_line(struct log *log, struct log_writer *writer, struct span line);

/* At the end of a log that has processes: warns of what is missing from it, and tells which were forked. */
void processes_end(struct log *log, struct memcheck *memcheck);
