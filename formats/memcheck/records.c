#include "formats/memcheck/records.h"

#include <assert.h>

void process_start_check(struct process *process)
{
    process->check++;
    process->last_record = 0;
    process->check_closed = false;
    for (size_t kind = 0; kind < LEAK_KINDS; kind++)
        FIGURE(process, METRIC_DEFINITE + kind) = process->leaked_blocks[kind] = UNKNOWN;
}

void process_start_summary(struct process *process)
{
    if (process->check_closed)
        process_start_check(process);
    process->check_closed = true;
}

uint32_t records_process(struct records *records, uint32_t pid)
{
    struct process process = {.pid = pid};
    for (size_t i = 0; i < COUNT_OF(process.figures); i++)
        process.figures[i] = UNKNOWN;
    process_start_check(&process);
    bool added =
        vec_extend(&records->processes, 1) && vec_extend(&records->set, 1) && vec_push(&records->processes, process);
    return builder_need(records->builder, added) ? (uint32_t)records->processes.len - 1 : 0;
}

static struct record key_of(struct records *records, uint32_t process, const struct draft *draft, struct span kind,
                            enum leak_kind leak)
{
    struct builder *builder = records->builder;
    text_id message = leak == NOT_A_LEAK ? builder_text(builder, draft_headline(draft)) : 0;
    return (struct record){process,
                           builder_text(builder, leak == NOT_A_LEAK ? kind : span_of(leak_kinds[leak])),
                           message,
                           {(uint32_t)draft->addresses, (uint32_t)(draft->addresses >> 32)},
                           message,
                           .leak = leak,
                           .occurrences = UNKNOWN};
}

uint32_t records_find(struct records *records, uint32_t process, const struct draft *draft, struct span kind)
{
    struct record key = key_of(records, process, draft, kind, parse_leak(draft_headline(draft)).kind);
    return set_find(&records->set, &key);
}

static void keep_stacks(struct records *records, struct record *record, const struct draft *draft)
{
    struct builder *builder = records->builder;
    struct span words = text_span(&draft->words);
    span_until(&words, '\n');
    record->first_stack = (uint32_t)records->stacks.len;
    for (size_t start = 0, end; start <= draft->steps.len; start = end + 1) {
        struct node_stack use = {.position = record->stack_count,
                                 .caption = start ? builder_text(builder, span_until(&words, '\n')) : 0};
        for (end = start; end < draft->steps.len && draft->steps.at[end].item;)
            end++;
        for (size_t i = end; i-- > start;)
            use.stack =
                builder_stack(builder, (struct stack){use.stack, draft->steps.at[i].item, draft->steps.at[i].line});
        record->stack_count += builder_need(builder, vec_push(&records->stacks, use));
    }
}

static void keep_leak_message(struct records *records, struct record *record, struct span message)
{
    struct builder *builder = records->builder;
    if (!record->message) {
        record->message = builder_text(builder, message);
        return;
    }
    if (!record->later_message) {
        size_t id = records->later_messages.len + !records->later_messages.len;
        if (!builder_need(builder, vec_extend(&records->later_messages, id + 1)))
            return;
        record->later_message = (uint32_t)id;
    }
    struct text *later = &records->later_messages.at[record->later_message];
    later->len = 0;
    text_add(later, message);
    builder_need(builder, !later->failed);
}

/* The records of one check rise in number, and end at its summary. */
static void add_leak(struct records *records, struct record *record, struct leak leak)
{
    struct process *process = &records->processes.at[record->process];
    if (process->check_closed || (leak.number != UNKNOWN && leak.number <= process->last_record))
        process_start_check(process);
    process->last_record = amount_max(process->last_record, leak.number);
    if (record->check != process->check)
        record->printed = record->bytes = record->blocks = 0;
    record->check = process->check;
    record->occurrences = record->printed + 1;
    builder_fits(records->builder, amount_add(&record->bytes, leak.bytes) && amount_add(&record->blocks, leak.blocks));
}

uint32_t records_add(struct records *records, uint32_t process, const struct draft *draft, struct span kind)
{
    struct span headline = draft_headline(draft);
    struct leak leak = parse_leak(headline);
    struct record key = key_of(records, process, draft, kind, leak.kind);
    uint32_t id = set_add(&records->set, &key);
    struct record *record = &records->set.at[id];
    if (!builder_need(records->builder, id != 0))
        return 0;
    if (!record->stack_count)
        keep_stacks(records, record, draft);
    if (leak.kind != NOT_A_LEAK) {
        add_leak(records, record, leak);
        keep_leak_message(records, record, headline);
    }
    record->printed++;
    return id;
}

/* What a process's records add up to. */
struct recorded {
    uint32_t node;
    int64_t bytes[LEAK_KINDS], blocks[LEAK_KINDS];
    int64_t contexts, errors;
    bool uncounted;
};

static uint32_t record_node(struct builder *builder, uint32_t input, uint32_t parent, struct record record,
                            uint32_t instance)
{
    struct item item = {ITEM_RECORD, record.message, .object = record.kind,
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

static int64_t emit_record(struct records *records, uint32_t input, uint32_t id, struct recorded *sums)
{
    struct builder *builder = records->builder;
    struct record record = records->set.at[id];
    const struct process *process = &records->processes.at[record.process];
    if (record.leak != NOT_A_LEAK && record.check != process->check)
        return 0;
    /* Text counts each record only under -s; but as many errors as contexts means once each. */
    if (record.occurrences == UNKNOWN && FIGURE(process, METRIC_ERRORS) != UNKNOWN &&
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
    if (record.leak != NOT_A_LEAK)
        builder_fits(builder, amount_add(&sums->bytes[record.leak], record.bytes) &&
                                  amount_add(&sums->blocks[record.leak], record.blocks));
    if (record.leak != LEAK_INDIRECT && record.leak != LEAK_REACHABLE) {
        sums->contexts += record.printed;
        sums->errors = amount_capped_sum(sums->errors, amount_or_zero(record.occurrences));
        sums->uncounted |= record.occurrences == UNKNOWN;
    }
    return record.printed;
}

/* Bytes that only the summary has get a row of their own. Where there is no summary, as in older XML, the records
 * stand in for the figures that they are sure to cover. */
static void emit_figures(struct builder *builder, uint32_t input, struct process *process, const struct recorded *sums)
{
    for (enum leak_kind kind = LEAK_DEFINITE; kind < LEAK_KINDS; kind++) {
        int64_t *bytes = &FIGURE(process, METRIC_DEFINITE + kind);
        if (*bytes == UNKNOWN && (sums->blocks[kind] || FIGURE(process, METRIC_IN_USE) == 0))
            *bytes = sums->bytes[kind];
        if (*bytes <= sums->bytes[kind])
            continue;
        struct record rest = {.kind = builder_string(builder, leak_kinds[kind]),
                              .leak = kind,
                              .message = builder_string(builder, "in the leak summary only"),
                              .occurrences = UNKNOWN,
                              .bytes = *bytes - sums->bytes[kind],
                              .blocks =
                                  amount_max(amount_or_zero(process->leaked_blocks[kind]) - sums->blocks[kind], 0)};
        record_node(builder, input, sums->node, rest, 0);
    }
    if (FIGURE(process, METRIC_CONTEXTS) == UNKNOWN) {
        FIGURE(process, METRIC_CONTEXTS) = sums->contexts;
        FIGURE(process, METRIC_ERRORS) = sums->uncounted ? UNKNOWN : sums->errors;
    }
    for (uint32_t metric = METRIC_ERRORS; metric < METRIC_LINES; metric++)
        builder_amount(builder, sums->node, metric, FIGURE(process, metric));
}

void records_finish(struct records *records, uint32_t input)
{
    struct builder *builder = records->builder;
    AUTO(vec_free) VEC(struct recorded) sums = {0};
    if (!builder_need(builder, vec_extend(&sums, records->processes.len + 1)))
        return;
    assert(sums.at);
    FOR_IDS (id, records->processes) {
        const struct process *process = &records->processes.at[id];
        uint32_t item = builder_item(builder, (struct item){ITEM_PROCESS, process->command, .serial = id});
        sums.at[id].node = builder_node(builder, (struct node){input, 0, item, process->pid});
    }
    int64_t count = 0;
    FOR_IDS (id, records->set)
        count += emit_record(records, input, id, &sums.at[records->set.at[id].process]);
    FOR_IDS (id, records->processes)
        emit_figures(builder, input, &records->processes.at[id], &sums.at[id]);
    text_id unit = builder_string(builder, "records");
    builder_whole(builder, input, builder_metric(builder, (struct metric){unit, FAMILY_MEMCHECK, unit, 1}), count);
    if (records->processes.len > 1)
        builder->facts.inputs.at[input].subject = records->processes.at[1].command;
}

void records_free(struct records *records)
{
    vec_free(&records->processes);
    set_free(&records->set);
    vec_free(&records->stacks);
    FOR_IDS (id, records->later_messages)
        text_free(&records->later_messages.at[id]);
    vec_free(&records->later_messages);
}
