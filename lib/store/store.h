/* The store: one SQLite file that holds the facts of each run, and the derived tables that the public views read. */
#pragma once

#include "model/profile.h"
#include "store/schema.h"

struct store {
    const struct catalog *catalog;
    const char *path; /* borrowed; "" for one in memory */
    struct schema schema;
    sqlite3 *db;
};

/* The store that the options name. */
const char *store_path(const pk_options *options);

/* Whether a file starts as an SQLite database does. */
bool store_is_database(struct span head);

enum store_access { STORE_READ, STORE_CHANGE, STORE_CREATE };

/* Opens a store inside a transaction, which store_commit() ends and closing undoes. Writers take turns. With
 * STORE_CREATE, a missing or empty file becomes a store, and a NULL path one in memory. Close it after a failure too.
 */
pk_error *store_open(const struct catalog *catalog, const char *path, enum store_access access, struct store *store);
pk_error *store_commit(struct store *store);
void store_close(struct store *store);

pk_error *store_delete_run(struct store *store, int64_t id);

pk_error *store_write_run(struct store *store, pk_profile *profile, const pk_options *options, int64_t *id);

/* Adds a run's facts to a builder, as its files did. The store is not trusted: every id in it is checked. */
pk_error *store_replay(const struct store *store, int64_t id, struct builder *builder);

/* A profile of that run alone. Release it after a failure too. */
pk_error *store_load_run(const struct store *store, int64_t id, pk_profile **profile);
