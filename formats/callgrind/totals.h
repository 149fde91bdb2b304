/* Holding a part's costs against the totals that it states. */
#pragma once

#include "formats/callgrind/state.h"

/* Each takes the value of its header line. */
void callgrind_take_totals(struct callgrind *reader, struct span figures);
void callgrind_take_summary(struct callgrind *reader, struct span figures);

/* For a record that follows the line that ended the part. */
void callgrind_reopen_part(struct callgrind *reader);

/* At the end of a part: says if it is cut short, or contradicts itself. */
void callgrind_check_part(struct callgrind *reader);

/* `sign` is how the cut shows, such as "it ends in the middle of a call". */
void callgrind_warn_of_cut(struct callgrind *reader, const char *sign);
