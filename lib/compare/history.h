#pragma once

#include "query/view.h"

/* The list ends with a column that has no name. */
extern const struct column history_columns[];

/* As pk_store_history(). */
pk_error *history_of(const struct catalog *catalog, const pk_options *options, pk_table **table);
