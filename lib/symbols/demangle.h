#pragma once

#include "base/text.h"

enum { LIMIT_DEMANGLED = 64 << 10 }; /* bytes in a demangled name */

/* A C++ or Rust name as c++filt -i shows it. Any other name stays as it is, as does one that cannot be read or would
 * pass the limit. The result is in `scratch` or is the name itself. Check `scratch->failed`. */
struct span demangle(struct span name, struct text *scratch);
