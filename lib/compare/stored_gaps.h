/* The account of stored runs, for a gate on history or on a query. */
#pragma once

#include "store/store.h"
#include "table/table.h"

/* Adds the gaps of a run's inputs with these contents to a table's account. */
pk_error *table_add_stored_gaps(pk_table *table, const struct store *store, int64_t run, unsigned contents);
