#include "formats/memcheck/recorded.h"

/* Under --show-leak-kinds, loss records that are not printed still count as errors. This is the most there can be. */
static int64_t unshown_leak_errors(const struct process *process, const struct recorded *sums)
{
    if (process->lists_no_leaks || !process->has_heap_summary || !process->command)
        return 0;
    int64_t blocks = 0, shown = 0;
    for (enum leak_kind kind = LEAK_DEFINITE; kind < LEAK_KINDS; kind++) {
        shown += sums->records[kind];
        if ((kind == LEAK_DEFINITE || kind == LEAK_POSSIBLE) && !sums->records[kind])
            blocks = amount_capped_sum(blocks, amount_or_zero(process->leaked_blocks[kind]));
    }
    return process->records_in_check >= shown && shown ? amount_min(blocks, process->records_in_check - shown) : blocks;
}

int64_t unrecorded_errors(const struct process *process, const struct recorded *sums, int64_t inheritable)
{
    if (process->may_inherit)
        return 0;
    int64_t stated = FIGURE(process, METRIC_CONTEXTS);
    if (stated == UNKNOWN || process->unmatched_contexts || process->counts_other_leaks)
        return process->unmatched_contexts;
    int64_t excess = stated - (sums->contexts - sums->contexts_before_exec) - process_leak_errors(process);
    /* --errors-for-leak-kinds can add either of the other kinds. */
    int64_t indirect = process->loss_records[LEAK_INDIRECT], reachable = process->loss_records[LEAK_REACHABLE];
    if (excess <= 0 || excess == indirect || excess == reachable || excess == indirect + reachable)
        return 0;
    excess -= process->forked ? inheritable - sums->contexts : 0;
    return excess > unshown_leak_errors(process, sums) ? excess : 0;
}

/* With -q and -s, Valgrind prints the last line of its summaries and no other. --format vouches for such a log. */
static bool shows_no_leak_check(const struct reading *reading, const struct process *process)
{
    return process->tool == TOOL_MEMCHECK && FIGURE(process, METRIC_ERRORS) != UNKNOWN && !process->has_heap_summary &&
           !process->last_record && !process->check_closed && !reading->options->format;
}

void check_leak_figures(const struct reading *reading, uint32_t input, const struct process *process,
                        const struct recorded *sums)
{
    /* A leak summary has every kind, whichever are shown. */
    uint32_t summed_up = process->check_closed || FIGURE(process, METRIC_IN_USE) == 0
                             ? GAP_NO_LEAK_CHECK | GAP_NO_POSSIBLE_LEAKS | GAP_NO_REACHABLE_BLOCKS
                             : 0;
    builder_gap(reading->builder, input, process->gaps & ~summed_up);
    if (shows_no_leak_check(reading, process))
        builder_gap(reading->builder, input, GAP_NO_LEAK_CHECK);
    for (enum leak_kind kind = LEAK_DEFINITE; kind < LEAK_KINDS; kind++) {
        int64_t stated = FIGURE(process, METRIC_DEFINITE + (unsigned)kind);
        if (stated != UNKNOWN && sums->bytes[kind] > stated && !process->may_inherit)
            builder_contradiction(reading->builder, input,
                                  "%s: the records have %" PRId64 " bytes %s and their summary %" PRId64
                                  ", so the log has lost lines or is mixed with another; save all of it, in a file of "
                                  "its own",
                                  reading->path, sums->bytes[kind], leak_phrases[kind], stated);
    }
}
