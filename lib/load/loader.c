/* The public loader: a list of requests, which are read together or as repetitions. */
#include "load/loader.h"

#include "base/c_locale.h"
#include "io/files.h"
#include "load/load.h"
#include "store/runs.h"

#include <stdlib.h>

struct request {
    enum { FROM_PATH, FROM_MEMORY, FROM_FD, FROM_RUN, FROM_NEWEST } kind;
    const char *name;
    struct span bytes;
    int fd;
    bool is_file;      /* a path that names a regular file */
    bool is_companion; /* read with each repetition: a binary, or an empty file, of which each account must tell */
};

typedef VEC(struct request) request_vec;

struct pk_loader {
    const pk_options *options;
    const struct catalog *catalog;
    struct requirement requirement; /* without contents until a view is wanted */
    request_vec requests;
    struct arena names;
    struct span shared_directory; /* of the paths that were added; it has no bytes before the first */
    bool has_repetitions;         /* for pk_loader_next(), as are the rest */
    size_t next, given;
};

pk_error *loader_new(const struct catalog *catalog, const pk_options *options, pk_loader **loader)
{
    TRY_ALLOC(*loader = calloc(1, sizeof **loader));
    (*loader)->catalog = catalog;
    (*loader)->options = options_or_defaults(options);
    return NULL;
}

void pk_loader_free(pk_loader *loader)
{
    if (loader) {
        vec_free(&loader->requests);
        arena_free(&loader->names);
    }
    free(loader);
}

void loader_require(pk_loader *loader, struct requirement requirement)
{
    if (!loader->requirement.contents)
        loader->requirement.if_absent = requirement.if_absent;
    loader->requirement.contents |= requirement.contents;
    loader->requirement.picks_view |= requirement.picks_view;
    loader->requirement.details |= requirement.details;
}

const pk_options *loader_options(const pk_loader *loader)
{
    return loader->options;
}

static pk_error *add_request(pk_loader *loader, request_vec *requests, struct request request)
{
    request.name = arena_copy(&loader->names, span_of(request.name));
    TRY_ALLOC(request.name && vec_push(requests, request));
    return NULL;
}

static void narrow_directory(struct span *shared, struct span path)
{
    size_t len = 0;
    *shared = shared->at ? *shared : path;
    for (size_t i = 0; i < shared->len && i < path.len && shared->at[i] == path.at[i]; i++)
        len = path.at[i] == '/' ? i + 1 : len;
    shared->len = len;
}

pk_error *pk_loader_add_path(pk_loader *loader, const char *path)
{
    return add_request(loader, &loader->requests, (struct request){.kind = FROM_PATH, .name = path});
}

pk_error *pk_loader_add_memory(pk_loader *loader, const char *name, const void *bytes, size_t size)
{
    return add_request(loader, &loader->requests,
                       (struct request){.kind = FROM_MEMORY, .name = name, .bytes = {size ? bytes : "", size}});
}

pk_error *pk_loader_add_fd(pk_loader *loader, const char *name, int fd)
{
    return add_request(loader, &loader->requests, (struct request){.kind = FROM_FD, .name = name, .fd = fd});
}

pk_error *pk_loader_add_run(pk_loader *loader, const char *run)
{
    return add_request(loader, &loader->requests, (struct request){.kind = FROM_RUN, .name = run});
}

pk_error *pk_loader_add_newest(pk_loader *loader, const char *directory)
{
    return add_request(loader, &loader->requests, (struct request){.kind = FROM_NEWEST, .name = directory});
}

static pk_error *allowed_formats(const char *name, unsigned *allowed)
{
    AUTO(text_free) struct text names = {0};
    *allowed = name ? 0 : ~0U;
    for (unsigned id = 0; name && id < FORMATS; id++) {
        *allowed |= strcmp(name, formats[id].name) == 0 ? FORMAT_BIT(id) : 0;
        text_separate(&names, " ");
        text_put(&names, formats[id].name);
    }
    return *allowed ? NULL : error_unknown("format", name, text_string(&names));
}

static pk_error *start_load(const pk_loader *loader, struct load *load)
{
    bool partial = loader->requirement.contents != 0;
    *load = (struct load){.options = loader->options, .catalog = loader->catalog, .requirement = loader->requirement};
    if (!partial) {
        load->requirement = any_requirement(loader->catalog);
        load->requirement.details = DETAIL_ALL;
    }
    load->shared_directory = loader->shared_directory;
    TRY(allowed_formats(loader->options->format, &load->formats));
    TRY(profile_new(loader->catalog, &load->profile));
    builder_keep(&load->profile->builder, load->requirement.details, partial);
    return NULL;
}

static pk_error *load_request(struct load *load, const struct request *request)
{
    AUTO(source_close) struct source *source = NULL;
    switch (request->kind) {
    case FROM_PATH:
        return load_path(load, request->name);
    case FROM_RUN:
        return load_run(load, store_path(load->options), request->name, NAMED);
    case FROM_NEWEST:
        return load_newest(load, request->name);
    case FROM_MEMORY:
        TRY(source_open_memory(request->name, request->bytes, load->options, &source));
        break;
    case FROM_FD:
        TRY(source_open_fd(request->name, request->fd, load->options, &source));
    }
    return load_source(load, source, request->name, NAMED);
}

/* A pipe cannot be looked at twice, so it is never a companion. */
static pk_error *examine(pk_loader *loader, struct request *request)
{
    AUTO(source_close) struct source *source = NULL;
    struct span head = span_of("");
    request->is_file = request->kind == FROM_PATH && path_is_file(request->name);
    if (request->is_file)
        TRY(source_open_path(request->name, loader->options, &source));
    else if (request->kind == FROM_MEMORY)
        TRY(source_open_memory(request->name, request->bytes, loader->options, &source));
    if (source)
        TRY(source_head(source, &head));
    bool is_empty = source && !head.len && !loader->options->format && !is_known_by_name(request->name);
    request->is_companion = is_empty || is_companion(request->name, head);
    if (request->kind == FROM_PATH && !request->is_companion)
        narrow_directory(&loader->shared_directory, span_of(request->name));
    return NULL;
}

struct note_keeper {
    const pk_options *host;
    struct text *notes;
};

/* A report repeats the notes for a reader who never saw the terminal. */
static void keep_note(void *context, pk_level level, const char *text)
{
    const struct note_keeper *keeper = context;
    if (level == PK_NOTE)
        text_printf(keeper->notes, "%s\n", text);
    if (keeper->host->on_message)
        keeper->host->on_message(keeper->host->message_context, level, text);
}

static bool is_named_file(const struct request *request)
{
    return request->is_file && !request->is_companion;
}

/* All but the companions. */
static pk_error *load_together(struct load *load, const request_vec *requests)
{
    AUTO(vec_free) path_vec files = {0};
    AUTO(workers_stop) struct workers *workers = NULL;
    for (size_t i = 0; i < requests->len; i++)
        if (is_named_file(&requests->at[i]))
            TRY_ALLOC(vec_push(&files, requests->at[i].name));
    TRY(load_start_workers(load, &files, &workers));
    pk_error *error = NULL;
    for (size_t i = 0; i < requests->len && !error; i++) {
        load->workers = is_named_file(&requests->at[i]) ? workers : NULL;
        error = requests->at[i].is_companion ? NULL : load_request(load, &requests->at[i]);
    }
    load->workers = NULL;
    return error;
}

/* Reads the companions, which a reader may need as it goes, and then every other request or the `only` one. An empty
 * repetition may give no profile. */
static pk_error *load_requests(pk_loader *loader, const struct request *only, pk_profile **profile)
{
    struct note_keeper keeper = {.host = loader->options};
    pk_options keeping = *loader->options;
    AUTO(load_free) struct load load = {0};
    if (!loader->requests.len)
        return errorf(PK_ERROR_USAGE, "no input was given; add one before the load is finished");
    TRY(start_load(loader, &load));
    keeper.notes = &load.profile->load_notes;
    keeping.on_message = keep_note;
    keeping.message_context = &keeper;
    load.options = &keeping;
    const struct request *requests = loader->requests.at;
    for (size_t i = 0; i < loader->requests.len; i++)
        if (requests[i].is_companion)
            TRY(load_request(&load, &requests[i]));
    TRY(only ? load_request(&load, only) : load_together(&load, &loader->requests));
    if (only && load.empty_files.len && load_facts(&load)->inputs.len == 1 && !loader->options->fail_if &&
        (loader->given || loader->next < loader->requests.len)) {
        note(loader->options, "%s is empty, and is skipped", only->name);
        return NULL;
    }
    TRY(load_finish(&load));
    TRY_ALLOC(!keeper.notes->failed);
    *profile = load.profile;
    load.profile = NULL;
    return NULL;
}

pk_error *pk_loader_finish(pk_loader *loader, pk_profile **profile)
{
    *profile = NULL;
    USE_C_LOCALE;
    for (size_t i = 0; i < loader->requests.len; i++)
        TRY(examine(loader, &loader->requests.at[i]));
    return load_requests(loader, NULL, profile);
}

static pk_error *add_runs(pk_loader *loader, const char *label, request_vec *requests)
{
    AUTO(store_close) struct store store = {0};
    AUTO(vec_free) amount_vec ids = {0};
    AUTO(text_free) struct text id = {0};
    TRY(store_open(loader->catalog, store_path(loader->options), STORE_READ, &store));
    TRY(store_find_runs(&store, label, loader->options, &ids));
    for (size_t i = 0; i < ids.len; i++, id.len = 0) {
        text_integer(&id, ids.at[i]);
        TRY(add_request(loader, requests, (struct request){.kind = FROM_RUN, .name = text_string(&id)}));
    }
    TRY_ALLOC(!id.failed);
    return NULL;
}

static pk_error *find_repetitions(pk_loader *loader)
{
    AUTO(vec_free) request_vec asked = loader->requests;
    loader->requests = (request_vec){0};
    loader->has_repetitions = true;
    for (size_t i = 0; i < asked.len; i++) {
        TRY(examine(loader, &asked.at[i]));
        if (asked.at[i].kind == FROM_RUN)
            TRY(add_runs(loader, asked.at[i].name, &loader->requests));
        else
            TRY_ALLOC(vec_push(&loader->requests, asked.at[i]));
    }
    return NULL;
}

pk_error *pk_loader_next(pk_loader *loader, pk_profile **profile)
{
    *profile = NULL;
    USE_C_LOCALE;
    if (!loader->has_repetitions)
        TRY(find_repetitions(loader));
    while (!*profile && loader->next < loader->requests.len) {
        const struct request *request = &loader->requests.at[loader->next++];
        if (!request->is_companion)
            TRY(load_requests(loader, request, profile));
    }
    if (!*profile && !loader->given) /* this fails, and says why there is nothing */
        TRY(load_requests(loader, NULL, profile));
    loader->given += *profile != NULL;
    return NULL;
}
