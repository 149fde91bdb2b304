/* The store: one SQLite file that holds the facts of each run, and the derived tables that the public views read. */
#pragma once

#include "model/profile.h"

enum { STORE_VERSION = 1 };

/* The store that the options name. */
const char *store_path(const pk_options *options);

/* Whether a file starts as an SQLite database does. */
bool store_is_database(struct span head);

enum store_access { STORE_READ, STORE_CHANGE, STORE_CREATE };

/* Opens a store inside a transaction, which store_commit() ends and closing undoes. Writers take turns. With
 * STORE_CREATE, a missing or empty file becomes a store, and a NULL path one in memory. */
pk_error *store_open(const char *path, enum store_access access, sqlite3 **db);
pk_error *store_commit(sqlite3 *db);

/* The ids of the runs with a label, or with an id if `run` is a number; for NULL, the latest. Oldest first. It is an
 * error if there are none. */
pk_error *store_find_runs(sqlite3 *db, const char *path, const char *run, amount_vec *ids);

pk_error *store_delete_run(sqlite3 *db, int64_t id);

pk_error *store_write_run(sqlite3 *db, pk_profile *profile, const pk_options *options, int64_t *id);

/* Adds a run's facts to a builder, as its files did. The store is not trusted: every id in it is checked. */
pk_error *store_replay(sqlite3 *db, int64_t id, struct builder *builder);
