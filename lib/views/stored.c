/* Saving, deleting and listing runs, and users' queries. */
#include "base/c_locale.h"
#include "model/store.h"
#include "profkit/store.h"
#include "views/expression.h"
#include "views/listing.h"
#include "views/sql_views.h"
#include "views/view.h"

/* clang-format off */
const struct column run_columns[] = {
    {"id", .unit = UNIT_ID, .help = "the run's number, which is never used again"},
    {"label", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "what --label gave it"},
    {"time", .unit = UNIT_TEXT, .help = "when it was imported, in UTC"},
    {"view", .unit = UNIT_TEXT, .help = "its natural view"},
    {"total", .unit = UNIT_COST, .help = "the whole of that view"},
    {"unit", .unit = UNIT_TEXT, .help = "what the total counts"},
    {"complete", .unit = UNIT_TEXT, .help = "no if an input was cut short or damaged"},
    {"inputs", .unit = UNIT_TEXT, .help = "the files that it came from"},
    {0},
};
/* clang-format on */

static pk_error *announce(pk_profile *profile, const pk_options *options)
{
    const struct need *need;
    TRY(need_of("natural", &need));
    return profile_require(profile, need, options);
}

pk_error *pk_store_save(pk_profile *profile, const pk_options *options, int64_t *id)
{
    USE_C_LOCALE;
    AUTO(db_close) sqlite3 *db = NULL;
    int64_t run;
    options = options_or_defaults(options);
    if (options->label && (!options->label[strspn(options->label, "0123456789")] || *options->label == '@'))
        return errorf(PK_ERROR_USAGE, "the label '%s' would be taken for a run's id; start it with a letter",
                      options->label);
    TRY(announce(profile, options));
    TRY(store_open(store_path(options), STORE_CREATE, &db));
    TRY(sql_views_store(db));
    TRY(store_write_run(db, profile, options, &run));
    TRY(store_commit(db));
    if (id)
        *id = run;
    return NULL;
}

pk_error *pk_store_delete(const char *run, const pk_options *options)
{
    AUTO(db_close) sqlite3 *db = NULL;
    AUTO(vec_free) amount_vec ids = {0};
    const char *path = store_path(options_or_defaults(options));
    TRY(store_open(path, STORE_CHANGE, &db));
    TRY(store_find_runs(db, path, run ? run : "", &ids));
    for (size_t i = 0; i < ids.len; i++)
        TRY(store_delete_run(db, ids.at[i]));
    return store_commit(db);
}

pk_error *pk_store_runs(const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    AUTO(db_close) sqlite3 *db = NULL;
    AUTO(db_finalize) sqlite3_stmt *statement = NULL;
    AUTO(table_release) pk_table *rows = NULL;
    options = options_or_defaults(options);
    TRY(store_open_views(options, &db));
    TRY(db_prepare(db, &statement,
                   "SELECT id, label, time, r.view, total, unit, complete, inputs FROM runs r "
                   "LEFT JOIN totals t ON t.run = r.id AND t.view = r.view ORDER BY id"));
    TRY(listing_collect(statement, run_columns, &rows));
    text_printf(&rows->heading, "%s: %zu run%s", store_path(options), rows->rows.len, rows->rows.len == 1 ? "" : "s");
    return listing_finish(&rows, options, "id label time view total inputs", table);
}

static pk_error *open_profile(pk_profile *profile, const pk_options *options, sqlite3 **db)
{
    int64_t id;
    TRY(announce(profile, options));
    TRY(store_open(NULL, STORE_CREATE, db));
    TRY(store_write_run(*db, profile, options, &id));
    return sql_views_define(*db);
}

pk_error *pk_query(pk_profile *profile, const char *sql, const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    AUTO(db_close) sqlite3 *db = NULL;
    AUTO(db_finalize) sqlite3_stmt *statement = NULL;
    AUTO(table_release) pk_table *rows = NULL;
    options = options_or_defaults(options);
    TRY(profile ? open_profile(profile, options, &db) : store_open_views(options, &db));
    TRY(allow_only_reading(db, NULL));
    TRY(prepare_users_sql(db, "the query", sql, &statement));
    TRY(listing_collect(statement, NULL, &rows));
    if (profile)
        table_add_inputs(rows, &profile->builder.facts, FAMILY_ANY);
    if (!rows->rows.len && options->screen)
        note(options, "the query gives no rows");
    return listing_finish(&rows, options, NULL, table);
}
