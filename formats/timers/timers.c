#include "formats/timers/timers.h"

void timers_whole(struct builder *builder, uint32_t input, text_id report, int64_t wall)
{
    struct metric metric = {.name = report,
                            .content = CONTENT_PASSES,
                            .unit = builder_facts(builder)->metrics.at[METRIC_TIME].unit,
                            .scale = SECOND};
    builder_whole(builder, input, builder_metric(builder, metric), wall);
}

void timers_total(struct log *log, uint32_t input, text_id report, struct times total)
{
    uint32_t item = builder_item(log->builder, (struct item){.kind = ITEM_REPORT, .name = report});
    timers_whole(log->builder, input, report, amount_or_zero(total.wall));
    pending_table_row(&log->pending, (struct table_row){.input = input, .item = item, .times = total});
}

/* Up to LLVM 15, two rows of the new pass manager contain most of the others. */
uint32_t timers_pass_flags(struct span name)
{
    return ITEM_MAIN |
           (span_among(name, "ModuleInlinerWrapperPass DevirtSCCRepeatedPass") ? ITEM_WRAPPER : ITEM_IN_TREE);
}
