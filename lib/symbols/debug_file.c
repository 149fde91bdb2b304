/* Finding what was stripped from a binary. Each search does nothing once a file has been found. */
#include "io/files.h"
#include "symbols/binary.h"
#include "symbols/build_id.h"

#include <zlib.h>

enum { GRADLE_DEPTH = 8 };

struct search {
    struct binary *binary;
    const pk_options *options;
    struct text path;
    struct text own_path; /* absolute */
};

static bool is_same_build(const struct binary *binary, const struct binary *other)
{
    if (binary->build_id.len || other->build_id.len)
        return span_equal(binary->build_id, other->build_id);
    if (binary->debug_link.len && crc32_z(0, (const Bytef *)other->file.at, other->file.len) == binary->debug_link_crc)
        return true;
    /* Old NDKs write no build id, but stripping leaves the code as it was. */
    bool same = binary->code.len && binary->code.len == other->code.len;
    for (size_t i = 0; same && i < binary->code.len; i++)
        same = binary->code.at[i].start == other->code.at[i].start &&
               span_equal(binary->code.at[i].bytes, other->code.at[i].bytes);
    return same;
}

/* Tries the path that has been put in `search->path`, and empties that. */
static pk_error *try_path(struct search *search)
{
    AUTO(binary_close) struct binary *other = NULL;
    const char *path = text_string(&search->path);
    TRY_ALLOC(!search->path.failed);
    search->path.len = 0;
    if (search->binary->debug)
        return NULL;
    TRY(binary_try(path, search->options, &other));
    if (!other || !(search->binary->symbol_table ? other->has_lines : other->symbol_table != NULL) ||
        !is_same_build(search->binary, other))
        return NULL;
    search->binary->debug = other;
    other = NULL;
    return progress(search->options, path, 0, 0);
}

static pk_error *try_file(struct search *search, struct span directory, struct span middle, struct span name)
{
    text_add(&search->path, directory);
    text_add(&search->path, middle);
    text_char(&search->path, '/');
    text_add(&search->path, name);
    return try_path(search);
}

static pk_error *search_root(struct search *search, struct span root)
{
    const struct binary *binary = search->binary;
    struct span own_path = text_span(&search->own_path), nothing = span_of("");
    if (binary->build_id.len > 1) {
        build_id_path(root, binary->build_id, &search->path);
        text_put(&search->path, ".debug");
        TRY(try_path(search));
    }
    if (binary->debug_link.len) {
        TRY(try_file(search, root, nothing, binary->debug_link));
        TRY(try_file(search, root, path_directory(own_path), binary->debug_link));
    }
    return try_file(search, root, nothing, span_base_name(own_path));
}

static pk_error *search_below(struct search *search, const char *path, int depth)
{
    AUTO(directory_free) struct directory directory = {0};
    TRY(try_file(search, span_of(path), span_of(""), span_base_name(text_span(&search->own_path))));
    if (depth && !search->binary->debug)
        TRY(directory_search(path, &directory));
    for (size_t i = 0; i < directory.entries.len; i++)
        if (directory.entries.at[i].is_directory)
            TRY(search_below(search, directory.entries.at[i].path, depth - 1));
    return NULL;
}

/* ndk-build strips obj/local/ABI/ into libs/ABI/. Gradle's depths vary with the plug-in's version. */
static pk_error *search_android(struct search *search)
{
    static const struct {
        const char *stripped, *unstripped;
        int depth;
    } folders[] = {{"/libs/", "/obj/local", 1},
                   {"/intermediates/", "/intermediates/merged_native_libs", GRADLE_DEPTH},
                   {"/intermediates/", "/intermediates/cxx", GRADLE_DEPTH},
                   {"/intermediates/", "/intermediates/cmake", GRADLE_DEPTH},
                   {"/intermediates/", "/intermediates/ndkBuild", GRADLE_DEPTH}};
    struct span own_path = text_span(&search->own_path);
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        AUTO(text_free) struct text root = {0};
        const char *found = span_find_last(own_path, folders[i].stripped);
        if (!found)
            continue;
        text_add(&root, span_between(own_path.at, found));
        text_put(&root, folders[i].unstripped);
        const char *path = text_string(&root);
        TRY_ALLOC(!root.failed);
        TRY(search_below(search, path, folders[i].depth));
    }
    return NULL;
}

static pk_error *search_everywhere(struct search *search)
{
    const struct binary *binary = search->binary;
    path_resolve(&search->own_path, binary->path);
    TRY_ALLOC(!search->own_path.failed);
    struct span beside = path_directory(text_span(&search->own_path));
    if (binary->debug_link.len) {
        TRY(try_file(search, beside, span_of(""), binary->debug_link));
        TRY(try_file(search, beside, span_of("/.debug"), binary->debug_link));
    }
    for (struct span roots = span_of(search->options->debug_dirs ? search->options->debug_dirs : ""); roots.len;)
        TRY(search_root(search, span_until(&roots, '\n')));
    TRY(search_root(search, span_of("/usr/lib/debug")));
    return search_android(search);
}

pk_error *binary_find_debug(struct binary *binary, const pk_options *options)
{
    struct search search = {.binary = binary, .options = options};
    pk_error *error = binary->debug || (binary->symbol_table && binary->has_lines) ? NULL : search_everywhere(&search);
    text_free(&search.path);
    text_free(&search.own_path);
    return error;
}
