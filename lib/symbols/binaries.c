/* The search for a recorded binary. It wants two things, which may be two files: the code as it was run, for its
 * offsets, stubs and unwinding rules; and the most names. It stops once it has both. */
#include "symbols/binaries.h"

#include "io/files.h"
#include "symbols/apk.h"

#include <stdlib.h>

struct search {
    struct binaries *binaries;
    const pk_options *options;
    struct span path, apk_entry; /* as recorded; the path is the APK's if there is an entry */
    struct span name, build_id;  /* without an id, the first file that is taken supplies one */
    struct span beside;
    bool in_users_places;
    struct binary *code, *names;
    struct binary_match match;
    struct text candidate;
};

static int richness(const struct binary *binary)
{
    return !binary ? -1 : 2 * (binary->symbol_table != NULL) + binary->has_lines;
}

static bool is_over(const struct search *search)
{
    const struct binary *names = search->names;
    return names && (!search->build_id.len || (search->code && names->symbol_table && names->has_lines));
}

static bool has_wanted_name(const struct search *search, struct span path)
{
    struct span name = span_base_name(path);
    if (!span_equal(name, search->name) && !span_take_end(&name, ".debug") && !span_take_end(&name, ".dbg"))
        span_take_end(&name, ".sym");
    return span_equal(name, search->name);
}

static void turn_down(struct search *search, const char *path)
{
    enum binary_outcome outcome = search->in_users_places ? BINARY_NAMED_WRONG : BINARY_REPLACED;
    if (outcome > search->match.outcome) {
        search->match.outcome = outcome;
        search->match.other_build = path;
    }
}

static void consider(struct search *search, struct binary *binary)
{
    if (!binary || is_over(search))
        return;
    bool named_so = has_wanted_name(search, span_of(binary->path));
    if (search->build_id.len ? !build_id_matches(search->build_id, binary->build_id) : !named_so) {
        if (named_so)
            turn_down(search, binary->path);
        return;
    }
    search->build_id = binary->build_id;
    if (binary_has_code(binary) && richness(binary) > richness(search->code))
        search->code = binary;
    if (richness(binary) > richness(search->names))
        search->names = binary;
}

/* Considers the file whose path has been put in `search->candidate`, or that entry of it, and empties the path. */
static pk_error *try_candidate(struct search *search, struct span apk_entry)
{
    struct binaries *binaries = search->binaries;
    AUTO(text_free) struct text key = {0};
    const char *path = text_string(&search->candidate);
    text_add(&key, text_span(&search->candidate));
    text_add(&key, apk_entry);
    search->candidate.len = 0;
    TRY_ALLOC(!search->candidate.failed && !key.failed);
    if (is_over(search))
        return NULL;
    text_id id = strings_add(&binaries->paths, text_span(&key));
    TRY_ALLOC(id);
    if (id >= binaries->opened.len) {
        TRY_ALLOC(vec_extend(&binaries->opened, (size_t)id + 1)); /* NOLINT(bugprone-sizeof-expression): pointers */
        TRY(apk_entry.len ? binary_try_in_apk(path, apk_entry, search->options, &binaries->opened.at[id])
                          : binary_try(path, search->options, &binaries->opened.at[id]));
    }
    consider(search, binaries->opened.at[id]);
    return NULL;
}

static pk_error *try_file(struct search *search, struct span folder, struct span path, struct span apk_entry)
{
    if (folder.len)
        span_take(&path, "/");
    path_join(&search->candidate, folder.len ? folder : span_of("."), path);
    return try_candidate(search, apk_entry);
}

/* A folder may repeat the recording machine's paths, or hold the files themselves. */
static pk_error *search_by_path(struct search *search, struct span folder)
{
    TRY(try_file(search, folder, search->path, search->apk_entry));
    if (search->apk_entry.len)
        TRY(try_file(search, folder, span_base_name(search->path), search->apk_entry));
    return try_file(search, folder, search->name, span_of(""));
}

/* Without a build id, a name is only good enough if all the files that have it are one build. */
static bool name_is_ambiguous(const struct search *search, struct indexed_folder folder)
{
    const struct indexed_binary *files = search->binaries->index.files.at, *first = NULL;
    for (size_t i = folder.first; i < folder.end; i++) {
        if (!has_wanted_name(search, files[i].path))
            continue;
        if (first && !span_equal(first->build_id, files[i].build_id))
            return true;
        first = &files[i];
    }
    return false;
}

static pk_error *search_by_content(struct search *search, struct span path, enum folder_scope scope)
{
    struct binary_index *index = &search->binaries->index;
    struct indexed_folder folder;
    if (is_over(search) || (!search->build_id.len && scope != FOLDER_AND_BELOW))
        return NULL;
    TRY(binary_index_folder(index, search->options, path, scope, &folder));
    if (!search->build_id.len && name_is_ambiguous(search, folder))
        return NULL;
    for (size_t i = folder.first; i < folder.end; i++) {
        const struct indexed_binary *file = &index->files.at[i];
        if (search->build_id.len ? build_id_matches(search->build_id, file->build_id)
                                 : has_wanted_name(search, file->path))
            TRY(try_file(search, span_of(""), file->path, span_of("")));
        else if (has_wanted_name(search, file->path))
            turn_down(search, file->path.at);
    }
    return NULL;
}

/* perf's cache has a folder for each id, or in old versions a link. Debuggers have ID.debug. */
static pk_error *search_by_id(struct search *search, struct span root)
{
    static const char *const endings[] = {"/elf", "/debug", "/vdso", "", ".debug"};
    for (size_t i = 0; search->build_id.len && i < COUNT_OF(endings); i++) {
        build_id_path(root, search->build_id, &search->candidate);
        text_put(&search->candidate, endings[i]);
        TRY(try_candidate(search, span_of("")));
    }
    return NULL;
}

static pk_error *search_users_places(struct search *search)
{
    search->in_users_places = true;
    for (size_t i = 0; i < search->binaries->named.len; i++)
        consider(search, search->binaries->named.at[i]);
    for (struct span roots = span_of(search->options->debug_dirs ? search->options->debug_dirs : ""); roots.len;) {
        struct span root = span_until(&roots, '\n');
        TRY(search_by_id(search, root));
        TRY(search_by_path(search, root));
        TRY(search_by_content(search, root, FOLDER_AND_BELOW));
    }
    search->in_users_places = false;
    return NULL;
}

static pk_error *search_project(struct search *search, struct span folder)
{
    AUTO(text_free) struct text cache = {0};
    path_join(&cache, folder, span_of("binary_cache"));
    TRY_ALLOC(!cache.failed);
    TRY(search_by_path(search, text_span(&cache)));
    TRY(search_by_content(search, text_span(&cache), FOLDER_AND_BELOW));
    return search_by_content(search, folder, FOLDER_ANDROID_BUILDS);
}

static pk_error *search_everywhere(struct search *search)
{
    AUTO(text_free) struct text perf_cache = {0};
    const char *home = getenv("HOME");
    path_join(&perf_cache, span_of(home ? home : "/"), span_of(".debug"));
    TRY_ALLOC(!perf_cache.failed);
    TRY(search_users_places(search));
    TRY(search_by_path(search, search->beside));
    TRY(search_project(search, search->beside));
    TRY(search_project(search, span_of(".")));
    TRY(try_file(search, span_of(""), search->path, search->apk_entry));
    TRY(search_by_id(search, text_span(&perf_cache)));
    TRY(search_by_id(search, span_of("/usr/lib/debug")));
    return search->names && search->names->symbol_table ? NULL
                                                        : search_by_content(search, search->beside, FOLDER_ALONE);
}

/* A binary's symbols are read once, so it keeps the debug file that it had by then. */
static pk_error *join_files(struct search *search, struct binary **binary)
{
    *binary = search->code ? search->code : search->names;
    if (*binary && !(*binary)->symbols_read && !(*binary)->debug && richness(search->names) > richness(*binary)) {
        (*binary)->debug = search->names;
        (*binary)->borrows_debug = true;
        TRY(progress(search->options, search->names->path, 0, 0));
    }
    if (*binary && !(*binary)->symbols_read)
        TRY(binary_find_debug(*binary, search->options));
    return *binary ? progress(search->options, (*binary)->path, 0, 0) : NULL;
}

static pk_error *run_search(struct search *search)
{
    bool has_id = search->build_id.len;
    TRY(search_everywhere(search));
    if (!has_id && search->build_id.len) { /* the places that came first may have more names for that build */
        struct binary_match before = search->match;
        TRY(search_everywhere(search));
        search->match = before;
    }
    TRY(join_files(search, &search->match.binary));
    if (search->match.binary) {
        if (search->match.outcome != BINARY_NAMED_WRONG || !has_id)
            search->match.other_build = NULL;
        search->match.outcome = has_id ? BINARY_FOUND : BINARY_FOUND_BY_NAME;
    }
    return NULL;
}

/* Ids have 8, 16 or 20 bytes. One of zeros stands for none. */
static struct span without_padding(struct span id)
{
    while (id.len >= 4 && !load_32(span_end(id) - 4))
        id.len -= 4;
    return id;
}

static void split_path(struct span recorded, struct search *search)
{
    span_take_end(&recorded, " (deleted)");
    const char *mark = span_find_last(recorded, "!");
    bool in_archive = mark && (span_ends(span_between(recorded.at, mark), ".apk") ||
                               span_starts(span_between(mark, span_end(recorded)), "!/"));
    search->path = in_archive ? span_between(recorded.at, mark) : recorded;
    search->apk_entry = in_archive ? span_between(mark + 1, span_end(recorded)) : span_of("");
    span_take(&search->apk_entry, "/");
    search->name = span_base_name(in_archive ? search->apk_entry : recorded);
}

pk_error *binaries_find(struct binaries *binaries, const pk_options *options, const struct binary_request *request,
                        struct binary_match *match)
{
    AUTO(text_free) struct text key = {0};
    struct search search = {.binaries = binaries,
                            .options = options,
                            .build_id = without_padding(request->build_id),
                            .beside = path_directory(span_of(request->profile ? request->profile : "")),
                            .match.outcome = BINARY_ABSENT};
    text_add(&key, search.build_id);
    text_printf(&key, "\n%zu\n%.*s\n", search.build_id.len, (int)search.beside.len, search.beside.at);
    text_add(&key, request->path);
    text_id id = key.failed ? 0 : strings_add(&binaries->requests, text_span(&key));
    TRY_ALLOC(id);
    if (id >= binaries->matches.len) {
        TRY_ALLOC(vec_extend(&binaries->matches, (size_t)id + 1));
        split_path(request->path, &search);
        search.match.build_id = (struct span){strings_get(&binaries->requests, id).at, search.build_id.len};
        pk_error *error = run_search(&search);
        text_free(&search.candidate);
        TRY(error);
        binaries->matches.at[id] = search.match;
    }
    *match = binaries->matches.at[id];
    return NULL;
}

pk_error *binaries_add(struct binaries *binaries, struct source *source)
{
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    TRY_ALLOC(vec_reserve(&binaries->named, binaries->named.len + 1));
    TRY(binary_open(source, &binaries->named.at[binaries->named.len]));
    binaries->named.len++;
    return NULL;
}

void binaries_free(struct binaries *binaries)
{
    /* A cache may read the debug file that its binary borrows, so the borrowers go first. */
    for (int borrowers = 1; borrowers >= 0; borrowers--) {
        for (size_t i = 0; i < binaries->named.len + binaries->opened.len; i++) {
            struct binary **binary =
                i < binaries->named.len ? &binaries->named.at[i] : &binaries->opened.at[i - binaries->named.len];
            if (*binary && (*binary)->borrows_debug == borrowers)
                binary_close(binary);
        }
    }
    vec_free(&binaries->named);
    vec_free(&binaries->opened);
    vec_free(&binaries->matches);
    strings_free(&binaries->paths);
    strings_free(&binaries->requests);
    binary_index_free(&binaries->index);
}
