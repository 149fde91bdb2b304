/* Shorter forms of a function's name. Each adds to `text`. A name that does not look like C++ is only ever cut. */
#pragma once

#include "base/text.h"

/* Gives up as little as it must to fit `width` columns: template arguments, the return type, parameters, and last the
 * middle or the end. The name must be printable. */
void name_shorten(struct text *text, struct span name, size_t width);

/* Without template arguments, return type and parameters. */
void name_brief(struct text *text, struct span name);

/* What stays the same when a function's parameters change or the compiler clones it; a part of the name. */
struct span name_stem(struct span name);
