/* Text as blocks of whole lines. Every line of a block ends in LF, whatever the file has, and holds no terminal escape
 * sequence; so a parser may run along a block with the LF as its only guard. Memory follows the longest line. */
#pragma once

#include "io/source.h"

/* This many bytes after a block may be read, though they mean nothing. */
enum { LINES_SLACK = 64 };

struct lines {
    struct source *source; /* set by the caller; the rest starts as zero */
    bool strip_prefixes;   /* may be set too: takes CI prefixes off every line */
    bool pasted;           /* and this: no-break spaces become plain ones, and stray byte-order marks go */
    bool unterminated;     /* the present block is the last line alone, and the file has no line end after it */
    uint64_t number;       /* kept by the caller: the line that it is at, for messages */
    struct text buffer;
    size_t consumed;
    bool after_cr;
};

/* Gives the next block, valid until the next call. It is empty at the end. */
pk_error *lines_block(struct lines *lines, struct span *block);

/* Takes a line off a block that is not empty. */
static inline struct span lines_take(struct lines *lines, struct span *block)
{
    const char *end = memchr(block->at, '\n', block->len);
    struct span line = span_between(block->at, end);
    *block = span_from(*block, line.len + 1);
    lines->number++;
    return line;
}

void lines_free(struct lines *lines);

/* For recognising a format: adds the head of a source to `cleaned` as lines_block() would give it. */
void lines_clean_head(struct span head, struct text *cleaned);
