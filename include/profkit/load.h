/* From files, bytes and stored runs to a profile. profkit.h has the rules for errors, ownership and threads. */
#ifndef PROFKIT_LOAD_H
#define PROFKIT_LOAD_H

#include "profkit/core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pk_loader pk_loader;

/* All that was read from some inputs, added up. It no longer depends on them. Even asking for a view changes it
 * inside, so threads that share one must take turns. */
typedef struct pk_profile pk_profile;

/* Makes a loader. It borrows `options` until it is freed. Inputs are only listed as they are added, and are read by
 * pk_loader_finish() or pk_loader_next(); so the functions that add them fail only for want of memory. */
PK_API pk_error *pk_loader_new(const pk_options *options, pk_loader **loader);

/* Reads only what `view` needs, which is faster, and makes it an error if a named file has nothing for that view.
 * `view` is a view's name, "graph", "export", or "natural" for the one that pk_view() picks. Calls add up; without
 * any, everything is kept. An unknown name is PK_ERROR_USAGE. */
PK_API pk_error *pk_loader_want(pk_loader *loader, const char *view);

/* Adds a file, a directory, or the latest run of a store. */
PK_API pk_error *pk_loader_add_path(pk_loader *loader, const char *path);

/* Adds bytes, which stay borrowed until they have been read. `name` stands for them in messages. */
PK_API pk_error *pk_loader_add_memory(pk_loader *loader, const char *name, const void *bytes, size_t size);

/* Adds a descriptor, which is read to its end and not closed. */
PK_API pk_error *pk_loader_add_fd(pk_loader *loader, const char *name, int fd);

/* Adds the run with this label or id, from the store that the "db" option names. The "tag" and "last"
 * options choose among the runs of a label. */
PK_API pk_error *pk_loader_add_run(pk_loader *loader, const char *run);

/* Adds the newest file in `directory` that has something for the wanted views. A note says which it was. */
PK_API pk_error *pk_loader_add_newest(pk_loader *loader, const char *directory);

/* Reads all the inputs into one profile. Bad input is PK_ERROR_INPUT. Afterwards the loader can only be freed. */
PK_API pk_error *pk_loader_finish(pk_loader *loader, pk_profile **profile);

/* In place of pk_loader_finish(), gives the inputs one by one, as the repetitions of a comparison, and then NULL.
 * A file, a directory and each stored run of a label is one repetition; a binary serves them all. */
PK_API pk_error *pk_loader_next(pk_loader *loader, pk_profile **profile);

/* Frees a loader, whether or not it has read its inputs. The profiles that it gave stay valid. */
PK_API void pk_loader_free(pk_loader *loader);

/* Frees a profile. The tables that were made from it stay valid. */
PK_API void pk_profile_free(pk_profile *profile);

#ifdef __cplusplus
}
#endif
#endif
