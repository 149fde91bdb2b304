#include "model/combining.h"

#include "model/core_tables.h"

static const struct fact_column combining_columns[] = {FACT_ID(metric_combining, metric, metric_table),
                                                       FACT_NUMBER(metric_combining, combining)};
const struct fact_table metric_combining_table = {
    .name = "metric_combining", .since = 2, FACT_ROW(metric_combining, combining_columns), .key_words = 1};

void builder_combining(struct builder *builder, uint32_t metric, enum combining combining)
{
    builder_row(builder, &metric_combining_table, &(struct metric_combining){.metric = metric, .combining = combining});
}

enum combining facts_combining(const struct facts *facts, uint32_t metric)
{
    struct fact_rows rows = facts_rows(facts, &metric_combining_table);
    const struct metric_combining *metrics = rows.at;
    FOR_IDS (id, rows)
        if (metrics[id].metric == metric)
            return metrics[id].combining;
    return COMBINE_SUM;
}

uint32_t facts_largest_input(const struct facts *facts, uint32_t metric)
{
    const struct whole *largest = NULL;
    if (facts_combining(facts, metric) != COMBINE_LARGEST)
        return 0;
    FOR_IDS (id, facts->wholes)
        if (facts->wholes.at[id].metric == metric && (!largest || facts->wholes.at[id].total > largest->total))
            largest = &facts->wholes.at[id];
    return largest ? largest->input : 0;
}

static const struct fact_column place_columns[] = {FACT_ID(input_place, input, input_table),
                                                   FACT_STRING(input_place, within)};
const struct fact_table input_place_table = {
    .name = "input_place", .since = 2, FACT_ROW(input_place, place_columns), .key_words = 1};

struct span facts_path_within(const struct facts *facts, uint32_t input)
{
    uint32_t id = facts_find_row(facts, &input_place_table, &(struct input_place){.input = input});
    const struct input_place *places = facts_rows(facts, &input_place_table).at;
    return id ? facts_text(facts, places[id].within) : span_base_name(facts_text(facts, facts->inputs.at[input].path));
}
