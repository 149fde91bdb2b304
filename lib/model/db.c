#include "model/db.h"

#include "base/text.h"

#include <assert.h>

enum { BUSY_MILLISECONDS = 10 * 60 * 1000 };

pk_error *db_error(sqlite3 *db)
{
    int code = db ? sqlite3_errcode(db) : SQLITE_NOMEM;
    if (code == SQLITE_NOMEM)
        return error_no_memory();
    const char *path = sqlite3_db_filename(db, "main"), *reason = sqlite3_errmsg(db);
    if (!path || !*path)
        return errorf(PK_ERROR_INPUT, "the figures cannot be worked out: %s", reason);
    if (code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_READONLY || code == SQLITE_CANTOPEN ||
        code == SQLITE_BUSY)
        return errorf(PK_ERROR_OUTPUT,
                      "%s: %s; the store is as it was, so check the disk and its permissions and try "
                      "again",
                      path, reason);
    return errorf(PK_ERROR_INPUT, "%s: not a profkit store, or a damaged one (%s); name another with --db", path,
                  reason);
}

pk_error *db_open(const char *path, int flags, sqlite3 **db)
{
    /* Some builds of SQLite take any name that starts with "file:" for a URI, and all give ":memory:" a meaning. */
    AUTO(text_free) struct text name = {0};
    text_printf(&name, "%s%s", path && *path != '/' ? "./" : "", path ? path : ":memory:");
    TRY_ALLOC(!name.failed);
    int status = sqlite3_open_v2(name.at, db, flags | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    if (status != SQLITE_OK) {
        pk_error *error = status == SQLITE_NOMEM || !path
                              ? error_no_memory()
                              : error_system(PK_ERROR_INPUT, path, "open", sqlite3_system_errno(*db));
        db_close(db);
        return error;
    }
    sqlite3_busy_timeout(*db, BUSY_MILLISECONDS);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_DQS_DML, 0, NULL); /* or the typo "slef" would be a string */
    return NULL;
}

void db_close(sqlite3 **db)
{
    sqlite3_close_v2(*db);
    *db = NULL;
}

pk_error *db_run(sqlite3 *db, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    TRY_ALLOC(sql);
    int status = sqlite3_exec(db, sql, NULL, NULL, NULL);
    sqlite3_free(sql);
    return status == SQLITE_OK ? NULL : db_error(db);
}

/* Frees the SQL. */
static pk_error *prepare(sqlite3 *db, sqlite3_stmt **statement, char *sql)
{
    TRY_ALLOC(sql);
    int status = sqlite3_prepare_v2(db, sql, -1, statement, NULL);
    sqlite3_free(sql);
    return status == SQLITE_OK ? NULL : db_error(db);
}

pk_error *db_prepare(sqlite3 *db, sqlite3_stmt **statement, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    return prepare(db, statement, sql);
}

bool db_next(sqlite3_stmt *statement, pk_error **error)
{
    if (*error)
        return false;
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        *error = db_error(sqlite3_db_handle(statement));
    return status == SQLITE_ROW;
}

void db_finalize(sqlite3_stmt **statement)
{
    sqlite3_finalize(*statement);
    *statement = NULL;
}

pk_error *db_value(sqlite3 *db, int64_t *value, const char *format, ...)
{
    AUTO(db_finalize) sqlite3_stmt *statement = NULL;
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    pk_error *error = prepare(db, &statement, sql);
    *value = db_next(statement, &error) ? db_amount(statement, 0) : UNKNOWN;
    return error;
}

struct span db_bytes(sqlite3_stmt *statement, int column)
{
    const char *bytes = sqlite3_column_blob(statement, column);
    return bytes ? (struct span){bytes, (size_t)sqlite3_column_bytes(statement, column)} : span_of("");
}

static pk_error *prepare_insert(const struct inserter *inserter, sqlite3_stmt **statement)
{
    AUTO(text_free) struct text rows = {0};
    for (size_t i = 0; i < inserter->count; i += inserter->width) {
        text_put(&rows, i ? ",(" : "(");
        text_integer(&rows, inserter->run);
        text_repeat(&rows, ",?", inserter->width);
        text_char(&rows, ')');
    }
    const char *values = text_string(&rows);
    TRY_ALLOC(!rows.failed);
    /* OR FAIL spares SQLite a journal for each statement; the transaction around it undoes a failure. */
    return db_prepare(inserter->db, statement, "INSERT OR FAIL INTO %s(run, %s) VALUES %s", inserter->table,
                      inserter->columns, values);
}

static void flush(struct inserter *inserter, sqlite3_stmt **statement)
{
    if (!inserter->failure && !*statement)
        inserter->failure = prepare_insert(inserter, statement);
    for (size_t i = 0; !inserter->failure && i < inserter->count; i++)
        if (inserter->values[i] == UNKNOWN)
            sqlite3_bind_null(*statement, (int)i + 1);
        else
            sqlite3_bind_int64(*statement, (int)i + 1, inserter->values[i]);
    db_next(*statement, &inserter->failure);
    sqlite3_reset(*statement);
    inserter->count = 0;
}

void inserter_add(struct inserter *inserter, const void *row, size_t width)
{
    assert(!inserter->width || inserter->width == width);
    if (inserter->count + width > INSERT_VALUES)
        flush(inserter, &inserter->full);
    inserter->width = width;
    memcpy(inserter->values + inserter->count, row, width * sizeof(int64_t));
    inserter->count += width;
}

pk_error *inserter_finish(struct inserter *inserter)
{
    db_finalize(&inserter->full);
    if (inserter->count)
        flush(inserter, &inserter->full);
    db_finalize(&inserter->full);
    return inserter->failure;
}
