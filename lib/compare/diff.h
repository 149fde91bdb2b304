#pragma once

#include "compare/pairing.h"

/* The list ends with a column that has no name. */
extern const struct column diff_columns[];

/* Gives each profile of a side to pairing_add(). */
typedef pk_error *side_reader(void *source, struct pairing *pairing, enum side side);

pk_error *diff_sides(side_reader *read_side, void *const sides[SIDES], const pk_options *options, pk_table **table);
