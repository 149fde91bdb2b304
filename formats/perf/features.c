#include "formats/perf/features.h"

#include <sys/utsname.h>

struct described_file *perf_features_describe(struct perf_features *features, struct span path)
{
    text_id id = strings_add(&features->paths, path);
    return id && vec_extend(&features->files, (size_t)id + 1) ? &features->files.at[id] : NULL;
}

pk_error *perf_features_keep(struct perf_features *features, struct span text, struct span *copy)
{
    const char *kept = arena_copy(&features->texts, text);
    TRY_ALLOC(kept);
    *copy = (struct span){kept, text.len};
    return NULL;
}

bool perf_features_are_foreign(const struct perf_features *features)
{
    struct utsname system;
    return features->kernel_release.len && uname(&system) == 0 && !span_is(features->kernel_release, system.release) &&
           !span_is(features->host, system.nodename);
}

void perf_features_free(struct perf_features *features)
{
    for (size_t i = 0; i < features->files.len; i++)
        symbol_list_free(&features->files.at[i].symbols);
    vec_free(&features->files);
    strings_free(&features->paths);
    arena_free(&features->texts);
}
