#include "formats/sanitizer/findings.h"

uint32_t findings_process(struct findings *findings, struct builder *builder, uint32_t pid, enum tool tool)
{
    struct checked_process process = {.pid = pid, .tool = tool};
    uint32_t id = set_add(&findings->processes, &process);
    builder_allocated(builder, id != 0);
    return id;
}

/* A check reports again all that the one before it found, so its figures replace those. A leak that it leaves out
 * stays, as the two can be different runs with one PID. */
static void add_leak(struct builder *builder, struct finding *finding, uint32_t leak_check, const struct draft *draft,
                     const struct defect *leak)
{
    struct defect *sum = &finding->defect;
    if (finding->leak_check != leak_check) {
        sum->printed = sum->bytes = sum->blocks = 0;
        sum->message = builder_text(builder, draft_headline(draft));
    }
    finding->leak_check = leak_check;
    builder_fits(builder, amount_add(&sum->bytes, leak->bytes) && amount_add(&sum->blocks, leak->blocks));
}

void findings_add(struct findings *findings, struct builder *builder, uint32_t process, const struct draft *draft,
                  struct defect defect)
{
    struct finding key = {.process = process,
                          .kind = defect.kind,
                          .stack = {(uint32_t)draft->addresses, (uint32_t)(draft->addresses >> 32)},
                          .defect = {.kind = defect.kind, .tool = defect.tool, .leak = defect.leak}};
    uint32_t id = process ? set_add(&findings->set, &key) : 0;
    if (!builder_allocated(builder, id != 0))
        return;
    struct finding *finding = &findings->set.at[id];
    if (!finding->defect.stack_count) {
        finding->defect.message = builder_text(builder, draft_headline(draft));
        defect_keep_stacks(builder, &finding->defect, draft, &findings->stacks);
    }
    if (defect.leak != NOT_A_LEAK)
        add_leak(builder, finding, findings->processes.at[process].leak_checks, draft, &defect);
    finding->defect.occurrences = ++finding->defect.printed;
}

static void add_process(struct builder *builder, uint32_t input, uint32_t id, struct checked_process *process)
{
    process->node = add_process_node(builder, input, id, process->pid, 0, process->tool);
    builder_amount(builder, process->node, METRIC_ERRORS, 0);
    builder_amount(builder, process->node, METRIC_CONTEXTS, 0);
    if (process->stopped)
        builder_gap(builder, input, GAP_STOPPED);
    if (process->leak_checks) {
        builder_amount(builder, process->node, METRIC_DEFINITE, process->unlisted_bytes);
        builder_amount(builder, process->node, METRIC_INDIRECT, 0);
    }
    if (process->unlisted_bytes) {
        struct defect rest = unlisted_leak(builder, LEAK_DEFINITE, process->unlisted_bytes, process->unlisted_blocks);
        rest.tool = TOOL_LSAN;
        add_defect_node(builder, process->node, 0, &rest, NULL);
        add_leak_total(builder, input, LEAK_DEFINITE, rest.bytes);
    }
}

void findings_finish(struct findings *findings, struct builder *builder, uint32_t input)
{
    int64_t records = 0;
    FOR_IDS (id, findings->set)
        records += findings->set.at[id].defect.printed;
    add_record_total(builder, input, records);
    add_leak_total(builder, input, LEAK_DEFINITE, 0);
    add_leak_total(builder, input, LEAK_INDIRECT, 0);
    FOR_IDS (id, findings->processes)
        add_process(builder, input, id, &findings->processes.at[id]);
    FOR_IDS (id, findings->set) {
        const struct defect *defect = &findings->set.at[id].defect;
        uint32_t process = findings->processes.at[findings->set.at[id].process].node;
        add_defect_node(builder, process, id, defect, &findings->stacks);
        builder_amount(builder, process, METRIC_ERRORS, defect->printed);
        builder_amount(builder, process, METRIC_CONTEXTS, 1);
        if (defect->leak != NOT_A_LEAK) {
            builder_amount(builder, process, METRIC_DEFINITE + (unsigned)defect->leak, defect->bytes);
            add_leak_total(builder, input, defect->leak, defect->bytes);
        }
    }
}

void findings_free(struct findings *findings)
{
    set_free(&findings->processes);
    set_free(&findings->set);
    vec_free(&findings->stacks);
}
