/* The public SQL views. Most are made from the command line's views, so the two cannot disagree. */
#pragma once

#include "base/error.h"

#include <sqlite3.h>

/* Writes them into a store, for the stock sqlite3 shell, in place of any that it has. */
pk_error *sql_views_store(sqlite3 *db);

/* Defines them for this connection only. They hide the store's own, which a stranger may have changed. */
pk_error *sql_views_define(sqlite3 *db);
