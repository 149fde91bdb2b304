/* What a comparison says besides its rows: whether like is compared with like, and what changed most. */
#pragma once

#include "compare/pairing.h"

/* The old and new value of a pair, each the median of its repetitions. */
struct change {
    double old, new;
};

/* Starts the heading with what makes the sides unlike, if anything does, and gives a note for it. `*undecided` is then
 * why no gate can pass, or NULL; it is the table's. */
pk_error *diff_check_sides(const struct pairing *pairing, const char **undecided);

/* `is_noise` says that the total's change is within the noise of the repetitions, or of the sampling. */
void diff_write_heading(const struct pairing *pairing, struct change total, bool is_noise);
