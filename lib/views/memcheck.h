/* What the memcheck view says of a whole run, and how it shows a record to a person. */
#pragma once

#include "views/view.h"

/* The kinds of leak in the order of METRIC_DEFINITE onwards: as the XML spells each, and in words. */
enum { KINDS_OF_LEAK = METRIC_REACHABLE - METRIC_DEFINITE + 1 };
extern const char *const kinds_of_leak[KINDS_OF_LEAK][2];

/* The position of a record's kind among those, or KINDS_OF_LEAK. */
size_t kind_of_leak(struct span kind);

pk_error *memcheck_head(struct query *query);
pk_error *memcheck_lay_out(struct query *query);
