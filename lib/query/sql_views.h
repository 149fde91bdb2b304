/* The public SQL views. Most are made from the command line's views, so the two cannot disagree. */
#pragma once

#include "query/view.h"

struct sql_view {
    const char *name, *select;
};

/* For a SELECT from a derived table as `q`: the text of a string, and an amount in the unit of the row's `scale`. */
#define TEXT_OF(column) "(SELECT text FROM string WHERE string.run = q.run AND string.id = q." column ")"
#define PER_UNIT(amount) "CASE q.scale WHEN 1 THEN " amount " ELSE " amount " * 1.0 / q.scale END"

/* Adds a SELECT that gives `run`, `id` and these columns of a grouping, with their text, from a store's tables. */
void sql_add_select(struct text *sql, const struct view *view, const struct grouping *grouping, const char *columns);

/* Writes them into a store, for the stock sqlite3 shell, in place of any that it has. */
pk_error *sql_views_store(const struct catalog *catalog, sqlite3 *db);

/* Defines them for this connection only, which can then only read. They hide the store's own, which a stranger may have
 * changed. Unless `runs` is NULL, they show only the runs whose ids it lists, with commas between. */
pk_error *sql_views_define(const struct catalog *catalog, sqlite3 *db, const char *runs);

/* The contents of the inputs that a view's figures come from; 0 for any other name. */
unsigned sql_view_contents(const struct catalog *catalog, const char *name);
