#include "formats/perf/feature_sections.h"

#include "formats/perf/simpleperf.h"

/* A length, and then text that is padded with NULs. */
static struct span take_string(struct cursor *content)
{
    struct cursor padded = cursor_part(content, cursor_u32(content), 1);
    return cursor_string(&padded);
}

pk_error *perf_features_add_build_id(struct perf_features *features, uint32_t misc, struct cursor *body)
{
    cursor_u32(body); /* the pid */
    struct span id = cursor_bytes(body, BUILD_ID_SIZE);
    size_t size = (size_t)cursor_uint(body, 1);
    cursor_bytes(body, 3);
    if (body->ran_out || (misc & MISC_MODE) >= MODE_GUEST_KERNEL)
        return NULL;
    if ((misc & MISC_BUILD_ID_SIZE) && size < id.len)
        id.len = size;
    struct described_file *file = perf_features_describe(features, cursor_string(body));
    TRY_ALLOC(file);
    return perf_features_keep(features, id, &file->build_id);
}

static pk_error *read_build_ids(struct perf_features *features, struct cursor *content)
{
    while (cursor_left(content) && !content->ran_out) {
        cursor_u32(content); /* each entry has a record's header */
        uint32_t misc = (uint32_t)cursor_uint(content, sizeof(uint16_t));
        struct cursor body = cursor_part(content, cursor_uint(content, sizeof(uint16_t)) - RECORD_HEADER_SIZE, 1);
        TRY(perf_features_add_build_id(features, misc, &body));
        content->ran_out |= body.ran_out;
    }
    return NULL;
}

/* The recorder's own command line. Only a "--" tells the program's words from the values of the recorder's options. */
static pk_error *read_command_line(struct perf_features *features, struct cursor *content)
{
    AUTO(text_free) struct text command = {0};
    bool in_command = false;
    for (uint32_t count = cursor_u32(content); count && !content->ran_out; count--) {
        struct span word = take_string(content);
        if (in_command) {
            text_separate(&command, " ");
            text_add(&command, word);
        }
        in_command |= span_is(word, "--");
    }
    TRY_ALLOC(!command.failed);
    return perf_features_keep(features, text_span(&command), &features->subject);
}

static pk_error *read_event_names(struct perf_events *events, struct cursor *content)
{
    uint32_t count = cursor_u32(content), attribute_size = cursor_u32(content);
    for (uint32_t i = 0; i < count && !content->ran_out; i++) {
        cursor_bytes(content, attribute_size);
        uint32_t id_count = cursor_u32(content);
        struct span name = take_string(content);
        struct cursor ids = cursor_part(content, id_count, sizeof(uint64_t));
        size_t event = perf_events_find(events, cursor_u64(&ids));
        if (!content->ran_out)
            TRY(perf_events_rename(events, event < events->list.len ? event : i, name));
    }
    return NULL;
}

bool perf_feature_is_wanted(uint64_t feature)
{
    static const enum feature wanted[] = {
        FEATURE_BUILD_IDS,    FEATURE_HOST,        FEATURE_KERNEL_RELEASE, FEATURE_VERSION,   FEATURE_ARCHITECTURE,
        FEATURE_COMMAND_LINE, FEATURE_EVENT_NAMES, FEATURE_FILES,          FEATURE_META_INFO, FEATURE_FILES2};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        if (wanted[i] == feature)
            return true;
    return false;
}

pk_error *perf_features_read(struct perf_features *features, struct perf_events *events, uint64_t feature,
                             struct cursor *content)
{
    switch (feature) {
    case FEATURE_BUILD_IDS:
        return read_build_ids(features, content);
    case FEATURE_HOST:
        return perf_features_keep(features, take_string(content), &features->host);
    case FEATURE_KERNEL_RELEASE:
        return perf_features_keep(features, take_string(content), &features->kernel_release);
    case FEATURE_VERSION:
        return perf_features_keep(features, take_string(content), &features->version);
    case FEATURE_ARCHITECTURE:
        return perf_features_keep(features, take_string(content), &features->architecture);
    case FEATURE_COMMAND_LINE:
        return read_command_line(features, content);
    case FEATURE_EVENT_NAMES:
        return read_event_names(events, content);
    case FEATURE_FILES:
    case FEATURE_FILES2:
        return simpleperf_read_files(features, feature == FEATURE_FILES2, content);
    case FEATURE_META_INFO:
        return simpleperf_read_meta_info(features, events, content);
    default:
        return NULL;
    }
}
