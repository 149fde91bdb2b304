/* Rows followed through the stored runs, each compared with the run before as diff would compare the two. */
#include "compare/history.h"

#include "compare/history_gate.h"
#include "query/listing.h"
#include "store/runs.h"

#include <math.h>

/* clang-format off */
const struct column history_columns[] = {
    {.name = "run", .unit = UNIT_ID, .help = "the run's id"},
    {.name = "label", .unit = UNIT_TEXT, .help = "its label"},
    {.name = "time", .unit = UNIT_TEXT, .help = "when it was imported, in UTC"},
    {.name = "value", .unit = UNIT_COST, .help = "what diff would compare"},
    {.name = "unit", .unit = UNIT_TEXT, .help = "what the value counts"},
    {.name = "change_percent", .unit = UNIT_PERCENT, .label = "change", .flags = COLUMN_SIGNED,
     .help = "since the last run that has the row"},
    {.name = "complete", .unit = UNIT_TEXT, .help = "no if an input of the run was cut short or damaged"},
    {.name = "name", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "the row that is followed"},
    {0},
};
/* clang-format on */

enum { RUN, LABEL, TIME, VALUE, UNIT, CHANGE_PERCENT, COMPLETE, NAME, COLUMN_COUNT };

/* The latest point of a row. */
struct series_end {
    text_id key, unit;
    const struct point *point;
};

struct history {
    struct points points;
    pk_table *table;
    row_vec runs; /* as points.runs, with the cells that each row of a run has */
    SET(struct series_end, 2) ends;
};

static void history_free(struct history *history)
{
    points_free(&history->points);
    table_release(&history->table);
    vec_free(&history->runs);
    set_free(&history->ends);
}

static pk_error *list_runs(struct history *history)
{
    AUTO(vec_free) amount_vec ids = {0};
    AUTO(db_finalize) sqlite3_stmt *run = NULL;
    struct points *points = &history->points;
    pk_table *table = history->table;
    TRY(store_find_runs(points->store, points->options->only_label, points->options, &ids));
    pk_error *error = db_prepare(points->store->db, &run,
                                 "SELECT id, families, label, time, iif(complete, 'yes', 'no') FROM run WHERE id = ?");
    for (size_t i = 0; !error && i < ids.len; i++, sqlite3_reset(run)) {
        sqlite3_bind_int64(run, 1, ids.at[i]);
        if (!db_next(run, &error))
            continue;
        struct row *row = table_new_row(table, &history->runs, ROW_DATA);
        TRY_ALLOC(row && vec_push(&points->runs, (struct followed_run){.id = ids.at[i], .contents = db_id(run, 1)}));
        row->cells[RUN] = owned_cell(table, run, 0);
        row->cells[LABEL] = owned_cell(table, run, 2);
        row->cells[TIME] = owned_cell(table, run, 3);
        row->cells[COMPLETE] = owned_cell(table, run, 4);
    }
    return error ? error : table_check(table);
}

static struct series_end *find_end(const struct history *history, const struct point *point)
{
    struct series_end key = {.key = point->key, .unit = point->unit};
    uint32_t id = set_find(&history->ends, &key);
    return id ? &history->ends.at[id] : NULL;
}

static pk_error *set_end(struct history *history, const struct point *named, const struct point *latest)
{
    struct series_end key = {.key = named->key, .unit = named->unit};
    uint32_t id = set_add(&history->ends, &key);
    TRY_ALLOC(id && history->ends.at);
    history->ends.at[id].point = latest;
    return NULL;
}

struct run_points {
    const struct point *at;
    uint32_t len;
};

/* A function that was renamed between two runs goes on from where it was under its old name. */
static pk_error *follow_renames(struct history *history, struct run_points before, struct run_points after)
{
    AUTO(set_free) stem_set stems = {0};
    AUTO(set_free) SET(text_id, 1) kept = {0};
    struct strings *texts = &history->points.texts;
    for (uint32_t i = 0; i < after.len; i++) {
        const struct series_end *end = find_end(history, &after.at[i]);
        if (end && end->point->run == before.at->run)
            TRY_ALLOC(set_add(&kept, &after.at[i].key));
        else
            TRY(stems_add(&stems, stem_of(texts, after.at[i].name), NEW, i));
    }
    for (uint32_t i = 0; i < before.len; i++)
        if (!set_find(&kept, &before.at[i].key))
            TRY(stems_add(&stems, stem_of(texts, before.at[i].name), OLD, i));
    FOR_IDS (id, stems) {
        const struct point *old = &before.at[stems.at[id].row[OLD]], *new = &after.at[stems.at[id].row[NEW]];
        if (stem_pairs(&stems.at[id]) && old->unit == new->unit)
            TRY(set_end(history, new, old));
    }
    return NULL;
}

static pk_error *add_row(struct history *history, const struct point *point)
{
    const struct strings *texts = &history->points.texts;
    const struct series_end *end = find_end(history, point);
    struct row *row = table_new_row(history->table, &history->table->rows, ROW_DATA);
    TRY_ALLOC(row);
    memcpy(row->cells, history->runs.at[point->run]->cells, COLUMN_COUNT * sizeof(struct cell));
    row->cells[VALUE] = compared_figure(point->value);
    row->cells[UNIT] = cell_text(strings_get(texts, point->unit));
    row->cells[NAME] = cell_text(strings_get(texts, point->name));
    if (end && !isnan(point->value - end->point->value))
        row->cells[CHANGE_PERCENT] =
            compared_percent(cell_number(compared_figure(point->value - end->point->value)), end->point->value);
    else if (!end && history->points.picks && points_latest_run(&history->points, point->run) != SIZE_MAX)
        row->cells[CHANGE_PERCENT] = compared_percent(point->value, 0); /* it was added */
    return set_end(history, point, point);
}

static int by_run(const void *a, const void *b)
{
    const struct point *left = a, *right = b;
    return left->run != right->run ? ORDER(left->run, right->run) : ORDER(left->key, right->key);
}

static pk_error *add_rows(struct history *history)
{
    struct points *points = &history->points;
    struct point *first = points->found.at + 1, *end = points->found.at + points->found.len;
    array_sort(first, points->found.len - 1, sizeof *first, by_run);
    for (struct run_points before = {0}, run; first < end; before = run, first += run.len) {
        for (run = (struct run_points){.at = first}; first + run.len < end && first[run.len].run == first->run;)
            run.len++;
        if (before.len && points->choice.grouping->rule.by_stem)
            TRY(follow_renames(history, before, run));
        for (uint32_t i = 0; i < run.len; i++)
            TRY(add_row(history, &run.at[i]));
    }
    history->table->borrowed = string_pool_share(points->texts.pool);
    TRY(table_check(history->table));
    return sort_rows(history->table, 0, "name,run:asc", NULL);
}

/* Unless --view names one, it is that of the latest run. */
static pk_error *choose_view(struct points *points)
{
    const struct catalog *catalog = points->store->catalog;
    const pk_options *options = points->options;
    int64_t latest = points->runs.len ? points->runs.at[points->runs.len - 1].id : 0;
    AUTO(db_finalize) sqlite3_stmt *input = NULL;
    unsigned contents = 0;
    pk_error *error =
        db_prepare(points->store->db, &input, "SELECT family FROM input WHERE run = %lld AND NOT flags & %d",
                   (long long)latest, INPUT_LAST_RESORT);
    while (db_next(input, &error))
        contents |= db_id(input, 0);
    TRY(error);
    return view_find(catalog, options->view ? options->view : compared_view(catalog, contents), options->by,
                     &points->choice);
}

pk_error *history_of(const struct catalog *catalog, const pk_options *options, pk_table **table)
{
    AUTO(store_close) struct store store = {0};
    AUTO(history_free) struct history history = {.points = {.store = &store, .options = options}};
    TRY(progress(options, store_path(options), 0, 0));
    TRY(store_open(catalog, store_path(options), STORE_READ, &store));
    TRY(table_new(&history.table));
    for (const struct column *column = history_columns; column->name; column++)
        table_add_column(history.table, *column);
    TRY(table_check(history.table));
    TRY(list_runs(&history));
    TRY(choose_view(&history.points));
    TRY(points_find(&history.points));
    const char *view = history.points.choice.view->name;
    if (!history.points.found.len)
        return errorf(PK_ERROR_INPUT, "%s: no run has such a row in %s; check --name, --match, --metric and --view",
                      store.path, view);
    TRY(add_rows(&history));
    text_printf(&history.table->heading, "%s: %s through the runs", store.path, view);
    struct refining refining = {.picked = true};
    if (options->fail_if)
        TRY(history_prepare_gate(&history.points, history.table, &refining));
    return listing_finish(&history.table, options, refining, "run label time value change_percent name", table);
}
