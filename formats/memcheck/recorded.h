/* Whether a process's records agree with its summaries. A log that has lost lines, as to `tail` or to a CI service that
 * leaves out the middle, often shows it in no other way. */
#pragma once

#include "formats/memcheck/records.h"

/* What a process's records add up to. The leaks are those of its last check. */
struct recorded {
    uint32_t node;
    int64_t records[LEAK_KINDS], bytes[LEAK_KINDS], blocks[LEAK_KINDS];
    int64_t indirect;         /* by the messages of the blocks that hold them */
    int64_t contexts, errors; /* without leaks */
    int64_t contexts_before_exec;
    bool uncounted;
};

/* How many distinct errors the process counts that have no record. If it was forked, up to `inheritable` of those
 * are its parent's. */
int64_t unrecorded_errors(const struct process *process, const struct recorded *sums, int64_t inheritable);

/* Records what its leak check left out, and warns if the loss records exceed their summary. */
void check_leak_figures(const struct reading *reading, uint32_t input, const struct process *process,
                        const struct recorded *sums);
