/* The features that simpleperf adds: the symbols that were hit on the device, and facts about the run. */
#pragma once

#include "formats/perf/features.h"

/* If one is damaged, `content` is left as having run out. */
pk_error *simpleperf_read_files(struct perf_features *features, bool is_protobuf, struct cursor *content);
pk_error *simpleperf_read_meta_info(struct perf_features *features, struct perf_events *events, struct cursor *content);
