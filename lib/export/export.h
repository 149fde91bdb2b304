/* The writers of other programs' formats. */
#pragma once

#include "export/flow.h"
#include "io/sink.h"

pk_error *export_callgrind(struct flow *flow, const pk_options *options, struct sink *sink);
pk_error *export_pprof(struct flow *flow, const pk_options *options, struct sink *sink);
pk_error *export_folded(struct flow *flow, const pk_options *options, struct sink *sink);
