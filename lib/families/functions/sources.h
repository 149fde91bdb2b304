/* Finding the source files that a profile names. */
#pragma once

#include "base/options.h"
#include "base/text.h"

/* Puts the file's path in `found`, or leaves that empty. It is looked for under each --source-dir, as it stands,
 * under the current directory, and beside the profile; under a directory, by ever shorter ends of the path. With the
 * option `confine_sources`, a file that lies outside the first and the current directory is not taken, even by way of a
 * link. */
void source_find(const pk_options *options, struct span path, struct span profile, struct text *found);
