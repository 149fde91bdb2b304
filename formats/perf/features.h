/* What a recording says about itself, besides its records. A file has these features after its records, and a pipe has
 * them as its first records. */
#pragma once

#include "formats/perf/events.h"
#include "formats/perf/symbol_list.h"

/* simpleperf's kinds of file. */
enum file_kind { FILE_KERNEL, FILE_KERNEL_MODULE, FILE_ELF, FILE_DEX, FILE_SYMBOL_MAP };

#define NO_FILE_OFFSET UINT64_MAX

/* What the features say of one path. */
struct described_file {
    struct span build_id;

    bool has_symbols; /* simpleperf lists those that were hit, with what follows */
    enum file_kind kind;
    uint64_t first_address; /* of its code, as its symbols have it */
    uint64_t first_offset;  /* where that lies in the file, or in a module's memory; old versions do not say */
    struct symbol_list symbols;
};

/* A zeroed one is empty, and so is each text that the recording lacks. */
struct perf_features {
    bool is_simpleperf;
    bool traces_off_cpu;
    struct span version, architecture, host, kernel_release;
    struct span subject; /* the app, or the command that was recorded */
    int64_t lost;        /* samples, by simpleperf's own count */

    struct strings paths;
    VEC(struct described_file) files; /* by path */
    struct arena texts;
};

/* Whether the recording says that it comes from a machine with another name and another kernel than this one. */
bool perf_features_are_foreign(const struct perf_features *features);

/* The position of a path among `files`, or 0. */
static inline uint32_t perf_features_find(const struct perf_features *features, struct span path)
{
    return strings_find(&features->paths, path);
}

void perf_features_free(struct perf_features *features);

/* Finds or adds a path. The row is valid until the next is added; NULL means out of memory. */
struct described_file *perf_features_describe(struct perf_features *features, struct span path);

/* Copies a text, to last as long as the features. */
pk_error *perf_features_keep(struct perf_features *features, struct span text, struct span *copy);
