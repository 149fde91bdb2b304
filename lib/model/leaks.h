/* The kinds of leak that Memcheck tells apart. */
#pragma once

#include "base/span.h"

/* The most surely lost first, which is the order of METRIC_DEFINITE onwards. */
enum leak_kind { LEAK_DEFINITE, LEAK_INDIRECT, LEAK_POSSIBLE, LEAK_REACHABLE, LEAK_KINDS, NOT_A_LEAK = LEAK_KINDS };

/* Each kind as the XML spells it, and as the text does. */
extern const char *const leak_kinds[LEAK_KINDS], *const leak_phrases[LEAK_KINDS];

/* The kind that the XML spells so, or NOT_A_LEAK. */
enum leak_kind kind_of_leak(struct span kind);
