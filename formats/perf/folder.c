/* The folder that `perf record --threads` writes. Its file `data` has the header and the features, and data.0, data.1
 * and so on each have the records of one CPU, in order and with no rounds. They are merged by time. */
#include "formats/perf/reading.h"

#include "io/files.h"

enum { PART_BLOCK = 32 << 10 };

struct part {
    struct perf_reading *perf;
    struct source *source; /* NULL once it is all read */
    struct record_stream stream;
    struct record_queue queue;
};

struct folder {
    struct part *parts;
    size_t count;
    struct arena memory;
    struct text block;
};

static void folder_free(struct folder *folder)
{
    for (size_t i = 0; folder->parts && i < folder->count; i++) {
        source_close(&folder->parts[i].source);
        record_stream_free(&folder->parts[i].stream);
        record_queue_free(&folder->parts[i].queue);
    }
    arena_free(&folder->memory);
    text_free(&folder->block);
}

static pk_error *hold(void *context, const struct perf_record *record)
{
    struct part *part = context;
    if (record->type >= RECORD_FIRST_OF_TOOLS)
        return NULL;
    return record_queue_add(&part->queue, record, perf_record_origin(&part->perf->events, record).time);
}

static const char *path_of_part(const struct perf_reading *perf, size_t number, struct text *path)
{
    path->len = 0;
    text_printf(path, "%s.%zu", perf->source->name, number);
    return text_string(path);
}

static pk_error *open_parts(struct perf_reading *perf, struct folder *folder)
{
    AUTO(text_free) struct text path = {0};
    while (path_is_file(path_of_part(perf, folder->count, &path)))
        folder->count++;
    TRY_ALLOC(!path.failed);
    if (!folder->count)
        return errorf(PK_ERROR_INPUT,
                      "%s: perf record --threads wrote its samples to data.0, data.1 and so on, which are missing; "
                      "copy the whole folder",
                      perf->reading->path);
    TRY_ALLOC(folder->parts = arena_array(&folder->memory, folder->count, struct part));
    for (size_t i = 0; i < folder->count; i++) {
        struct part *part = &folder->parts[i];
        *part = (struct part){
            .perf = perf,
            .stream = {.deliver = hold, .context = part, .big_endian = perf->big_endian},
            .queue = {.deliver = perf->queue.deliver, .context = perf, .big_endian = perf->big_endian},
        };
        const char *name = arena_copy(&folder->memory, span_of(path_of_part(perf, i, &path)));
        TRY_ALLOC(name && !path.failed);
        TRY(source_open_path(name, perf->reading->options, &part->source));
    }
    return NULL;
}

/* Reads on until the part holds a record, or has ended. */
static pk_error *refill(struct part *part, struct text *block)
{
    TRY_ALLOC(text_reserve(block, PART_BLOCK));
    while (part->source && record_queue_is_empty(&part->queue)) {
        TRY(source_read(part->source, block->at, PART_BLOCK, &block->len));
        TRY(record_stream_feed(&part->stream, text_span(block)));
        bool has_ended = !block->len || part->stream.is_damaged;
        block->len = 0;
        if (has_ended && (part->stream.is_damaged || record_stream_is_cut(&part->stream)))
            builder_warn(part->perf->reading->builder, part->perf->input,
                         "%s: cut short or damaged at byte %" PRIu64 ", so its later samples are missing; copy the "
                         "folder again",
                         part->source->name, part->stream.position);
        if (has_ended)
            source_close(&part->source);
    }
    return NULL;
}

pk_error *perf_read_folder(struct perf_reading *perf)
{
    AUTO(folder_free) struct folder folder = {0};
    TRY(open_parts(perf, &folder));
    TRY(record_queue_flush(&perf->queue));
    for (;;) {
        struct record_queue *earliest = NULL;
        for (struct part *part = folder.parts; part < folder.parts + folder.count; part++) {
            TRY(refill(part, &folder.block));
            if (!record_queue_is_empty(&part->queue) &&
                (!earliest || record_queue_first_time(&part->queue) < record_queue_first_time(earliest)))
                earliest = &part->queue;
        }
        if (!earliest)
            return builder_check(perf->reading->builder);
        TRY(record_queue_deliver(earliest, record_queue_first_time(earliest)));
    }
}
