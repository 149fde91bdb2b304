#include "tests/fuzz/targets.h"

#include <stdlib.h>
#include <unistd.h>

const struct target targets[] = {
    {"gmon", "format=gmon", FUZZ_CORPUS "/elf/program"},
    {"elf", "format=gmon", FUZZ_CORPUS "/gmon/gmon.out"},
    {"perf", "format=perf", NULL},
    {"callgrind", "format=callgrind", NULL},
    {"perf-script", "format=perf-script", NULL},
    {"report-sample", "format=perf-script", NULL},
    {"pprof", "format=pprof", NULL},
    {"folded", "format=folded", NULL},
    {"massif", "format=massif", NULL},
    {"dhat", "format=dhat", NULL},
    {"phases", "", NULL}, /* every dialect of a log at once, since pass tables nest in phases */
    {"llvm", "format=llvm", NULL},
    {"gcc", "format=gcc", NULL},
    {"gprof", "format=gprof", NULL},
    {"memcheck", "format=memcheck", NULL},
    {"memcheck-xml", "format=memcheck", NULL},
    {"sanitizer", "format=sanitizer", NULL},
    {"time-trace", "format=time-trace", NULL},
    {"rustc", "format=rustc", NULL},
    {"gradle", "format=gradle", NULL},
    {"ninja", "format=ninja", FUZZ_CORPUS "/ninja-graph/graph.dot"},
    {"ninja-graph", "", FUZZ_CORPUS "/ninja/names.ninja_log"},
    {"gradle-trace", "format=gradle-trace", NULL},
    {"kotlin-report", "format=kotlin-report", NULL},
    {"kotlin", "format=kotlin", NULL},
    {"klib", "format=klib", NULL},
    {"store", NULL, NULL},
};
const size_t target_count = COUNT_OF(targets);

static pk_error *show(pk_error *(*list)(const pk_options *, pk_table **), const pk_options *options)
{
    AUTO(release_table) pk_table *table = NULL;
    TRY(list(options, &table));
    return pk_table_write(table, "text", options, digest, &(uint64_t){0});
}

static pk_error *load_store(const char *path, struct span edits, pk_profile **profile)
{
    AUTO(release_options) pk_options *options = NULL;
    pk_loader *loader = NULL;
    TRY(write_edited_store(path, edits));
    TRY(options_from("screen=1", &options));
    TRY(pk_options_set(options, "db", path));
    TRY(unless_refusal(show(pk_store_runs, options)));
    TRY(unless_refusal(show(pk_store_history, options)));
    pk_error *error = pk_loader_new(options, &loader);
    if (!error)
        error = pk_loader_add_path(loader, path);
    if (!error)
        error = pk_loader_finish(loader, profile);
    pk_loader_free(loader);
    return error;
}

static pk_error *load_target(const struct target *target, struct span input, pk_profile **profile)
{
    if (!target->settings) {
        char path[] = "/tmp/profkit-fuzz-XXXXXX";
        int fd = mkstemp(path);
        if (fd < 0)
            abort();
        close(fd);
        pk_error *error = load_store(path, input, profile);
        unlink(path);
        return error;
    }
    AUTO(release_options) pk_options *options = NULL;
    TRY(options_from(target->settings, &options));
    TRY(pk_options_set(options, "force", input.len % 2 ? "1" : "0"));
    return load_bytes("input", input, target->companion, options, profile);
}

pk_error *target_run(const struct target *target, struct span input, size_t step, bool *loaded)
{
    AUTO(release_profile) pk_profile *profile = NULL;
    TRY(unless_refusal(load_target(target, input, &profile)));
    *loaded = profile != NULL;
    size_t sum = 0;
    for (size_t i = 0; i < input.len; i++)
        sum += (unsigned char)input.at[i];
    return profile ? ask_many(profile, sum % step, step, digest, &(uint64_t){0}) : NULL;
}
