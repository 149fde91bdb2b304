/* The tables of a store: the runs, their facts, and what was derived from those. All are private, and ids are local to
 * a run.
 *
 * A store's format version is that of the newest table that holds a row. So it has every table up to that version, and
 * may have newer ones, which are empty and which an older release ignores. */
#pragma once

#include "model/family.h"

/* What `import --tag` gave a run. It is no fact, so a run that is imported again does not take its tags along. */
DERIVED_TABLE(run_tag, 2, NULL, key, value);

struct stored_table {
    const char *name;
    int since;
    const struct fact_table *facts; /* one of these two is NULL */
    const struct derived_table *derived;
};

struct schema {
    VEC(struct stored_table) tables; /* all that have rows of a run; first the facts, in the order of their replay */
    size_t fact_count;
    int version; /* the newest that this release knows */
};

pk_error *schema_build(const struct catalog *catalog, struct schema *schema);
void schema_free(struct schema *schema);

/* Makes the table of runs, in an empty database. */
pk_error *schema_start(sqlite3 *db);

/* Checks that a file of this version has its tables, and makes those that are newer and missing: in the file if
 * `lasting`, and otherwise for this connection only, where they read as empty. */
pk_error *schema_complete(const struct schema *schema, sqlite3 *db, const char *path, int version, bool lasting);

/* Raises the version as far as the rows of this run need. */
pk_error *schema_upgrade_for(const struct schema *schema, sqlite3 *db, int64_t run);

/* The names of a table's columns after `run`, with commas between. */
const char *fact_column_names(const struct fact_table *table, struct text *names);

/* The column that holds a row's own id, or NULL. */
const char *fact_position_column(const struct fact_table *table);
