/* Users' SQL: the expressions of --where and --fail-if, and what keeps any statement of theirs to reading. */
#pragma once

#include "table/table.h"

#include <sqlite3.h>

struct verdicts {
    bool *meets; /* by row */
    bool *read;  /* by column: whether the expression reads it */
};

/* Evaluates a user's SQL expression on each row. The verdicts are in the table's arena. */
pk_error *evaluate(pk_table *table, const char *option, const char *expression, const char *choices,
                   struct verdicts *verdicts);

/* Lets statements on `db` only read, and gives them REGEXP. Each column read from the table `rows` is marked in
 * `reads`, if that is not NULL. */
struct column_reads {
    const pk_table *table;
    bool *read;
};

pk_error *allow_only_reading(sqlite3 *db, struct column_reads *reads);

/* Prepares one statement of a user's; any fault in it is a usage error, which starts with `what`. */
pk_error *prepare_users_sql(sqlite3 *db, const char *what, const char *sql, sqlite3_stmt **statement);
pk_error *users_sql_error(sqlite3 *db, const char *what);
