/* What the two pictures of a flow share. */
#pragma once

#include "export/flow.h"

enum { LABEL_WIDTH = 72, TOOLTIP_WIDTH = 600 };

/* Adds the inputs and their total. */
void picture_title(struct text *text, const struct flow *flow);

/* As much of a printable name as a tooltip holds. */
struct span picture_tooltip(struct span name);

/* Whether --min-node has its usual value. */
bool picture_has_usual_threshold(const pk_options *options);
