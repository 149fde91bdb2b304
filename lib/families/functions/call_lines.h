#pragma once

#include "families/functions/solved.h"

pk_error *lines_of_calls(struct solved *solved, struct line_costs *costs);
