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

/* Writes the store of the input that the first byte picks, and applies the first few edits that follow. An edit is four
 * bytes: a column of any table that has rows (two bytes), a row, and an awkward value to put there. */
pk_error *write_edited_store(const char *path, struct span edits);
