#include "formats/memcheck/records.h"

void process_start_check(struct process *process)
{
    process->check++;
    process->checked_again |= process->last_record > 0;
    process->last_record = process->records_in_check = 0;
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
    struct process process = {.pid = pid, .listed_errors = UNKNOWN, .listed_contexts = UNKNOWN};
    for (size_t i = 0; i < COUNT_OF(process.figures); i++)
        process.figures[i] = UNKNOWN;
    process_start_check(&process);
    bool added =
        vec_extend(&records->processes, 1) && vec_extend(&records->set, 1) && vec_push(&records->processes, process);
    return builder_allocated(records->builder, added) ? (uint32_t)records->processes.len - 1 : 0;
}

static struct record key_of(struct records *records, uint32_t process, const struct draft *draft, struct span kind,
                            enum leak_kind leak)
{
    struct builder *builder = records->builder;
    text_id message = leak == NOT_A_LEAK ? builder_text(builder, draft_headline(draft)) : 0;
    text_id kind_id = builder_text(builder, leak == NOT_A_LEAK ? kind : span_of(leak_kinds[leak]));
    return (struct record){.process = process,
                           .kind = kind_id,
                           .error_message = message,
                           .addresses = {(uint32_t)draft->addresses, (uint32_t)(draft->addresses >> 32)},
                           .defect = {.kind = kind_id, .message = message, .leak = leak, .occurrences = UNKNOWN}};
}

uint32_t records_find(struct records *records, uint32_t process, const struct draft *draft, struct span kind)
{
    struct record key = key_of(records, process, draft, kind, parse_leak(draft_headline(draft)).kind);
    return set_find(&records->set, &key);
}

static void keep_leak_message(struct records *records, struct record *record, struct span message)
{
    struct builder *builder = records->builder;
    if (!record->defect.message) {
        record->defect.message = builder_text(builder, message);
        return;
    }
    if (!record->later_message) {
        size_t id = records->later_messages.len + !records->later_messages.len;
        if (!builder_allocated(builder, vec_extend(&records->later_messages, id + 1)))
            return;
        record->later_message = (uint32_t)id;
    }
    struct text *later = &records->later_messages.at[record->later_message];
    later->len = 0;
    text_add(later, message);
    builder_allocated(builder, !later->failed);
}

/* The records of one check rise in number, and end at its summary. */
static void add_leak(struct records *records, struct record *record, struct leak leak)
{
    struct process *process = &records->processes.at[record->process];
    if (process->check_closed || (leak.number != UNKNOWN && leak.number <= process->last_record))
        process_start_check(process);
    struct defect *sum = &record->defect;
    process->loss_records[leak.kind]++;
    process->records_in_check = leak.out_of;
    process->last_record = amount_max(process->last_record, leak.number);
    if (record->check != process->check)
        sum->printed = sum->bytes = sum->blocks = sum->indirect = 0;
    record->check = process->check;
    sum->occurrences = sum->printed + 1;
    builder_fits(records->builder, amount_add(&sum->bytes, leak.bytes) && amount_add(&sum->blocks, leak.blocks) &&
                                       amount_add(&sum->indirect, leak.indirect));
}

uint32_t records_add(struct records *records, uint32_t process, const struct draft *draft, struct span kind)
{
    struct span headline = draft_headline(draft);
    struct leak leak = parse_leak(headline);
    struct record key = key_of(records, process, draft, kind, leak.kind);
    uint32_t id = set_add(&records->set, &key);
    struct record *record = &records->set.at[id];
    if (!builder_allocated(records->builder, id != 0))
        return 0;
    if (!record->defect.stack_count)
        defect_keep_stacks(records->builder, &record->defect, draft, &records->stacks);
    if (leak.kind != NOT_A_LEAK) {
        add_leak(records, record, leak);
        keep_leak_message(records, record, headline);
    }
    record->defect.printed++;
    return id;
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
