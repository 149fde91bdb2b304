/* Finding the source files that a profile names. */
#pragma once

#include "base/options.h"
#include "model/facts.h"

/* Puts the file's path in `found`, or leaves that empty. It is looked for under each --source-dir, as it stands,
 * under the current directory, and beside the profile; under a directory, by ever shorter ends of the path. With the
 * option `confine_sources`, a file that lies outside the first and the current directory is not taken, even by way of a
 * link. */
void source_find(const pk_options *options, struct span path, struct span profile, struct text *found);

/* An error for a --source-dir that is no directory. */
pk_error *source_check_directories(const pk_options *options);

/* When the oldest of a profile's files was written, in seconds; UNKNOWN if none is at hand, as for a pipe. */
int64_t profile_written(const struct facts *facts);

bool source_is_newer(const char *path, int64_t written);
