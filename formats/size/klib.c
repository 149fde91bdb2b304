/* A klib records each source file's path and the offsets at which its lines start. That gives physical lines; which of
 * them are code it cannot tell, so that stays unknown. */
#include "formats/size/klib_entries.h"
#include "io/cursor.h"
#include "io/files.h"
#include "io/protobuf.h"

/* A count, the items' sizes, and the items. A negative count means that the sizes are varints. */
struct array {
    uint64_t count;
    bool varints;
    struct span sizes, items;
};

static uint64_t take_size(struct array *array)
{
    struct cursor cursor = {.bytes = array->sizes, .big_endian = true};
    uint64_t size = array->varints ? 0 : cursor_uint(&cursor, 4);
    array->sizes = span_from(array->sizes, cursor.position);
    return (array->varints ? span_take_varint(&array->sizes, &size) : !cursor.ran_out) && size <= UINT32_MAX
               ? size
               : UINT64_MAX;
}

/* `size` is that of the whole array, of which `bytes` may be only the start. */
static bool open_array(struct span bytes, uint64_t size, struct array *array)
{
    struct cursor cursor = {.bytes = bytes, .big_endian = true};
    int64_t count = (int32_t)cursor_uint(&cursor, 4);
    *array = (struct array){.count = (uint64_t)(count < 0 ? -count : count),
                            .varints = count < 0,
                            .sizes = span_from(bytes, cursor.position)};
    struct array walk = *array;
    uint64_t sum = 0;
    for (uint64_t i = 0, item; i < array->count; i++, sum += item)
        if ((item = take_size(&walk)) == UINT64_MAX)
            return false;
    array->items = walk.sizes;
    return !cursor.ran_out && sum + (bytes.len - walk.sizes.len) == size;
}

/* An array that is not there has only empty items. */
static struct span take_item(struct array *array)
{
    struct cursor cursor = {.bytes = array->items};
    struct span item = cursor_bytes(&cursor, take_size(array));
    array->items = span_from(array->items, item.len);
    return item;
}

static bool item_at(struct span bytes, uint64_t index, struct span *item)
{
    struct array array;
    if (!open_array(bytes, bytes.len, &array) || index >= array.count)
        return false;
    for (uint64_t i = 0; i <= index; i++)
        *item = take_item(&array);
    return true;
}

/* The first few fields of a protobuf message. The `bytes` of one that is absent are NULL. */
struct message {
    struct span bytes[8];
    uint64_t numbers[8];
};

static bool parse_message(struct span bytes, struct message *message)
{
    struct protobuf fields = {.rest = bytes};
    *message = (struct message){0};
    for (struct protobuf_field field; protobuf_next(&fields, &field);)
        if (field.number < COUNT_OF(message->bytes)) {
            message->bytes[field.number] = field.bytes;
            message->numbers[field.number] = field.value;
        }
    return !fields.damaged;
}

/* Goes by which fields are present. Up to Kotlin 2.1 the entry is inside the record; from 2.3 its path is a string's
 * index, and its line starts are differences. The end of the file has a start too. */
static bool read_source(struct span record, struct span entries, struct span strings, struct span *path, int64_t *lines)
{
    enum { RECORD_ENTRY = 2, RECORD_ENTRY_INDEX = 7, PATH = 1, STARTS = 2, PATH_INDEX = 4, START_STEPS = 5 };
    struct message file, entry;
    if (!parse_message(record, &file))
        return false;
    struct span bytes = file.bytes[RECORD_ENTRY];
    if ((!bytes.at && !item_at(entries, file.numbers[RECORD_ENTRY_INDEX], &bytes)) || !parse_message(bytes, &entry))
        return false;
    *path = entry.bytes[PATH];
    struct span starts = entry.bytes[entry.bytes[START_STEPS].at ? START_STEPS : STARTS];
    *lines = starts.len ? -1 : 0;
    for (size_t i = 0; i < starts.len; i++)
        *lines += !(starts.at[i] & 0x80);
    return *lines >= 0 && (path->at || item_at(strings, entry.numbers[PATH_INDEX], path));
}

static pk_error *damaged(const struct reading *reading, const char *table, uint64_t item)
{
    return errorf(PK_ERROR_INPUT,
                  "%s: default/ir/%s is damaged at item %" PRIu64 ", or comes from a Kotlin that "
                  "profkit does not know; build the klib again",
                  reading->path, table, item);
}

static pk_error *open_table(const struct reading *reading, const struct klib *klib, const char *name,
                            struct array *array)
{
    *array = (struct array){.sizes = span_of(""), .items = span_of("")};
    for (const struct klib_table *table = klib->tables.at; table != klib->tables.at + klib->tables.len; table++)
        if (strcmp(table->name, name) == 0 && !open_array(text_span(&table->bytes), table->bytes.len, array))
            return damaged(reading, name, 0);
    return NULL;
}

struct source_file {
    struct span path;
    int64_t lines, ir_bytes;
};

typedef VEC(struct source_file) source_vec;

static pk_error *read_sources(const struct reading *reading, const struct klib *klib, source_vec *sources)
{
    struct array files, entries, strings;
    TRY(open_table(reading, klib, "files.knf", &files));
    TRY(open_table(reading, klib, "fileEntries.knf", &entries));
    TRY(open_table(reading, klib, "strings.knt", &strings));
    for (uint64_t i = 0; i < files.count; i++) {
        struct source_file source = {0};
        if (!read_source(take_item(&files), take_item(&entries), take_item(&strings), &source.path, &source.lines))
            return damaged(reading, "files.knf", i);
        TRY_ALLOC(vec_push(sources, source));
    }
    /* Most tables have an item for each file, whose size is that file's share. */
    for (const struct klib_table *table = klib->tables.at; table != klib->tables.at + klib->tables.len; table++) {
        struct array array;
        if (open_array(text_span(&table->bytes), table->size, &array) && array.count == sources->len)
            for (size_t i = 0; i < sources->len; i++)
                sources->at[i].ir_bytes += (int64_t)take_size(&array);
    }
    return NULL;
}

static text_id property(struct builder *builder, const struct klib *klib, const char *key)
{
    for (struct span rest = text_span(&klib->manifest); rest.len;) {
        struct span value = span_until(&rest, '\n');
        span_take_end(&value, "\r");
        if (span_take(&value, key))
            return builder_text(builder, value);
    }
    return 0;
}

static pk_error *klib_read(struct reading *reading)
{
    struct builder *builder = reading->builder;
    AUTO(klib_free) struct klib klib = {.ir_bytes = UNKNOWN};
    AUTO(vec_free) source_vec sources = {0};
    TRY(reading->source ? klib_from_zip(reading, &klib) : klib_from_directory(reading, &klib));
    if (!klib.has_manifest) {
        reading->hint = "it is a zip, but has no default/manifest as a klib does; unpack it, and give what is inside";
        return NULL;
    }
    TRY(read_sources(reading, &klib, &sources));
    uint32_t input = reading_input(reading, FORMAT_KLIB, 1);
    builder_describe(builder, input, (struct input){.producer = property(builder, &klib, "compiler_version=")});
    struct item item = {.kind = ITEM_KLIB,
                        .name = builder_string(builder, reading->path),
                        .key = property(builder, &klib, "unique_name=")};
    uint32_t group = builder_node(builder, (struct node){.input = input, .item = builder_item(builder, item)});
    int64_t unshared = klib.ir_bytes;
    for (size_t i = 0; i < sources.len; i++) {
        const struct source_file *source = &sources.at[i];
        item = (struct item){.kind = ITEM_FILE,
                             .name = builder_text(builder, source->path),
                             .key = builder_text(builder, span_base_name(source->path))};
        uint32_t node = builder_node(builder, (struct node){.input = input,
                                                            .parent = group,
                                                            .item = builder_item(builder, item),
                                                            .instance = (uint32_t)i});
        builder_amount(builder, node, METRIC_LINES, source->lines);
        builder_amount(builder, node, METRIC_IR_BYTES, source->ir_bytes);
        builder_whole(builder, input, METRIC_LINES, source->lines);
        unshared -= source->ir_bytes;
    }
    builder_amount(builder, group, METRIC_IR_BYTES, unshared);
    if (klib.ir_bytes != UNKNOWN)
        builder_whole(builder, input, METRIC_IR_BYTES, klib.ir_bytes);
    return error_at(builder_check(builder), "%s", reading->path);
}

static enum bid klib_bid(const struct peek *peek)
{
    AUTO(text_free) struct text path = {0};
    if (peek->is_directory)
        return path_is_file(path_join(&path, span_of(peek->path), span_of("default/manifest"))) ? BID_CERTAIN
                                                                                                : BID_NONE;
    if (!span_starts(peek->bytes, "PK\3\4"))
        return BID_NONE;
    /* A jar can hold a klib after megabytes of other entries, which only the directory at its end shows. */
    return klib_is_evident(peek) ? BID_CERTAIN : BID_FALLBACK;
}

const struct reader klib_reader = {.formats = FORMAT_BIT(FORMAT_KLIB), .bid = klib_bid, .read = klib_read};
