/* A log is any text, in which several formats can be mixed and can start late. Each has a dialect, which is offered
 * the lines in one pass, without their CI prefixes. The dialects share the present task and its pending times. */
#pragma once

#include "formats/log/pending.h"
#include "formats/reader.h"
#include "io/lines.h"

struct log {
    struct reading *reading;
    struct builder *builder;
    struct lines lines;
    struct pending pending;
    uint32_t inputs[FORMATS];
};

struct dialect {
    enum format_id format;
    size_t state_size; /* the state starts as zero */

    /* Returns true if the line was its own, so that no other needs to see it. */
    bool (*line)(struct log *log, void *state, struct span line);

    void (*end)(struct log *log, void *state); /* may be NULL, as may `drop` */
    void (*drop)(void *state);

    /* A fast path, which may be NULL: after a line of its own, takes the lines that plainly follow on from it. */
    void (*run)(struct log *log, void *state, struct span *block);
};

/* The input for one of the log's formats, which is added on first use. */
static inline uint32_t log_input(struct log *log, enum format_id format, int64_t tick)
{
    return log->inputs[format] ? log->inputs[format]
                               : (log->inputs[format] = reading_input(log->reading, format, tick));
}

/* Warns about an input at a line. The text says what is wrong there, and what to do. */
void log_warn(struct log *log, uint32_t input, uint64_t line, const char *text);
