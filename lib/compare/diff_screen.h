#pragma once

#include "table/table.h"

/* Turns the rows of a comparison into its screen. `adds` says that the rows do not overlap. */
void diff_lay_out(pk_table *table, size_t top, bool repeated, bool adds);
