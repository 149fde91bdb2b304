/* Paths and directories. */
#pragma once

#include "base/arena.h"
#include "base/text.h"
#include "base/vec.h"

#include <time.h>

struct entry {
    const char *path, *name;
    bool is_directory; /* or else a regular file, or a link that leads nowhere */
    struct timespec modified;
};

struct directory {
    VEC(struct entry) entries;
    struct arena paths;
};

/* Lists the regular files and the directories in `path`, by name. It leaves out hidden entries, and links to
 * directories, which could lead in a circle. */
pk_error *directory_list(const char *path, struct directory *directory);

/* As directory_list(), for a search: a directory that cannot be listed is empty. */
pk_error *directory_search(const char *path, struct directory *directory);

/* Adds one entry of `path`, hidden or not, if it is there. */
pk_error *directory_add(const char *path, const char *name, struct directory *directory);

void directory_free(struct directory *directory);

bool path_is_directory(const char *path);
bool path_is_file(const char *path);

/* Whether both are regular files, and the first was changed later. */
bool path_is_newer(const char *path, const char *other);

/* What precedes the last slash, or ".". */
struct span path_directory(struct span path);

/* Replaces `path` with DIRECTORY/NAME, and returns it as a string. */
const char *path_join(struct text *path, struct span directory, struct span name);

/* Replaces `resolved` with the absolute path, free of links; or with nothing, if there is no such file. */
const char *path_resolve(struct text *resolved, const char *path);
