/* From a place in an object to its frames, and their locations. */
#include "formats/perf/objects.h"

#include "formats/recording.h"
#include "model/stacks.h"
#include "symbols/demangle.h"

static const char *name_in_recording(struct perf_objects *objects, const struct perf_object *object, uint64_t address)
{
    struct described_file *described = perf_object_description(objects, object);
    return described ? symbol_list_find(&described->symbols, address) : NULL;
}

static pk_error *name_in_kernel(struct perf_objects *objects, const struct perf_object *object, uint64_t address,
                                const char **name)
{
    const struct perf_object *core = objects->kernel ? &objects->list.at[objects->kernel] : object;
    *name = name_in_recording(objects, object, address + object->module_shift);
    if (!*name)
        *name = name_in_recording(objects, core, address);
    if (*name)
        return NULL;
    if (!objects->kernel_symbols.is_settled && !objects->kernel_symbols.list.symbols.len) {
        objects->kernel_symbols.build_id = strings_get(&objects->keys, core->build_id);
        objects->kernel_symbols.release = objects->features->kernel_release;
        TRY(kernel_symbols_search(&objects->kernel_symbols, &objects->names, objects->reading));
    }
    objects->kernel_symbols.is_settled = true;
    *name = symbol_list_find(&objects->kernel_symbols.list, address);
    return NULL;
}

/* The name that a list of symbols has for a place, demangled into `scratch`; or nothing. */
static pk_error *listed_name(struct perf_objects *objects, struct perf_object *object, uint64_t place,
                             struct span *demangled)
{
    const char *name = NULL;
    if (object->kind == OBJECT_KERNEL)
        TRY(name_in_kernel(objects, object, place, &name));
    else if (object->kind == OBJECT_ANONYMOUS)
        name = symbol_list_find(&object->jit_symbols, place);
    else
        name = name_in_recording(objects, object, place);
    struct span mangled = span_of(name ? name : "");
    if (span_starts(mangled, "__dl__Z")) /* Android's linker puts this before each of its names */
        span_take(&mangled, "__dl_");
    *demangled = demangle(mangled, &objects->scratch);
    TRY_ALLOC(!objects->scratch.failed);
    return NULL;
}

/* Fills `frames` for a place; with none if it has no name. A binary knows lines and inlined functions, so it comes
 * before simpleperf's list. But one that no build id vouches for is believed only where it agrees with that list. */
static pk_error *look_up(struct perf_objects *objects, uint32_t id, uint64_t place, bool *is_from_binary)
{
    struct perf_object *object = &objects->list.at[id];
    source_frames *frames = &objects->frames;
    struct binary *binary;
    uint64_t address;
    frames->len = 0;
    TRY(perf_objects_locate(objects, id, place, &binary, &address));
    if (binary)
        TRY(binary_lookup(binary, address, LOOKUP_INLINED, frames));
    *is_from_binary = frames->len > 0;
    if (frames->len && object->match.outcome == BINARY_FOUND)
        return NULL;
    struct span name;
    TRY(listed_name(objects, object, place, &name));
    if (!name.len || (frames->len && span_equal(frames->at[frames->len - 1].function, name)))
        return NULL;
    *is_from_binary = false;
    frames->len = 0;
    TRY_ALLOC(vec_push(frames, (struct source_frame){.function = name}));
    return NULL;
}

static uint32_t location_of(const struct reading *reading, text_id object, const struct source_frame *frame)
{
    struct builder *builder = reading->builder;
    struct item function = {.kind = ITEM_FUNCTION,
                            .name = builder_text(builder, frame->function),
                            .file = builder_optional_text(builder, frame->function_file),
                            .object = object,
                            .flags = ITEM_DEFINED,
                            .line = frame->function_line};
    struct location location = {.function = builder_item(builder, function), .inlined = frame->inlined};
    if (reading->details & DETAIL_LINES) {
        location.file = builder_optional_text(builder, frame->file);
        location.line = frame->line;
    }
    return builder_location(builder, location);
}

/* Most addresses of a function have the same location, and this spares them the hashing of its name. */
static uint32_t known_location_of(struct perf_objects *objects, text_id object, const struct source_frame *frame)
{
    bool has_lines = objects->reading->details & DETAIL_LINES;
    struct frame_location key = {.function = (uintptr_t)frame->function.at,
                                 .function_file = (uintptr_t)frame->function_file.at,
                                 .file = has_lines ? (uintptr_t)frame->file.at : 0,
                                 .line = has_lines ? frame->line : 0,
                                 .inlined = frame->inlined,
                                 .object = object};
    uint32_t id = set_add(&objects->known_frames, &key);
    if (!builder_allocated(objects->reading->builder, id))
        return 0;
    if (!objects->known_frames.at[id].location)
        objects->known_frames.at[id].location = location_of(objects->reading, object, frame);
    return objects->known_frames.at[id].location;
}

/* Fast path: without debug information, a site also stands for its neighbours in the same symbol. */
static pk_error *widen_site(struct perf_objects *objects, struct code_site *site)
{
    struct binary *binary;
    uint64_t address;
    TRY(perf_objects_locate(objects, site->object, site->place, &binary, &address));
    size_t position = binary_symbol_from(binary, address);
    if (position == binary->symbols.len)
        return NULL;
    const struct symbol *symbol = &binary->symbols.at[position];
    uint64_t end = symbol->end - symbol->assumed, in_block = site->place % SITE_BLOCK;
    if (address < symbol->start || address >= end)
        return NULL;
    uint64_t before = address - symbol->start < in_block ? address - symbol->start : in_block;
    uint64_t after = end - address < SITE_BLOCK - in_block ? end - address : SITE_BLOCK - in_block;
    site->place -= before;
    site->further = (uint8_t)(before + after - 1);
    return NULL;
}

pk_error *perf_objects_add_site(struct perf_objects *objects, uint32_t object, uint64_t place, struct code_site *site)
{
    struct builder *builder = objects->reading->builder;
    source_frames *frames = &objects->frames;
    bool is_from_binary;
    TRY(look_up(objects, object, place, &is_from_binary));
    text_id shown = objects->list.at[object].shown;
    *site = (struct code_site){.place = place,
                               .object = object & MOST_SITE_OBJECTS,
                               .by_block = objects->list.at[object].has_only_symbols,
                               .has_inlined = frames->len > 1,
                               .is_named = frames->len > 0};
    if (!site->is_named) {
        objects->scratch.len = 0;
        recording_name_unnamed(&objects->scratch, facts_text(builder_facts(builder), shown));
        TRY_ALLOC(!objects->scratch.failed &&
                  vec_push(frames, (struct source_frame){.function = text_span(&objects->scratch)}));
    }
    size_t first = objects->inlined_frames.len;
    if (site->has_inlined) {
        for (size_t i = 0; i < frames->len; i++)
            TRY_ALLOC(vec_push(&objects->inlined_frames, known_location_of(objects, shown, &frames->at[i])));
        TRY_ALLOC(vec_push(&objects->inlined_frames, 0));
    } else {
        first = is_from_binary ? known_location_of(objects, shown, frames->at)
                               : location_of(objects->reading, shown, frames->at);
    }
    if (site->by_block && is_from_binary && !objects->list.at[object].has_addresses)
        TRY(widen_site(objects, site));
    site->frames = first & MOST_SITE_FRAMES;
    TRY_ALLOC(site->frames == first && site_table_add(&objects->sites, *site));
    return builder_check(builder);
}
