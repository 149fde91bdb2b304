/* Which lines of a .ninja_log are its last build. Nothing in the file marks a run of Ninja, so this is inferred from
 * the order of the lines and from their mtimes. */
#pragma once

#include "base/intern.h"

struct log_line {
    int64_t start, end; /* milliseconds into its run */
    int64_t mtime;      /* as it is written; 0 if there was no such file */
    uint32_t command;   /* a hash */
    text_id output;
    bool regenerates; /* its step wrote build.ninja */
    bool taken;       /* it is of the last build */
};

struct ninja_log {
    VEC(struct log_line) lines;
    struct strings outputs;
    int64_t latest_mtime;
};

/* A step has a line for each of its outputs. Two steps can have one command, so the hash alone will not do. */
static inline bool same_step(const struct log_line *a, const struct log_line *b)
{
    return a->start == b->start && a->end == b->end && a->command == b->command;
}

/* A line's mtime in milliseconds since 1970, or 0. */
int64_t ninja_mtime_ms(const struct ninja_log *log, const struct log_line *line);

/* Sets `taken`. `*recompacted` says that the log was rewritten after the build, so that only mtimes could tell. False
 * means out of memory. */
bool ninja_find_last_build(struct ninja_log *log, bool *recompacted);
