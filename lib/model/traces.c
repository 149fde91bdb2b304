#include "model/traces.h"

#include "model/core_tables.h"

static bool event_is_sound(const void *row)
{
    const struct trace_event *event = row;
    return event->item && event->duration >= 0;
}

static const struct fact_column event_columns[] = {FACT_ID(trace_event, parent, trace_event_table),
                                                   FACT_ID(trace_event, item, item_table),
                                                   FACT_AMOUNT(trace_event, duration)};
const struct fact_table trace_event_table = {
    .name = "trace_event", .since = 2, FACT_ROW(trace_event, event_columns), .is_sound = event_is_sound};

static bool total_is_sound(const void *row)
{
    const struct trace_total *total = row;
    return total->input && total->item && total->count >= 0 && total->time >= 0;
}

static const struct fact_column total_columns[] = {FACT_ID(trace_total, input, input_table),
                                                   FACT_ID(trace_total, item, item_table),
                                                   FACT_AMOUNT(trace_total, count), FACT_AMOUNT(trace_total, time)};
const struct fact_table trace_total_table = {
    .name = "trace_total", .since = 2, FACT_ROW(trace_total, total_columns), .is_sound = total_is_sound};

static bool trace_is_sound(const void *row)
{
    const struct trace *trace = row;
    return trace->input && trace->root && trace->threads && trace->length >= 0 && trace->thread_time >= 0;
}

static const struct fact_column trace_columns[] = {
    FACT_ID(trace, input, input_table), FACT_ID(trace, root, trace_event_table),
    FACT_NUMBER(trace, threads),        FACT_AMOUNT(trace, start),
    FACT_AMOUNT(trace, length),         FACT_AMOUNT(trace, thread_time)};
const struct fact_table trace_table = {
    .name = "trace", .since = 2, FACT_ROW(trace, trace_columns), .is_sound = trace_is_sound};

uint32_t builder_trace_event(struct builder *builder, struct trace_event event)
{
    return builder_row(builder, &trace_event_table, &event);
}

void builder_trace_total(struct builder *builder, struct trace_total total)
{
    builder_row(builder, &trace_total_table, &total);
}

void builder_trace(struct builder *builder, struct trace trace)
{
    builder_row(builder, &trace_table, &trace);
}

struct trace_totals facts_trace_totals(const struct facts *facts)
{
    struct fact_rows rows = facts_rows(facts, &trace_total_table);
    return (struct trace_totals){.at = rows.at, .len = rows.len};
}

struct traces facts_traces(const struct facts *facts)
{
    struct fact_rows rows = facts_rows(facts, &trace_table);
    return (struct traces){.at = rows.at, .len = rows.len};
}

struct trace_event_rows facts_trace_events(const struct facts *facts)
{
    struct fact_rows rows = facts_rows(facts, &trace_event_table);
    return (struct trace_event_rows){.at = rows.at, .len = rows.len};
}

text_id trace_report(const struct facts *facts, const struct trace *trace)
{
    return facts->items.at[facts_trace_events(facts).at[trace->root].item].group;
}

uint32_t trace_events_end(struct trace_event_rows events, const struct trace *trace)
{
    uint32_t id = trace->root + 1;
    while (id < events.len && events.at[id].parent >= trace->root)
        id++;
    return id;
}
