/* What the functions on the store and those for queries share. */
#pragma once

#include "store/store.h"
#include "table/table.h"

/* Passes on the warnings about all of a profile's inputs. */
pk_error *announce_inputs(pk_profile *profile, const pk_options *options);

/* Opens the store for reading, with public views that show the runs which the options choose. */
pk_error *open_with_views(const pk_options *options, struct store *store, amount_vec *ids);

pk_error *add_stored_gaps(pk_table *table, const struct store *store, const amount_vec *ids, unsigned contents);

/* For a table that no view describes: takes gaps out of its account. */
void disregard_gaps(pk_table *table, uint32_t gaps);
