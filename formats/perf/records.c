#include "formats/perf/records.h"

#include <zstd.h>
#include <zstd_errors.h>

enum { UNPACKED_BLOCK = 128 << 10 };

/* Reads a record's header, and gives the record's whole size. */
static size_t take_header(const struct record_stream *stream, struct span bytes, struct perf_record *record)
{
    struct cursor header = {.bytes = bytes, .big_endian = stream->big_endian};
    record->type = cursor_u32(&header);
    record->misc = (uint32_t)cursor_uint(&header, sizeof(uint16_t));
    size_t size = (size_t)cursor_uint(&header, sizeof(uint16_t));
    return record->type > RECORD_FIRST_OF_SIMPLEPERF ? (size_t)record->misc << 16 | size : size;
}

/* The bytes that follow a record without counting in its size. */
static uint64_t trailing_bytes(const struct record_stream *stream, struct perf_record record)
{
    if (record.type == RECORD_AUXTRACE)
        return cursor_u64(&record.body);
    return record.type == RECORD_TRACING_DATA && !stream->is_simpleperf ? cursor_u32(&record.body) : 0;
}

static void move_bytes(struct span *from, struct text *to, size_t wanted)
{
    size_t missing = to->len < wanted ? wanted - to->len : 0, count = missing < from->len ? missing : from->len;
    text_add(to, (struct span){from->at, count});
    *from = span_from(*from, count);
}

/* Takes the next whole record off `bytes`, and gives its size; or 0, having kept what there is of it. */
static size_t next_record(struct record_stream *stream, struct record_framer *framer, struct span *bytes,
                          struct perf_record *record)
{
    size_t skipped = framer->to_skip < bytes->len ? (size_t)framer->to_skip : bytes->len;
    framer->to_skip -= skipped;
    *bytes = span_from(*bytes, skipped);

    struct span whole = *bytes;
    size_t size = take_header(stream, whole, record);
    if (!framer->partial.len && whole.len >= RECORD_HEADER_SIZE && size <= whole.len) {
        *bytes = span_from(*bytes, size);
    } else {
        move_bytes(bytes, &framer->partial, RECORD_HEADER_SIZE);
        size = take_header(stream, text_span(&framer->partial), record);
        if (size <= LIMIT_PERF_RECORD)
            move_bytes(bytes, &framer->partial, size);
        whole = text_span(&framer->partial);
        if (whole.len < RECORD_HEADER_SIZE || (whole.len < size && size <= LIMIT_PERF_RECORD))
            return 0;
        framer->partial.len = 0;
    }
    stream->is_damaged = size < RECORD_HEADER_SIZE || size > LIMIT_PERF_RECORD || !record->type;
    if (stream->is_damaged)
        return 0;
    record->body = (struct cursor){.bytes = span_between(whole.at + RECORD_HEADER_SIZE, whole.at + size),
                                   .big_endian = stream->big_endian};
    record->position = stream->position;
    framer->to_skip = trailing_bytes(stream, *record);
    return size;
}

/* simpleperf writes a record of over 64 KiB in pieces, for the sake of perf. */
static pk_error *deliver_joined(struct record_stream *stream, const struct perf_record *record)
{
    if (record->type == RECORD_SPLIT) {
        text_add(&stream->pieces, record->body.bytes);
        stream->is_damaged = stream->pieces.len > LIMIT_PERF_RECORD;
        TRY_ALLOC(!stream->pieces.failed);
        return NULL;
    }
    if (record->type != RECORD_SPLIT_END)
        return stream->deliver(stream->context, record);
    struct span whole = text_span(&stream->pieces);
    struct perf_record joined = *record;
    stream->pieces.len = 0;
    stream->is_damaged = whole.len < RECORD_HEADER_SIZE;
    if (stream->is_damaged)
        return NULL;
    take_header(stream, whole, &joined);
    joined.body.bytes = span_from(whole, RECORD_HEADER_SIZE);
    return joined.type > RECORD_FIRST_OF_SIMPLEPERF ? stream->deliver(stream->context, &joined) : NULL;
}

static pk_error *feed_unpacked(struct record_stream *stream, struct span bytes)
{
    for (struct perf_record record; !stream->is_damaged && next_record(stream, &stream->inner, &bytes, &record);)
        TRY(deliver_joined(stream, &record));
    TRY_ALLOC(!stream->inner.partial.failed);
    return NULL;
}

/* The compressed records of a file are one zstd stream, and a record inside it can straddle two of them. */
static pk_error *unpack(struct record_stream *stream, struct perf_record record)
{
    struct span packed =
        record.type == RECORD_COMPRESSED2 ? cursor_bytes(&record.body, cursor_u64(&record.body)) : record.body.bytes;
    if (!stream->zstd)
        stream->zstd = ZSTD_createDStream();
    TRY_ALLOC(stream->zstd && text_reserve(&stream->unpacked, UNPACKED_BLOCK));
    stream->is_damaged = record.body.ran_out;
    ZSTD_inBuffer in = {.src = packed.at, .size = packed.len};
    for (bool filled = false; !stream->is_damaged && (filled || in.pos < in.size);) {
        ZSTD_outBuffer out = {.dst = stream->unpacked.at, .size = UNPACKED_BLOCK};
        size_t status = ZSTD_decompressStream(stream->zstd, &out, &in);
        TRY_ALLOC(ZSTD_getErrorCode(status) != ZSTD_error_memory_allocation);
        stream->is_damaged = ZSTD_isError(status);
        TRY(feed_unpacked(stream, (struct span){stream->unpacked.at, out.pos}));
        filled = out.pos == out.size;
    }
    return NULL;
}

pk_error *record_stream_feed(struct record_stream *stream, struct span bytes)
{
    struct perf_record record;
    for (size_t size; !stream->is_damaged && (size = next_record(stream, &stream->outer, &bytes, &record));) {
        bool is_packed = record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED2;
        TRY(is_packed ? unpack(stream, record) : deliver_joined(stream, &record));
        if (!stream->is_damaged)
            stream->position += size + stream->outer.to_skip;
    }
    TRY_ALLOC(!stream->outer.partial.failed);
    return NULL;
}

bool record_stream_is_cut(const struct record_stream *stream)
{
    return stream->outer.partial.len || stream->outer.to_skip || stream->inner.partial.len;
}

void record_stream_free(struct record_stream *stream)
{
    ZSTD_freeDStream(stream->zstd);
    text_free(&stream->outer.partial);
    text_free(&stream->inner.partial);
    text_free(&stream->unpacked);
    text_free(&stream->pieces);
}
