/* pprof's format: one protobuf message, in gzip. Each table is a set of encoded messages without their ids, so equal
 * rows are one, whichever metric brought them. */
#include "export/export.h"
#include "io/pprof_fields.h"
#include "io/protobuf.h"
#include "model/stacks.h"

#define ZLIB_CONST
#include <zlib.h>

struct sample_type {
    uint64_t name, unit; /* in the table of strings */
    bool has_counts;
};

struct encoder {
    struct strings strings, mappings, functions, locations, samples;
    VEC(struct sample_type) types;
    amounts values, counts;        /* by type and sample */
    bool inferred, counts_samples; /* the second if a metric is itself the number of samples */
    struct text profile, sample, location, line, message, printable;
    bool failed;

    const struct flow *flow;
    const struct thread *threads;
    id_vec place_locations; /* by place of the present flow, if nothing was inlined there */
};

/* Takes the message, and gives its id. */
static uint32_t intern(struct encoder *encoder, struct strings *table, struct text *message)
{
    uint32_t id = strings_add(table, text_span(message));
    encoder->failed |= !id || message->failed;
    message->len = 0;
    return id;
}

/* The empty string has index 0. */
static uint64_t string_index(struct encoder *encoder, struct span text)
{
    text_printable(&encoder->printable, text);
    return text.len ? intern(encoder, &encoder->strings, &encoder->printable) : 0;
}

static uint64_t text_index(struct encoder *encoder, text_id id)
{
    return string_index(encoder, flow_text(encoder->flow, id));
}

/* The flags say that pprof need not look for the binary. */
static uint32_t mapping_of(struct encoder *encoder, text_id object)
{
    protobuf_add_number(&encoder->message, PPROF_MAPPING_PATH, text_index(encoder, object));
    for (uint32_t flag = PPROF_MAPPING_HAS_FUNCTIONS; flag <= PPROF_MAPPING_HAS_INLINED; flag++)
        protobuf_add_number(&encoder->message, flag, 1);
    return intern(encoder, &encoder->mappings, &encoder->message);
}

static uint32_t function_of(struct encoder *encoder, uint32_t node, text_id file)
{
    protobuf_add_number(&encoder->message, PPROF_FUNCTION_NAME, string_index(encoder, flow_name(encoder->flow, node)));
    protobuf_add_number(&encoder->message, PPROF_FUNCTION_FILE, text_index(encoder, file));
    protobuf_add_number(&encoder->message, PPROF_FUNCTION_LINE, encoder->flow->labels.at[node].line);
    return intern(encoder, &encoder->functions, &encoder->message);
}

/* A line has no file, so one in another file gets another entry for its function, after the function's own. */
static void add_line(struct encoder *encoder, const struct flow_place *place)
{
    uint32_t function = function_of(encoder, place->node, encoder->flow->labels.at[place->node].file);
    protobuf_add_number(&encoder->line, PPROF_LINE_FUNCTION,
                        place->file ? function_of(encoder, place->node, place->file) : function);
    protobuf_add_number(&encoder->line, PPROF_LINE_NUMBER, place->line);
    protobuf_add_bytes(&encoder->location, PPROF_LOCATION_LINE, &encoder->line);
}

/* `places` are some inlined frames, and then their container. */
static uint32_t location_of(struct encoder *encoder, const uint32_t *places, size_t count)
{
    const struct flow *flow = encoder->flow;
    uint32_t *known = &encoder->place_locations.at[places[0]];
    if (count == 1 && *known)
        return *known;
    text_id object = flow->labels.at[flow->places.at[places[count - 1]].node].object;
    protobuf_add_number(&encoder->location, PPROF_LOCATION_MAPPING, mapping_of(encoder, object));
    for (size_t i = 0; i < count; i++)
        add_line(encoder, &flow->places.at[places[i]]);
    uint32_t id = intern(encoder, &encoder->locations, &encoder->location);
    *known = count == 1 ? id : *known;
    return id;
}

static void add_label(struct encoder *encoder, const char *key, uint32_t field, uint64_t value)
{
    protobuf_add_number(&encoder->message, PPROF_LABEL_KEY, string_index(encoder, span_of(key)));
    protobuf_add_number(&encoder->message, field, value);
    protobuf_add_bytes(&encoder->sample, PPROF_SAMPLE_LABEL, &encoder->message);
}

static void add_thread(struct encoder *encoder, const struct thread *thread)
{
    if (thread->name)
        add_label(encoder, "thread", PPROF_LABEL_TEXT, text_index(encoder, thread->name));
    if (thread->process)
        add_label(encoder, "process", PPROF_LABEL_TEXT, text_index(encoder, thread->process));
    if (thread->tid != NO_THREAD_ID)
        add_label(encoder, "tid", PPROF_LABEL_NUMBER, thread->tid);
    if (thread->pid != NO_THREAD_ID)
        add_label(encoder, "pid", PPROF_LABEL_NUMBER, thread->pid);
}

static uint32_t sample_of(struct encoder *encoder, const struct flow_stack *stack, struct text *ids)
{
    const struct flow *flow = encoder->flow;
    const uint32_t *places = flow->stack_places.at + stack->first;
    for (size_t first = 0, last = 0; last < stack->depth; last++)
        if (!flow->places.at[places[last]].inlined || last + 1 == stack->depth) {
            text_varint(ids, location_of(encoder, places + first, last + 1 - first));
            first = last + 1;
        }
    protobuf_add_bytes(&encoder->sample, PPROF_SAMPLE_LOCATIONS, ids);
    if (stack->thread)
        add_thread(encoder, &encoder->threads[stack->thread]);
    return intern(encoder, &encoder->samples, &encoder->sample);
}

static pk_error *add_metric(struct encoder *encoder, uint32_t position)
{
    AUTO(text_free) struct text ids = {0};
    const struct flow *flow = encoder->flow;
    struct span name = flow_text(flow, flow->basis.metric);
    struct sample_type type = {
        .name = string_index(encoder, name),
        .unit = string_index(encoder, span_of(export_unit(flow))),
    };
    encoder->counts_samples |= span_is(name, "samples") || span_ends(name, "_samples");
    encoder->place_locations.len = 0;
    TRY_ALLOC(vec_extend(&encoder->place_locations, flow->places.len));
    for (size_t i = 0; i < flow->stacks.len; i++) {
        const struct flow_stack *stack = &flow->stacks.at[i];
        uint32_t sample = sample_of(encoder, stack, &ids);
        TRY_ALLOC(!encoder->failed);
        TRY(export_add(&encoder->values, position, sample, flow_raw(flow, stack->total)));
        TRY(export_add(&encoder->counts, position, sample, amount_or_zero(stack->samples)));
        type.has_counts |= stack->samples != UNKNOWN;
    }
    TRY_ALLOC(vec_push(&encoder->types, type));
    return NULL;
}

static pk_error *take_metric(void *context, struct flow *flow, const pk_options *options, uint32_t position)
{
    struct encoder *encoder = context;
    encoder->inferred = flow->infers_stacks;
    if (!flow->measured_stacks) {
        TRY(flow_stacks(flow, options, LEAST_BRANCH));
        TRY(flow_place_frames(flow));
    }
    encoder->flow = flow;
    encoder->threads = facts_measured_stacks(flow->facts).threads.at;
    return add_metric(encoder, position);
}

static void write_type(struct encoder *encoder, uint64_t name, uint64_t unit)
{
    protobuf_add_number(&encoder->message, PPROF_TYPE_NAME, name);
    protobuf_add_number(&encoder->message, PPROF_TYPE_UNIT, unit);
    protobuf_add_bytes(&encoder->profile, PPROF_SAMPLE_TYPE, &encoder->message);
}

/* The numbers of samples follow the metrics: as Go's "samples" for one, and as simpleperf's EVENT_samples for several.
 */
static void write_types(struct encoder *encoder)
{
    for (size_t i = 0; i < encoder->types.len; i++)
        write_type(encoder, encoder->types.at[i].name, encoder->types.at[i].unit);
    for (size_t i = 0; i < encoder->types.len; i++) {
        struct sample_type *type = &encoder->types.at[i];
        type->has_counts &= !encoder->counts_samples;
        if (!type->has_counts)
            continue;
        text_add(&encoder->printable, strings_get(&encoder->strings, encoder->types.len > 1 ? (text_id)type->name : 0));
        text_separate(&encoder->printable, "_");
        uint64_t name = string_index(encoder, span_of("samples"));
        write_type(encoder, name, string_index(encoder, span_of("count")));
    }
    protobuf_add_number(&encoder->profile, PPROF_DEFAULT_TYPE, encoder->types.at[0].name);
}

static void write_samples(struct encoder *encoder)
{
    FOR_IDS (id, encoder->samples.texts) {
        for (uint32_t i = 0; i < encoder->types.len; i++)
            text_varint(&encoder->message, (uint64_t)amount_at(&encoder->values, i, id));
        for (uint32_t i = 0; i < encoder->types.len; i++)
            if (encoder->types.at[i].has_counts)
                text_varint(&encoder->message, (uint64_t)amount_at(&encoder->counts, i, id));
        text_add(&encoder->sample, strings_get(&encoder->samples, id));
        protobuf_add_bytes(&encoder->sample, PPROF_SAMPLE_VALUES, &encoder->message);
        protobuf_add_bytes(&encoder->profile, PPROF_SAMPLE, &encoder->sample);
    }
}

static void write_table(struct encoder *encoder, uint32_t field, const struct strings *table)
{
    FOR_IDS (id, table->texts) {
        if (field != PPROF_STRING)
            protobuf_add_number(&encoder->message, PPROF_ID, id);
        text_add(&encoder->message, strings_get(table, id));
        protobuf_add_bytes(&encoder->profile, field, &encoder->message);
    }
}

static pk_error *compress_to(struct span bytes, struct sink *sink)
{
    enum { GZIP_WRAPPER = 16, MEMORY_LEVEL = 8, STEP = 64 << 10 };
    z_stream stream = {0};
    TRY_ALLOC(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, MEMORY_LEVEL,
                           Z_DEFAULT_STRATEGY) == Z_OK);
    for (int status = Z_OK; status == Z_OK && sink_drain(sink) && text_reserve(&sink->out, STEP);) {
        stream.next_in = (const Bytef *)bytes.at;
        stream.avail_in = bytes.len < STEP ? (uInt)bytes.len : STEP;
        stream.next_out = (Bytef *)sink->out.at + sink->out.len;
        stream.avail_out = STEP;
        status = deflate(&stream, bytes.len <= STEP ? Z_FINISH : Z_NO_FLUSH);
        bytes = span_between((const char *)stream.next_in, span_end(bytes));
        sink->out.len += STEP - stream.avail_out;
    }
    deflateEnd(&stream);
    return NULL;
}

static void encoder_free(struct encoder *encoder)
{
    struct strings *tables[] = {&encoder->strings, &encoder->mappings, &encoder->functions, &encoder->locations,
                                &encoder->samples};
    struct text *texts[] = {&encoder->profile, &encoder->sample,  &encoder->location,
                            &encoder->line,    &encoder->message, &encoder->printable};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        strings_free(tables[i]);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
    vec_free(&encoder->types);
    vec_free(&encoder->place_locations);
    amounts_free(&encoder->values);
    amounts_free(&encoder->counts);
}

pk_error *export_pprof(const struct export *export)
{
    AUTO(encoder_free) struct encoder encoder = {0};
    TRY(export_each_metric(export, take_metric, &encoder));
    write_types(&encoder);
    write_samples(&encoder);
    if (encoder.inferred)
        protobuf_add_number(&encoder.profile, PPROF_COMMENT, string_index(&encoder, span_of(PPROF_INFERRED)));
    write_table(&encoder, PPROF_MAPPING, &encoder.mappings);
    write_table(&encoder, PPROF_LOCATION, &encoder.locations);
    write_table(&encoder, PPROF_FUNCTION, &encoder.functions);
    protobuf_add_bytes(&encoder.profile, PPROF_STRING, &encoder.message);
    write_table(&encoder, PPROF_STRING, &encoder.strings);
    TRY_ALLOC(!encoder.failed && !encoder.profile.failed);
    return compress_to(text_span(&encoder.profile), export->sink);
}
