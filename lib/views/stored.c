/* The store's public functions: saving and deleting runs, and the tables that SQL gives of them. */
#include "base/c_locale.h"
#include "model/store.h"
#include "profkit/store.h"
#include "views/refine.h"
#include "views/screen.h"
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

const struct column history_columns[] = {
    {"run", .unit = UNIT_ID, .help = "the run's id"},
    {"label", .unit = UNIT_TEXT, .help = "its label"},
    {"time", .unit = UNIT_TEXT, .help = "when it was imported, in UTC"},
    {"value", .unit = UNIT_COST, .help = "what diff would compare"},
    {"unit", .unit = UNIT_TEXT, .help = "what the value counts"},
    {"change_percent", NULL, UNIT_PERCENT, "change", COLUMN_SIGNED, .help = "since the last run that has the row"},
    {"complete", .unit = UNIT_TEXT, .help = "no if an input of the run was cut short or damaged"},
    {"name", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "the row that is followed"},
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

static pk_error *open_for_reading(const pk_options *options, sqlite3 **db)
{
    TRY(progress(options, store_path(options), 0, 0));
    TRY(store_open(store_path(options), STORE_READ, db));
    return sql_views_define(*db);
}

static struct cell cell_of(pk_table *table, sqlite3_stmt *statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return cell_integer(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return cell_real(sqlite3_column_double(statement, column));
    case SQLITE_NULL:
        return (struct cell){0};
    default:
        return table_text(table, db_bytes(statement, column));
    }
}

/* With no `columns`, the statement's own are taken, and each is text if any of its cells is. */
static pk_error *collect(sqlite3_stmt *statement, const struct column *columns, pk_table **table)
{
    int count = sqlite3_column_count(statement), status;
    TRY(table_new(table));
    for (int i = 0; i < count; i++) {
        const char *name = sqlite3_column_name(statement, i);
        NEED(name);
        table_add_column(*table,
                         columns ? columns[i]
                                 : (struct column){table_text(*table, span_of(name)).text, "", .unit = UNIT_NUMBER});
    }
    TRY(table_check(*table));
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        struct row *row = table_new_row(*table, &(*table)->rows, ROW_DATA);
        NEED(row);
        for (int i = 0; i < count; i++)
            if ((row->cells[i] = cell_of(*table, statement, i)).type == PK_TEXT && !columns) {
                (*table)->columns.at[i].unit = UNIT_TEXT;
                (*table)->columns.at[i].flags = COLUMN_NAME;
            }
    }
    sqlite3 *db = sqlite3_db_handle(statement);
    return status == SQLITE_DONE ? table_check(*table) : columns ? db_error(db) : users_sql_error(db, "the query");
}

static pk_error *finish(pk_table **made, const pk_options *options, const char *screen, pk_table **table)
{
    pk_table *rows = *made;
    size_t top;
    struct refining refining = {.incomplete = first_incomplete(rows)};
    FOR_ROWS (row, rows)
        if (screen && span_is(cell_span(table_get(rows, row, "complete")), "no"))
            refining.incomplete = "a stored run";
    TRY(refine(rows, options, refining, &top));
    if (options->screen && !options->columns && screen) {
        /* Of a list in time, a terminal shows the end. */
        size_t earlier = options->top == NOT_GIVEN && !options->sort ? rows->rows.len - top : 0;
        if (earlier) {
            memmove(rows->rows.at, rows->rows.at + earlier, top * sizeof(struct row *));
            rows->rows.len = top;
            text_printf(&rows->footer, "%zu earlier rows (--all)\n", earlier);
        }
        screen_columns(rows, screen, top);
    }
    if (options->screen)
        screen_rows(rows, top);
    else
        rows->rows.len = top;
    TRY(table_check(rows));
    *table = rows;
    *made = NULL;
    return NULL;
}

pk_error *pk_store_runs(const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    AUTO(db_close) sqlite3 *db = NULL;
    AUTO(db_finalize) sqlite3_stmt *statement = NULL;
    AUTO(table_release) pk_table *rows = NULL;
    options = options_or_defaults(options);
    TRY(open_for_reading(options, &db));
    TRY(db_prepare(db, &statement,
                   "SELECT id, label, time, r.view, total, unit, complete, inputs FROM runs r "
                   "LEFT JOIN totals t ON t.run = r.id AND t.view = r.view ORDER BY id"));
    TRY(collect(statement, run_columns, &rows));
    text_printf(&rows->heading, "%s: %zu run%s", store_path(options), rows->rows.len, rows->rows.len == 1 ? "" : "s");
    return finish(&rows, options, "id label time view total inputs", table);
}

static void picked(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *name = (const char *)sqlite3_value_text(arguments[0]);
    sqlite3_result_int(context, name && name_filter_picks(sqlite3_user_data(context), span_of(name)));
}

/* The SQL that gives run, name, value and unit for the rows to follow. ?1 is the metric, and ?2 the view whose total
 * counts. */
static pk_error *followed_rows(const char *name, const pk_options *options, struct text *sql)
{
    static const char *const sources[][4] = {
        {"flat", "functions", "name", "self"},
        {"calls", "arcs", "caller || ' -> ' || callee", "inclusive"},
        {"phases", "phases", "name", "total_ms"},
        {"passes", "passes", "name", "wall_s"},
        {"tasks", "tasks", "task", "duration_ms"},
        {"build", "build", "path", "total_ms"},
        {"memcheck", "memcheck", "kind || ' / ' || ifnull(function, '')", "coalesce(bytes, occurrences, records)"},
        {"size", "size", "name", "lines"}};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const char *const *source = sources[i];
        if (strcmp(name, source[0]) != 0)
            continue;
        if ((options->metric || options->inclusive) && i)
            return errorf(PK_ERROR_USAGE,
                          "--metric and --inclusive are for the functions of flat; leave them out, or --view");
        bool picks = options->names || options->match;
        if (options->metric)
            text_printf(sql,
                        "SELECT run, %s name, sum(%s) value, unit FROM costs WHERE metric = ?1 AND %s GROUP BY 1, 2",
                        picks ? "name" : "'" TOTAL_ROW "'", options->inclusive && picks ? "inclusive" : "self",
                        picks ? "picked(name)" : "1");
        else if (picks)
            text_printf(sql, "SELECT run, %s name, sum(%s) value, %s unit FROM %s v WHERE picked(%s) GROUP BY 1, 2",
                        source[2], options->inclusive ? "inclusive" : source[3],
                        strcmp(name, "memcheck") == 0
                            ? "iif(bytes IS NULL, 'occurrences', 'bytes')"
                            : "(SELECT unit FROM totals t WHERE t.run = v.run AND t.view = ?2)",
                        source[1], source[2]);
        else
            text_put(sql, "SELECT run, '" TOTAL_ROW "' name, total value, unit FROM totals WHERE view = ?2");
        text_string(sql);
        NEED(!sql->failed);
        return NULL;
    }
    return error_unknown("view for history", name, "flat calls phases passes tasks build memcheck size");
}

pk_error *pk_store_history(const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    AUTO(name_filter_free) struct name_filter filter = {0};
    AUTO(text_free) struct text followed = {0};
    AUTO(db_close) sqlite3 *db = NULL;
    AUTO(db_finalize) sqlite3_stmt *statement = NULL;
    AUTO(table_release) pk_table *rows = NULL;
    int64_t families;
    options = options_or_defaults(options);
    TRY(name_filter_start(&filter, options));
    TRY(open_for_reading(options, &db));
    TRY(db_value(db, &families, "SELECT families FROM run ORDER BY id DESC LIMIT 1"));
    const char *view = options->view ? options->view : natural_view((unsigned)families);
    TRY(followed_rows(view, options, &followed));
    NEED(sqlite3_create_function(db, "picked", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, &filter, picked, NULL, NULL) ==
         SQLITE_OK);
    TRY(db_prepare(db, &statement,
                   "SELECT run, label, time, value, unit, 100.0 * (value - lag(value) OVER w) / lag(value) OVER w, "
                   "complete, name FROM (%s) JOIN runs ON runs.id = run WHERE ?2 NOT NULL WINDOW w AS (PARTITION BY "
                   "name, unit ORDER BY run) "
                   "ORDER BY name, run",
                   followed.at));
    sqlite3_bind_text(statement, 1, options->metric, -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 2, strcmp(view, "calls") == 0 ? "flat" : view, -1, SQLITE_STATIC);
    TRY(collect(statement, history_columns, &rows));
    if (!rows->rows.len)
        return errorf(PK_ERROR_INPUT, "%s: no run has such a row in %s; check --name, --match, --metric and --view",
                      store_path(options), view);
    text_printf(&rows->heading, "%s: %s through the runs", store_path(options), view);
    pk_options rest = *options;
    rest.names = rest.match = rest.exclude = NULL;
    return finish(&rows, &rest, "run label time value change_percent name", table);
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
    TRY(profile ? open_profile(profile, options, &db) : open_for_reading(options, &db));
    TRY(allow_only_reading(db, NULL));
    TRY(prepare_users_sql(db, "the query", sql, &statement));
    TRY(collect(statement, NULL, &rows));
    if (profile)
        table_add_inputs(rows, &profile->builder.facts, FAMILY_ANY);
    if (!rows->rows.len && options->screen)
        note(options, "the query gives no rows");
    return finish(&rows, options, NULL, table);
}
