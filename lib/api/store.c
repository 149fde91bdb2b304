/* Saving, deleting and listing runs, and users' queries. */
#include "api/store.h"

#include "base/c_locale.h"
#include "compare/history.h"
#include "compare/stored_gaps.h"
#include "families/catalog.h"
#include "profkit/store.h"
#include "query/expression.h"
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

static pk_error *announce(pk_profile *profile, const pk_options *options)
{
    return profile_require(profile, any_requirement(&profkit_catalog), options);
}

/* The public views show the runs that the options choose. */
static pk_error *open_with_views(const pk_options *options, struct store *store, amount_vec *ids)
{
    AUTO(text_free) struct text list = {0};
    TRY(progress(options, store_path(options), 0, 0));
    TRY(store_open(&profkit_catalog, store_path(options), STORE_READ, store));
    TRY(store_choose_runs(store, options->label, options, ids));
    for (size_t i = 0; chooses_runs(options) && i < ids->len; i++) {
        text_separate(&list, ",");
        text_integer(&list, ids->at[i]);
    }
    const char *runs = text_string(&list);
    TRY_ALLOC(!list.failed);
    return sql_views_define(&profkit_catalog, store->db, chooses_runs(options) ? runs : NULL);
}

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
    TRY(store_choose_runs(&store, options->label, options, &ids));
    size_t count = ids.len > (size_t)options->keep ? ids.len - (size_t)options->keep : 0;
    for (size_t i = 0; i < count; i++)
        TRY(store_delete_run(&store, ids.at[i]));
    TRY(store_commit(&store));
    if (deleted)
        *deleted = count;
    return NULL;
}

static pk_error *add_stored_gaps(pk_table *table, const struct store *store, const amount_vec *ids, unsigned contents)
{
    for (size_t i = 0; i < ids->len; i++)
        TRY(table_add_stored_gaps(table, store, ids->at[i], contents));
    return NULL;
}

/* For a table that no view describes: takes a gap out of the account. */
static void disregard_gap(pk_table *table, enum gap gap)
{
    for (size_t i = 0; i < table->account.len; i++)
        table->account.at[i].gaps &= ~(uint32_t)gap;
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
    disregard_gap(rows, GAP_NO_OCCURRENCES);
    text_printf(&rows->heading, "%s: %zu run%s", store_path(options), rows->rows.len, rows->rows.len == 1 ? "" : "s");
    return listing_finish(&rows, options, (struct refining){0}, "id label time view total tags inputs", table);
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
    return sql_views_define(&profkit_catalog, store->db, NULL);
}

/* A gate on a query asks the account of the inputs that the query's views come from. */
struct query_reads {
    struct read_listener listener; /* first, so that it stands for the whole */
    unsigned contents;
    bool occurrences;
};

static void on_read(struct read_listener *listener, const char *table, const char *column)
{
    struct query_reads *reads = (struct query_reads *)listener;
    unsigned contents = sql_view_contents(&profkit_catalog, table);
    reads->contents |= contents;
    reads->occurrences |= contents && strcmp(column, "occurrences") == 0;
}

pk_error *pk_query(pk_profile *profile, const char *sql, const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    struct query_reads reads = {.listener = {.on_read = on_read}};
    AUTO(store_close) struct store store = {0};
    AUTO(vec_free) amount_vec ids = {0};
    AUTO(db_finalize) sqlite3_stmt *statement = NULL;
    AUTO(table_release) pk_table *rows = NULL;
    options = options_or_defaults(options);
    TRY(profile ? open_profile(profile, options, &store) : open_with_views(options, &store, &ids));
    TRY(allow_only_reading(store.db, &reads.listener));
    TRY(prepare_users_sql(store.db, "the query", sql, &statement));
    TRY(listing_collect(statement, NULL, &rows));
    unsigned contents = reads.contents ? reads.contents : CONTENT_ANY;
    bool counts_errors = reads.occurrences;
    if (profile)
        table_add_inputs(rows, profile_facts(profile), CONTENT_ANY);
    else if (options->fail_if)
        TRY(add_stored_gaps(rows, &store, &ids, contents));
    if (!counts_errors)
        disregard_gap(rows, GAP_NO_OCCURRENCES);
    if (!(contents & CONTENT_DEFECTS))
        disregard_gap(rows, GAP_NO_LEAK_CHECK);
    if (!rows->rows.len && options->screen)
        note(options, "the query gives no rows");
    struct refining refining = {.undecided =
                                    profile || ids.len ? NULL : "no stored run is chosen; profkit runs lists them"};
    return listing_finish(&rows, options, refining, NULL, table);
}
