#include "store/store.h"

#include <errno.h>
#include <sys/stat.h>

enum { APPLICATION_ID = 0x70726F66 }; /* "prof" */

const char *store_path(const pk_options *options)
{
    return options->db ? options->db : "profkit.db";
}

bool store_is_database(struct span head)
{
    return span_starts(head, "SQLite format 3");
}

static pk_error *create_tables(struct store *store)
{
    TRY(db_run(store->db, "PRAGMA application_id = %d; PRAGMA user_version = 1", APPLICATION_ID));
    TRY(schema_start(store->db));
    return schema_complete(&store->schema, store->db, store->path, 0, true);
}

static pk_error *check_or_create(struct store *store, enum store_access access, bool was_empty)
{
    sqlite3 *db = store->db;
    const char *path = store->path;
    int64_t application, version, objects;
    TRY(db_run(db, access == STORE_READ ? "BEGIN" : "BEGIN IMMEDIATE")); /* or one of two writers fails at once */
    TRY(db_value(db, &application, "PRAGMA application_id"));
    TRY(db_value(db, &version, "PRAGMA user_version"));
    TRY(db_value(db, &objects, "SELECT count(*) FROM sqlite_master"));
    /* A first import that was killed leaves an empty file, once SQLite has undone it above. */
    struct stat status;
    was_empty |= !application && !objects && stat(path, &status) == 0 && status.st_size == 0;
    if (was_empty && !application && !objects)
        return access == STORE_CREATE
                   ? create_tables(store)
                   : errorf(PK_ERROR_INPUT, "%s: the store has no runs; add one with profkit import", path);
    if (application != APPLICATION_ID || version < 1)
        return errorf(PK_ERROR_INPUT, "%s: not a profkit store, so it is left alone; name another with --db", path);
    if (version > store->schema.version)
        return errorf(PK_ERROR_INPUT,
                      "%s: the store has format version %lld, and this profkit reads up to version %d; "
                      "use a newer profkit",
                      path, (long long)version, store->schema.version);
    return schema_complete(&store->schema, db, path, (int)version, access == STORE_CREATE);
}

pk_error *store_open(const struct catalog *catalog, const char *path, enum store_access access, struct store *store)
{
    *store = (struct store){.catalog = catalog, .path = path ? path : ""};
    TRY(schema_build(catalog, &store->schema));
    struct stat status;
    bool exists = path && stat(path, &status) == 0;
    if (path && !exists && errno == ENOENT && access != STORE_CREATE)
        return errorf(PK_ERROR_INPUT, "%s: there is no store; make one with profkit import, or name one with --db",
                      path);
    /* SQLite would take a file of one byte for an empty database. */
    if (exists && (!S_ISREG(status.st_mode) || status.st_size == 1))
        return errorf(PK_ERROR_INPUT, "%s: not a profkit store, so it is left alone; name another with --db", path);
    /* Even a reader opens it for writing, which SQLite needs to undo an import that was killed. */
    TRY(db_open(path, access == STORE_CREATE ? SQLITE_OPEN_CREATE : 0, &store->db));
    return check_or_create(store, access, !path);
}

pk_error *store_commit(struct store *store)
{
    return db_run(store->db, "COMMIT");
}

void store_close(struct store *store)
{
    db_close(&store->db);
    schema_free(&store->schema);
}

pk_error *store_delete_run(struct store *store, int64_t id)
{
    for (size_t i = 0; i < store->schema.tables.len; i++)
        TRY(db_run(store->db, "DELETE FROM %s WHERE run = %lld", store->schema.tables.at[i].name, (long long)id));
    return db_run(store->db, "DELETE FROM run WHERE id = %lld", (long long)id);
}
