/* The profiler's own functions, which gmon.out and gprof's text list among the program's. */
#pragma once

#include "base/span.h"

/* A function that shows android-ndk-profiler to be linked in. */
#define NDK_PROFILER_SIGN "profCount"

/* ITEM_OVERHEAD for the profiler's own functions. Some of android-ndk-profiler's have ordinary names, so they count
 * only with `ndk`. */
uint32_t overhead_flag(struct span name, bool ndk);
