#include "specimens.h"

#include <archive.h>
#include <archive_entry.h>

const struct specimen specimens[] = {
    {"gmon/gmon.out", FUZZ_CORPUS "/elf/program", BINARY},
    {"perf/simpleperf.data", NULL, BINARY},
    {"klib/library.klib", NULL, BINARY},
    {"kotlin/Templates.kt", NULL, SOURCE_CODE},
    {"callgrind/contexts.out", NULL, REPORT},
    {"perf-script/script.txt", NULL, REPORT},
    {"report-sample/report.txt", NULL, REPORT},
    {"pprof/profile.pb", NULL, BINARY},
    {"folded/stacks.txt", NULL, REPORT},
    {"massif/massif.out", NULL, REPORT},
    {"dhat/heap.json", NULL, REPORT},
    {"phases/build.log", NULL, REPORT},
    {"llvm/report.txt", NULL, REPORT},
    {"llvm/timers.json", NULL, REPORT},
    {"gcc/report.txt", NULL, REPORT},
    {"gprof/report.txt", NULL, REPORT},
    {"memcheck/report.txt", NULL, REPORT},
    {"memcheck-xml/report.xml", NULL, REPORT},
    {"sanitizer/report.txt", NULL, REPORT},
    {"time-trace/report.json", NULL, REPORT},
    {"rustc/passes.txt", NULL, REPORT},
    {"gcc/steps.txt", NULL, REPORT},
    {"gradle/profile.html", NULL, REPORT},
    {"ninja/names.ninja_log", NULL, REPORT},
    {"ninja-graph/graph.dot", FUZZ_CORPUS "/ninja/names.ninja_log", REPORT},
    {"gradle-trace/trace-log.txt", NULL, REPORT},
    {"kotlin-report/report.txt", NULL, REPORT},
    {"kotlin-report/report.json", NULL, REPORT},
    {"kotlin-report/perf.log", NULL, REPORT},
};
const size_t specimen_count = COUNT_OF(specimens);

const struct specimen *specimen_named(const char *name)
{
    FOR_SPECIMENS (specimen)
        if (strcmp(specimen->name, name) == 0)
            return specimen;
    abort();
}

char *path_of(const struct specimen *specimen)
{
    return format("%s/%s", FUZZ_CORPUS, specimen->name);
}

struct span bytes_of(const struct specimen *specimen)
{
    struct span bytes;
    bytes.at = slurp(path_of(specimen), &bytes.len);
    return bytes;
}

static void hear(void *warned, pk_level level, const char *text)
{
    (void)text;
    *(bool *)warned |= level == PK_WARNING;
}

static pk_error *judge(const struct specimen *specimen, struct span bytes, const char *settings, bool *warned,
                       struct text *csv)
{
    AUTO(release_options) pk_options *options = NULL;
    AUTO(release_profile) pk_profile *profile = NULL;
    AUTO(release_table) pk_table *table = NULL;
    TRY(options_from(settings, &options));
    pk_options_on_message(options, hear, warned);
    TRY(load_bytes(specimen->name, bytes, specimen->companion, options, &profile));
    TRY(pk_view(profile, NULL, options, &table));
    return pk_table_write(table, "csv", options, append_text, csv);
}

struct verdict verdict_on(const struct specimen *specimen, struct span bytes, const char *settings)
{
    AUTO(text_free) struct text csv = {0};
    struct verdict verdict = {0};
    pk_error *error = judge(specimen, bytes, settings, &verdict.warned, &csv);
    verdict.refusal = error ? message_of(error, PK_ERROR_INPUT) : NULL;
    verdict.rows = format("%s", text_string(&csv));
    return verdict;
}

struct span compressed(struct span bytes, const char *filter)
{
    size_t room = bytes.len + 4096, used = 0;
    char *packed = keep(malloc(room), free);
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    assert_true(archive_write_add_filter_by_name(archive, filter) == ARCHIVE_OK &&
                archive_write_set_format_raw(archive) == ARCHIVE_OK &&
                archive_write_open_memory(archive, packed, room, &used) == ARCHIVE_OK &&
                archive_write_header(archive, entry) == ARCHIVE_OK &&
                archive_write_data(archive, bytes.at, bytes.len) == (la_ssize_t)bytes.len);
    archive_entry_free(entry);
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
    return (struct span){packed, used};
}

struct span kept_text(struct text *text)
{
    text_string(text);
    assert_false(text->failed);
    return (struct span){keep(text->at, free), text->len};
}

struct span all_answers(pk_profile *profile)
{
    struct text answers = {0};
    assert_ok(ask_many(profile, 0, 1, append_text, &answers));
    return kept_text(&answers);
}
