/* The store: one SQLite file of saved runs. profkit.h has the rules for errors, ownership and threads. */
#ifndef PROFKIT_STORE_H
#define PROFKIT_STORE_H

#include "profkit/view.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The store is the file that the "db" option names, by default profkit.db. Each call opens it, waits its turn if
 * another thread or process is writing, and closes it. A file that is no store, or is one of a later format, is
 * PK_ERROR_INPUT and is never written to. */

/* Saves a profile as a run, under the "label" and "tag" options, and makes the store if need be. The run lands whole or
 * not at all. The profile must have been loaded without pk_loader_want(). `id` may be NULL. */
PK_API pk_error *pk_store_save(pk_profile *profile, const pk_options *options, int64_t *id);

/* Deletes the run with this id, or those runs with this label that the "tag" and "last" options choose, which by
 * default are all. It is PK_ERROR_INPUT if there is none. */
PK_API pk_error *pk_store_delete(const char *run, const pk_options *options);

/* The functions that follow see the runs that the "only-label", "tag" and "last" options choose, which by default are
 * all. */

/* Deletes all but the latest few, as many as the "keep" option says. `deleted` may be NULL. */
PK_API pk_error *pk_store_prune(const pk_options *options, size_t *deleted);

/* Lists the runs, oldest first. */
PK_API pk_error *pk_store_runs(const pk_options *options, pk_table **table);

/* Follows the rows that the "name" or "match" option picks, or else the total, through the runs. */
PK_API pk_error *pk_store_history(const pk_options *options, pk_table **table);

/* Runs one read-only query over the public SQL views of `profile` or, if that is NULL, of the store. A profile must
 * have been loaded without pk_loader_want(). SQL that is wrong, or that would write, is PK_ERROR_USAGE. */
PK_API pk_error *pk_query(pk_profile *profile, const char *sql, const pk_options *options, pk_table **table);

#ifdef __cplusplus
}
#endif
#endif
