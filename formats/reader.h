/* What a reader is, and what it is given. A reader recognises its input and calls the builder; it holds no SQL and
 * prints nothing. registry.c lists the formats and their readers. */
#pragma once

#include "io/source.h"
#include "model/builder.h"

#include <inttypes.h>

enum format_id {
    FORMAT_GMON,
    FORMAT_GPROF,
    FORMAT_CALLGRIND,
    FORMAT_PERF_SCRIPT,
    FORMAT_PPROF,
    FORMAT_FOLDED,
    FORMAT_MASSIF,
    FORMAT_DHAT,
    FORMAT_PHASES,
    FORMAT_LLVM,
    FORMAT_GCC,
    FORMAT_TIME_TRACE,
    FORMAT_RUSTC,
    FORMAT_GRADLE,
    FORMAT_NINJA,
    FORMAT_NINJA_GRAPH,
    FORMAT_GRADLE_TRACE,
    FORMAT_KOTLIN_REPORT,
    FORMAT_MEMCHECK,
    FORMAT_SANITIZER,
    FORMAT_KOTLIN,
    FORMAT_KLIB,
    FORMAT_PERF,
    FORMATS
};

#define FORMAT_BIT(id) (1U << (id))

struct format {
    const char *name;
    unsigned contents;
    bool comes_in_numbers;       /* a directory has many such files, so a damaged one must not hide the others */
    bool may_be_empty;           /* an empty file is a clean run, if --format names it */
    bool has_times;              /* its samples have, so --during can choose among them */
    const char *usual_directory; /* where else to look when no input is named, or NULL */
    const char *hidden_name;     /* that of its file, if a directory's search would pass it over; or NULL */
    bool is_last_resort;         /* where profkit itself chooses the view or the file, any other format comes first */
    unsigned yields_to;          /* a directory gives it only if no other format there has these contents */
};

/* The start of an input, by which a reader judges it. */
struct peek {
    const char *path;
    struct span bytes; /* the start; empty for a directory */
    struct span text;  /* the same with LF line ends and no terminal escapes; empty if it is not text */
    bool is_directory;
    bool is_named; /* by the user, as a file or by its format, and not only met in a search */
};

/* As much of an input's start as holds a header after any prose. A search is slow over all that a peek has. */
static inline struct span peek_opening(struct span start)
{
    return (struct span){.at = start.at, .len = start.len < 8192 ? start.len : 8192};
}

/* One input, as it is being read. */
struct reading {
    struct builder *builder;
    const pk_options *options;
    struct source *source;   /* NULL for a directory that a reader takes whole */
    const struct peek *peek; /* its `bytes` are valid until the source is read */
    const char *path;
    const char *origin; /* what the user named: the path, or a directory above it */
    unsigned formats;   /* the bits of those to take from it */
    unsigned details;
    struct binaries *binaries; /* the load's; see binaries.h */
    void **kept;               /* the reader's own, across the inputs of one load */
    void *parsed;              /* what the reader's `parse` made of the source */
    bool stops_early;          /* a reader that finds nothing may say that the file ends before it should */
    const char *hint;          /* a reader that finds nothing may say why, in static text */
};

enum bid { BID_NONE, BID_FALLBACK, BID_LIKELY, BID_CERTAIN };

struct reader {
    unsigned formats;
    bool is_companion; /* its input has no facts of its own, and serves the others: a binary */
    enum bid (*bid)(const struct peek *peek);
    pk_error *(*read)(struct reading *reading);

    /* Optional: the part of reading that needs no builder, and that can therefore run on other threads for the files
     * whose `bytes` give BID_CERTAIN. It comes before `read`. What it has made is freed also after a failure. */
    pk_error *(*parse)(const struct reading *reading, void **parsed);
    void (*free_parsed)(void *parsed);

    /* For inputs that only make sense together. Readers that share `drop` share what they keep. Both are called
     * after the last input, if anything was kept; `drop` also after a failure. `finish` may be NULL. */
    pk_error *(*finish)(struct reading *reading);
    void (*drop)(void *kept);

    unsigned never_gives; /* contents that its formats have only in the files of another reader */
    bool is_searched_for; /* a companion that a directory's search takes too */
};

extern const struct format formats[FORMATS];
extern const struct reader *const readers[]; /* of equal bids, the first wins; the last is NULL */
enum { MOST_READERS = 32 };

/* Adds an input for one format of the file being read. */
uint32_t reading_input(struct reading *reading, enum format_id format, int64_t tick);

/* builder_check(), with the place. */
static inline pk_error *reading_check(struct reading *reading, uint64_t line)
{
    if (!builder_failed(reading->builder))
        return NULL;
    return error_at(builder_check(reading->builder), "%s:%" PRIu64, reading->path, line);
}
