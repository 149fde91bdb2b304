#include "formats/timers/timers.h"

void timers_whole(struct builder *builder, uint32_t input, text_id report, int64_t wall)
{
    struct metric metric = {report, CONTENT_PASSES, builder_facts(builder)->metrics.at[METRIC_TIME].unit, SECOND};
    builder_whole(builder, input, builder_metric(builder, metric), wall);
}

void timers_row(struct builder *builder, uint32_t item, struct times times)
{
    uint32_t node = builder_node(builder, (struct node){.item = item});
    builder_amount(builder, node, METRIC_TIME, times.wall);
    builder_amount(builder, node, METRIC_USER, times.user);
    builder_amount(builder, node, METRIC_SYSTEM, times.system);
}

/* Up to LLVM 15, two rows of the new pass manager contain most of the others. */
uint32_t timers_pass_flags(struct span name)
{
    return ITEM_MAIN |
           (span_among(name, "ModuleInlinerWrapperPass DevirtSCCRepeatedPass") ? ITEM_WRAPPER : ITEM_IN_TREE);
}
