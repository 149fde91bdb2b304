/* The two layouts of a recording. A file has a header, its events, its records and then its features. A pipe has only
 * records, the first of which carry the events and the features. */
#include "formats/perf/reading.h"

#include "formats/perf/feature_sections.h"
#include "io/seekable.h"

enum { PIPE_HEADER_SIZE = 16, FILE_HEADER_SIZE = 104, SECTION_SIZE = 16, BLOCK_SIZE = 128 << 10 };

struct section {
    uint64_t offset, size;
};

struct header {
    uint64_t entry_size; /* of an event's attribute and the section of its ids */
    struct section events, data;
    uint64_t features[FEATURES / 64];
};

struct container {
    struct perf_reading *perf;
    struct seekable file;
    struct header header;
    struct text buffer;
    bool lacks_features; /* some are past the end of the file */
};

static void container_close(struct container *container)
{
    seekable_close(&container->file);
    text_free(&container->buffer);
}

pk_error *perf_damaged(struct perf_reading *perf, uint64_t position, const char *what)
{
    const struct reading *reading = perf->reading;
    if (!reading->options->force)
        return errorf(PK_ERROR_INPUT,
                      "%s: damaged at byte %" PRIu64 ": %s; copy the file again (from a phone with adb pull, not adb "
                      "shell), or pass --force to read what can be read",
                      reading->path, position, what);
    builder_warn(reading->builder, perf->input, "%s: damaged at byte %" PRIu64 ": %s (overruled by --force)",
                 reading->path, position, what);
    return builder_check(reading->builder);
}

static struct section take_section(struct cursor *cursor)
{
    struct section section = {.offset = cursor_u64(cursor)};
    section.size = cursor_u64(cursor);
    return section;
}

static bool is_inside(const struct container *container, struct section section)
{
    return section.offset <= container->file.size && section.size <= container->file.size - section.offset;
}

/* The result is valid until the next read. */
static pk_error *read_section(struct container *container, struct section section, struct cursor *content)
{
    *content = (struct cursor){.big_endian = container->perf->big_endian};
    return seekable_read(&container->file, section.offset, section.size, &container->buffer, &content->bytes);
}

static bool has_feature(const struct header *header, unsigned feature)
{
    return header->features[feature / 64] >> feature % 64 & 1;
}

static pk_error *error_in_header(const struct perf_reading *perf)
{
    return errorf(PK_ERROR_INPUT,
                  "%s: cut short or damaged in its header, before any sample; copy the file again (from a phone with "
                  "adb pull, not adb shell)",
                  perf->reading->path);
}

static pk_error *read_header(struct container *container)
{
    struct header *header = &container->header;
    struct cursor bytes;
    TRY(read_section(container, (struct section){.size = FILE_HEADER_SIZE}, &bytes));
    cursor_bytes(&bytes, PIPE_HEADER_SIZE);
    header->entry_size = cursor_u64(&bytes);
    header->events = take_section(&bytes);
    header->data = take_section(&bytes);
    take_section(&bytes); /* no longer used */
    for (size_t i = 0; i < COUNT_OF(header->features); i++)
        header->features[i] = cursor_u64(&bytes);
    if (bytes.ran_out || header->entry_size <= SECTION_SIZE || !header->events.size ||
        header->events.size % header->entry_size || !is_inside(container, header->events) ||
        header->data.offset > container->file.size || header->data.size > INT64_MAX)
        return error_in_header(container->perf);
    /* Early versions of simpleperf have no feature of their own, but they lack two that perf has always written. */
    container->perf->features.is_simpleperf =
        has_feature(header, FEATURE_FILES) || has_feature(header, FEATURE_META_INFO) ||
        has_feature(header, FEATURE_FILES2) ||
        (has_feature(header, FEATURE_ARCHITECTURE) && has_feature(header, FEATURE_COMMAND_LINE) &&
         !has_feature(header, FEATURE_HOST) && !has_feature(header, FEATURE_EVENT_NAMES));
    return NULL;
}

static pk_error *read_events(struct container *container)
{
    struct perf_events *events = &container->perf->events;
    const struct header *header = &container->header;
    uint64_t id_bytes = 0;
    for (uint64_t at = 0; at < header->events.size; at += header->entry_size) {
        struct cursor entry, ids;
        TRY(read_section(container, (struct section){.offset = header->events.offset + at, .size = header->entry_size},
                         &entry));
        TRY(error_at(perf_events_add(events, cursor_part(&entry, header->entry_size - SECTION_SIZE, 1)), "%s",
                     container->perf->reading->path));
        struct section section = take_section(&entry);
        id_bytes += section.size;
        if (!is_inside(container, section) || id_bytes > container->file.size)
            return error_in_header(container->perf);
        TRY(read_section(container, section, &ids));
        while (cursor_left(&ids) >= sizeof(uint64_t))
            TRY(perf_events_add_id(events, events->list.len - 1, cursor_u64(&ids)));
    }
    return NULL;
}

/* Records that simpleperf keeps apart from the data, and that come before it. */
static pk_error *read_first_mappings(struct container *container, struct section section)
{
    struct perf_reading *perf = container->perf;
    AUTO(record_stream_free) struct record_stream stream = perf->stream;
    struct cursor content;
    stream.position = section.offset;
    TRY(read_section(container, section, &content));
    TRY(record_stream_feed(&stream, content.bytes));
    return stream.is_damaged ? perf_damaged(perf, stream.position, "no record starts here") : NULL;
}

/* After the data comes a section for each feature that the header names. */
static pk_error *read_features(struct container *container)
{
    struct perf_reading *perf = container->perf;
    struct section entry = {.offset = container->header.data.offset + container->header.data.size,
                            .size = SECTION_SIZE};
    for (unsigned feature = 0; feature < FEATURES; feature++) {
        if (!has_feature(&container->header, feature))
            continue;
        struct cursor content;
        TRY(read_section(container, entry, &content));
        entry.offset += SECTION_SIZE;
        struct section section = take_section(&content);
        if (content.ran_out || !is_inside(container, section)) {
            container->lacks_features = true;
        } else if (feature == FEATURE_FIRST_MAPPINGS) {
            TRY(read_first_mappings(container, section));
        } else if (perf_feature_is_wanted(feature)) {
            TRY(read_section(container, section, &content));
            TRY(perf_features_read(&perf->features, &perf->events, feature, &content));
            if (content.ran_out)
                TRY(perf_damaged(perf, section.offset, "the description of the recording is not whole"));
        }
    }
    return NULL;
}

static pk_error *read_data(struct container *container, uint64_t end)
{
    struct perf_reading *perf = container->perf;
    perf->stream.position = container->header.data.offset;
    for (uint64_t at = perf->stream.position; at < end && !perf->stream.is_damaged; at += BLOCK_SIZE) {
        struct cursor block;
        TRY(progress(perf->reading->options, perf->reading->path, at, container->file.size));
        TRY(read_section(
            container, (struct section){.offset = at, .size = end - at < BLOCK_SIZE ? end - at : BLOCK_SIZE}, &block));
        TRY(record_stream_feed(&perf->stream, block.bytes));
    }
    return NULL;
}

static pk_error *read_file(struct perf_reading *perf)
{
    struct builder *builder = perf->reading->builder;
    const char *path = perf->reading->path;
    AUTO(container_close) struct container container = {.perf = perf};
    TRY(seekable_open(perf->source, &container.file));
    TRY(read_header(&container));
    TRY(read_events(&container));
    perf->stream.is_simpleperf = perf->features.is_simpleperf;
    struct section data = container.header.data;
    bool is_unfinished = !data.size, is_cut = !is_inside(&container, data);
    if (!is_unfinished)
        TRY(read_features(&container));
    TRY(read_data(&container, is_unfinished || is_cut ? container.file.size : data.offset + data.size));
    if (has_feature(&container.header, FEATURE_DIRECTORY))
        TRY(perf_read_folder(perf));

    if (is_unfinished)
        builder_warn(builder, perf->input,
                     "%s: the recording is unfinished, as the recorder was killed or is still running, so its last "
                     "samples and its build ids are missing; stop the recorder with Ctrl-C or SIGINT",
                     path);
    else if (perf->stream.is_damaged || (!is_cut && record_stream_is_cut(&perf->stream)))
        return perf_damaged(perf, perf->stream.position, "no whole record starts here");
    else if (is_cut)
        builder_warn(builder, perf->input,
                     "%s: the file is cut short, and lacks the last %.1f%% of its records, its build ids%s; copy it "
                     "again",
                     path, 100.0 - 100.0 * (double)(container.file.size - data.offset) / (double)data.size,
                     perf->features.is_simpleperf ? " and its symbols" : " and its events' names");
    else if (container.lacks_features)
        builder_warn(
            builder, perf->input,
            "%s: the file is cut short after its samples, so build ids and names may be missing; copy it again", path);
    return builder_check(builder);
}

static pk_error *read_pipe(struct perf_reading *perf)
{
    const struct reading *reading = perf->reading;
    AUTO(text_free) struct text block = {0};
    TRY_ALLOC(text_reserve(&block, BLOCK_SIZE));
    TRY(source_read(perf->source, block.at, PIPE_HEADER_SIZE, &block.len));
    perf->stream.position = block.len;
    while (block.len && !perf->stream.is_damaged) {
        TRY(source_read(perf->source, block.at, BLOCK_SIZE, &block.len));
        TRY(record_stream_feed(&perf->stream, text_span(&block)));
    }
    if (perf->stream.is_damaged)
        return perf_damaged(perf, perf->stream.position,
                            "no record starts here, as when the program's own output gets into perf's pipe");
    if (record_stream_is_cut(&perf->stream))
        builder_warn(reading->builder, perf->input,
                     "%s: the recording is cut short in the record at byte %" PRIu64 ", so its last samples are "
                     "missing; copy it again, or stop the recorder with Ctrl-C or SIGINT",
                     reading->path, perf->stream.position);
    return builder_check(reading->builder);
}

pk_error *perf_read_container(struct perf_reading *perf)
{
    struct cursor head = {0};
    TRY(source_head(perf->source, &head.bytes));
    struct span magic = cursor_bytes(&head, sizeof(uint64_t));
    if (!span_is(magic, "PERFILE2") && !span_is(magic, "2ELIFREP"))
        return errorf(PK_ERROR_INPUT, "%s: not a perf.data file, which starts with PERFILE2%s", perf->reading->path,
                      span_is(magic, "PERFFILE")
                          ? "; this is the layout of perf 3.2 and earlier, so give the text that "
                            "perf script prints for it"
                          : "");
    head.big_endian = perf->big_endian = perf->stream.big_endian = perf->queue.big_endian = *magic.at == '2';
    return cursor_u64(&head) == PIPE_HEADER_SIZE ? read_pipe(perf) : read_file(perf);
}
