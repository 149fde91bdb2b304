#include "model/core_tables.h"

#include <assert.h>

/* Strings */

static uint32_t add_string(struct builder *builder, const void *row)
{
    text_id id = strings_add(&builder->facts.strings, *(const struct span *)row);
    builder_allocated(builder, id != 0);
    return id;
}

static const struct fact_column string_columns[] = {{.name = "id", .type = FACT_TYPE_POSITION},
                                                    {.name = "text", .type = FACT_TYPE_TEXT}};
const struct fact_table string_table = {
    .name = "string", .since = 1, FACT_ROW(span, string_columns), FACT_MEMBER(strings.texts), .add = add_string};

/* Inputs, and what is wrong with them */

static pk_error *write_inputs(const struct facts *facts, struct row_writer *writer)
{
    FOR_IDS (id, facts->inputs) {
        struct input input = facts->inputs.at[id];
        input.flags |= input.gaps;
        writer->write(writer, &input);
    }
    return NULL;
}

static bool input_is_sound(const void *row)
{
    const struct input *input = row;
    return input->contents && !(input->contents & ~(unsigned)CONTENT_ANY) && input->tick >= 0 &&
           input->tick <= 1000 * (int64_t)SECOND;
}

static uint32_t add_input(struct builder *builder, const void *row)
{
    struct input input = *(const struct input *)row;
    input.gaps = input.flags & GAPS_ALL;
    input.flags &= ~(uint32_t)GAPS_ALL;
    input.flags |= input.flags & INPUT_ARCS_WITHOUT_COST ? INPUT_HISTOGRAM : 0U; /* release 1.0 has one flag for both */
    return builder_input(builder, input);
}

static const struct fact_column input_columns[] = {
    FACT_STRING(input, path),
    FACT_STRING(input, format),
    FACT_STRING(input, producer),
    FACT_STRING(input, subject),
    {.name = "family", .type = FACT_TYPE_NUMBER, .offset = offsetof(struct input, contents)},
    FACT_NUMBER(input, flags),
    FACT_AMOUNT(input, tick),
    FACT_AMOUNT(input, elapsed)};
const struct fact_table input_table = {.name = "input",
                                       .since = 1,
                                       FACT_ROW(input, input_columns),
                                       .is_sound = input_is_sound,
                                       .add = add_input,
                                       .write = write_inputs};

static pk_error *write_diagnostics(const struct facts *facts, struct row_writer *writer)
{
    for (size_t i = 0; i < facts->diagnostics.len; i++)
        writer->write(writer, &facts->diagnostics.at[i]);
    return NULL;
}

static uint32_t add_diagnostic(struct builder *builder, const void *row)
{
    const struct diagnostic *diagnostic = row;
    builder_warn(builder, diagnostic->input, "%s", facts_text(&builder->facts, diagnostic->text).at);
    return 0;
}

static const struct fact_column diagnostic_columns[] = {FACT_ID(diagnostic, input, input_table),
                                                        FACT_STRING(diagnostic, text)};
const struct fact_table diagnostic_table = {.name = "diagnostic",
                                            .since = 1,
                                            FACT_ROW(diagnostic, diagnostic_columns),
                                            .add = add_diagnostic,
                                            .write = write_diagnostics};

/* Metrics, and each input's totals */

static bool metric_is_sound(const void *row)
{
    return ((const struct metric *)row)->scale > 0;
}

static uint32_t add_metric(struct builder *builder, const void *row)
{
    return builder_metric(builder, *(const struct metric *)row);
}

static const struct fact_column metric_columns[] = {
    FACT_STRING(metric, name),
    {.name = "family", .type = FACT_TYPE_NUMBER, .offset = offsetof(struct metric, content)},
    FACT_STRING(metric, unit),
    FACT_AMOUNT(metric, scale)};
const struct fact_table metric_table = {.name = "metric",
                                        .since = 1,
                                        FACT_ROW(metric, metric_columns),
                                        FACT_MEMBER(metrics),
                                        .is_sound = metric_is_sound,
                                        .add = add_metric};

static bool whole_is_sound(const void *row)
{
    const struct whole *whole = row;
    return whole->metric && whole->total != UNKNOWN;
}

static uint32_t add_whole(struct builder *builder, const void *row)
{
    const struct whole *whole = row;
    builder_whole(builder, whole->input, whole->metric, whole->total);
    return 0;
}

static const struct fact_column whole_columns[] = {FACT_ID(whole, input, input_table),
                                                   FACT_ID(whole, metric, metric_table), FACT_AMOUNT(whole, total)};
const struct fact_table whole_table = {.name = "whole",
                                       .since = 1,
                                       FACT_ROW(whole, whole_columns),
                                       FACT_MEMBER(wholes),
                                       .is_sound = whole_is_sound,
                                       .add = add_whole};

/* Items. The table has the columns `file` and `object` for all of an item's further strings. */

struct item_strings {
    text_id *in_file, *in_object;
};

static struct item_strings strings_of(struct item *item)
{
    switch (item->kind) {
    case ITEM_PASS:
    case ITEM_TASK:
        return (struct item_strings){.in_file = &item->file, .in_object = &item->group};
    case ITEM_DETAIL:
        return (struct item_strings){.in_file = &item->group, .in_object = &item->category};
    case ITEM_RECORD:
        return (struct item_strings){.in_file = &item->file, .in_object = &item->category};
    case ITEM_SOURCES:
    case ITEM_KLIB:
    case ITEM_FILE:
        return (struct item_strings){.in_file = &item->file, .in_object = &item->key};
    default:
        return (struct item_strings){.in_file = &item->file, .in_object = &item->object};
    }
}

/* Returns the string, and leaves none in its place. */
static text_id take_string(text_id *string)
{
    text_id taken = *string;
    *string = 0;
    return taken;
}

static pk_error *write_items(const struct facts *facts, struct row_writer *writer)
{
    FOR_IDS (id, facts->items) {
        struct item item = facts->items.at[id];
        struct item_strings strings = strings_of(&item);
        text_id file = take_string(strings.in_file), object = take_string(strings.in_object);
        assert(!(item.file | item.object | item.group | item.category | item.key));
        item.file = file;
        item.object = object;
        writer->write(writer, &item);
    }
    return NULL;
}

static uint32_t add_item(struct builder *builder, const void *row)
{
    struct item item = *(const struct item *)row;
    struct item_strings strings = strings_of(&item);
    text_id file = take_string(&item.file), object = take_string(&item.object);
    *strings.in_file = file;
    *strings.in_object = object;
    return builder_item(builder, item);
}

static const struct fact_column item_columns[] = {
    FACT_NUMBER(item, kind),   FACT_STRING(item, name),  FACT_STRING(item, file), FACT_STRING(item, object),
    FACT_NUMBER(item, serial), FACT_NUMBER(item, flags), FACT_NUMBER(item, line), FACT_ID(item, base, item_table)};
const struct fact_table item_table = {
    .name = "item", .since = 1, FACT_ROW(item, item_columns), .add = add_item, .write = write_items};

/* Nodes, and what they have */

static uint32_t add_node(struct builder *builder, const void *row)
{
    return builder_node(builder, *(const struct node *)row);
}

static const struct fact_column node_columns[] = {FACT_ID(node, input, input_table), FACT_ID(node, parent, node_table),
                                                  FACT_ID(node, item, item_table), FACT_NUMBER(node, instance)};
const struct fact_table node_table = {
    .name = "node", .since = 1, FACT_ROW(node, node_columns), FACT_MEMBER(nodes), .add = add_node};

static bool cost_is_sound(const void *row)
{
    const struct tally *tally = &((const struct cost *)row)->tally;
    return tally->count >= 0 && (tally->total >= 0 || tally->total == UNKNOWN);
}

static uint32_t add_cost(struct builder *builder, const void *row)
{
    const struct cost *cost = row;
    builder_cost(builder, cost->node, cost->metric, cost->tally);
    return 0;
}

#define OF_TALLY(column) .name = #column, .type = FACT_TYPE_AMOUNT, .offset = offsetof(struct cost, tally.column)
static const struct fact_column cost_columns[] = {FACT_ID(cost, node, node_table),
                                                  FACT_ID(cost, metric, metric_table),
                                                  {OF_TALLY(count)},
                                                  {OF_TALLY(total)},
                                                  {OF_TALLY(min)},
                                                  {OF_TALLY(max)}};
const struct fact_table cost_table = {.name = "cost",
                                      .since = 1,
                                      FACT_ROW(cost, cost_columns),
                                      FACT_MEMBER(costs),
                                      .is_sound = cost_is_sound,
                                      .add = add_cost};

static uint32_t add_attribute(struct builder *builder, const void *row)
{
    builder_attribute(builder, *(const struct attribute *)row);
    return 0;
}

static const struct fact_column attribute_columns[] = {FACT_ID(attribute, node, node_table),
                                                       FACT_NUMBER(attribute, key), FACT_STRING(attribute, value)};
const struct fact_table attribute_table = {.name = "attribute",
                                           .since = 1,
                                           FACT_ROW(attribute, attribute_columns),
                                           FACT_MEMBER(attributes),
                                           .add = add_attribute};

/* Stacks that share their outer frames */

static uint32_t add_stack(struct builder *builder, const void *row)
{
    return builder_stack(builder, *(const struct stack *)row);
}

static const struct fact_column stack_columns[] = {FACT_ID(stack, parent, stack_table),
                                                   FACT_ID(stack, item, item_table), FACT_NUMBER(stack, line)};
const struct fact_table stack_table = {
    .name = "stack", .since = 1, FACT_ROW(stack, stack_columns), FACT_MEMBER(stacks), .add = add_stack};

static uint32_t add_node_stack(struct builder *builder, const void *row)
{
    builder_node_stack(builder, *(const struct node_stack *)row);
    return 0;
}

static const struct fact_column node_stack_columns[] = {
    FACT_ID(node_stack, node, node_table), FACT_NUMBER(node_stack, position), FACT_STRING(node_stack, caption),
    FACT_ID(node_stack, stack, stack_table)};
const struct fact_table node_stack_table = {.name = "node_stack",
                                            .since = 1,
                                            FACT_ROW(node_stack, node_stack_columns),
                                            FACT_MEMBER(node_stacks),
                                            .add = add_node_stack};

/* A phase's single times */

struct stored_series {
    uint32_t item, input, task;
    struct span packed;
};

static pk_error *write_series(const struct facts *facts, struct row_writer *writer)
{
    FOR_IDS (id, facts->series) {
        const struct series *series = &facts->series.at[id];
        writer->write(writer, &(struct stored_series){.item = series->item,
                                                      .input = series->input,
                                                      .task = series->task,
                                                      .packed = text_span(&series->packed)});
    }
    return NULL;
}

static uint32_t add_series(struct builder *builder, const void *row)
{
    const struct stored_series *series = row;
    uint32_t id = builder_series(builder, series->item, series->input, series->task);
    text_add(&builder->facts.series.at[id].packed, series->packed);
    builder_allocated(builder, !builder->facts.series.at[id].packed.failed);
    return 0;
}

static const struct fact_column series_columns[] = {
    FACT_ID(stored_series, item, item_table), FACT_ID(stored_series, input, input_table),
    FACT_ID(stored_series, task, item_table), FACT_BYTES(stored_series, packed)};
const struct fact_table series_table = {
    .name = "series", .since = 1, FACT_ROW(stored_series, series_columns), .add = add_series, .write = write_series};
