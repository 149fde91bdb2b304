#include "formats/perf/objects.h"

#include "base/bounds.h"
#include "formats/recording.h"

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

static pk_error *add_object(struct perf_objects *objects, struct perf_object object, struct span path,
                            struct span build_id, uint32_t *id)
{
    object.described = perf_features_find(objects->features, path);
    if (!build_id.len && object.described)
        build_id = perf_object_description(objects, &object)->build_id;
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
    const struct described_file *described = perf_object_description(objects, object);
    if (is_core) {
        objects->kernel = mapping->object;
        objects->kernel_symbols.anchor_address = objects->features->is_simpleperf ? file->start : file->offset;
        return perf_features_keep(objects->features, anchor, &objects->kernel_symbols.anchor);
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
    const struct described_file *described = perf_object_description(objects, &object);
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
        TRY(jit_symbols_search(&object->jit_symbols, &objects->names, objects->reading, object->pid));
        if (object->jit_symbols.symbols.len)
            object->shown = builder_string(objects->reading->builder, JIT_OBJECT);
    }
    if (object->kind != OBJECT_BINARY)
        return NULL;
    struct binary_request request = {.path = strings_get(&objects->keys, object->path),
                                     .build_id = strings_get(&objects->keys, object->build_id),
                                     .profile = objects->reading->path};
    span_take_end(&request.path, " (deleted)");
    TRY(binaries_find(objects->reading->binaries, objects->reading->options, &request, &object->match));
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
    symbol_list_free(&objects->kernel_symbols.list);
    strings_free(&objects->keys);
    arena_free(&objects->names);
    vec_free(&objects->frames);
    text_free(&objects->scratch);
}
