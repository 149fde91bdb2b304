#include "compare/points.h"

#include "query/columns.h"
#include "query/listing.h"
#include "query/refine.h"
#include "query/sql_views.h"

#include <stdlib.h>

static pk_error *add_point(struct points *points, uint32_t run, struct compared_row row, double whole)
{
    struct point point = {.run = run,
                          .key = strings_add(&points->texts, row.key),
                          .unit = strings_add(&points->texts, row.unit),
                          .name = strings_add(&points->texts, row.name)};
    uint32_t id = point.key && point.unit && point.name ? set_add(&points->found, &point) : 0;
    TRY_ALLOC(id);
    double *value = &points->found.at[id].value;
    *value += row.value;
    if (points->options->inclusive && *value > whole) /* functions of one name can lie inside each other */
        *value = whole;
    return NULL;
}

static pk_error *add_total(struct points *points, uint32_t run, struct total total)
{
    struct compared_row row = {
        .name = span_of(TOTAL_ROW), .key = span_of(TOTAL_ROW), .unit = total.unit, .value = total.value};
    return add_point(points, run, row, total.value);
}

static pk_error *add_if_picked(struct points *points, struct rule *rule, const pk_table *table, const struct row *row,
                               uint32_t run, double whole)
{
    struct compared_row compared;
    if (!rule_read_row(rule, table, row, &compared) ||
        !name_filter_picks_named_row(&points->filter, table, row, compared.name))
        return NULL;
    return add_point(points, run, compared, whole);
}

/* Each run would repeat the same notes and warnings. */
static pk_options options_followed(const pk_options *given)
{
    pk_options options = options_unfiltered(given);
    options.on_message = NULL;
    return options;
}

/* The plain way: the run is replayed, and its rows are those that diff would compare. */
static pk_error *add_replayed(struct points *points, uint32_t run)
{
    AUTO(profile_release) pk_profile *profile = NULL;
    AUTO(comparable_free) struct comparable fetched = {.paired_as = points->choice.grouping};
    pk_options options = options_followed(points->options);
    TRY(store_load_run(points->store, points->runs.at[run].id, &profile));
    pk_error *error = comparable_fetch(&fetched, profile, points->choice.view->name, &options);
    if (error && options.metric && points->choice.view->has_events && pk_error_code(error) == PK_ERROR_USAGE) {
        pk_error_free(error); /* the run does not record that event */
        return NULL;
    }
    TRY(error);
    if (!points->picks)
        return add_total(points, run, fetched.total);
    if (!fetched.query.all_rows && points->choice.grouping->if_empty)
        points->runs.at[run].contents = 0; /* it does not record such rows, so those of a later run were not added */
    FOR_ROWS (row, fetched.query.table)
        TRY(add_if_picked(points, &fetched.rule, fetched.query.table, row, run, query_whole(&fetched.query)));
    return rule_check(&fetched.rule);
}

static int by_id(const void *id, const void *run)
{
    return ORDER(*(const int64_t *)id, ((const struct followed_run *)run)->id);
}

static struct followed_run *find_run(const struct points *points, int64_t id)
{
    return bsearch(&id, points->runs.at, points->runs.len, sizeof *points->runs.at, by_id);
}

static pk_error *read_bases(struct points *points)
{
    AUTO(db_finalize) sqlite3_stmt *row = NULL;
    pk_error *error = db_prepare(points->store->db, &row,
                                 "SELECT run, total * 1.0 / scale, " TEXT_OF("unit") " FROM basis q WHERE part = %u",
                                 points->choice.view->part);
    while (db_next(row, &error)) {
        struct followed_run *run = find_run(points, db_amount(row, 0));
        text_id unit = strings_add(&points->texts, db_bytes(row, 2));
        TRY_ALLOC(unit);
        if (run)
            run->total =
                (struct total){.value = sqlite3_column_double(row, 1), .unit = strings_get(&points->texts, unit)};
    }
    return error;
}

static pk_error *prepare_stored_rows(struct points *points, const struct rule *rule, pk_table *table,
                                     sqlite3_stmt **stored)
{
    AUTO(text_free) struct text select = {0};
    for (struct span rest = text_span(&rule->columns), name; (name = take_listed(&rest)).len;)
        table_add_column(table, *view_column(rule->view, name));
    sql_add_select(&select, rule->view, rule->grouping, rule->columns.at);
    const char *sql = text_string(&select);
    TRY_ALLOC(!select.failed && table_new_row(table, &table->rows, ROW_DATA));
    TRY(table_check(table));
    return db_prepare(points->store->db, stored, "%s WHERE run >= %lld", sql, (long long)points->runs.at[0].id);
}

/* One row at a time goes through a table of one row, whose text is SQLite's. */
static pk_error *add_stored_rows(struct points *points, struct rule *rule)
{
    enum { AFTER_RUN_AND_ID = 2 };
    AUTO(table_release) pk_table *table = NULL;
    AUTO(db_finalize) sqlite3_stmt *stored = NULL;
    TRY(table_new(&table));
    pk_error *error = prepare_stored_rows(points, rule, table, &stored);
    while (db_next(stored, &error)) {
        const struct followed_run *run = find_run(points, db_amount(stored, 0));
        if (!run || !run->total.unit.at)
            continue;
        for (size_t i = 0; i < table->columns.len; i++)
            table->rows.at[0]->cells[i] = borrowed_cell(stored, (int)i + AFTER_RUN_AND_ID);
        table->unit = run->total.unit.at;
        TRY(add_if_picked(points, rule, table, table->rows.at[0], (uint32_t)(run - points->runs.at), run->total.value));
    }
    return error ? error : rule_check(rule);
}

/* Fast path: an import derives the default rows of each public view, and reading those takes a fraction of a replay.
 * Those of another grouping may be missing from an older run, or be paired by paths that only a replay has. */
static bool is_stored(const struct points *points)
{
    return points->choice.grouping->sql_view && !points->choice.grouping->key &&
           !options_derive_otherwise(points->options) && (points->picks || !points->choice.view->comparison.total);
}

pk_error *points_find(struct points *points)
{
    AUTO(rule_free) struct rule rule = {0};
    unsigned contents = view_requirement(points->store->catalog, points->choice).contents;
    pk_options following = options_followed(points->options);
    points->picks = points->options->names || points->options->match;
    TRY(name_filter_start(&points->filter, points->options));
    TRY(rule_start(&rule, points->store->catalog, points->choice, NULL, &following));
    if (points->runs.len && is_stored(points)) {
        TRY(read_bases(points));
        TRY(points->picks ? add_stored_rows(points, &rule) : NULL);
    }
    for (uint32_t at = 0; at < points->runs.len; at++) {
        const struct followed_run *run = &points->runs.at[at];
        if (run->total.unit.at && !points->picks)
            TRY(add_total(points, at, run->total));
        else if (!run->total.unit.at && (run->contents & contents))
            TRY(add_replayed(points, at));
    }
    return NULL;
}

void points_free(struct points *points)
{
    vec_free(&points->runs);
    name_filter_free(&points->filter);
    strings_free(&points->texts);
    set_free(&points->found);
}

size_t points_latest_run(const struct points *points, size_t end)
{
    unsigned contents = view_requirement(points->store->catalog, points->choice).contents;
    while (end-- && !(points->runs.at[end].contents & contents))
        ;
    return end;
}
