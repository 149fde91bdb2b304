#include "model/stacks.h"

#include "model/core_tables.h"

uint32_t builder_location(struct builder *builder, struct location location)
{
    return builder_row(builder, &location_table, &location);
}

static bool location_is_sound(const void *row)
{
    return ((const struct location *)row)->function != 0;
}

static const struct fact_column location_columns[] = {FACT_ID(location, function, item_table),
                                                      FACT_STRING(location, file), FACT_NUMBER(location, line),
                                                      FACT_NUMBER(location, inlined)};
const struct fact_table location_table = {.name = "location",
                                          .since = 2,
                                          FACT_ROW(location, location_columns),
                                          .key_words = 4,
                                          .is_sound = location_is_sound};

static uint32_t find_stack(const struct fact_rows *rows, const struct call_stack *wanted, uint32_t hash)
{
    const struct hash_index *index = &rows->index;
    if (!index->slots)
        return 0;
    for (size_t i = hash & index->mask;; i = (i + 1) & index->mask) {
        struct hash_slot slot = index->slots[i];
        const struct call_stack *known = (const struct call_stack *)rows->at + slot.id;
        if (!slot.id ||
            (slot.hash == hash && known->frames.len == wanted->frames.len && known->extent == wanted->extent &&
             memcmp(known->frames.at, wanted->frames.at, wanted->frames.len * sizeof(uint32_t)) == 0))
            return slot.id;
    }
}

static pk_error *check_limits(size_t stacks, size_t frames_so_far, size_t depth)
{
    if (depth > LIMIT_STACK_DEPTH)
        return errorf(PK_ERROR_INPUT, "a stack has more frames than the limit of %d; record shallower stacks",
                      LIMIT_STACK_DEPTH);
    if (stacks > LIMIT_STACKS || frames_so_far + depth > LIMIT_STACK_FRAMES)
        return errorf(PK_ERROR_INPUT,
                      "more distinct stacks than the limit of %d, or of %d frames in all; record for a shorter time, "
                      "or read fewer files at a time",
                      LIMIT_STACKS, LIMIT_STACK_FRAMES);
    return NULL;
}

static uint32_t add_stack(struct builder *builder, const void *row)
{
    struct call_stack stack = *(const struct call_stack *)row;
    struct fact_rows *rows = builder_rows(builder, &call_stack_table);
    if (!rows || builder_failed(builder))
        return 0;
    uint32_t hash = hash_bytes(stack.frames.at, stack.frames.len * sizeof(uint32_t));
    uint32_t id = find_stack(rows, &stack, hash);
    if (id)
        return id;
    uint32_t frames_so_far = ((const struct call_stack *)rows->at)[rows->len - 1].frames_so_far;
    pk_error *error = check_limits(rows->len, frames_so_far, stack.frames.len);
    if (error) {
        builder_fail(builder, error);
        return 0;
    }
    stack.frames_so_far = frames_so_far + (uint32_t)stack.frames.len;
    stack.frames = builder_id_list(builder, stack.frames);
    id = stack.frames.len ? builder_row(builder, &call_stack_table, &stack) : 0;
    return id && builder_allocated(builder, hash_index_add(&rows->index, hash, id)) ? id : 0;
}

uint32_t builder_call_stack(struct builder *builder, const uint32_t *locations, size_t depth, enum stack_extent extent)
{
    struct call_stack stack = {.frames = {.at = locations, .len = depth}, .extent = extent};
    uint32_t unknown;
    if (!depth) {
        struct item function = {.kind = ITEM_FUNCTION, .name = builder_string(builder, "[unknown]")};
        unknown = builder_location(builder, (struct location){.function = builder_item(builder, function)});
        stack.frames = (struct id_list){.at = &unknown, .len = 1};
    }
    return add_stack(builder, &stack);
}

static bool stack_is_sound(const void *row)
{
    const struct call_stack *stack = row;
    for (size_t i = 0; i < stack->frames.len; i++)
        if (!stack->frames.at[i])
            return false;
    return stack->frames.len && stack->extent <= STACK_CALLERS_OMITTED;
}

static const struct fact_column stack_columns[] = {FACT_ID_LIST(call_stack, frames, location_table),
                                                   FACT_NUMBER(call_stack, extent)};
const struct fact_table call_stack_table = {.name = "call_stack",
                                            .since = 2,
                                            FACT_ROW(call_stack, stack_columns),
                                            .is_sound = stack_is_sound,
                                            .add = add_stack};

uint32_t builder_thread(struct builder *builder, struct thread thread)
{
    uint32_t id = builder_row(builder, &thread_table, &thread);
    if (id) {
        struct thread *known = (struct thread *)builder_rows(builder, &thread_table)->at + id;
        known->name = thread.name ? thread.name : known->name;
        known->process = thread.process ? thread.process : known->process;
    }
    return id;
}

static const struct fact_column thread_columns[] = {
    FACT_ID(thread, input, input_table), FACT_NUMBER(thread, pid),  FACT_NUMBER(thread, tid),
    FACT_NUMBER(thread, serial),         FACT_STRING(thread, name), FACT_STRING(thread, process)};
const struct fact_table thread_table = {.name = "thread", .since = 2, FACT_ROW(thread, thread_columns), .key_words = 4};

static uint32_t add_cost(struct builder *builder, const void *row)
{
    const struct stack_cost *cost = row;
    struct stack_cost key = {.thread = cost->thread, .metric = cost->metric, .stack = cost->stack};
    uint32_t id = builder_failed(builder) || !cost->stack ? 0 : builder_row(builder, &stack_cost_table, &key);
    if (!id)
        return 0;
    struct stack_cost *sum = (struct stack_cost *)builder_rows(builder, &stack_cost_table)->at + id;
    if (cost->samples == UNKNOWN || sum->samples == UNKNOWN)
        sum->samples = UNKNOWN;
    else
        builder_fits(builder, amount_add(&sum->samples, cost->samples));
    builder_fits(builder, amount_add(&sum->total, cost->total));
    return id;
}

void builder_stack_cost(struct builder *builder, struct stack_cost cost)
{
    add_cost(builder, &cost);
}

static bool cost_is_sound(const void *row)
{
    const struct stack_cost *cost = row;
    return cost->thread && cost->stack && cost->total != UNKNOWN && (cost->samples >= 0 || cost->samples == UNKNOWN);
}

static const struct fact_column cost_columns[] = {
    FACT_ID(stack_cost, thread, thread_table), FACT_ID(stack_cost, metric, metric_table),
    FACT_ID(stack_cost, stack, call_stack_table), FACT_AMOUNT(stack_cost, samples), FACT_AMOUNT(stack_cost, total)};
const struct fact_table stack_cost_table = {.name = "stack_cost",
                                            .since = 2,
                                            FACT_ROW(stack_cost, cost_columns),
                                            .key_words = 3,
                                            .is_sound = cost_is_sound,
                                            .add = add_cost};

struct measured_stacks facts_measured_stacks(const struct facts *facts)
{
    return (struct measured_stacks){.locations = ROWS_OF(facts, location_table),
                                    .stacks = ROWS_OF(facts, call_stack_table),
                                    .threads = ROWS_OF(facts, thread_table),
                                    .costs = ROWS_OF(facts, stack_cost_table)};
}
