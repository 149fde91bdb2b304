/* A program's errors and leaks, each at the line to fix. */
#pragma once

#include "model/leaks.h"
#include "query/query.h"

enum {
    PART_RECORDS = 1 << 5,
    PART_LEAK_TREE = 1 << 8,
    PART_STACK_TEXT = LOCAL_PART(0),
    PART_PROCESSES = LOCAL_PART(1),
};

DERIVED_TABLE(record, 1, NULL, id, rank, kind, message, function, file, line, object, pid, records, occurrences, bytes,
              blocks, leak, stack, stacks);
DERIVED_TABLE(process, 1, NULL, id, pid, command, errors, contexts, in_use, allocs, frees, allocated, definite,
              indirect, possible, reachable);

extern const struct family defects_family;
extern const struct view memcheck_view;

/* What stands for the function of a record that has no frame. */
#define NO_STACK "[no stack]"

pk_error *derive_records(const struct deriving *deriving);
pk_error *derive_leak_tree(const struct deriving *deriving);

void defects_find_gaps(struct builder *builder);

/* What all the records and processes add up to. */
struct findings {
    int64_t errors, leaks; /* printed records */
    int64_t leaked[LEAK_KINDS];
    int64_t indirect;      /* by the processes' own figures */
    int64_t allocs, frees; /* UNKNOWN if no process says */
    bool has_leak_row;
    bool unplaced;       /* lost bytes that no record accounts for */
    uint32_t leaker;     /* the node of a process that has a loss record */
    bool several_leaked; /* another has one too */
};

pk_error *memcheck_findings(const struct facts *facts, struct findings *findings);

pk_error *memcheck_head(struct query *query);
gap_test defects_gap_matters;
pk_error *memcheck_lay_out(struct query *query);
