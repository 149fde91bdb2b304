/* One small, sound file of each format, and a way to see all that the library makes of some bytes. */
#pragma once

#include "support/support.h"
#include "tests/trust/exercise.h"

struct specimen {
    const char *name;      /* under tests/fuzz/corpus */
    const char *companion; /* the file that it is loaded with, or NULL */
    enum { BINARY, SOURCE_CODE, REPORT } kind;
};

extern const struct specimen specimens[];
extern const size_t specimen_count;

/* NOLINTBEGIN(bugprone-macro-parentheses): `each` is being declared */
#define FOR_SPECIMENS(each) for (const struct specimen *each = specimens; (each) < specimens + specimen_count; (each)++)
/* NOLINTEND(bugprone-macro-parentheses) */

const struct specimen *specimen_named(const char *name);
char *path_of(const struct specimen *specimen);
struct span bytes_of(const struct specimen *specimen);

struct verdict {
    char *refusal; /* the message, or NULL if there are rows */
    char *rows;    /* the natural view, as CSV */
    bool warned;
};

/* Reads bytes in the place of the specimen's. Any error but a refusal of the input fails the test. */
struct verdict verdict_on(const struct specimen *specimen, struct span bytes, const char *settings);

/* `filter` is one of libarchive's: "gzip", "xz" or "zstd". */
struct span compressed(struct span bytes, const char *filter);

/* Hands a buffer over to the test's scratch space. */
struct span kept_text(struct text *text);

/* The answers to all the questions of exercise.h, without the refusals. */
struct span all_answers(pk_profile *profile);
