/* Threads that parse files ahead of the load, for the readers that can do so without the builder. The load still takes
 * the files one by one and in order, so its facts and messages are the same with any number of threads. */
#pragma once

#include "formats/reader.h"

typedef VEC(const char *) path_vec;

struct workers;

/* Starts on these paths, which are borrowed. It gives NULL where there is nothing to gain: with one job or one path, or
 * if no reader of `formats` parses ahead. */
pk_error *workers_start(const pk_options *options, const path_vec *paths, unsigned formats, unsigned details,
                        struct workers **workers);

/* What `reader` made of the file, which the caller now owns; or NULL, and the caller reads the file as usual. `path`
 * must be one of the pointers that were given, and those before it can no longer be taken. `workers` may be NULL. */
void *workers_take(struct workers *workers, const char *path, const struct reader *reader);

void workers_stop(struct workers **stopped);
