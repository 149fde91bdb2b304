/* Users' queries. */
#include "api/stored_runs.h"
#include "base/c_locale.h"
#include "families/catalog.h"
#include "profkit/store.h"
#include "query/account.h"
#include "query/expression.h"
#include "query/listing.h"
#include "query/sql_views.h"

static pk_error *open_profile(pk_profile *profile, const pk_options *options, struct store *store)
{
    int64_t id;
    TRY(announce_inputs(profile, options));
    TRY(store_open(&profkit_catalog, NULL, STORE_CREATE, store));
    TRY(store_write_run(store, profile, options, &id));
    return sql_views_define(&profkit_catalog, store->db, NULL);
}

/* A gate on a query asks the account of the inputs that the query's views come from. */
struct query_reads {
    struct read_listener listener; /* first, so that it stands for the whole */
    unsigned held, contents;       /* those that the inputs have, and those that are read */
    uint32_t gaps;                 /* those of gaps_of_columns[] that are of a column which is read */
    bool reads_absent;
};

/* A gap that leaves only some columns unknown matters to a query that reads one of them. */
static const struct {
    uint32_t gaps;
    const char *columns;
} gaps_of_columns[] = {{.gaps = GAP_NO_OCCURRENCES, .columns = "occurrences"},
                       {.gaps = GAP_UNPLACED_LEAKS | GAP_UNNAMED_PLACES, .columns = "function file line"}};

static void on_read(struct read_listener *listener, const char *table, const char *column)
{
    struct query_reads *reads = (struct query_reads *)listener;
    unsigned contents = sql_view_contents(&profkit_catalog, table);
    reads->contents |= contents;
    reads->reads_absent |= contents && !(contents & reads->held);
    for (size_t i = 0; (contents & CONTENT_DEFECTS) && i < COUNT_OF(gaps_of_columns); i++)
        reads->gaps |= span_among(span_of(column), gaps_of_columns[i].columns) ? gaps_of_columns[i].gaps : 0;
}

/* The account of a query has only the gaps that matter to it. */
static pk_error *each_gap_matters(const pk_table *table, const pk_options *options, enum gap gap, bool *matters,
                                  const char **advice)
{
    (void)table, (void)options, (void)gap, (void)advice;
    *matters = true;
    return NULL;
}

static struct refining refining_of_query(pk_table *rows, const struct query_reads *reads)
{
    disregard_gaps(rows, (GAP_NO_OCCURRENCES | GAPS_BY_DEFAULT) & ~reads->gaps);
    if (reads->contents && !(reads->contents & CONTENT_DEFECTS))
        disregard_gaps(rows, ~(uint32_t)(GAPS_OF_DAMAGE | GAP_EMPTY | GAP_FAILED));
    return (struct refining){
        .gap_matters = each_gap_matters,
        .undecided = !reads->held ? "no stored run is chosen; profkit runs lists them"
                     : reads->reads_absent
                         ? "the query reads a view for which no input has anything; profkit info lists what they have"
                         : NULL};
}

static pk_error *contents_of_runs(const struct store *store, const amount_vec *ids, unsigned *contents)
{
    for (size_t i = 0; i < ids->len; i++) {
        int64_t held;
        TRY(db_value(store->db, &held, "SELECT families FROM run WHERE id = %lld", (long long)ids->at[i]));
        *contents |= (unsigned)held;
    }
    return NULL;
}

pk_error *pk_query(pk_profile *profile, const char *sql, const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    struct query_reads reads = {.listener = {.on_read = on_read},
                                .held = profile ? profile_facts(profile)->contents : 0};
    AUTO(store_close) struct store store = {0};
    AUTO(vec_free) amount_vec ids = {0};
    AUTO(db_finalize) sqlite3_stmt *statement = NULL;
    AUTO(table_release) pk_table *rows = NULL;
    options = options_or_defaults(options);
    TRY(profile ? open_profile(profile, options, &store) : open_with_views(options, &store, &ids));
    TRY(options->fail_if ? contents_of_runs(&store, &ids, &reads.held) : NULL);
    TRY(allow_only_reading(store.db, &reads.listener));
    TRY(prepare_users_sql(store.db, "the query", sql, &statement));
    TRY(listing_collect(statement, NULL, &rows));
    const struct query_reads of_query = reads;
    if (profile)
        table_add_inputs(rows, profile_facts(profile), CONTENT_ANY);
    else if (options->fail_if)
        TRY(add_stored_gaps(rows, &store, &ids, of_query.contents ? of_query.contents : CONTENT_ANY));
    if (!rows->rows.len && options->screen)
        note(options, "the query gives no rows");
    return listing_finish(&rows, options, refining_of_query(rows, &of_query), NULL, table);
}
