/* The sample types and the samples of a pprof profile. Values are already scaled by the period, and a sample is a sum.
 */
#include "formats/stacks/pprof_tables.h"

#include "base/bounds.h"
#include "formats/recording.h"

#define NO_TYPE SIZE_MAX

struct sample_type {
    struct span message, name;
    uint32_t metric;
    size_t counted_by;  /* the type that says how many samples a value stands for, or NO_TYPE */
    int64_t multiplier; /* to nanoseconds, for a time */
    int64_t whole, value;
};

struct samples {
    struct pprof pprof;
    uint32_t input;
    VEC(struct sample_type) types;
    size_t default_type;
    uint64_t default_name, dropped_frames;
    bool has_stacks;
    id_vec stack;
};

static bool holds_message(uint32_t number)
{
    return number < PPROF_STRING || number == PPROF_PERIOD_TYPE;
}

/* The keys of numbers in the small messages are control characters, so text never passes for one. */
static bool starts_with_number(struct span message)
{
    struct protobuf fields = {.rest = message};
    struct protobuf_field field;
    return protobuf_next(&fields, &field) && field.type == PROTOBUF_VARINT && field.number <= PPROF_TYPE_UNIT;
}

/* The format has no magic number, so all that can be seen of it must fit the schema. */
static enum bid pprof_bid(const struct peek *peek)
{
    struct protobuf fields = {.rest = peek->bytes};
    bool has_sign = false, has_strings = false;
    for (struct protobuf_field field; protobuf_next(&fields, &field);) {
        bool is_bytes = field.type == PROTOBUF_BYTES;
        if (field.number > PPROF_LAST_FIELD ||
            (field.number != PPROF_COMMENT &&
             is_bytes != (holds_message(field.number) || field.number == PPROF_STRING)))
            return BID_NONE;
        if (field.number == PPROF_STRING && !has_strings && field.bytes.len)
            return BID_NONE;
        has_strings |= field.number == PPROF_STRING;
        has_sign |= holds_message(field.number) && field.number != PPROF_SAMPLE && starts_with_number(field.bytes);
    }
    has_sign |= has_strings && peek->bytes.len >= SOURCE_HEAD;
    return has_sign && (!fields.damaged || fields.ran_out) ? BID_LIKELY : BID_NONE;
}

static bool has_callers(struct span sample)
{
    struct protobuf fields = {.rest = sample};
    size_t locations = 0;
    uint64_t id;
    for (struct protobuf_field field; locations < 2 && protobuf_next(&fields, &field);)
        while (field.number == PPROF_SAMPLE_LOCATIONS && protobuf_take_varint(&field.bytes, &id))
            locations++;
    return locations > 1;
}

static pk_error *index_fields(struct samples *samples, struct span bytes)
{
    struct pprof *pprof = &samples->pprof;
    struct protobuf fields = {.rest = bytes};
    for (struct protobuf_field field; !builder_failed(pprof->builder) && protobuf_next(&fields, &field);) {
        pprof_index(pprof, &field);
        if (field.number == PPROF_SAMPLE_TYPE && samples->types.len == LIMIT_EVENTS)
            return errorf(PK_ERROR_INPUT, "%s: it has more sample types than the limit of %d; record fewer events",
                          pprof->reading->path, LIMIT_EVENTS);
        if (field.number == PPROF_SAMPLE_TYPE)
            TRY_ALLOC(vec_push(&samples->types, (struct sample_type){.message = field.bytes}));
        else if (field.number == PPROF_SAMPLE)
            samples->has_stacks = samples->has_stacks || has_callers(field.bytes);
        else if (field.number == PPROF_DEFAULT_TYPE)
            samples->default_name = field.value;
        else if (field.number == PPROF_DROP_FRAMES)
            samples->dropped_frames = field.value;
    }
    if (fields.damaged)
        pprof_damaged(pprof, fields.ran_out ? "a field runs past the end" : "a field cannot be decoded");
    else if (!samples->types.len)
        pprof_damaged(pprof, "it has no sample type");
    return error_at(builder_check(pprof->builder), "%s: byte %zu", pprof->reading->path, bytes.len - fields.rest.len);
}

/* Nanoseconds to the unit, or 0 if it is no time. */
static int64_t nanoseconds_in(struct span unit)
{
    return span_among(unit, "nanoseconds nanosecond nanos ns") ? 1
           : span_among(unit, "microseconds microsecond us")   ? MICROSECOND
           : span_among(unit, "milliseconds millisecond ms")   ? MILLISECOND
           : span_among(unit, "seconds second s")              ? SECOND
                                                               : 0;
}

/* Go has one type "samples". With several events, simpleperf has EVENT_samples for each. */
static size_t counting_type(const struct samples *samples, struct span name)
{
    size_t found = NO_TYPE;
    for (size_t i = 0; i < samples->types.len; i++) {
        struct span other = samples->types.at[i].name;
        if (span_is(other, "samples"))
            found = i;
        else if (span_take_end(&other, "_samples") &&
                 (span_equal(other, name) || span_equal(samples->types.at[i].name, name)))
            return i;
    }
    return found;
}

/* A count is in the unit that its type names. Two types of one name are kept apart by their position. */
static void add_metric(struct samples *samples, size_t position)
{
    struct pprof *pprof = &samples->pprof;
    struct sample_type *type = &samples->types.at[position];
    struct span unit = pprof_string(pprof, pprof_numbers(pprof, type->message).of[PPROF_TYPE_UNIT]);
    size_t first = 0;
    while (!span_equal(samples->types.at[first].name, type->name))
        first++;
    pprof->scratch.len = 0;
    text_add(&pprof->scratch, type->name.len ? type->name : span_of("value"));
    if (first != position)
        text_printf(&pprof->scratch, "_%zu", position + 1);
    struct span name = text_span(&pprof->scratch);
    int64_t nanoseconds = nanoseconds_in(unit), scale = nanoseconds || span_is(unit, "billionths") ? SECOND : 1;
    unit = nanoseconds ? span_of("seconds") : !unit.len || span_among(unit, "count billionths") ? name : unit;
    builder_allocated(pprof->builder, !pprof->scratch.failed);
    type->metric = profile_metric(pprof->builder, name, unit, scale);
    type->multiplier = nanoseconds ? nanoseconds : 1;
    type->counted_by = counting_type(samples, type->name);
    builder_whole(pprof->builder, samples->input, type->metric, 0);
}

static void add_metrics(struct samples *samples)
{
    struct pprof *pprof = &samples->pprof;
    samples->default_type = samples->types.len - 1;
    for (size_t i = 0; i < samples->types.len; i++) {
        struct sample_type *type = &samples->types.at[i];
        type->name = pprof_string(pprof, pprof_numbers(pprof, type->message).of[PPROF_TYPE_NAME]);
        if (samples->default_name && span_equal(type->name, pprof_string(pprof, samples->default_name)))
            samples->default_type = i;
    }
    add_metric(samples, samples->default_type);
    for (size_t i = 0; i < samples->types.len; i++)
        if (i != samples->default_type)
            add_metric(samples, i);
}

/* An id is a number with some producers, and text with others. */
static uint32_t id_in(struct span text, uint64_t number)
{
    int64_t value = (int64_t)number;
    if (text.len && (!span_take_number(&text, &value) || text.len))
        return NO_THREAD_ID;
    return value >= 0 && value < NO_THREAD_ID ? (uint32_t)value : NO_THREAD_ID;
}

static void read_label(struct pprof *pprof, struct span message, struct thread *thread)
{
    struct pprof_numbers label = pprof_numbers(pprof, message);
    struct span key = pprof_string(pprof, label.of[PPROF_LABEL_KEY]),
                text = pprof_string(pprof, label.of[PPROF_LABEL_TEXT]);
    if (text.len && (span_among(key, "thread thread_name thread_comm threadName") || span_is(key, "thread name")))
        thread->name = builder_text(pprof->builder, text);
    else if (text.len && span_among(key, "process process_name comm"))
        thread->process = builder_text(pprof->builder, text);
    else if (span_among(key, "tid thread_id threadId") || span_is(key, "thread id"))
        thread->tid = id_in(text, label.of[PPROF_LABEL_NUMBER]);
    else if (span_among(key, "pid process_id"))
        thread->pid = id_in(text, label.of[PPROF_LABEL_NUMBER]);
}

/* Returns the innermost location that it read, or NULL. */
static const struct pprof_location *read_locations(struct samples *samples, struct span ids)
{
    struct pprof *pprof = &samples->pprof;
    const struct pprof_location *innermost = NULL;
    id_vec *stack = &samples->stack;
    for (uint64_t id; stack->len <= LIMIT_STACK_DEPTH && protobuf_take_varint(&ids, &id);) {
        const struct pprof_location *location = pprof_location(pprof, id);
        if (!location || !builder_allocated(pprof->builder, vec_reserve(stack, stack->len + location->count)))
            return NULL;
        innermost = innermost ? innermost : location;
        for (uint32_t i = 0; i < location->count; i++)
            stack->at[stack->len++] = pprof->frames.at[location->first + i];
    }
    if (ids.len && stack->len <= LIMIT_STACK_DEPTH)
        pprof_damaged(pprof, "a sample's locations cannot be decoded");
    return innermost;
}

static void add_costs(struct samples *samples, uint32_t thread, const struct pprof_location *innermost)
{
    struct builder *builder = samples->pprof.builder;
    uint32_t stack = builder_call_stack(builder, samples->stack.at, samples->stack.len,
                                        samples->has_stacks ? STACK_WHOLE : STACK_NO_CALLERS);
    for (size_t i = 0; i < samples->types.len; i++) {
        struct sample_type *type = &samples->types.at[i];
        struct stack_cost cost = {.thread = thread, .metric = type->metric, .stack = stack, .samples = UNKNOWN};
        if (type->counted_by != NO_TYPE && samples->types.at[type->counted_by].value >= 0)
            cost.samples = samples->types.at[type->counted_by].value;
        bool fits = !__builtin_mul_overflow(type->value, type->multiplier, &cost.total) && cost.total != UNKNOWN &&
                    amount_add(&type->whole, cost.total);
        if (!builder_fits(builder, fits) || !cost.total)
            continue;
        builder_stack_cost(builder, cost);
        if (i == samples->default_type && innermost && innermost->use) {
            struct binary_use *use = &samples->pprof.uses.at[innermost->use - 1];
            use->cost = amount_capped_sum(use->cost, cost.total);
            use->unnamed = amount_capped_sum(use->unnamed, innermost->unnamed ? cost.total : 0);
        }
    }
}

static void read_sample(struct samples *samples, struct span message)
{
    struct pprof *pprof = &samples->pprof;
    struct protobuf fields = {.rest = message};
    struct thread thread = {.input = samples->input, .pid = NO_THREAD_ID, .tid = NO_THREAD_ID};
    const struct pprof_location *innermost = NULL;
    size_t values = 0;
    samples->stack.len = 0;
    for (struct protobuf_field field; protobuf_next(&fields, &field);) {
        if (field.number == PPROF_SAMPLE_LOCATIONS) {
            const struct pprof_location *first = read_locations(samples, field.bytes);
            innermost = innermost ? innermost : first;
        } else if (field.number == PPROF_SAMPLE_LABEL) {
            read_label(pprof, field.bytes, &thread);
        }
        for (uint64_t value; field.number == PPROF_SAMPLE_VALUES && protobuf_take_varint(&field.bytes, &value);
             values++)
            if (values < samples->types.len)
                samples->types.at[values].value = (int64_t)value;
    }
    if (fields.damaged || values != samples->types.len)
        pprof_damaged(pprof, "a sample does not have one value for each type");
    thread.serial = thread.tid == NO_THREAD_ID ? thread.name : 0;
    if (!builder_failed(pprof->builder))
        add_costs(samples, builder_thread(pprof->builder, thread), innermost);
}

static void read_comments(struct pprof *pprof, struct span indexes)
{
    for (uint64_t index; protobuf_take_varint(&indexes, &index);)
        if (span_is(pprof_string(pprof, index), PPROF_INFERRED))
            note(pprof->reading->options,
                 "%s: its stacks were inferred from caller and callee pairs, so a path may not have run as shown",
                 pprof->reading->path);
}

static pk_error *read_profile(struct samples *samples, struct span bytes)
{
    struct pprof *pprof = &samples->pprof;
    struct reading *reading = pprof->reading;
    TRY(index_fields(samples, bytes));
    add_metrics(samples);
    struct protobuf fields = {.rest = bytes};
    for (struct protobuf_field field; !builder_failed(pprof->builder) && protobuf_next(&fields, &field);)
        if (field.number == PPROF_SAMPLE)
            read_sample(samples, field.bytes);
        else if (field.number == PPROF_COMMENT)
            read_comments(pprof, field.bytes);
    struct span dropped = pprof_string(pprof, samples->dropped_frames);
    TRY(error_at(builder_check(pprof->builder), "%s: byte %zu", reading->path, bytes.len - fields.rest.len));
    for (size_t i = 0; i < samples->types.len; i++)
        builder_whole(pprof->builder, samples->input, samples->types.at[i].metric, samples->types.at[i].whole);
    reading_report_binaries(reading, samples->input, pprof->uses.at, pprof->uses.len,
                            samples->types.at[samples->default_type].whole, "samples");
    if (dropped.len)
        note(reading->options,
             "%s asks pprof to drop the frames that match '%.*s'; they are shown here, and --hide takes them out",
             reading->path, SPAN_SHOWN(dropped));
    return NULL;
}

static pk_error *pprof_read(struct reading *reading)
{
    AUTO(whole_file_free) struct whole_file file = {0};
    TRY(source_whole(reading->source, &file));
    struct samples samples = {
        .pprof = {.reading = reading, .builder = reading->builder, .unnamed = {.builder = reading->builder}},
        .input = reading_input(reading, FORMAT_PPROF, 1),
    };
    pk_error *error = read_profile(&samples, (struct span){.at = file.at, .len = file.len});
    pprof_free(&samples.pprof);
    vec_free(&samples.types);
    vec_free(&samples.stack);
    return error;
}

const struct reader pprof_reader = {.formats = FORMAT_BIT(FORMAT_PPROF), .bid = pprof_bid, .read = pprof_read};
