#pragma once

#include "table/table.h"

/* The list ends with a column that has no name. */
extern const struct column run_columns[];
