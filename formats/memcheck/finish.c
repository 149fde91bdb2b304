/* The end of a file: the records that count become facts, and stand in for the summaries that are missing. */
#include "formats/memcheck/records.h"

#include <assert.h>

/* What a process's records add up to. */
struct recorded {
    uint32_t node;
    int64_t bytes[LEAK_KINDS], blocks[LEAK_KINDS];
    int64_t indirect;         /* by the messages of the blocks that hold them */
    int64_t contexts, errors; /* without leaks */
    bool uncounted;
};

static uint32_t record_node(struct builder *builder, uint32_t input, uint32_t parent, struct record record,
                            uint32_t instance)
{
    struct item item = {ITEM_RECORD, record.message, .category = record.kind,
                        .flags = record.leak == NOT_A_LEAK ? 0U : ITEM_LEAK};
    uint32_t node = builder_node(builder, (struct node){input, parent, builder_item(builder, item), instance});
    builder_amount(builder, node, METRIC_CONTEXTS, record.printed);
    builder_amount(builder, node, METRIC_OCCURRENCES, record.occurrences);
    if (record.leak != NOT_A_LEAK) {
        builder_amount(builder, node, METRIC_BYTES, record.bytes);
        builder_amount(builder, node, METRIC_BLOCKS, record.blocks);
    }
    return node;
}

static void add_to_sums(struct builder *builder, const struct record *record, struct recorded *sums)
{
    if (record->leak != NOT_A_LEAK) {
        builder_fits(builder, amount_add(&sums->bytes[record->leak], record->bytes) &&
                                  amount_add(&sums->blocks[record->leak], record->blocks) &&
                                  amount_add(&sums->indirect, record->indirect));
        return;
    }
    sums->contexts += record->printed;
    sums->errors = amount_capped_sum(sums->errors, amount_or_zero(record->occurrences));
    sums->uncounted |= record->occurrences == UNKNOWN;
}

static int64_t emit_record(struct records *records, uint32_t input, uint32_t id, struct recorded *sums)
{
    struct builder *builder = records->builder;
    struct record record = records->set.at[id];
    const struct process *process = &records->processes.at[record.process];
    if (record.leak != NOT_A_LEAK && record.check != process->check)
        return 0;
    /* Text counts each record only under -s; but as many errors as contexts means once each. */
    if (record.occurrences == UNKNOWN && id >= process->since_exec && FIGURE(process, METRIC_ERRORS) != UNKNOWN &&
        FIGURE(process, METRIC_ERRORS) == FIGURE(process, METRIC_CONTEXTS))
        record.occurrences = record.printed;
    if (record.later_message)
        record.message = builder_text(builder, text_span(&records->later_messages.at[record.later_message]));
    uint32_t node = record_node(builder, input, sums->node, record, id);
    for (uint32_t i = 0; i < record.stack_count; i++) {
        struct node_stack use = records->stacks.at[record.first_stack + i];
        use.node = node;
        builder_node_stack(builder, use);
    }
    add_to_sums(builder, &record, sums);
    return record.printed;
}

/* Bytes that only the leak summary has get a row of their own. */
static void emit_summary_rows(struct builder *builder, uint32_t input, const struct process *process,
                              const struct recorded *sums)
{
    for (enum leak_kind kind = LEAK_DEFINITE; kind < LEAK_KINDS; kind++) {
        int64_t bytes = FIGURE(process, METRIC_DEFINITE + kind), blocks = amount_or_zero(process->leaked_blocks[kind]);
        if (bytes <= sums->bytes[kind])
            continue;
        struct record rest = {.kind = builder_string(builder, leak_kinds[kind]),
                              .leak = kind,
                              .message = builder_string(builder, "in the leak summary only"),
                              .occurrences = UNKNOWN,
                              .bytes = bytes - sums->bytes[kind],
                              .blocks = amount_max(blocks - sums->blocks[kind], 0)};
        record_node(builder, input, sums->node, rest, 0);
    }
}

/* Where there is no summary, as in older XML, the records stand in for the figures that they are sure to cover. */
static void fill_figures(struct process *process, const struct recorded *sums)
{
    if (FIGURE(process, METRIC_INDIRECT) == UNKNOWN && sums->indirect > sums->bytes[LEAK_INDIRECT])
        FIGURE(process, METRIC_INDIRECT) = sums->indirect;
    for (enum leak_kind kind = LEAK_DEFINITE; kind < LEAK_KINDS; kind++)
        if (FIGURE(process, METRIC_DEFINITE + kind) == UNKNOWN &&
            (sums->blocks[kind] || FIGURE(process, METRIC_IN_USE) == 0))
            FIGURE(process, METRIC_DEFINITE + kind) = sums->bytes[kind];
    if (FIGURE(process, METRIC_CONTEXTS) != UNKNOWN)
        return;
    /* As a summary does, the XML's list includes the errors that a child has inherited. */
    bool listed = process->listed_contexts != UNKNOWN;
    FIGURE(process, METRIC_CONTEXTS) = (listed ? process->listed_contexts : sums->contexts) + process->leak_errors;
    if (listed || !sums->uncounted)
        FIGURE(process, METRIC_ERRORS) =
            amount_capped_sum(listed ? process->listed_errors : sums->errors, process->leak_errors);
}

static void emit_process(struct builder *builder, uint32_t input, struct process *process, const struct recorded *sums,
                         struct text *scratch)
{
    emit_summary_rows(builder, input, process, sums);
    fill_figures(process, sums);
    for (uint32_t metric = METRIC_ERRORS; metric < METRIC_LINES; metric++)
        builder_amount(builder, sums->node, metric, FIGURE(process, metric));
    if (!process->forked && !process->parent)
        return;
    scratch->len = 0;
    if (!process->forked)
        text_integer(scratch, process->parent);
    builder_allocated(builder, !scratch->failed);
    builder_attribute(builder,
                      (struct attribute){sums->node, ATTRIBUTE_PARENT, builder_text(builder, text_span(scratch))});
}

void records_finish(struct records *records, const struct reading *reading, uint32_t input)
{
    struct builder *builder = records->builder;
    AUTO(vec_free) VEC(struct recorded) sums = {0};
    AUTO(text_free) struct text scratch = {0};
    if (!builder_allocated(builder, vec_extend(&sums, records->processes.len + 1)))
        return;
    assert(sums.at);
    FOR_IDS (id, records->processes) {
        const struct process *process = &records->processes.at[id];
        uint32_t item = builder_item(builder, (struct item){ITEM_PROCESS, process->command, .serial = id});
        sums.at[id].node = builder_node(builder, (struct node){input, 0, item, process->pid});
    }
    int64_t count = 0;
    bool may_be_runs = false; /* without a banner, another run under the same PID looks like another leak check */
    FOR_IDS (id, records->set)
        count += emit_record(records, input, id, &sums.at[records->set.at[id].process]);
    FOR_IDS (id, records->processes) {
        emit_process(builder, input, &records->processes.at[id], &sums.at[id], &scratch);
        may_be_runs |= records->processes.at[id].checked_again && !records->processes.at[id].command;
    }
    if (may_be_runs)
        note(reading->options,
             "%s: a process has several leak checks, and only its last counts; if they are separate runs, leave out "
             "Valgrind's -q or give each a file",
             reading->path);
    text_id unit = builder_string(builder, "records");
    builder_whole(builder, input, builder_metric(builder, (struct metric){unit, CONTENT_DEFECTS, unit, 1}), count);
    if (records->processes.len > 1)
        builder_describe(builder, input, (struct input){.subject = records->processes.at[1].command});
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
