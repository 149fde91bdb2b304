/* What a recording's addresses lie in (binaries, the kernel and JIT code), and the frames that each address stands for.
 * An object's symbols are looked for when the first address in it is met, and each address is looked up once. */
#pragma once

#include "formats/binaries.h"
#include "formats/perf/features.h"
#include "formats/perf/processes.h"
#include "formats/perf/sites.h"
#include "formats/perf/symbol_files.h"
#include "symbols/lookup.h"

enum object_kind {
    OBJECT_BINARY,
    OBJECT_KERNEL,    /* or one of its modules */
    OBJECT_ANONYMOUS, /* memory of no file, where a JIT compiler puts its code */
    OBJECT_LISTED,    /* only the recording can name what is in it, as for dex code */
};

struct perf_object {
    text_id path, build_id; /* among the objects' `keys` */
    uint32_t pid;           /* of anonymous memory, whose names differ for each process */

    enum object_kind kind;
    text_id shown;         /* its name in the results; the builder's */
    uint32_t described;    /* among the features' files, or 0 */
    bool has_addresses;    /* a place in it is an address as its symbols have it, not an offset in its file */
    uint64_t module_shift; /* from a place in a kernel module to the address in simpleperf's list for it */

    bool was_searched;
    bool has_only_symbols; /* its binary was found, and has no debug information */
    struct binary_match match;
    struct symbol_list jit_symbols;
    int64_t samples, unnamed_samples; /* that ended in it */
};

/* The location of a frame that a binary gave. A binary has each text once, so its address tells it from the others. */
struct frame_location {
    uint64_t function, function_file, file; /* those addresses */
    uint32_t line, inlined, object;
    uint32_t location;
};

/* Set the first two, and zero the rest. */
struct perf_objects {
    struct reading *reading;
    struct perf_features *features;

    SET(struct perf_object, 3) list;
    struct site_table sites;
    id_vec inlined_frames; /* runs of locations, innermost first, each ended by 0 */
    SET(struct frame_location, 9) known_frames;
    uint32_t kernel, unknown; /* the objects of addresses that no mapping holds */

    struct kernel_symbols kernel_symbols;

    struct strings keys;
    struct arena names;
    source_frames frames;
    struct text scratch;
};

/* What the recording says of an object, or NULL. */
static inline struct described_file *perf_object_description(const struct perf_objects *objects,
                                                             const struct perf_object *object)
{
    return object->described ? &objects->features->files.at[object->described] : NULL;
}

/* A mapping as its record gives it. */
struct mapped_file {
    uint32_t pid, protection;
    uint64_t start, size, offset;
    struct span path, build_id;
};

/* Finds or adds the object of a mapping. */
pk_error *perf_objects_map(struct perf_objects *objects, const struct mapped_file *file, struct mapping *mapping);

/* The object of a kernel's or a user's address that no mapping holds. */
pk_error *perf_objects_unmapped(struct perf_objects *objects, bool in_kernel, uint32_t *object);

static inline struct site_key perf_objects_key(const struct perf_objects *objects, uint32_t object, uint64_t place)
{
    return (struct site_key){.place = place, .object = object, .by_block = objects->list.at[object].has_only_symbols};
}

/* frames.c. Looks up a place that is not among the `sites`, and adds it. */
pk_error *perf_objects_add_site(struct perf_objects *objects, uint32_t object, uint64_t place, struct code_site *site);

/* The binary that holds a place, and the address in it; or NULL. */
pk_error *perf_objects_locate(struct perf_objects *objects, uint32_t object, uint64_t place, struct binary **binary,
                              uint64_t *address);

/* Says which objects left samples without a name, out of `samples` in all. */
pk_error *perf_objects_report(struct perf_objects *objects, uint32_t input, int64_t samples);

void perf_objects_free(struct perf_objects *objects);
