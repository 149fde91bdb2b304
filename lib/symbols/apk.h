/* Android runs libraries from inside an APK, and recordings name them APK!/ENTRY. */
#pragma once

#include "symbols/binary.h"

/* As binary_try(), for an entry of the zip archive at `path`. */
pk_error *binary_try_in_apk(const char *path, struct span entry, const pk_options *options, struct binary **binary);
