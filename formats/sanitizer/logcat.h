/* What logcat puts in front of each line, in its usual formats and in Android Studio's. */
#pragma once

#include "base/span.h"

/* Takes logcat's prefix off the line and gives the PID in it; or gives 0. */
uint32_t take_logcat_prefix(struct span *line);
