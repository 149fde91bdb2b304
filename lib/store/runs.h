/* Choosing among the stored runs. Ids come oldest first. */
#pragma once

#include "store/store.h"

/* A number with fewer digits is a run's id, and so can be no label. One with more is a commit's short hash. */
enum { DIGITS_OF_A_LABEL = 6 };

/* The runs with this label, or all for NULL, that have every --tag; and of those the --last few. There may be none. */
pk_error *store_choose_runs(const struct store *store, const char *label, const pk_options *options, amount_vec *ids);

/* The same for what follows an @, which may be an id too. It is an error if there is none. */
pk_error *store_find_runs(const struct store *store, const char *run, const pk_options *options, amount_vec *ids);

/* Whether the options choose some runs and not others. */
static inline bool chooses_runs(const pk_options *options)
{
    return options->only_label || options->tags || options->last;
}
