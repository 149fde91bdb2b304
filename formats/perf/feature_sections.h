/* Reading the section of each feature. */
#pragma once

#include "formats/perf/features.h"

/* Whether perf_features_read() has a use for the feature. */
bool perf_feature_is_wanted(uint64_t feature);

/* Takes in one feature, which may name the events. If it is damaged, `content` is left as having run out. */
pk_error *perf_features_read(struct perf_features *features, struct perf_events *events, uint64_t feature,
                             struct cursor *content);

/* Takes in one entry of FEATURE_BUILD_IDS, or a RECORD_BUILD_ID. */
pk_error *perf_features_add_build_id(struct perf_features *features, uint32_t misc, struct cursor *body);
