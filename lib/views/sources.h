/* Finding the source files that a profile names. */
#pragma once

#include "base/options.h"
#include "base/text.h"

/* Puts the file's path in `found`, or leaves that empty. It is looked for under each --source-dir, as it stands, and
 * under the current directory; under a directory, by ever shorter ends of the path. With the option
 * `confine_sources`, a file that lies outside all those directories is not taken, even by way of a link. */
void source_find(const pk_options *options, struct span path, struct text *found);
