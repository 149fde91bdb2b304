/* The end of a file: the records that count become facts, and stand in for the summaries that are missing. */
#include "formats/memcheck/recorded.h"

#include <assert.h>

static void add_to_sums(struct builder *builder, const struct defect *defect, bool is_current, struct recorded *sums)
{
    if (defect->leak != NOT_A_LEAK) {
        sums->records[defect->leak] += defect->printed;
        builder_fits(builder, amount_add(&sums->bytes[defect->leak], defect->bytes) &&
                                  amount_add(&sums->blocks[defect->leak], defect->blocks) &&
                                  amount_add(&sums->indirect, defect->indirect));
        return;
    }
    sums->contexts += defect->printed;
    sums->contexts_before_exec += is_current ? 0 : defect->printed;
    sums->errors = amount_capped_sum(sums->errors, amount_or_zero(defect->occurrences));
    sums->uncounted |= defect->occurrences == UNKNOWN;
}

/* An older Valgrind lists the descriptors that a process inherited, its own log among them, and calls none an error. */
static bool counts(const struct process *process, const struct record *record, const struct recorded *sums)
{
    if (record->is_inherited)
        return process->counts_inherited ||
               FIGURE(process, METRIC_CONTEXTS) > sums->contexts + process_leak_errors(process);
    return record->defect.leak == NOT_A_LEAK || record->check == process->check;
}

static int64_t emit_record(struct records *records, uint32_t id, struct recorded *sums)
{
    struct builder *builder = records->builder;
    const struct record *record = &records->set.at[id];
    const struct process *process = &records->processes.at[record->process];
    if (!counts(process, record, sums))
        return 0;
    struct defect defect = record->defect;
    defect.tool = process->tool;
    /* Text counts each record only under -s; but as many errors as contexts means once each. */
    if (defect.occurrences == UNKNOWN && id >= process->since_exec && FIGURE(process, METRIC_ERRORS) != UNKNOWN &&
        FIGURE(process, METRIC_ERRORS) == FIGURE(process, METRIC_CONTEXTS))
        defect.occurrences = defect.printed;
    if (record->later_message)
        defect.message = builder_text(builder, text_span(&records->later_messages.at[record->later_message]));
    add_defect_node(builder, sums->node, id, &defect, &records->stacks);
    add_to_sums(builder, &defect, id >= process->since_exec, sums);
    return defect.printed;
}

/* Bytes that only the leak summary has get a row of their own. */
static void emit_unlisted_leaks(struct builder *builder, const struct process *process, const struct recorded *sums)
{
    for (enum leak_kind kind = LEAK_DEFINITE; kind < LEAK_KINDS; kind++) {
        int64_t bytes = FIGURE(process, METRIC_DEFINITE + (unsigned)kind), blocks = process->leaked_blocks[kind];
        if (bytes <= sums->bytes[kind])
            continue;
        struct defect rest = unlisted_leak(builder, kind, bytes - sums->bytes[kind],
                                           blocks == UNKNOWN ? UNKNOWN : amount_max(blocks - sums->blocks[kind], 0));
        if (kind == LEAK_INDIRECT && bytes <= sums->indirect)
            rest.message = builder_string(builder, "held by the blocks that are definitely lost");
        add_defect_node(builder, sums->node, 0, &rest, NULL);
    }
}

/* Where there is no summary, as in older XML, the records stand in for the figures that they are sure to cover. */
static void fill_figures(struct process *process, const struct recorded *sums)
{
    if (FIGURE(process, METRIC_INDIRECT) == UNKNOWN && sums->indirect > sums->bytes[LEAK_INDIRECT])
        FIGURE(process, METRIC_INDIRECT) = sums->indirect;
    for (enum leak_kind kind = LEAK_DEFINITE; kind < LEAK_KINDS; kind++)
        if (FIGURE(process, METRIC_DEFINITE + (unsigned)kind) == UNKNOWN &&
            (sums->blocks[kind] || FIGURE(process, METRIC_IN_USE) == 0))
            FIGURE(process, METRIC_DEFINITE + (unsigned)kind) = sums->bytes[kind];
    if (FIGURE(process, METRIC_CONTEXTS) != UNKNOWN)
        return;
    /* As a summary does, the XML's list includes the errors that a child has inherited. */
    bool listed = process->listed_contexts != UNKNOWN;
    FIGURE(process, METRIC_CONTEXTS) =
        (listed ? process->listed_contexts : sums->contexts) + process_leak_errors(process);
    if (listed || !sums->uncounted)
        FIGURE(process, METRIC_ERRORS) =
            amount_capped_sum(listed ? process->listed_errors : sums->errors, process_leak_errors(process));
}

/* Older XML has no summary, and there a process that came to its end has lost no more than its records say. */
static void emit_leak_totals(struct builder *builder, uint32_t input, const struct process *process)
{
    bool has_ended = process->tool == TOOL_MEMCHECK && process->listed_contexts != UNKNOWN;
    for (enum leak_kind kind = LEAK_DEFINITE; kind < LEAK_KINDS; kind++) {
        int64_t bytes = FIGURE(process, METRIC_DEFINITE + (unsigned)kind);
        if (bytes != UNKNOWN ||
            (has_ended && kind != LEAK_REACHABLE && !(process->gaps & (GAP_NO_LEAK_CHECK | GAP_NO_POSSIBLE_LEAKS))))
            add_leak_total(builder, input, kind, amount_or_zero(bytes));
    }
}

static void emit_number(struct builder *builder, uint32_t node, enum attribute_key key, int64_t number)
{
    AUTO(text_free) struct text text = {0};
    if (number)
        text_integer(&text, number);
    builder_allocated(builder, !text.failed);
    builder_attribute(builder,
                      (struct attribute){.node = node, .key = key, .value = builder_text(builder, text_span(&text))});
}

/* `inheritable` is how many errors the file's processes have between them. */
static void emit_process(const struct reading *reading, uint32_t input, struct process *process,
                         const struct recorded *sums, int64_t inheritable)
{
    struct builder *builder = reading->builder;
    int64_t unrecorded = unrecorded_errors(process, sums, inheritable);
    if (unrecorded)
        emit_number(builder, sums->node, ATTRIBUTE_UNRECORDED, unrecorded);
    check_leak_figures(reading, input, process, sums);
    emit_unlisted_leaks(builder, process, sums);
    fill_figures(process, sums);
    emit_leak_totals(builder, input, process);
    for (uint32_t metric = METRIC_ERRORS; metric < METRIC_LINES; metric++)
        builder_amount(builder, sums->node, metric, FIGURE(process, metric));
    if (process->forked || process->parent)
        emit_number(builder, sums->node, ATTRIBUTE_PARENT, process->forked ? 0 : process->parent);
}

void records_finish(struct records *records, const struct reading *reading, uint32_t input)
{
    struct builder *builder = records->builder;
    AUTO(vec_free) VEC(struct recorded) sums = {0};
    if (!builder_allocated(builder, vec_extend(&sums, records->processes.len + 1)))
        return;
    assert(sums.at);
    FOR_IDS (id, records->processes) {
        const struct process *process = &records->processes.at[id];
        sums.at[id].node = add_process_node(builder, input, id, process->pid, process->command, process->tool);
    }
    int64_t count = 0, inheritable = 0;
    bool may_be_runs = false; /* without a banner, another run under the same PID looks like another leak check */
    FOR_IDS (id, records->set)
        count += emit_record(records, id, &sums.at[records->set.at[id].process]);
    FOR_IDS (id, records->processes) {
        const struct process *process = &records->processes.at[id];
        inheritable += sums.at[id].contexts + (process->checked_again ? process_leak_errors(process) : 0);
        may_be_runs |= process->checked_again && !process->command;
    }
    add_record_total(builder, input, count);
    FOR_IDS (id, records->processes)
        emit_process(reading, input, &records->processes.at[id], &sums.at[id], inheritable);
    if (may_be_runs)
        note(reading->options,
             "%s: a process has several leak checks, and only its last counts; if they are separate runs, leave out "
             "Valgrind's -q or give each a file",
             reading->path);
    if (records->processes.len > 1) {
        const struct process *first = &records->processes.at[1];
        builder_describe(builder, input,
                         (struct input){.subject = first->command, .pid = first->pid, .parent_pid = first->parent});
    }
}

void report_early_exit(const struct reading *reading, uint32_t input, uint64_t line)
{
    builder_gap(reading->builder, input, GAP_STOPPED);
    note(reading->options,
         "%s:%" PRIu64 ": Valgrind stopped at the first error, so later ones and the leaks are unknown; to see them, "
         "run it without --exit-on-first-error=yes",
         reading->path, line);
}

void report_signal(const struct reading *reading, uint32_t input, uint64_t line, struct span signal, bool is_worker)
{
    if (span_is(signal, "SIGPIPE") || (is_worker && span_among(signal, "SIGTERM SIGINT SIGHUP"))) {
        note(reading->options, "%s:%" PRIu64 ": a process was stopped by %.*s, which is taken to be its usual end",
             reading->path, line, SPAN_SHOWN(signal));
        return;
    }
    builder_warn(reading->builder, input,
                 "%s:%" PRIu64 ": a process was ended by %.*s, so its later errors are missing and what it still held "
                 "can show as leaked; the stack there says where it was",
                 reading->path, line, SPAN_SHOWN(signal.len ? signal : span_of("a signal")));
}
