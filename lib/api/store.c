/* Saving, deleting and listing runs, and users' queries. */
#include "api/store.h"

#include "base/c_locale.h"
#include "compare/history.h"
#include "families/catalog.h"
#include "profkit/store.h"
#include "query/expression.h"
#include "query/listing.h"
#include "query/query.h"
#include "query/sql_views.h"
#include "store/store.h"

/* clang-format off */
const struct column run_columns[] = {
    {.name = "id", .unit = UNIT_ID, .help = "the run's number, which is never used again"},
    {.name = "label", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "what --label gave it"},
    {.name = "time", .unit = UNIT_TEXT, .help = "when it was imported, in UTC"},
    {.name = "view", .unit = UNIT_TEXT, .help = "its natural view"},
    {.name = "total", .unit = UNIT_COST, .help = "the whole of that view"},
    {.name = "unit", .unit = UNIT_TEXT, .help = "what the total counts"},
    {.name = "complete", .unit = UNIT_TEXT, .help = "no if an input was cut short or damaged"},
    {.name = "inputs", .unit = UNIT_TEXT, .help = "the files that it came from"},
    {0},
};
/* clang-format on */

static pk_error *announce(pk_profile *profile, const pk_options *options)
{
    return profile_require(profile, any_requirement(&profkit_catalog), options);
}

static pk_error *open_with_views(const pk_options *options, struct store *store)
{
    TRY(progress(options, store_path(options), 0, 0));
    TRY(store_open(&profkit_catalog, store_path(options), STORE_READ, store));
    return sql_views_define(&profkit_catalog, store->db);
}

pk_error *pk_store_save(pk_profile *profile, const pk_options *options, int64_t *id)
{
    USE_C_LOCALE;
    AUTO(store_close) struct store store = {0};
    int64_t run;
    options = options_or_defaults(options);
    if (options->label && (!options->label[strspn(options->label, "0123456789")] || *options->label == '@'))
        return errorf(PK_ERROR_USAGE, "the label '%s' would be taken for a run's id; start it with a letter",
                      options->label);
    TRY(announce(profile, options));
    TRY(store_open(&profkit_catalog, store_path(options), STORE_CREATE, &store));
    TRY(sql_views_store(&profkit_catalog, store.db));
    TRY(store_write_run(&store, profile, options, &run));
    TRY(store_commit(&store));
    if (id)
        *id = run;
    return NULL;
}

pk_error *pk_store_delete(const char *run, const pk_options *options)
{
    AUTO(store_close) struct store store = {0};
    AUTO(vec_free) amount_vec ids = {0};
    const char *path = store_path(options_or_defaults(options));
    TRY(store_open(&profkit_catalog, path, STORE_CHANGE, &store));
    TRY(store_find_runs(&store, run ? run : "", &ids));
    for (size_t i = 0; i < ids.len; i++)
        TRY(store_delete_run(&store, ids.at[i]));
    return store_commit(&store);
}

pk_error *pk_store_runs(const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    AUTO(store_close) struct store store = {0};
    AUTO(db_finalize) sqlite3_stmt *statement = NULL;
    AUTO(table_release) pk_table *rows = NULL;
    options = options_or_defaults(options);
    TRY(open_with_views(options, &store));
    TRY(db_prepare(store.db, &statement,
                   "SELECT id, label, time, r.view, total, unit, complete, inputs FROM runs r "
                   "LEFT JOIN totals t ON t.run = r.id AND t.view = r.view ORDER BY id"));
    TRY(listing_collect(statement, run_columns, &rows));
    text_printf(&rows->heading, "%s: %zu run%s", store_path(options), rows->rows.len, rows->rows.len == 1 ? "" : "s");
    return listing_finish(&rows, options, "id label time view total inputs", table);
}

pk_error *pk_store_history(const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    return history_of(&profkit_catalog, options_or_defaults(options), table);
}

static pk_error *open_profile(pk_profile *profile, const pk_options *options, struct store *store)
{
    int64_t id;
    TRY(announce(profile, options));
    TRY(store_open(&profkit_catalog, NULL, STORE_CREATE, store));
    TRY(store_write_run(store, profile, options, &id));
    return sql_views_define(&profkit_catalog, store->db);
}

pk_error *pk_query(pk_profile *profile, const char *sql, const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    AUTO(store_close) struct store store = {0};
    AUTO(db_finalize) sqlite3_stmt *statement = NULL;
    AUTO(table_release) pk_table *rows = NULL;
    options = options_or_defaults(options);
    TRY(profile ? open_profile(profile, options, &store) : open_with_views(options, &store));
    TRY(allow_only_reading(store.db, NULL));
    TRY(prepare_users_sql(store.db, "the query", sql, &statement));
    TRY(listing_collect(statement, NULL, &rows));
    if (profile)
        table_add_inputs(rows, &profile->builder.facts, CONTENT_ANY);
    if (!rows->rows.len && options->screen)
        note(options, "the query gives no rows");
    return listing_finish(&rows, options, NULL, table);
}
