/* How much work a mangled name can ask of a demangler, judged from its letters alone. A back-reference repeats an
 * earlier part, which may hold others, so a name of 500 bytes can stand for terabytes. */
#pragma once

#include "base/span.h"

/* Upper bounds, roughly in bytes of text. For real names they are far too high, but seldom above a few million. */
struct expansion {
    double all;
    double silent; /* what may be gone through without any output, in the search for a parameter pack */
};

/* For a C++ name. It takes time in the square of the number of references. */
struct expansion expansion_bound(struct span name);

/* Whether a Rust name seems to bind millions of lifetimes, which libiberty would count through one by one. */
bool has_huge_binder(struct span name);
