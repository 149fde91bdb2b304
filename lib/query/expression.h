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

/* Hears of each column that a statement reads, and, with an empty column, of each view that it goes through. */
struct read_listener {
    void (*on_read)(struct read_listener *listener, const char *table, const char *column);
};

/* Lets statements on `db` only read, and gives them REGEXP. */
pk_error *allow_only_reading(sqlite3 *db, struct read_listener *listener);

/* Prepares one statement of a user's; any fault in it is a usage error, which starts with `what`. */
pk_error *prepare_users_sql(sqlite3 *db, const char *what, const char *sql, sqlite3_stmt **statement);
pk_error *users_sql_error(sqlite3 *db, const char *what);
