/* The two options that passes are derived with: --input and --metric. */
#include "families/builds/passes.h"

pk_error *file_filter_start(struct file_filter *filter, const struct deriving *deriving)
{
    *filter = (struct file_filter){.deriving = deriving};
    return pattern_compile(&filter->pattern, "--input", deriving->options->input);
}

bool file_filter_keeps(struct file_filter *filter, text_id file)
{
    if (!filter->pattern.given)
        return true;
    struct file_verdict verdict = {.file = file};
    uint32_t id = set_find(&filter->verdicts, &verdict);
    if (id)
        return filter->verdicts.at[id].kept;
    verdict.kept = pattern_matches(&filter->pattern, facts_text(filter->deriving->facts, file).at);
    builder_allocated(filter->deriving->builder, set_add(&filter->verdicts, &verdict) != 0);
    return verdict.kept;
}

bool file_filter_keeps_trace(struct file_filter *filter, const struct trace *trace)
{
    return file_filter_keeps(filter, filter->deriving->facts->inputs.at[trace->input].path);
}

void file_filter_free(struct file_filter *filter)
{
    pattern_free(&filter->pattern);
    set_free(&filter->verdicts);
}

pk_error *time_metric_of(const pk_options *options, const struct time_metric **metric)
{
    static const struct time_metric metrics[] = {
        {.column = "wall_s", .label = "wall"},
        {.column = "user_s", .label = "user", .user = true},
        {.column = "system_s", .label = "system", .system = true},
        {.column = "cpu_s", .label = "CPU", .user = true, .system = true},
    };
    for (size_t i = 0; i < COUNT_OF(metrics); i++) {
        *metric = &metrics[i];
        if (!options->metric || strcmp(options->metric, metrics[i].column) == 0)
            return NULL;
    }
    return error_unknown("metric", options->metric, "wall_s user_s system_s cpu_s");
}
