/* Solving a profile. It records either calls or stacks, and each kind has its own way. */
#pragma once

#include "families/functions/solved.h"

pk_error *solve_functions(struct solved *solved);
void solved_free(struct solved *solved);

enum solved_use { FOR_STACKS, FOR_LINES };

/* The same for the event that the options choose, with no notes: for a view whose deriving has given them. */
pk_error *solve_again(const struct facts *facts, const pk_options *options, enum solved_use use, struct solved *solved);
