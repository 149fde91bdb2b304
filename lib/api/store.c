/* Saving, deleting, listing and following runs. */
#include "api/store.h"

#include "api/stored_runs.h"
#include "base/c_locale.h"
#include "compare/history.h"
#include "families/catalog.h"
#include "profkit/store.h"
#include "query/listing.h"
#include "query/query.h"
#include "query/sql_views.h"
#include "store/runs.h"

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
    {.name = "tags", .unit = UNIT_TEXT, .help = "what --tag gave it, as KEY=VALUE with commas between"},
    {0},
};
/* clang-format on */

static bool looks_like_an_id(const char *label)
{
    size_t digits = strspn(label, "0123456789");
    return *label == '@' || (!label[digits] && digits < DIGITS_OF_A_LABEL);
}

pk_error *pk_store_save(pk_profile *profile, const pk_options *options, int64_t *id)
{
    USE_C_LOCALE;
    AUTO(store_close) struct store store = {0};
    int64_t run;
    options = options_or_defaults(options);
    if (options->label && looks_like_an_id(options->label))
        return errorf(PK_ERROR_USAGE, "the label '%s' would be taken for a run's id; start it with a letter",
                      options->label);
    TRY(announce_inputs(profile, options));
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
    TRY(store_find_runs(&store, run ? run : "", options_or_defaults(options), &ids));
    for (size_t i = 0; i < ids.len; i++)
        TRY(store_delete_run(&store, ids.at[i]));
    return store_commit(&store);
}

pk_error *pk_store_prune(const pk_options *options, size_t *deleted)
{
    AUTO(store_close) struct store store = {0};
    AUTO(vec_free) amount_vec ids = {0};
    options = options_or_defaults(options);
    if (options->keep == NOT_GIVEN)
        return errorf(PK_ERROR_USAGE, "pruning needs the \"keep\" option, which says how many runs stay");
    if (has_name_filter(options) || options->where)
        return errorf(PK_ERROR_USAGE,
                      "--keep goes by --label, --tag and --last; leave out --name, --match, --exclude and --where");
    TRY(store_open(&profkit_catalog, store_path(options), STORE_CHANGE, &store));
    TRY(store_choose_runs(&store, options->only_label, options, &ids));
    size_t count = ids.len > (size_t)options->keep ? ids.len - (size_t)options->keep : 0;
    for (size_t i = 0; i < count; i++)
        TRY(store_delete_run(&store, ids.at[i]));
    TRY(store_commit(&store));
    if (deleted)
        *deleted = count;
    return NULL;
}

pk_error *pk_store_runs(const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    AUTO(store_close) struct store store = {0};
    AUTO(vec_free) amount_vec ids = {0};
    AUTO(db_finalize) sqlite3_stmt *statement = NULL;
    AUTO(table_release) pk_table *rows = NULL;
    options = options_or_defaults(options);
    TRY(open_with_views(options, &store, &ids));
    TRY(db_prepare(store.db, &statement,
                   "SELECT id, label, time, r.view, total, unit, complete, inputs, "
                   "(SELECT group_concat(key || '=' || value, ', ') FROM tags WHERE tags.run = r.id) FROM runs r "
                   "LEFT JOIN totals t ON t.run = r.id AND t.view = r.view ORDER BY id"));
    TRY(listing_collect(statement, run_columns, &rows));
    if (options->fail_if)
        TRY(add_stored_gaps(rows, &store, &ids, CONTENT_ANY));
    disregard_gaps(rows, GAP_NO_OCCURRENCES);
    text_printf(&rows->heading, "%s: %zu run%s", store_path(options), rows->rows.len, rows->rows.len == 1 ? "" : "s");
    struct refining refining = {.shown = options->screen ? NULL : "id label time view total unit complete inputs"};
    return listing_finish(&rows, options, refining, "id label time view total tags inputs", table);
}

pk_error *pk_store_history(const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    return history_of(&profkit_catalog, options_or_defaults(options), table);
}
