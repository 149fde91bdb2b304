/* The two pictures of a flow. */
#pragma once

#include "analysis/prune.h"
#include "export/flow.h"
#include "io/sink.h"

/* Both take a flow whose nodes are marked with NODE_FOCUS and NODE_IGNORED. */
pk_error *write_graph(struct flow *flow, const pk_options *options, struct sink *sink);
pk_error *write_flame(struct flow *flow, const pk_options *options, struct sink *sink);
