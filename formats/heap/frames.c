#include "formats/heap/frames.h"

#include "formats/recording.h"
#include "formats/valgrind_frame.h"
#include "model/combining.h"

static bool is_allocator(const struct frame_text *frame)
{
    return span_among(frame->function, "malloc calloc realloc memalign posix_memalign aligned_alloc valloc pvalloc") ||
           span_starts(frame->function, "operator new(") || span_starts(frame->function, "operator new[](") ||
           span_starts(span_base_name(frame->object), "vgpreload_") ||
           span_starts(span_base_name(frame->file), "vg_replace_");
}

static bool is_header(struct span file)
{
    const char *dot = span_find_last(span_base_name(file), ".");
    return !dot || span_among(span_between(dot + 1, span_end(file)), "h hh hpp hxx tcc inl ipp");
}

static struct frame_text split_frame(struct span text)
{
    struct frame_text frame;
    if (!span_starts(text, "0x"))
        return (struct frame_text){.function = text};
    valgrind_parse_frame(text, &frame);
    struct span file = frame.file; /* Rust's dhat crate adds a column */
    int64_t line;
    if (span_take_last_number(&file, &line) && span_take_end(&file, ":")) {
        frame.file = file;
        frame.line = line;
    }
    return frame;
}

static text_id name_of(struct builder *builder, const struct frame_text *frame)
{
    AUTO(text_free) struct text name = {0};
    if (frame->function.len && !span_is(frame->function, "???"))
        return builder_text(builder, frame->function);
    recording_name_unnamed(&name, frame->object);
    return builder_allocated(builder, !name.failed) ? builder_text(builder, text_span(&name)) : 0;
}

uint32_t heap_frame(struct heap_frames *frames, struct span text)
{
    struct builder *builder = frames->builder;
    text_id id = strings_add(&frames->texts, text);
    if (id && id < frames->frames.len)
        return id;
    if (!builder_allocated(builder, id && vec_extend(&frames->frames, (size_t)id + 1)))
        return 0;
    struct frame_text parts = split_frame(text);
    struct heap_frame *frame = &frames->frames.at[id];
    *frame = (struct heap_frame){.address = parts.address.len ? strings_add(&frames->addresses, parts.address) : 0,
                                 .function = name_of(builder, &parts),
                                 .file = builder_optional_text(builder, parts.file),
                                 .object = builder_optional_text(builder, parts.object),
                                 .line = parts.line <= UINT32_MAX ? (uint32_t)parts.line : 0,
                                 .is_allocator = is_allocator(&parts)};
    if (!builder_allocated(builder, (frame->address || !parts.address.len) &&
                                        vec_extend(&frames->source_files, (size_t)frame->function + 1)))
        return 0;
    if (frame->file && !frames->source_files.at[frame->function] && !is_header(parts.file))
        frames->source_files.at[frame->function] = frame->file;
    return id;
}

/* A frame has the file of its line. Under --read-inline-info=no that can be a header whose
 * code was inlined, and the function must not become two. */
static uint32_t location_of(struct heap_frames *frames, struct heap_frame *frame, bool inlined)
{
    struct builder *builder = frames->builder;
    if (frame->location[inlined])
        return frame->location[inlined];
    text_id home = frames->source_files.at[frame->function];
    bool in_header = frame->file && home && !inlined && is_header(facts_text(builder_facts(builder), frame->file));
    struct item function = {.kind = ITEM_FUNCTION,
                            .name = frame->function,
                            .file = in_header ? home : frame->file,
                            .object = frame->object,
                            .flags = ITEM_DEFINED};
    struct location location = {.function = builder_item(builder, function),
                                .file = frames->keeps_lines && in_header ? frame->file : 0,
                                .line = frames->keeps_lines ? frame->line : 0,
                                .inlined = inlined};
    return frame->location[inlined] = builder_location(builder, location);
}

/* The frames that were inlined at an address all have that address. So has a recursive call, which starts them again.
 */
uint32_t heap_stack(struct heap_frames *frames, const uint32_t *ids, size_t depth, enum stack_extent extent)
{
    struct heap_frame *known = frames->frames.at;
    if (builder_failed(frames->builder) || !builder_allocated(frames->builder, vec_reserve(&frames->locations, depth)))
        return 0;
    for (; !frames->keeps_allocators && depth > 1 && known[*ids].is_allocator; depth--)
        ids++;
    for (size_t i = 0, innermost = 0; i < depth; i++) {
        bool inlined = i + 1 < depth && known[ids[i]].address == known[ids[i + 1]].address && known[ids[i]].address &&
                       ids[i + 1] != ids[innermost];
        frames->locations.at[i] = location_of(frames, &known[ids[i]], inlined);
        innermost = inlined ? innermost : i + 1;
    }
    return builder_call_stack(frames->builder, frames->locations.at, depth, extent);
}

void heap_frames_free(struct heap_frames *frames)
{
    strings_free(&frames->texts);
    strings_free(&frames->addresses);
    vec_free(&frames->frames);
    vec_free(&frames->source_files);
    vec_free(&frames->locations);
}

uint32_t heap_metric(struct builder *builder, uint32_t input, const char *name, const char *unit, int64_t whole)
{
    uint32_t metric = profile_metric(builder, span_of(name), span_of(unit), 1);
    if (strcmp(name, PEAK_METRIC) == 0)
        builder_combining(builder, metric, COMBINE_LARGEST);
    builder_whole(builder, input, metric, whole);
    return metric;
}

uint32_t heap_thread(struct builder *builder, uint32_t input, uint32_t pid)
{
    return builder_thread(builder, (struct thread){.input = input, .pid = pid, .tid = NO_THREAD_ID});
}
