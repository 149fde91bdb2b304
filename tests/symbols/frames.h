/* What the tests of lib/symbols share. tests/data/symbols/make says how their binaries were made. */
#pragma once

#include "support/support.h"
#include "symbols/lookup.h"

#define SYMBOLS SOURCE_DIR "/tests/data/symbols/"

/* The binary with its debug file, closed when the test ends. */
struct binary *open_binary(const char *path);

/* Such as "helper sample.c:8 < middle sample.c:14"; a frame without a line has only its name. */
char *frames_at(struct binary *binary, uint64_t address, enum lookup_detail detail);

/* Each distinct result of a lookup, in the order of the addresses, a line for each. No function is "-". */
char *all_frames(struct binary *binary, enum lookup_detail detail);
