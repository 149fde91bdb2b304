/* Drawing, through libgvc. That prints, exits and changes the locale, so it is the command line's and not the
 * library's. It can be used once in a process. */
#pragma once

#include "cli.h"

struct bytes {
    char *at; /* ends in a NUL that `len` does not count; free() it */
    size_t len;
};

/* Draws the profile's graph as "svg", "png" or "pdf". An error of the library's is returned; Graphviz's own leaves
 * `picture` empty. */
pk_error *draw_picture(pk_profile *profile, const pk_options *options, const char *format, struct bytes *picture);
