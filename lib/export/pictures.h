/* The two pictures of a flow, and the text that they share. */
#pragma once

#include "analysis/prune.h"
#include "export/flow.h"
#include "io/sink.h"

enum { LABEL_WIDTH = 72, TOOLTIP_WIDTH = 600 };

/* Both take a flow whose nodes are marked with NODE_FOCUS and NODE_IGNORED. */
pk_error *write_graph(struct flow *flow, const pk_options *options, struct sink *sink);
pk_error *write_flame(struct flow *flow, const pk_options *options, struct sink *sink);

/* Adds the inputs and their total. */
void picture_title(struct text *text, const struct flow *flow);

/* As much of a printable name as a tooltip holds. */
struct span picture_tooltip(struct span name);

/* Whether --min-node has its usual value. */
bool picture_has_usual_threshold(const pk_options *options);
