#pragma once

#include "formats/stacks/samples.h"

/* simpleperf's `report-sample`. `*prefixed` says whether its lines have a log's time stamps or a mail's quotes. */
bool is_report_sample(struct span text, bool *prefixed);
pk_error *read_report_sample(struct sampler *sampler);
