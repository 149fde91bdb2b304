/* One report of a sanitizer, from its headline to its summary. sanitizer.c finds both, and report.c reads the lines
 * between them. */
#pragma once

#include "formats/log/log.h"
#include "formats/sanitizer/findings.h"
#include "formats/sanitizer/frames.h"
#include "formats/sanitizer/phrases.h"

/* Most lines of a report have no PID, so only logcat's prefix can keep apart processes that write at once. Any other
 * log has one writer. */
struct writer {
    uint32_t pid;
    enum marker_kind report; /* the headline of the one that is open, or MARKER_NONE */
    uint64_t first_line;
    uint32_t process;
    bool is_copy;         /* of a report that has been counted */
    bool in_crash_dump;   /* which repeats the report that ended a process */
    bool awaits_legend;   /* the last report has ended, and its shadow bytes may follow */
    bool damaged;         /* the report has had its warning */
    uint64_t signal_line; /* of a fatal signal whose report has not come, or 0 */

    bool has_record; /* the draft is of use: a leak check has none before its first leak */
    struct draft draft;
    struct defect defect;
    int64_t next_frame;    /* the number that would continue the stack, or 0 outside one */
    bool has_stack;        /* a stack of the record has begun */
    bool has_caption;      /* there is one for the next stack */
    bool only_place;       /* the draft's one frame is the place in UBSan's headline */
    uint32_t plain_top;    /* the item of a stack's top frame, if that is in the program and has no source */
    uint32_t lines;        /* since the headline */
    struct text last_line; /* the caption for a stack that has none of a known wording */
    int64_t bytes, blocks; /* of the leaks so far */
    bool omits_leaks;
};

struct sanitizer {
    SET(struct writer, 1) writers;
    uint32_t writer; /* of the latest line that mattered */
    struct findings findings;
    struct frame_cache frames;
    struct strings headlines;                 /* with their PIDs, of the errors that have been counted */
    int64_t thread_warnings, stated_warnings; /* ThreadSanitizer's reports, and the sum of its counts of them */
    uint32_t thread_processes, thread_counts;
    struct text scratch;
};

/* Starts a report. The one before it must have ended. */
void sanitizer_report_start(struct log *log, struct sanitizer *sanitizer, struct writer *writer,
                            const struct marker *headline);

/* These take a line of the open report. The second returns whether it was surely the report's. */
void report_frame(struct log *log, struct sanitizer *sanitizer, struct writer *writer, const struct frame_line *line);
bool report_text(struct log *log, struct sanitizer *sanitizer, struct writer *writer, struct span line);

/* Ends the open report at its summary, or with NULL at another sign of its end. */
void report_end(struct log *log, struct sanitizer *sanitizer, struct writer *writer, const struct marker *summary);

/* Ends the open report, if there is one, where it should have gone on. */
void report_break_off(struct log *log, struct sanitizer *sanitizer, struct writer *writer, bool at_end_of_log);
