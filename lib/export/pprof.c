/* pprof's format: one protobuf message, in gzip. Each node is a function and a location, with its position plus 1 as
 * both ids. */
#include "export/export.h"

#define ZLIB_CONST
#include <zlib.h>

/* The fields of Profile that are written. Those of the small messages inside are numbered where they are used. */
enum { SAMPLE_TYPE = 1, SAMPLE = 2, LOCATION = 4, FUNCTION = 5, STRING_TABLE = 6, COMMENT = 13 };

struct encoder {
    const struct flow *flow;
    struct text profile, message, inner;
    uint64_t strings; /* in the table so far */
};

static void put_number(struct text *out, unsigned field, uint64_t value)
{
    text_varint(out, field << 3);
    text_varint(out, value);
}

/* Adds what has been gathered in `content` as a field, and empties that. */
static void put_bytes(struct text *out, unsigned field, struct text *content)
{
    text_varint(out, field << 3 | 2);
    text_varint(out, content->len);
    text_add(out, text_span(content));
    out->failed |= content->failed;
    content->len = 0;
}

static uint64_t add_string(struct encoder *encoder, struct span text)
{
    text_printable(&encoder->inner, text);
    put_bytes(&encoder->profile, STRING_TABLE, &encoder->inner);
    return encoder->strings++;
}

static void add_function(struct encoder *encoder, uint32_t node)
{
    const struct flow_label *label = &encoder->flow->labels.at[node];
    put_number(&encoder->message, 1, node + 1);
    put_number(&encoder->message, 2, add_string(encoder, flow_text(encoder->flow, label->name)));
    put_number(&encoder->message, 4, label->file ? add_string(encoder, flow_text(encoder->flow, label->file)) : 0);
    put_number(&encoder->message, 5, label->line);
    put_bytes(&encoder->profile, FUNCTION, &encoder->message);

    put_number(&encoder->message, 1, node + 1);
    put_number(&encoder->inner, 1, node + 1);
    put_number(&encoder->inner, 2, label->line);
    put_bytes(&encoder->message, 4, &encoder->inner);
    put_bytes(&encoder->profile, LOCATION, &encoder->message);
}

static void add_sample(struct encoder *encoder, uint32_t at)
{
    const struct frame *frames = encoder->flow->frames.at;
    for (uint32_t frame = at; frame != NO_NODE; frame = frames[frame].parent)
        text_varint(&encoder->inner, frames[frame].node + 1);
    put_bytes(&encoder->message, 1, &encoder->inner);
    put_number(&encoder->message, 2, (uint64_t)flow_raw(encoder->flow, frames[at].self));
    put_bytes(&encoder->profile, SAMPLE, &encoder->message);
}

static void encode(struct encoder *encoder, bool *written)
{
    const struct flow *flow = encoder->flow;
    const char *unit = flow_raw_unit(flow);
    add_string(encoder, span_of(""));
    put_number(&encoder->message, 1, add_string(encoder, flow_text(flow, flow->basis.metric)));
    put_number(&encoder->message, 2,
               add_string(encoder, span_of(span_among(span_of(unit), "nanoseconds bytes") ? unit : "count")));
    put_bytes(&encoder->profile, SAMPLE_TYPE, &encoder->message);
    if (flow->infers_stacks)
        put_number(&encoder->profile, COMMENT,
                   add_string(encoder, span_of("profkit inferred these stacks from caller and callee pairs")));
    for (uint32_t at = 0; at < flow->frames.len; at++) {
        const struct frame *frame = &flow->frames.at[at];
        if (!written[frame->node])
            add_function(encoder, frame->node);
        written[frame->node] = true;
        if (frame->self)
            add_sample(encoder, at);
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

pk_error *export_pprof(struct flow *flow, const pk_options *options, struct sink *sink)
{
    TRY(flow_stacks(flow, options, LEAST_BRANCH));
    struct encoder encoder = {.flow = flow};
    bool *written = arena_array(&flow->graph.scratch, flow->graph.nodes.len, bool);
    TRY_ALLOC(written);
    encode(&encoder, written);
    pk_error *error = encoder.profile.failed ? error_no_memory() : compress_to(text_span(&encoder.profile), sink);
    text_free(&encoder.profile);
    text_free(&encoder.message);
    text_free(&encoder.inner);
    return error;
}
