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

/* Whether `typed` is the name itself or one of those shorter forms, as a user would copy it from a terminal. */
bool name_is_shown_as(struct span name, struct span typed);

/* For a name or a path that was mistyped: gather the words by which each candidate might be called, and then add
 * "; did you mean 'x'?" if one of them is near. */
void name_add_choices(struct text *choices, struct span name);
void name_suggest(struct text *message, struct span typed, struct text *choices);
