#pragma once

#include "base/text.h"

/* A C++ name as c++filt -i shows it; any other name, or one that cannot be read, as it is. The result is in `scratch`
 * or is the name itself. Check `scratch->failed`. */
struct span demangle(struct span name, struct text *scratch);
