/* The writers of other programs' formats. */
#pragma once

#include "export/metrics.h"

pk_error *export_callgrind(const struct export *export);
pk_error *export_pprof(const struct export *export);
pk_error *export_folded(const struct export *export);
