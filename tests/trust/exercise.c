#include "tests/trust/exercise.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

const struct question questions[] = {
    {ASK_VIEW, NULL, "csv", ""},
    {ASK_VIEW, NULL, "json", ""},
    {ASK_VIEW, NULL, "markdown", ""},
    {ASK_VIEW, NULL, "text", "screen=1 width=80 color=1"},
    {ASK_VIEW, "info", "csv", ""},
    {ASK_VIEW, "flat", "csv", "by=line"},
    {ASK_VIEW, "flat", "text", "screen=1 by=file no-overhead=1"},
    {ASK_VIEW, "flat", "csv", "hide=^[a-f] keep-contexts=1"},
    {ASK_VIEW, "calls", "csv", ""},
    {ASK_VIEW, "calls", "text", "screen=1 width=60"},
    {ASK_VIEW, "annotate", "text", "screen=1"},
    {ASK_VIEW, "annotate", "csv", "hide-file=^/usr|[.]h$ hide-object=libc hide=nowhere name=main"},
    {ASK_VIEW, "flat", "text", "screen=1 by=thread also=Ir"},
    {ASK_VIEW, "flat", "csv", "also=Dr"},
    {ASK_VIEW, "calls", "csv", "by=line no-inline=1"},
    {ASK_VIEW, "tree", "csv", "focus=main invert=1"},
    {ASK_VIEW, "tree", "text", "screen=1 width=80 top=5"},
    {ASK_VIEW, "phases", "csv", "by=task columns=name,task,self_ms,percent,median_ms,p95_ms,stddev_ms"},
    {ASK_VIEW, "passes", "csv", "by=instance"},
    {ASK_VIEW, "passes", "text", "screen=1 by=detail"},
    {ASK_VIEW, "passes", "csv", "by=include input=."},
    {ASK_VIEW, "passes", "csv", "by=template"},
    {ASK_VIEW, "passes", "text", "screen=1 by=input"},
    {ASK_VIEW, "passes", "csv", "by=input-pass"},
    {ASK_VIEW, "explain", "text", "screen=1 width=60"},
    {ASK_VIEW, "tasks", "text", "screen=1 by=project"},
    {ASK_VIEW, "timeline", "text", "screen=1 width=100"},
    {ASK_VIEW, "build", "csv", ""},
    {ASK_VIEW, "build", "text", "screen=1 width=100"},
    {ASK_VIEW, "heap", "text", "screen=1 width=100"},
    {ASK_VIEW, "memcheck", "csv", "by=process"},
    {ASK_VIEW, "memcheck", "text", "screen=1 by=kind"},
    {ASK_VIEW, "size", "csv", "by=file"},
    {ASK_DIFF, NULL, "csv", ""},
    {ASK_DIFF, NULL, "text", "screen=1 width=80 fail-if=change>0"},
    {ASK_QUERY, "SELECT * FROM costs", "csv", ""},
    {ASK_GRAPH, NULL, NULL, ""},
    {ASK_GRAPH, NULL, NULL, "flame=1"},
    {ASK_EXPORT, NULL, "callgrind", ""},
    {ASK_EXPORT, NULL, "folded", ""},
    {ASK_EXPORT, NULL, "trace", ""},
    {ASK_EXPORT, NULL, "pprof", ""},
    {ASK_REPORT, NULL, NULL, ""},
    {ASK_REPORT_DIFF, NULL, NULL, ""},
};
const size_t question_count = COUNT_OF(questions);

int append_text(void *text, const void *bytes, size_t size)
{
    text_add(text, (struct span){bytes, size});
    return ((struct text *)text)->failed ? ENOMEM : 0;
}

int digest(void *hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *(uint64_t *)hash = *(uint64_t *)hash * 1000003 + ((const unsigned char *)bytes)[i] + 1;
    return 0;
}

static void must(bool worked, const char *path)
{
    if (!worked) {
        perror(path);
        abort();
    }
}

void read_whole(const char *path, struct text *bytes)
{
    FILE *file = fopen(path, "rb");
    must(file, path);
    char block[4096];
    for (size_t got = sizeof block; got == sizeof block;) {
        got = fread(block, 1, sizeof block, file);
        must(!ferror(file) && append_text(bytes, block, got) == 0, path);
    }
    must(fclose(file) == 0, path);
}

void write_whole(const char *path, struct span bytes)
{
    FILE *file = fopen(path, "wb");
    must(file && fwrite(bytes.at, 1, bytes.len, file) == bytes.len && fclose(file) == 0, path);
}

void release_options(pk_options **options)
{
    pk_options_free(*options);
}

void release_profile(pk_profile **profile)
{
    pk_profile_free(*profile);
}

void release_table(pk_table **table)
{
    pk_table_free(*table);
}

pk_error *options_from(const char *settings, pk_options **options)
{
    TRY(pk_options_new(options));
    for (struct span rest = span_of(settings), word; (word = span_word(&rest)).len;) {
        char name[32], value[1024];
        struct span key = span_until(&word, '=');
        must(snprintf(name, sizeof name, "%.*s", (int)key.len, key.at) < (int)sizeof name &&
                 snprintf(value, sizeof value, "%.*s", (int)word.len, word.at) < (int)sizeof value,
             settings);
        TRY(pk_options_set(*options, name, value));
    }
    return NULL;
}

pk_error *load_bytes(const char *name, struct span bytes, const char *companion, const pk_options *options,
                     pk_profile **profile)
{
    pk_loader *loader = NULL;
    *profile = NULL;
    pk_error *error = pk_loader_new(options, &loader);
    if (!error)
        error = pk_loader_add_memory(loader, name, bytes.at, bytes.len);
    if (!error && companion)
        error = pk_loader_add_path(loader, companion);
    if (!error)
        error = pk_loader_finish(loader, profile);
    pk_loader_free(loader);
    return error;
}

pk_error *ask(pk_profile *profile, const struct question *question, pk_write_fn *write, void *context)
{
    AUTO(release_options) pk_options *options = NULL;
    AUTO(release_table) pk_table *table = NULL;
    TRY(options_from(question->settings, &options));
    switch (question->kind) {
    case ASK_GRAPH:
        return pk_graph(profile, options, write, context);
    case ASK_EXPORT:
        return pk_export(profile, question->format, options, write, context);
    case ASK_REPORT:
        return pk_report(profile, NULL, options, write, context);
    case ASK_REPORT_DIFF:
        return pk_report_diff(&profile, 1, &profile, 1, options, write, context);
    case ASK_VIEW:
        TRY(pk_view(profile, question->subject, options, &table));
        break;
    case ASK_DIFF:
        TRY(pk_diff(&profile, 1, &profile, 1, options, &table));
        break;
    default:
        TRY(pk_query(profile, question->subject, options, &table));
    }
    return pk_table_write(table, question->format, options, write, context);
}

pk_error *unless_refusal(pk_error *error)
{
    if (error && pk_error_code(error) != PK_ERROR_INPUT && pk_error_code(error) != PK_ERROR_USAGE)
        return error;
    pk_error_free(error);
    return NULL;
}

pk_error *ask_many(pk_profile *profile, size_t first, size_t step, pk_write_fn *write, void *context)
{
    for (size_t i = first; i < question_count; i += step)
        TRY(unless_refusal(ask(profile, &questions[i], write, context)));
    return NULL;
}
