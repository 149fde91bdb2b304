/* The phrases of the text of Memcheck, Helgrind and DRD, each read from one line whose prefix is gone. Case is ignored,
 * since web pages change it. */
#pragma once

#include "formats/memcheck/records.h"

/* Finds "==PID== ", which the program's own output can push to mid-line, and leaves what follows it. */
bool take_pid_prefix(struct span *line, uint32_t *pid);

struct error_kind {
    const char *start, *within; /* of its headline; the second may be NULL */
    const char *name;           /* as the XML spells it */
    enum tool tool;
};

/* The kind of error that starts with this headline, or NULL. */
const struct error_kind *error_kind(struct span headline);

/* Takes the line with which a tool names itself, and gives the tool; or gives TOOLS. */
enum tool banner_tool(struct span line);

/* Whether the line starts an error of a known kind, or a loss record. */
bool is_headline(struct span line);

/* Whether the line explains the error above it, as "Address ... is 0 bytes after a block" does. */
bool is_caption(struct span line);

/* Whether a stack after this line belongs to no error, as that of a fatal signal. */
bool is_aside(struct span line);

/* If the line shows that a tool wrote it which reports no defects, the advice to give; otherwise NULL. */
const char *other_tool(struct span line);

/* Takes the "at 0x" or "by 0x" that starts a frame. */
bool take_frame_lead(struct span *line);

/* Takes a line of the heap, leak or error summary into the process. */
bool parse_summary(struct span line, struct process *process);
