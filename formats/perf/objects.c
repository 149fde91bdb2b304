#include "formats/perf/objects.h"

#include "base/bounds.h"
#include "formats/recording.h"
#include "model/stacks.h"
#include "symbols/demangle.h"

/* All of a recording's JIT code is one object, since its pieces and their files' names differ from run to run. */
#define JIT_OBJECT "[JIT]"
#define ANONYMOUS_OBJECT "[anon]"

_Static_assert((int)LIMIT_ITEMS <= MOST_SITE_OBJECTS, "a site has room for the id of any object");

static bool is_anonymous(struct span path)
{
    static const char *const starts[] = {"//anon", "[anon:",  "/anon_hugepage", "/dev/zero",
                                         "/SYSV",  "/memfd:", "[heap]",         "[stack"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts(path, starts[i]))
            return true;
    return !path.len;
}

static struct described_file *description_of(const struct perf_objects *objects, const struct perf_object *object)
{
    return object->described ? &objects->features->files.at[object->described] : NULL;
}

static pk_error *add_object(struct perf_objects *objects, struct perf_object object, struct span path,
                            struct span build_id, uint32_t *id)
{
    object.described = perf_features_find(objects->features, path);
    if (!build_id.len && object.described)
        build_id = description_of(objects, &object)->build_id;
    object.path = strings_add(&objects->keys, path);
    object.build_id = build_id.len ? strings_add(&objects->keys, build_id) : 0;
    if (!object.shown)
        object.shown = builder_text(objects->reading->builder, path);
    TRY_ALLOC(object.path && (object.build_id || !build_id.len));
    *id = set_add(&objects->list, &object);
    TRY_ALLOC(*id);
    if (*id > LIMIT_ITEMS)
        return errorf(PK_ERROR_INPUT, "over the limit of %d mapped files; record for less time", LIMIT_ITEMS);
    return NULL;
}

/* A place in the kernel is the address itself, which is what kallsyms lists. */
static pk_error *map_kernel(struct perf_objects *objects, const struct mapped_file *file, struct mapping *mapping)
{
    struct span anchor = file->path;
    bool is_core = span_take(&anchor, KERNEL_OBJECT);
    TRY(add_object(objects, (struct perf_object){.kind = OBJECT_KERNEL}, is_core ? span_of(KERNEL_OBJECT) : file->path,
                   file->build_id, &mapping->object));
    struct perf_object *object = &objects->list.at[mapping->object];
    const struct described_file *described = description_of(objects, object);
    if (is_core) {
        objects->kernel = mapping->object;
        objects->recorded_kernel.anchor_address = objects->features->is_simpleperf ? file->start : file->offset;
        return perf_features_keep(objects->features, anchor, &objects->recorded_kernel.anchor);
    }
    if (described)
        object->module_shift = described->first_address - file->start -
                               (described->first_offset == NO_FILE_OFFSET ? 0 : described->first_offset);
    return NULL;
}

pk_error *perf_objects_map(struct perf_objects *objects, const struct mapped_file *file, struct mapping *mapping)
{
    *mapping = (struct mapping){.start = file->start};
    if (__builtin_add_overflow(file->start, file->size, &mapping->end))
        mapping->end = UINT64_MAX;
    if (file->pid == KERNEL_PID)
        return map_kernel(objects, file, mapping);

    struct builder *builder = objects->reading->builder;
    struct span path = file->path;
    struct perf_object object = {.kind = OBJECT_BINARY, .described = perf_features_find(objects->features, path)};
    const struct described_file *described = description_of(objects, &object);
    bool is_listed = described && described->has_symbols;
    if ((file->protection & PROTECTION_JIT) || (is_listed && described->kind == FILE_SYMBOL_MAP)) {
        object = (struct perf_object){.kind = OBJECT_LISTED, .shown = builder_string(builder, JIT_OBJECT)};
    } else if (is_listed && described->kind == FILE_ELF) {
        object.has_addresses = true;
        mapping->shift = described->first_address - file->start +
                         (described->first_offset == NO_FILE_OFFSET ? 0 : file->offset - described->first_offset);
    } else if (!is_listed && is_anonymous(path)) {
        object = (struct perf_object){.pid = file->pid, .kind = OBJECT_ANONYMOUS};
        path = span_of(ANONYMOUS_OBJECT);
    } else {
        object.kind = is_listed ? OBJECT_LISTED : OBJECT_BINARY;
        mapping->shift = file->offset - file->start;
    }
    return add_object(objects, object, path, file->build_id, &mapping->object);
}

pk_error *perf_objects_unmapped(struct perf_objects *objects, bool in_kernel, uint32_t *object)
{
    uint32_t *known = in_kernel ? &objects->kernel : &objects->unknown;
    if (!*known)
        TRY(add_object(objects, (struct perf_object){.kind = in_kernel ? OBJECT_KERNEL : OBJECT_LISTED},
                       span_of(in_kernel ? KERNEL_OBJECT : UNKNOWN_FRAME), span_of(""), known));
    *object = *known;
    return NULL;
}

/* With no build id to go by, another machine's /usr/lib/libc.so.6 is not taken to be this one's. */
static bool is_namesake(const struct perf_objects *objects, const struct binary_match *match, struct span path)
{
    const struct binaries *binaries = objects->reading->binaries;
    if (match->outcome != BINARY_FOUND_BY_NAME || !span_is(path, match->binary->path))
        return false;
    for (size_t i = 0; i < binaries->named.len; i++)
        if (binaries->named.at[i] == match->binary)
            return false;
    return perf_features_are_foreign(objects->features);
}

static pk_error *search_symbols(struct perf_objects *objects, struct perf_object *object)
{
    if (object->was_searched)
        return NULL;
    object->was_searched = true;
    if (object->kind == OBJECT_ANONYMOUS) {
        TRY(jit_symbols_search(objects, object));
        if (object->jit_symbols.symbols.len)
            object->shown = builder_string(objects->reading->builder, JIT_OBJECT);
    }
    if (object->kind != OBJECT_BINARY)
        return NULL;
    struct binary_request request = {.path = strings_get(&objects->keys, object->path),
                                     .build_id = strings_get(&objects->keys, object->build_id),
                                     .profile = objects->reading->path};
    span_take_end(&request.path, " (deleted)");
    TRY(reading_find_binary(objects->reading, &request, &object->match));
    if (is_namesake(objects, &object->match, request.path))
        object->match = (struct binary_match){.outcome = BINARY_ABSENT};
    object->has_only_symbols = object->match.binary && !binary_dwarf_holder(object->match.binary)->has_lines;
    return NULL;
}

pk_error *perf_objects_locate(struct perf_objects *objects, uint32_t object, uint64_t place, struct binary **binary,
                              uint64_t *address)
{
    struct perf_object *row = &objects->list.at[object];
    TRY(search_symbols(objects, row));
    *binary = row->match.binary;
    *address = place;
    if (*binary && !row->has_addresses && !binary_address_of_offset(*binary, place, address))
        *binary = NULL;
    return NULL;
}

static const char *name_in_recording(struct perf_objects *objects, const struct perf_object *object, uint64_t address)
{
    struct described_file *described = description_of(objects, object);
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
    if (!objects->kernel_was_searched && !objects->kernel_symbols.symbols.len) {
        objects->recorded_kernel.build_id = strings_get(&objects->keys, core->build_id);
        objects->recorded_kernel.release = objects->features->kernel_release;
        TRY(kernel_symbols_search(objects));
    }
    objects->kernel_was_searched = true;
    *name = symbol_list_find(&objects->kernel_symbols, address);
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

static text_id text_if_known(struct builder *builder, struct span text)
{
    return text.len ? builder_text(builder, text) : 0;
}

static uint32_t location_of(const struct reading *reading, text_id object, const struct source_frame *frame)
{
    struct builder *builder = reading->builder;
    struct item function = {.kind = ITEM_FUNCTION,
                            .name = builder_text(builder, frame->function),
                            .file = text_if_known(builder, frame->function_file),
                            .object = object,
                            .flags = ITEM_DEFINED,
                            .line = frame->function_line};
    struct location location = {.function = builder_item(builder, function), .inlined = frame->inlined};
    if (reading->details & DETAIL_LINES) {
        location.file = text_if_known(builder, frame->file);
        location.line = frame->line;
    }
    return builder_location(builder, location);
}

/* Most addresses of a function have the same location, and this spares them the hashing of its name. */
static uint32_t known_location_of(struct perf_objects *objects, text_id object, const struct source_frame *frame)
{
    bool has_lines = objects->reading->details & DETAIL_LINES;
    struct known_frame key = {.function = (uintptr_t)frame->function.at,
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

static void note_unnamed(const struct perf_objects *objects, int64_t unnamed, int64_t samples, const char *what)
{
    if (unnamed > 0 && unnamed * 100 >= samples)
        note(objects->reading->options, "%s: %.1f%% of the samples are %s", objects->reading->path,
             100.0 * (double)unnamed / (double)samples, what);
}

pk_error *perf_objects_report(struct perf_objects *objects, uint32_t input, int64_t samples)
{
    AUTO(vec_free) VEC(struct binary_use) uses = {0};
    int64_t in_kernel = 0, in_anonymous = 0;
    FOR_IDS (id, objects->list) {
        const struct perf_object *object = &objects->list.at[id];
        in_kernel += object->kind == OBJECT_KERNEL ? object->unnamed_samples : 0;
        in_anonymous += object->kind == OBJECT_ANONYMOUS ? object->unnamed_samples : 0;
        struct binary_use use = {.path = strings_get(&objects->keys, object->path),
                                 .match = object->match,
                                 .cost = object->samples,
                                 .unnamed = object->unnamed_samples};
        if (object->kind == OBJECT_BINARY && object->was_searched && !span_starts(use.path, "["))
            TRY_ALLOC(vec_push(&uses, use));
    }
    reading_report_binaries(objects->reading, input, uses.at, uses.len, samples, "samples");
    note_unnamed(
        objects, in_kernel, samples,
        objects->features->is_simpleperf
            ? "in the kernel, whose symbols the device did not give; record as root, or leave the kernel out with -e "
              "cpu-clock:u"
            : "in the kernel, whose symbols were not found; as root, copy /proc/kallsyms from that machine before it "
              "restarts, and put it beside the recording");
    note_unnamed(objects, in_anonymous, samples,
                 "in generated code that has no names; have the JIT compiler write /tmp/perf-PID.map, and put that "
                 "beside the recording");
    note_unnamed(objects, objects->unknown ? objects->list.at[objects->unknown].unnamed_samples : 0, samples,
                 "at addresses that no recorded mapping holds, and are shown as " UNKNOWN_FRAME
                 "; record again as root, or as the user whose program it is");
    return NULL;
}

void perf_objects_free(struct perf_objects *objects)
{
    FOR_IDS (id, objects->list)
        symbol_list_free(&objects->list.at[id].jit_symbols);
    set_free(&objects->list);
    site_table_free(&objects->sites);
    vec_free(&objects->inlined_frames);
    set_free(&objects->known_frames);
    symbol_list_free(&objects->kernel_symbols);
    strings_free(&objects->keys);
    arena_free(&objects->names);
    vec_free(&objects->frames);
    text_free(&objects->scratch);
}
