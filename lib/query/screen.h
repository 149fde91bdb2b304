/* Laying a table out for a person. The table stays the same object: it gets other columns to show, and rows that
 * stand for what is left out. */
#pragma once

#include "table/table.h"

/* Shows the listed columns, less those that are unknown in all of the first `top` rows. */
void screen_columns(pk_table *table, const char *list, size_t top);

/* Also shows the columns of a --sort, before the last, so that the order can be seen. */
void screen_add_columns(pk_table *table, const char *order);

/* A row whose last column has the text. */
struct row *screen_row(pk_table *table, row_vec *rows, enum row_role role, struct cell text);

/* Adds "N more (--all)" for the table's rows from `first` up to `end`, with their sums if `adds`. */
struct row *screen_rest(pk_table *table, row_vec *rows, size_t first, size_t end, bool adds);

/* The usual layout: the first `top` rows with their estimates marked, and a row for the rest. */
void screen_rows(pk_table *table, size_t top);
