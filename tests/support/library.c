/* Carries out requests through the public interface. */
#include "support.h"

#include <wordexp.h>

enum { MOST_REPETITIONS = 64 };

struct request {
    char **words;
    size_t count;
    pk_options *options;
};

static char heard[PK_WARNING + 1][1 << 14];

static void hear(void *context, pk_level level, const char *text)
{
    (void)context;
    size_t used = strlen(heard[level]);
    (void)snprintf(heard[level] + used, sizeof heard[level] - used, "%s\n", text);
}

const char *warnings(void)
{
    return heard[PK_WARNING];
}

const char *notes(void)
{
    return heard[PK_NOTE];
}

#define DEFINE_RELEASE(type)                                                                                           \
    static void release_##type(void *object)                                                                           \
    {                                                                                                                  \
        type##_free(object);                                                                                           \
    }
DEFINE_RELEASE(pk_options)
DEFINE_RELEASE(pk_loader)
DEFINE_RELEASE(pk_profile)
DEFINE_RELEASE(pk_table)
DEFINE_RELEASE(pk_error)

void assert_ok(pk_error *error)
{
    if (error)
        fail_msg("%s", pk_error_message(keep(error, release_pk_error)));
}

char *message_of(pk_error *error, pk_code code)
{
    assert_non_null(error);
    char *message = format("%s", pk_error_message(keep(error, release_pk_error)));
    if (pk_error_code(error) != code)
        fail_msg("error %d in place of %d: %s", pk_error_code(error), code, message);
    return message;
}

/* Sets the options, and keeps the other words. */
static struct request parse(const char *text)
{
    wordexp_t split;
    assert_int_equal(wordexp(text, &split, WRDE_NOCMD), 0);
    struct request request = {.words = keep(calloc(split.we_wordc + 1, sizeof(char *)), free)};
    assert_ok(pk_options_new(&request.options));
    pk_options_on_message(keep(request.options, release_pk_options), hear, NULL);
    for (size_t i = 0; i < split.we_wordc; i++) {
        char *word = format("%s", split.we_wordv[i]), *value = strchr(word, '=');
        if (strncmp(word, "--", 2) != 0 || strcmp(word, "--to") == 0) {
            request.words[request.count++] = word;
            continue;
        }
        if (value)
            *value++ = '\0';
        assert_ok(pk_options_set(request.options, word + 2, value ? value : "1"));
    }
    wordfree(&split);
    heard[PK_NOTE][0] = heard[PK_WARNING][0] = '\0';
    return request;
}

pk_options *options_of(const char *request)
{
    return parse(request).options;
}

static pk_loader *loader_of(const pk_options *options, char **inputs)
{
    pk_loader *loader;
    assert_ok(pk_loader_new(options, &loader));
    for (; *inputs && strcmp(*inputs, "--to") != 0; inputs++)
        assert_ok(**inputs == '@' ? pk_loader_add_run(loader, *inputs + 1) : pk_loader_add_path(loader, *inputs));
    return keep(loader, release_pk_loader);
}

static pk_error *try_load(const pk_options *options, char **inputs, const char *wanted, pk_profile **profile)
{
    pk_loader *loader = loader_of(options, inputs);
    pk_error *error = wanted ? pk_loader_want(loader, wanted) : NULL;
    if (!error && !(error = pk_loader_finish(loader, profile)))
        keep(*profile, release_pk_profile);
    return error;
}

pk_profile *load(const char *request)
{
    struct request parsed = parse(request);
    pk_profile *profile = NULL;
    assert_ok(try_load(parsed.options, parsed.words, NULL, &profile));
    return profile;
}

static pk_error *try_diff(struct request request, pk_table **table)
{
    pk_profile *sides[2][MOST_REPETITIONS] = {0};
    size_t counts[2] = {0}, to = 1;
    while (to < request.count && strcmp(request.words[to], "--to") != 0)
        to++;
    assert_true(to < request.count);
    for (size_t side = 0; side < 2; side++) {
        pk_loader *loader = loader_of(request.options, request.words + (side ? to + 1 : 1));
        for (;; counts[side]++) {
            assert_true(counts[side] < MOST_REPETITIONS);
            pk_error *error = pk_loader_next(loader, &sides[side][counts[side]]);
            if (error)
                return error;
            if (!sides[side][counts[side]])
                break;
            keep(sides[side][counts[side]], release_pk_profile);
        }
    }
    return pk_diff(sides[0], counts[0], sides[1], counts[1], request.options, table);
}

static pk_error *try_view(struct request request, pk_table **table)
{
    const char *name = request.words[0];
    pk_profile *profile = NULL;
    if (strcmp(name, "diff") == 0)
        return try_diff(request, table);
    if (strcmp(name, "runs") == 0)
        return pk_store_runs(request.options, table);
    if (strcmp(name, "history") == 0)
        return pk_store_history(request.options, table);
    if (strcmp(name, "sql") == 0) {
        pk_error *error = request.count > 2 ? try_load(request.options, request.words + 2, NULL, &profile) : NULL;
        return error ? error : pk_query(profile, request.words[1], request.options, table);
    }
    pk_error *error = try_load(request.options, request.words + 1, name, &profile);
    return error ? error : pk_view(profile, strcmp(name, "natural") == 0 ? NULL : name, request.options, table);
}

pk_table *view(const char *request, ...)
{
    FORMAT_ARGUMENTS(text, request);
    pk_table *table = NULL;
    assert_ok(try_view(parse(text), &table));
    return keep(table, release_pk_table);
}

static pk_error *try_document(struct request request, char **text)
{
    const char *name = request.words[0];
    bool graph = strcmp(name, "graph") == 0, report = strcmp(name, "report") == 0;
    pk_profile *profile = NULL;
    pk_error *error = try_load(request.options, request.words + 1, graph ? name : report ? NULL : "export", &profile);
    if (error)
        return error;
    size_t size = 0;
    FILE *stream = open_memstream(text, &size);
    error = graph    ? pk_graph(profile, request.options, pk_write_stream, stream)
            : report ? pk_report(profile, NULL, request.options, pk_write_stream, stream)
                     : pk_export(profile, name, request.options, pk_write_stream, stream);
    assert_int_equal(fclose(stream), 0);
    keep(*text, free);
    return error;
}

char *document(const char *request, ...)
{
    FORMAT_ARGUMENTS(text, request);
    assert_ok(try_document(parse(text), &text));
    return text;
}

char *refusal(pk_code code, const char *request, ...)
{
    FORMAT_ARGUMENTS(text, request);
    struct request parsed = parse(text);
    if (strstr(" graph report callgrind pprof folded trace ", format(" %s ", parsed.words[0])))
        return message_of(try_document(parsed, &text), code);
    pk_table *table = NULL;
    pk_error *error = try_view(parsed, &table);
    pk_table_free(table);
    if (!error)
        fail_msg("no error from: %s", text);
    return message_of(error, code);
}

int64_t import(const char *request, ...)
{
    FORMAT_ARGUMENTS(text, request);
    int64_t id = 0;
    const pk_options *options = options_of(text);
    assert_ok(pk_store_save(load(text), options, &id));
    return id;
}

char *render(const pk_table *table, const char *form, const char *options)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(pk_table_write(table, form, options_of(options), pk_write_stream, stream));
    assert_int_equal(fclose(stream), 0);
    return keep(text, free);
}
