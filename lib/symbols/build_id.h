/* A build id is a few bytes by which a linker marks its output. Stripping keeps it, and any change of code changes it.
 */
#pragma once

#include "base/text.h"

/* Adds the bytes of a build id that is written in hex, with or without 0x. False, adding nothing, if it is not hex. */
bool build_id_from_hex(struct span hex, struct text *bytes);

void build_id_to_hex(struct span bytes, struct text *hex);

/* Whether a recorded id is that of a binary. perf pads a shorter one to 20 bytes with zeros, and cuts a longer one. */
bool build_id_matches(struct span recorded, struct span actual);

/* Adds ROOT/.build-id/ab/cdef..., the start of a path in a debugger's or perf's cache. */
void build_id_path(struct span root, struct span id, struct text *path);
