#pragma once

#include "families/functions/solved.h"

pk_error *fold_calls(struct solved *solved);

/* Whether the calls say nothing of an event: gprof's of any, and pprofile's of its hits. */
bool arcs_lack_costs(const struct facts *facts, const struct event *event);
