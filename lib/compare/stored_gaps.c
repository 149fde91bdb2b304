#include "compare/stored_gaps.h"

#include "query/account.h"
#include "query/sql_views.h"

static bool finds_gaps(const struct catalog *catalog, unsigned contents)
{
    FOR_FAMILIES (family, catalog)
        if (family->find_gaps && (family->contents & contents))
            return true;
    return false;
}

/* The store has each input's gaps. A run is replayed only where a family may find more, as in one of release 1.0's. */
pk_error *table_add_stored_gaps(pk_table *table, const struct store *store, int64_t run, unsigned contents)
{
    AUTO(profile_release) pk_profile *profile = NULL;
    AUTO(db_finalize) sqlite3_stmt *row = NULL;
    const char *source = table_printf(table, "run %lld's ", (long long)run).text;
    int64_t held;
    TRY(db_value(store->db, &held, "SELECT families FROM run WHERE id = %lld", (long long)run));
    contents &= (unsigned)held;
    if (finds_gaps(store->catalog, contents)) {
        TRY(store_load_run(store, run, &profile));
        table_add_gaps(table, profile_facts(profile), contents, source);
        return table_check(table);
    }
    pk_error *error = db_prepare(
        store->db, &row,
        "SELECT " TEXT_OF(
            "path") ", gaps FROM (SELECT run, path, flags & %u gaps FROM input WHERE family & %u "
                    "UNION ALL SELECT run, path, gaps FROM unread_file WHERE %u) q WHERE run = %lld AND gaps",
        (unsigned)GAPS_ALL, contents, contents, (long long)run);
    while (db_next(row, &error))
        table_add_gap(table, source, db_bytes(row, 0), db_id(row, 1));
    return error ? error : table_check(table);
}
