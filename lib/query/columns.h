/* Lists of columns, as options and views give them. */
#pragma once

#include "table/table.h"

/* Shows the listed columns, which are separated by spaces or commas. */
pk_error *show_columns(pk_table *table, const char *list, const char *choices);

/* The usage error for a column that is not among `choices` or, if that is NULL, the table's. */
pk_error *error_no_column(const pk_table *table, struct span name, const char *choices);

/* Takes the next name of a list. */
struct span take_listed(struct span *list);
