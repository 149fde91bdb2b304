#pragma once

#include "families/functions/solved.h"

pk_error *fold_stacks(struct solved *solved);
pk_error *lines_of_stacks(struct solved *solved, struct line_costs *costs);
pk_error *source_lines_of_stacks(struct solved *solved, const bool *picked, struct line_costs *costs);
