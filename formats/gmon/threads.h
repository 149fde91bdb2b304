#pragma once

#include "symbols/binary.h"

/* Whether the binary may start threads, by the functions that it uses. */
bool gmon_starts_threads(const struct binary *binary);
