/* What CI services, Gradle and mail put in front of each line of a log. */
#pragma once

#include "base/span.h"

struct span prefix_strip_all(struct span line);

/* Takes off exactly the prefixes: the tabs after them are a phase's depth. */
static inline struct span prefix_strip(struct span line)
{
    /* Fast path: most lines show by their first byte that they have none. */
    if (!line.len || is_letter(*line.at) || is_blank(*line.at))
        return line;
    return prefix_strip_all(line);
}
