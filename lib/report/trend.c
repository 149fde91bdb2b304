/* The tables that follow a stored run's total, and each of its rows, through the store. */
#include "compare/history.h"
#include "compare/points.h"
#include "report/report.h"
#include "store/runs.h"

#include <math.h>

enum { NEAR_RUNS = 40 }; /* rows are followed through so many on each side of the one that is shown */

struct trend {
    struct store store;
    struct view_choice choice;
    amount_vec runs;
    int64_t shown;
};

static void trend_free(struct trend *trend)
{
    store_close(&trend->store);
    vec_free(&trend->runs);
}

/* The whole of the trend's tables is the id of the run that the rest of the page shows. */
static pk_error *add_totals(struct page *page, const struct trend *trend)
{
    const struct page_table described = {.key = "totals",
                                         .columns = "run label time value unit change_percent complete name",
                                         .room = 1000 * KILOBYTE,
                                         .view = trend->choice.view->name};
    AUTO(table_release) pk_table *table = NULL;
    pk_options latest_first = page->options;
    latest_first.view = trend->choice.view->name;
    latest_first.only_label = NULL;
    latest_first.last = 0;
    latest_first.sort = "run:desc,value";
    TRY(history_of(trend->store.catalog, &latest_first, &table));
    return page_add(page, &described, table, cell_integer(trend->shown));
}

/* Lists the runs near the one that is shown, of those that have anything for the view. */
static pk_error *list_runs(const struct trend *trend, struct points *points)
{
    AUTO(db_finalize) sqlite3_stmt *run = NULL;
    unsigned wanted = view_requirement(trend->store.catalog, trend->choice).contents;
    size_t shown = 0;
    while (shown < trend->runs.len && trend->runs.at[shown] != trend->shown)
        shown++;
    pk_error *error = db_prepare(trend->store.db, &run, "SELECT families FROM run WHERE id = ?");
    for (size_t i = shown > NEAR_RUNS ? shown - NEAR_RUNS : 0; !error && i < trend->runs.len && i <= shown + NEAR_RUNS;
         i++, sqlite3_reset(run)) {
        sqlite3_bind_int64(run, 1, trend->runs.at[i]);
        if (db_next(run, &error) && (db_id(run, 0) & wanted))
            TRY_ALLOC(
                vec_push(&points->runs, (struct followed_run){.id = trend->runs.at[i], .contents = db_id(run, 0)}));
    }
    return error;
}

struct run_text {
    uint32_t run;
    text_id text;
};

typedef SET(struct run_text, 2) run_text_set;

/* A point goes by its name, unless a run has two of that name, such as static functions of two files. */
static pk_error *name_namesakes(struct points *points)
{
    AUTO(set_free) run_text_set seen = {0};
    AUTO(set_free) SET(text_id, 1) shared = {0};
    FOR_IDS (id, points->found) {
        struct run_text key = {.run = points->found.at[id].run, .text = points->found.at[id].name};
        TRY_ALLOC(set_find(&seen, &key) ? set_add(&shared, &key.text) : set_add(&seen, &key));
    }
    FOR_IDS (id, points->found)
        if (set_find(&shared, &points->found.at[id].name))
            points->found.at[id].name = points->found.at[id].key;
    return NULL;
}

static int by_series_and_run(const void *a, const void *b)
{
    const struct point *left = a, *right = b;
    return left->name != right->name   ? ORDER(left->name, right->name)
           : left->unit != right->unit ? ORDER(left->unit, right->unit)
                                       : ORDER(left->run, right->run);
}

struct series_maker {
    const struct points *points;
    pk_table *table;
    run_text_set units; /* those that each run has rows in */
    uint32_t shown;     /* a position in the runs */
    struct text listed;
};

static void series_maker_free(struct series_maker *maker)
{
    table_release(&maker->table);
    set_free(&maker->units);
    text_free(&maker->listed);
}

/* A row that a run lacks cost nothing there, if that run was measured in the same unit. */
static double value_if_absent(const struct series_maker *maker, uint32_t run, text_id unit)
{
    struct run_text key = {.run = run, .text = unit};
    bool is_measured = maker->points->choice.view->may_be_empty || set_find(&maker->units, &key);
    return run < maker->points->runs.len && is_measured ? 0 : (double)NAN;
}

static void add_series(struct series_maker *maker, const struct point *first, const struct point *end)
{
    pk_table *table = maker->table;
    double before = value_if_absent(maker, maker->shown - 1, first->unit);
    double value = value_if_absent(maker, maker->shown, first->unit), most = 0;
    maker->listed.len = 0;
    for (const struct point *point = first; point < end; point++) {
        before = point->run + 1 == maker->shown ? point->value : before;
        value = point->run == maker->shown ? point->value : value;
        most = fmax(most, fabs(point->value));
        text_separate(&maker->listed, " ");
        text_printf(&maker->listed, "%lld:%.15g", (long long)maker->points->runs.at[point->run].id, point->value);
    }
    struct row *row = table_new_row(table, &table->rows, ROW_DATA);
    table_set(table, row, "name", cell_text(strings_get(&maker->points->texts, first->name)));
    table_set(table, row, "unit", cell_text(strings_get(&maker->points->texts, first->unit)));
    table_set(table, row, "before", compared_figure(before));
    table_set(table, row, "value", compared_figure(value));
    table_set(table, row, "change", compared_figure(value - before));
    table_set(table, row, "most", compared_figure(most));
    table_set(table, row, "points", table_text(table, text_span(&maker->listed)));
}

/* A row of the table is a whole series, so that the page has all of it or none. */
static pk_error *add_followed(struct page *page, const struct trend *trend, struct points *points)
{
    static const struct column columns[] = {{.name = "name", .flags = COLUMN_NAME},
                                            {.name = "unit"},
                                            {.name = "before", .unit = UNIT_COST},
                                            {.name = "value", .unit = UNIT_COST},
                                            {.name = "change", .unit = UNIT_COST},
                                            {.name = "most", .unit = UNIT_COST},
                                            {.name = "points"},
                                            {0}};
    const struct page_table described = {.key = "followed",
                                         .columns = "name unit before value change points",
                                         .room = 2000 * KILOBYTE,
                                         .weights = "most",
                                         .view = trend->choice.view->name};
    AUTO(series_maker_free) struct series_maker maker = {.points = points};
    while (maker.shown < points->runs.len && points->runs.at[maker.shown].id != trend->shown)
        maker.shown++;
    TRY(page_new_table(columns, &maker.table));
    FOR_IDS (id, points->found) {
        struct run_text key = {.run = points->found.at[id].run, .text = points->found.at[id].unit};
        TRY_ALLOC(set_add(&maker.units, &key));
    }
    struct point *first = points->found.at + 1, *end = points->found.at + points->found.len;
    array_sort(first, points->found.len - 1, sizeof *first, by_series_and_run);
    for (struct point *next = first; first < end; first = next) {
        while (next < end && next->name == first->name && next->unit == first->unit)
            next++;
        add_series(&maker, first, next);
    }
    if (trend->runs.len > NEAR_RUNS + 1)
        text_printf(&maker.table->footer, "rows are followed for %d runs each way; profkit history has them all",
                    NEAR_RUNS);
    TRY_ALLOC(!maker.listed.failed);
    TRY(table_check(maker.table));
    return page_add(page, &described, maker.table, cell_integer(trend->shown));
}

static pk_error *follow_rows(struct page *page, const struct trend *trend)
{
    pk_options options = page->options;
    struct grouping grouping = *trend->choice.grouping;
    AUTO(points_free) struct points points = {.store = &trend->store, .options = &options, .choice = trend->choice};
    options.match = ".";
    if (grouping.rule.by_stem)
        grouping.rule.key = "name file";
    points.choice.grouping = &grouping;
    TRY(list_runs(trend, &points));
    TRY(points_find(&points));
    if (points.found.len < 2)
        return errorf(PK_ERROR_INPUT, "no stored run has rows to follow in %s", trend->choice.view->name);
    TRY(name_namesakes(&points));
    return add_followed(page, trend, &points);
}

static pk_error *add_event(struct page *page, void *subject)
{
    TRY(page_note_missing(page, "totals", add_totals(page, subject)));
    page->quiet = true;
    return page_note_missing(page, "followed", follow_rows(page, subject));
}

static pk_error *find_runs(struct trend *trend, const pk_options *options)
{
    pk_options every_run = *options;
    every_run.last = 0;
    TRY(store_find_runs(&trend->store, options->label, options, &trend->runs));
    trend->shown = trend->runs.at[trend->runs.len - 1];
    trend->runs.len = 0;
    return store_find_runs(&trend->store, NULL, &every_run, &trend->runs);
}

pk_error *page_add_trend(struct page *page, pk_profile *profile)
{
    AUTO(trend_free) struct trend trend = {0};
    const pk_options *options = &page->options;
    const struct facts *facts = profile_facts(profile);
    const char *view = options->view ? options->view : compared_view(profile->catalog, facts_leading_contents(facts));
    TRY(store_open(profile->catalog, store_path(options), STORE_READ, &trend.store));
    TRY(find_runs(&trend, options));
    TRY(view_find(profile->catalog, view, NULL, &trend.choice));
    if (trend.choice.view->has_events && (facts->contents & view_requirement(profile->catalog, trend.choice).contents))
        return page_for_events(page, profile, view, 0, add_event, &trend);
    return add_event(page, &trend);
}
