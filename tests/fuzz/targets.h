/* The fuzz targets. Each has a directory of its name in corpus/. */
#pragma once

#include "tests/trust/exercise.h"

struct target {
    const char *name;
    const char *settings;  /* NULL for the store, whose input is a list of edits */
    const char *companion; /* a file that is loaded with every input */
};

extern const struct target targets[];
extern const size_t target_count;

/* Loads the input and asks every `step`th question, which ones depending on the input. A refusal is no error. */
pk_error *target_run(const struct target *target, struct span input, size_t step, bool *loaded);

/* Writes a store of one run with every kind of input, and then applies the edits. An edit is four bytes: a column of
 * any table, a row (two bytes), and an awkward value to put there. */
pk_error *write_edited_store(const char *path, struct span edits);
