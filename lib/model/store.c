#include "model/store.h"

#include <errno.h>
#include <sys/stat.h>

extern const char derived_sql[], store_sql[];

enum { APPLICATION_ID = 0x70726F66 }; /* "prof" */

static const char run_tables[] = "basis function call function_line phase spread report report_input pass task branch "
                                 "record process code input_total input diagnostic metric whole item node cost "
                                 "attribute series arc line stack node_stack amounts function_cost";

const char *store_path(const pk_options *options)
{
    return options->db ? options->db : "profkit.db";
}

bool store_is_database(struct span head)
{
    return span_starts(head, "SQLite format 3");
}

static pk_error *create_tables(sqlite3 *db)
{
    TRY(db_run(db, "PRAGMA application_id = %d; PRAGMA user_version = %d; %s %s", APPLICATION_ID, STORE_VERSION,
               derived_sql, store_sql));
    for (struct span rest = span_of(run_tables), table; (table = span_word(&rest)).len;)
        TRY(db_run(db, "CREATE INDEX %.*s_by_run ON %.*s(run)", SPAN_SHOWN(table), SPAN_SHOWN(table)));
    return NULL;
}

/* A view or a virtual table in the place of one of ours could run without end. */
static pk_error *check_tables(sqlite3 *db, const char *path)
{
    int64_t found, wanted = 2;
    for (struct span rest = span_of(run_tables); span_word(&rest).len;)
        wanted++;
    TRY(db_value(db, &found,
                 "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND sql LIKE 'CREATE TABLE %%' "
                 "AND instr(' run string %s ', ' ' || name || ' ') AND NOT instr(name, ' ')",
                 run_tables));
    if (found != wanted)
        return errorf(PK_ERROR_INPUT,
                      "%s: the store is damaged, since some of its tables are missing; import the runs "
                      "into a new one with --db",
                      path);
    return NULL;
}

static pk_error *check_or_create(sqlite3 *db, const char *path, enum store_access access, bool was_empty)
{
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
                   ? create_tables(db)
                   : errorf(PK_ERROR_INPUT, "%s: the store has no runs; add one with profkit import", path);
    if (application != APPLICATION_ID || version < 1)
        return errorf(PK_ERROR_INPUT, "%s: not a profkit store, so it is left alone; name another with --db", path);
    if (version > STORE_VERSION)
        return errorf(PK_ERROR_INPUT,
                      "%s: the store has format version %lld, and this profkit reads up to version %d; "
                      "use a newer profkit",
                      path, (long long)version, STORE_VERSION);
    return check_tables(db, path);
}

pk_error *store_open(const char *path, enum store_access access, sqlite3 **db)
{
    struct stat status;
    bool exists = path && stat(path, &status) == 0;
    if (path && !exists && errno == ENOENT && access != STORE_CREATE)
        return errorf(PK_ERROR_INPUT, "%s: there is no store; make one with profkit import, or name one with --db",
                      path);
    /* SQLite would take a file of one byte for an empty database. */
    if (exists && (!S_ISREG(status.st_mode) || status.st_size == 1))
        return errorf(PK_ERROR_INPUT, "%s: not a profkit store, so it is left alone; name another with --db", path);
    /* Even a reader opens it for writing, which SQLite needs to undo an import that was killed. */
    TRY(db_open(path, access == STORE_CREATE ? SQLITE_OPEN_CREATE : 0, db));
    return check_or_create(*db, path ? path : "", access, !path);
}

pk_error *store_commit(sqlite3 *db)
{
    return db_run(db, "COMMIT");
}

pk_error *store_find_runs(sqlite3 *db, const char *path, const char *run, amount_vec *ids)
{
    AUTO(db_finalize) sqlite3_stmt *row = NULL;
    pk_error *error =
        run ? db_prepare(db, &row, "SELECT id FROM run WHERE label = %Q OR CAST(id AS TEXT) = %Q ORDER BY id", run, run)
            : db_prepare(db, &row, "SELECT id FROM run ORDER BY id DESC LIMIT 1");
    while (db_next(row, &error))
        NEED(vec_push(ids, db_amount(row, 0)));
    if (error || ids->len)
        return error;
    if (!run)
        return errorf(PK_ERROR_INPUT, "%s: the store has no runs; add one with profkit import", path);
    return errorf(PK_ERROR_INPUT, "%s: no run has the label or id '%s'; profkit runs lists them", path, run);
}

pk_error *store_delete_run(sqlite3 *db, int64_t id)
{
    for (struct span rest = span_of(run_tables), table; (table = span_word(&rest)).len;)
        TRY(db_run(db, "DELETE FROM %.*s WHERE run = %lld", SPAN_SHOWN(table), (long long)id));
    return db_run(db, "DELETE FROM string WHERE run = %lld; DELETE FROM run WHERE id = %lld", (long long)id,
                  (long long)id);
}
