/* What the memcheck view says of a whole run, and how it shows a record to a person. */
#pragma once

#include "views/view.h"

/* The kinds of leak in the order of METRIC_DEFINITE onwards: as the XML spells each, and in words. */
enum { KINDS_OF_LEAK = METRIC_REACHABLE - METRIC_DEFINITE + 1 };
extern const char *const kinds_of_leak[KINDS_OF_LEAK][2];

/* The position of a record's kind among those, or KINDS_OF_LEAK. */
size_t kind_of_leak(struct span kind);

/* What all the records and processes add up to. */
struct findings {
    int64_t errors, leaks; /* printed records */
    int64_t leaked[KINDS_OF_LEAK];
    int64_t indirect;      /* by the processes' own figures */
    int64_t allocs, frees; /* UNKNOWN if no process says */
    bool has_leak_row;
    bool unplaced;       /* lost bytes that no record accounts for */
    bool uncounted;      /* a record whose occurrences are unknown */
    bool unchecked;      /* a process ended with blocks in use, and no leak check */
    uint32_t leaker;     /* the node of a process that has a loss record */
    bool several_leaked; /* another has one too */
};

pk_error *memcheck_findings(const struct facts *facts, struct findings *findings);

pk_error *memcheck_head(struct query *query);
pk_error *memcheck_check_gate(struct query *query);
pk_error *memcheck_lay_out(struct query *query);
