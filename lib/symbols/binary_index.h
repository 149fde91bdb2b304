/* The ELF files in the folders that a search has been through. Each folder is read once. A zeroed index is empty. */
#pragma once

#include "base/intern.h"
#include "base/options.h"

struct indexed_binary {
    struct span path, build_id; /* the path ends in a NUL */
};

/* A folder's binaries are files.at[first] up to files.at[end]. */
struct indexed_folder {
    size_t first, end;
};

struct binary_index {
    VEC(struct indexed_binary) files;
    struct strings folder_keys;
    VEC(struct indexed_folder) folders; /* by key */
    struct arena texts;
};

enum folder_scope {
    FOLDER_ALONE,
    FOLDER_AND_BELOW,
    FOLDER_ANDROID_BUILDS, /* where ndk-build and Gradle keep unstripped libraries, for a project or a module there */
};

pk_error *binary_index_folder(struct binary_index *index, const pk_options *options, struct span path,
                              enum folder_scope scope, struct indexed_folder *folder);

void binary_index_free(struct binary_index *index);
