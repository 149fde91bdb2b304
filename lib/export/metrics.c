#include "export/metrics.h"

pk_error *export_each_metric(const struct export *export, metric_fn *take, void *context)
{
    const struct flow blank = {.nodes = NODE_FOR_EACH_ITEM, .wanted = FLOW_LINES | FLOW_STACKS};
    AUTO(flow_free) struct flow first = blank;
    TRY(flow_load(export->profile, export->options, &first));
    TRY(take(context, &first, export->options, 0));
    pk_options quiet = *export->options;
    quiet.on_message = NULL;
    uint32_t position = 1;
    for (size_t i = 0; i < first.metrics.len && !export->options->metric; i++) {
        if (first.metrics.at[i] == first.basis.metric)
            continue;
        AUTO(flow_free) struct flow flow = blank;
        quiet.metric = flow_text(&first, first.metrics.at[i]).at;
        TRY(flow_load_any(export->profile, &quiet, &flow));
        if (export->needs_stacks && flow.infers_stacks && flow_has_negative_costs(&flow))
            note(export->options, "%s is not exported, since inferred stacks cannot hold its negative costs",
                 quiet.metric);
        else
            TRY(take(context, &flow, &quiet, position++));
    }
    return NULL;
}

const char *export_unit(const struct flow *flow)
{
    static const char *const units[] = {"nanoseconds", "billionths", "bytes"};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(flow_raw_unit(flow), units[i]) == 0)
            return units[i];
    return "count";
}

pk_error *export_add(amounts *table, uint32_t position, uint32_t row, int64_t amount)
{
    TRY_ALLOC(vec_extend(table, (size_t)position + 1) && vec_extend(&table->at[position], (size_t)row + 1));
    return amount_add(&table->at[position].at[row], amount) ? NULL : error_overflow();
}
