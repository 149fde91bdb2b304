/* Tables that come straight from SQL over a store: runs, history and users' queries. */
#pragma once

#include "query/refine.h"

#include <sqlite3.h>

/* A cell of the present row, whose text lasts until the next step; or is a copy that the table owns. */
struct cell borrowed_cell(sqlite3_stmt *statement, int column);
struct cell owned_cell(pk_table *table, sqlite3_stmt *statement, int column);

/* With no `columns`, the statement's own are taken, and each is text if any of its cells is. */
pk_error *listing_collect(sqlite3_stmt *statement, const struct column *columns, pk_table **table);

/* Refines the rows, and on success moves them from `*made` to `*table`. `screen` lists the columns that a person gets
 * of a list in time, and is NULL for any other table. */
pk_error *listing_finish(pk_table **made, const pk_options *options, struct refining refining, const char *screen,
                         pk_table **table);
