#include "symbols/binary_index.h"

#include "io/files.h"
#include "symbols/binary.h"

/* binary_cache/ repeats a device's paths, and Gradle's own are eight deep. */
enum { DEEPEST_SEARCH = 16 };

static pk_error *add_file(struct binary_index *index, const pk_options *options, const char *path)
{
    AUTO(binary_close) struct binary *binary = NULL;
    TRY(binary_try(path, options, &binary));
    if (!binary)
        return NULL;
    struct indexed_binary file = {
        .path = {arena_copy(&index->texts, span_of(path)), strlen(path)},
        .build_id = {binary->build_id.len ? arena_copy(&index->texts, binary->build_id) : "", binary->build_id.len}};
    TRY_ALLOC(file.path.at && file.build_id.at && vec_push(&index->files, file));
    return NULL;
}

static pk_error *add_folder(struct binary_index *index, const pk_options *options, const char *path, int depth)
{
    AUTO(directory_free) struct directory directory = {0};
    TRY(directory_search(path, &directory));
    for (size_t i = 0; i < directory.entries.len; i++) {
        const struct entry *entry = &directory.entries.at[i];
        if (entry->is_directory && depth)
            TRY(add_folder(index, options, entry->path, depth - 1));
        else if (!entry->is_directory && !span_ends(span_of(entry->name), ".o"))
            TRY(add_file(index, options, entry->path));
    }
    return NULL;
}

static pk_error *add_android_module(struct binary_index *index, const pk_options *options, const char *module)
{
    static const char *const folders[] = {"obj/local", "build/intermediates/merged_native_libs",
                                          "build/intermediates/cxx", "build/intermediates/cmake",
                                          "build/intermediates/ndkBuild"};
    AUTO(text_free) struct text path = {0};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *folder = path_join(&path, span_of(module), span_of(folders[i]));
        TRY_ALLOC(!path.failed);
        if (path_is_directory(folder))
            TRY(add_folder(index, options, folder, DEEPEST_SEARCH));
    }
    return NULL;
}

static pk_error *add_android_project(struct binary_index *index, const pk_options *options, const char *project)
{
    AUTO(directory_free) struct directory modules = {0};
    TRY(add_android_module(index, options, project));
    TRY(directory_search(project, &modules));
    for (size_t i = 0; i < modules.entries.len; i++)
        if (modules.entries.at[i].is_directory)
            TRY(add_android_module(index, options, modules.entries.at[i].path));
    return NULL;
}

pk_error *binary_index_folder(struct binary_index *index, const pk_options *options, struct span path,
                              enum folder_scope scope, struct indexed_folder *folder)
{
    AUTO(text_free) struct text key = {0};
    text_char(&key, (char)('0' + scope));
    text_add(&key, path);
    const char *name = text_string(&key) + 1;
    text_id id = key.failed ? 0 : strings_add(&index->folder_keys, text_span(&key));
    TRY_ALLOC(id);
    if (id >= index->folders.len) {
        TRY_ALLOC(vec_extend(&index->folders, (size_t)id + 1));
        size_t first = index->files.len;
        TRY(scope == FOLDER_ANDROID_BUILDS
                ? add_android_project(index, options, name)
                : add_folder(index, options, name, scope == FOLDER_AND_BELOW ? DEEPEST_SEARCH : 0));
        index->folders.at[id] = (struct indexed_folder){.first = first, .end = index->files.len};
    }
    *folder = index->folders.at[id];
    return NULL;
}

void binary_index_free(struct binary_index *index)
{
    vec_free(&index->files);
    strings_free(&index->folder_keys);
    vec_free(&index->folders);
    arena_free(&index->texts);
}
