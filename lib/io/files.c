#include "io/files.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static void close_directory(DIR **stream)
{
    if (*stream)
        closedir(*stream);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

static pk_error *add_entry(const char *path, struct span name, struct text *joined, struct directory *directory)
{
    struct stat status;
    path_join(joined, span_of(path), name);
    TRY_ALLOC(!joined->failed);
    if (lstat(joined->at, &status) != 0)
        return NULL;
    bool is_directory = S_ISDIR(status.st_mode);
    if (!is_directory && stat(joined->at, &status) == 0 && !S_ISREG(status.st_mode))
        return NULL;
    const char *copy = arena_copy(&directory->paths, text_span(joined));
    TRY_ALLOC(copy && vec_push(&directory->entries, (struct entry){.path = copy,
                                                                   .name = copy + joined->len - name.len,
                                                                   .is_directory = is_directory,
                                                                   .modified = status.st_mtim}));
    return NULL;
}

pk_error *directory_add(const char *path, const char *name, struct directory *directory)
{
    AUTO(text_free) struct text joined = {0};
    return add_entry(path, span_of(name), &joined, directory);
}

pk_error *directory_list(const char *path, struct directory *directory)
{
    AUTO(close_directory) DIR *stream = opendir(path);
    AUTO(text_free) struct text joined = {0};
    if (!stream)
        return error_system(PK_ERROR_INPUT, path, "list", errno);
    for (const struct dirent *found; (errno = 0, found = readdir(stream));)
        if (*found->d_name != '.')
            TRY(add_entry(path, span_of(found->d_name), &joined, directory));
    if (errno)
        return error_system(PK_ERROR_INPUT, path, "list", errno);
    array_sort(directory->entries.at, directory->entries.len, sizeof(struct entry), by_name);
    return NULL;
}

pk_error *directory_search(const char *path, struct directory *directory)
{
    return error_unless_input(directory_list(path, directory));
}

void directory_free(struct directory *directory)
{
    vec_free(&directory->entries);
    arena_free(&directory->paths);
}

bool path_is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_newer(const char *path, const char *other)
{
    struct stat first, second;
    if (stat(path, &first) != 0 || stat(other, &second) != 0 || !S_ISREG(first.st_mode) || !S_ISREG(second.st_mode))
        return false;
    return first.st_mtim.tv_sec != second.st_mtim.tv_sec ? first.st_mtim.tv_sec > second.st_mtim.tv_sec
                                                         : first.st_mtim.tv_nsec > second.st_mtim.tv_nsec;
}

struct span path_directory(struct span path)
{
    const char *slash = span_find_last(path, "/");
    return !slash ? span_of(".") : span_between(path.at, slash == path.at ? slash + 1 : slash);
}

const char *path_join(struct text *path, struct span directory, struct span name)
{
    path->len = 0;
    if (!span_is(directory, ".")) {
        text_add(path, directory);
        text_put(path, span_ends(directory, "/") ? "" : "/");
    }
    text_add(path, name);
    return text_string(path);
}

const char *path_resolve(struct text *resolved, const char *path)
{
    char absolute[PATH_MAX];
    resolved->len = 0;
    if (realpath(path, absolute))
        text_put(resolved, absolute);
    return text_string(resolved);
}
