#include "formats/perf/simpleperf.h"

#include "base/amount.h"
#include "io/protobuf.h"

static pk_error *read_file(struct perf_features *features, struct cursor *entry)
{
    struct described_file *file = perf_features_describe(features, cursor_string(entry));
    TRY_ALLOC(file);
    file->has_symbols = true;
    file->kind = (enum file_kind)cursor_u32(entry);
    file->first_address = cursor_u64(entry);
    for (uint32_t count = cursor_u32(entry); count && !entry->ran_out; count--) {
        uint64_t start = cursor_u64(entry), size = cursor_u32(entry);
        TRY(symbol_list_add(&file->symbols, &features->texts, start, size, cursor_string(entry)));
    }
    bool has_offset = (file->kind == FILE_ELF || file->kind == FILE_KERNEL_MODULE) && cursor_left(entry);
    file->first_offset = has_offset ? cursor_u64(entry) : NO_FILE_OFFSET;
    return NULL;
}

/* The last field of a message that has this number; a blank one if there is none, as protobuf leaves out zeros. */
static struct protobuf_field field_of(struct span bytes, uint32_t number, struct cursor *entry)
{
    struct protobuf message = {.rest = bytes};
    struct protobuf_field found = {.bytes = span_of("")};
    for (struct protobuf_field field; protobuf_next(&message, &field);)
        if (field.number == number)
            found = field;
    entry->ran_out |= message.damaged;
    return found;
}

static pk_error *read_protobuf_file(struct perf_features *features, struct cursor *entry)
{
    enum { PATH = 1, KIND, FIRST_ADDRESS, SYMBOL, ELF_FILE = 6, KERNEL_MODULE };
    enum { START = 1, SIZE, NAME };
    enum { FIRST_OFFSET = 1 };
    struct described_file *file = perf_features_describe(features, field_of(entry->bytes, PATH, entry).bytes);
    TRY_ALLOC(file);
    file->has_symbols = true;
    struct protobuf message = {.rest = entry->bytes};
    for (struct protobuf_field field; protobuf_next(&message, &field);) {
        if (field.number == KIND)
            file->kind = (enum file_kind)field.value;
        else if (field.number == FIRST_ADDRESS)
            file->first_address = field.value;
        else if (field.number == ELF_FILE || field.number == KERNEL_MODULE)
            file->first_offset = field_of(field.bytes, FIRST_OFFSET, entry).value;
        else if (field.number == SYMBOL)
            TRY(symbol_list_add(&file->symbols, &features->texts, field_of(field.bytes, START, entry).value,
                                field_of(field.bytes, SIZE, entry).value, field_of(field.bytes, NAME, entry).bytes));
    }
    return NULL;
}

pk_error *simpleperf_read_files(struct perf_features *features, bool is_protobuf, struct cursor *content)
{
    while (cursor_left(content) && !content->ran_out) {
        struct cursor entry = cursor_part(content, cursor_u32(content), 1);
        if (!content->ran_out)
            TRY(is_protobuf ? read_protobuf_file(features, &entry) : read_file(features, &entry));
        content->ran_out |= entry.ran_out;
    }
    return NULL;
}

/* A line of NAME,TYPE,CONFIG for each event. */
static pk_error *name_events(struct perf_events *events, struct span lines)
{
    for (size_t event = 0; lines.len; event++) {
        struct span line = span_until(&lines, '\n');
        TRY(perf_events_rename(events, event, span_until(&line, ',')));
    }
    return NULL;
}

/* KEY=NUMBER pairs. What simpleperf's own buffer dropped is stated nowhere else. */
static int64_t lost_samples(struct span statistics)
{
    int64_t lost = 0;
    while (statistics.len) {
        struct span pair = span_until(&statistics, ',');
        int64_t count;
        if (span_among(span_until(&pair, '='), "kernelspace_lost_records userspace_lost_samples") &&
            span_take_number(&pair, &count))
            lost = amount_capped_sum(lost, count);
    }
    return lost;
}

pk_error *simpleperf_read_meta_info(struct perf_features *features, struct perf_events *events, struct cursor *content)
{
    while (cursor_left(content)) {
        struct span key = cursor_string(content), value = cursor_string(content);
        if (span_is(key, "event_type_info"))
            TRY(name_events(events, value));
        else if (span_is(key, "app_package_name"))
            TRY(perf_features_keep(features, value, &features->subject));
        else if (span_is(key, "simpleperf_version"))
            TRY(perf_features_keep(features, value, &features->version));
        else if (span_is(key, "trace_offcpu"))
            features->traces_off_cpu = span_is(value, "true");
        else if (span_is(key, "record_stat"))
            features->lost = lost_samples(value);
    }
    return NULL;
}
