/* Asking a profile everything that the library can answer. The fuzzers and the tests of bad input share this. */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "profkit/profkit.h"

/* A pk_write_fn whose context is a struct text. */
int append_text(void *text, const void *bytes, size_t size);

/* A pk_write_fn that allocates nothing. Its context is a uint64_t, into which it hashes the bytes. */
int digest(void *hash, const void *bytes, size_t size);

/* Appends a file to `bytes`, and aborts if it cannot. */
void read_whole(const char *path, struct text *bytes);

/* Replaces a file, and aborts if it cannot. */
void write_whole(const char *path, struct span bytes);

/* Makes options from words such as "by=file top=3". */
pk_error *options_from(const char *settings, pk_options **options);

/* Loads bytes and, unless it is NULL, the file that they only make sense with. */
pk_error *load_bytes(const char *name, struct span bytes, const char *companion, const pk_options *options,
                     pk_profile **profile);

struct question {
    enum { ASK_VIEW, ASK_DIFF, ASK_QUERY, ASK_GRAPH, ASK_EXPORT, ASK_REPORT, ASK_REPORT_DIFF } kind;
    const char *subject; /* the view or the SQL */
    const char *format;
    const char *settings;
};

extern const struct question questions[];
extern const size_t question_count;

/* Writes the answer. A comparison is of the profile with itself. */
pk_error *ask(pk_profile *profile, const struct question *question, pk_write_fn *write, void *context);

/* Frees an error that only says that the input or the question will not do, and returns any other. */
pk_error *unless_refusal(pk_error *error);

/* Asks every `step`th question from `first` on, and passes over those that are refused. */
pk_error *ask_many(pk_profile *profile, size_t first, size_t step, pk_write_fn *write, void *context);

/* For AUTO(). */
void release_options(pk_options **options);
void release_profile(pk_profile **profile);
void release_table(pk_table **table);
