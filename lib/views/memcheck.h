/* What the memcheck view says of a whole run, and how it shows a record to a person. */
#pragma once

#include "model/leaks.h"
#include "views/view.h"

/* What all the records and processes add up to. */
struct findings {
    int64_t errors, leaks; /* printed records */
    int64_t leaked[LEAK_KINDS];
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
