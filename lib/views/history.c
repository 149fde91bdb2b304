/* Rows followed through the stored runs. It reads the public views, since replaying each run would take far longer. */
#include "base/c_locale.h"
#include "model/store.h"
#include "profkit/store.h"
#include "views/listing.h"
#include "views/refine.h"
#include "views/view.h"

/* clang-format off */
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

/* picked(NAME, ...), for a row's whole name and the parts of it that its view goes by. */
static void picked(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    bool allowed = true, wanted = false;
    for (int i = 0; allowed && i < count; i++) {
        const char *name = (const char *)sqlite3_value_text(arguments[i]);
        allowed = !name || name_filter_allows(sqlite3_user_data(context), span_of(name), &wanted);
    }
    sqlite3_result_int(context, allowed && wanted);
}

/* The SQL that gives run, name, value and unit for the rows to follow. ?1 is the metric, and ?2 the view whose total
 * counts. */
static pk_error *followed_rows(const char *name, const pk_options *options, struct text *sql)
{
    static const char *const sources[][5] = {
        {"flat", "functions", "name", "self"},
        {"calls", "arcs", "caller || ' -> ' || callee", "inclusive", ", caller, callee"},
        {"phases", "phases", "name", "total_ms"},
        {"passes", "passes", "name", "wall_s"},
        {"tasks", "tasks", "task", "duration_ms"},
        {"build", "build", "path", "total_ms", ", v.name"},
        {"memcheck", "memcheck", "kind || ' / ' || ifnull(function, '')", "coalesce(bytes, occurrences, records)",
         ", function"},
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
            text_printf(sql, "SELECT run, %s name, sum(%s) value, %s unit FROM %s v WHERE picked(%s%s) GROUP BY 1, 2",
                        source[2], options->inclusive ? "inclusive" : source[3],
                        strcmp(name, "memcheck") == 0
                            ? "iif(bytes IS NULL, 'occurrences', 'bytes')"
                            : "(SELECT unit FROM totals t WHERE t.run = v.run AND t.view = ?2)",
                        source[1], source[2], source[4] ? source[4] : "");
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
    TRY(store_open_views(options, &db));
    TRY(db_value(db, &families, "SELECT families FROM run ORDER BY id DESC LIMIT 1"));
    const char *view = options->view ? options->view : natural_view((unsigned)families);
    TRY(followed_rows(view, options, &followed));
    NEED(sqlite3_create_function(db, "picked", -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, &filter, picked, NULL, NULL) ==
         SQLITE_OK);
    TRY(db_prepare(db, &statement,
                   "SELECT run, label, time, value, unit, 100.0 * (value - lag(value) OVER w) / lag(value) OVER w, "
                   "complete, name FROM (%s) JOIN runs ON runs.id = run WHERE ?2 NOT NULL WINDOW w AS (PARTITION BY "
                   "name, unit ORDER BY run) "
                   "ORDER BY name, run",
                   followed.at));
    sqlite3_bind_text(statement, 1, options->metric, -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 2, strcmp(view, "calls") == 0 ? "flat" : view, -1, SQLITE_STATIC);
    TRY(listing_collect(statement, history_columns, &rows));
    if (!rows->rows.len)
        return errorf(PK_ERROR_INPUT, "%s: no run has such a row in %s; check --name, --match, --metric and --view",
                      store_path(options), view);
    text_printf(&rows->heading, "%s: %s through the runs", store_path(options), view);
    pk_options rest = *options;
    rest.names = rest.match = rest.exclude = NULL;
    return listing_finish(&rows, &rest, "run label time value change_percent name", table);
}
