/* A family is a kind of facts. Formats of one family feed the same views. */
#pragma once

#include "base/error.h"

/* The values are stored. */
enum family {
    FAMILY_PROFILE = 1 << 0,
    FAMILY_PHASES = 1 << 1,
    FAMILY_PASSES = 1 << 2,
    FAMILY_TASKS = 1 << 3,
    FAMILY_MEMCHECK = 1 << 4,
    FAMILY_SIZE = 1 << 5,
    FAMILY_BUILD = FAMILY_PHASES | FAMILY_PASSES | FAMILY_TASKS,
    FAMILY_ANY = (1 << 6) - 1,
};

/* Facts that cost time or memory to keep, and that readers skip unless a view wants them. */
enum detail {
    DETAIL_LINES = 1 << 0,  /* the cost of each source line */
    DETAIL_EVENTS = 1 << 1, /* a trace's headers, templates and functions */
    DETAIL_NAMES = 1 << 2,  /* the names of a gmon.out's functions, for which it needs its binary */
    DETAIL_ALL = (1 << 3) - 1,
};

/* What a command needs from a load. */
struct need {
    const char *command;
    unsigned families, details;
    const char *lacking; /* "no ...; how to produce some" */
};

/* An unknown command is a usage error. */
pk_error *need_of(const char *command, const struct need **need);

/* The view to show for inputs of these families when none is asked for. */
const char *natural_view(unsigned families);

/* The details that grouping by this key needs. The key may be NULL. */
unsigned details_of_key(const char *key);
