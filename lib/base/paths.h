/* Paths as text. Nothing here asks the file system, since the files may be on another machine. */
#pragma once

#include "base/text.h"

/* Adds a path with slashes only, and without the parts "." and "NAME/..". */
void path_add_normal(struct text *text, struct span path);

/* Whether a header or a library lies where a compiler, an SDK or the system's packages keep theirs. */
bool path_is_system(struct span path);
