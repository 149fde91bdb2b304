#pragma once

#include "families/functions/solved.h"

pk_error *split_inlined_lines(struct solved *solved);

/* The node that has a function's line in that file, and the one that makes its call from there. */
uint32_t node_of_line(struct solved *solved, uint32_t node, text_id file);
uint32_t node_of_call(struct solved *solved, uint32_t caller, uint32_t callee, text_id file);
