/* Header lines, which also divide a file into parts. */
#pragma once

#include "formats/callgrind/state.h"

/* Returns false for a key that the format does not have. */
bool callgrind_header(struct callgrind *reader, struct span key, struct span value);

/* Checks the last part, and sets what could only be known at the end. */
void callgrind_end(struct callgrind *reader);
