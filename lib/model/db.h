/* SQLite, with its results as errors. */
#pragma once

#include "base/amount.h"
#include "base/error.h"
#include "base/span.h"

#include <sqlite3.h>

/* Opens a database as one that a stranger wrote. `path` may be NULL for an empty one in memory. */
pk_error *db_open(const char *path, int flags, sqlite3 **db);
void db_close(sqlite3 **db);

/* The error of the last call on `db`, named after its file. */
__attribute__((returns_nonnull)) pk_error *db_error(sqlite3 *db);

/* Both format their SQL as sqlite3_mprintf() does, so %Q quotes a string and %lld takes a long long. */
pk_error *db_run(sqlite3 *db, const char *format, ...);
pk_error *db_prepare(sqlite3 *db, sqlite3_stmt **statement, const char *format, ...);

/* Steps to the next row. At the end, and on a failure, it returns false; `*error` then tells the two apart. */
bool db_next(sqlite3_stmt *statement, pk_error **error);

void db_finalize(sqlite3_stmt **statement);

/* The first cell of a query's first row, or UNKNOWN. */
pk_error *db_value(sqlite3 *db, int64_t *value, const char *format, ...);

static inline int64_t db_amount(sqlite3_stmt *statement, int column)
{
    return sqlite3_column_type(statement, column) == SQLITE_NULL ? UNKNOWN : sqlite3_column_int64(statement, column);
}

static inline uint32_t db_id(sqlite3_stmt *statement, int column)
{
    return (uint32_t)sqlite3_column_int64(statement, column);
}

/* A text or blob cell, valid until the next step. */
struct span db_bytes(sqlite3_stmt *statement, int column);

/* Writes rows of integers to a table whose first column is the run. Many go into one statement, which takes a third
 * of the time. Failures are remembered until inserter_finish(). */
enum { INSERT_VALUES = 256 };

struct inserter {
    sqlite3 *db; /* set by the caller, with the next three; the rest starts as zero */
    int64_t run;
    const char *table, *columns; /* the columns after the run, with commas between */
    size_t width, count;         /* values in a row; values waiting */
    sqlite3_stmt *full;
    pk_error *failure;
    int64_t values[INSERT_VALUES];
};

/* Takes `width` integers of 64 bits. UNKNOWN becomes NULL. */
void inserter_add(struct inserter *inserter, const void *row, size_t width);

/* Writes what is waiting, and releases the statement. */
pk_error *inserter_finish(struct inserter *inserter);

/* For an id, of which 0 is "none". */
static inline int64_t or_null(uint32_t id)
{
    return id ? id : UNKNOWN;
}
