/* A row for each pass of each report. Reports are never added together, so a share is of its own report. */
#include "families/builds/builds.h"
#include "query/screen.h"
#include "table/figures.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "report", .sql = "r.report", .unit = UNIT_TEXT, .help = "the title of its table"},
    {.name = "name", .sql = "r.name", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "the pass, without its #N; under --by input, the file"},
    {.name = "count", .sql = "r.count", .unit = UNIT_COUNT, .help = "rows or events that were added up"},
    {.name = "wall_s", .sql = "r.wall / 1e9", .unit = UNIT_SECONDS, .label = "wall", .flags = COLUMN_ADDS,
     .help = "time by the clock"},
    {.name = "user_s", .sql = "r.user / 1e9", .unit = UNIT_SECONDS, .help = "processor time in the compiler"},
    {.name = "system_s", .sql = "r.system / 1e9", .unit = UNIT_SECONDS, .help = "processor time in the kernel"},
    {.name = "avg_s", .sql = "r.wall / 1e9 / r.count", .unit = UNIT_SECONDS, .label = "avg", .help = "wall_s / count"},
    {.name = "min_s", .sql = "r.min / 1e9", .unit = UNIT_SECONDS, .help = "the least wall time of one row"},
    {.name = "max_s", .sql = "r.max / 1e9", .unit = UNIT_SECONDS, .help = "the most wall time of one row"},
    {.name = "percent", .sql = "CASE WHEN NOT r.wrapper THEN r.wall * 100.0 / t.total END", .unit = UNIT_PERCENT,
     .label = "share",
     COLUMN_ADDS | COLUMN_BAR, .help = "wall_s as a share of its report"},
    {.name = "max_instance", .sql = "CASE WHEN r.numbered THEN max(r.costliest, 1) END", .unit = UNIT_ID,
     .help = "the number of its costliest instance, if it has any"},
    {.name = "wrapper", .sql = "r.wrapper", .unit = UNIT_ID,
     .help = "1 if it contains other rows, and so has no share and is in no total"},
    {.name = "instance", .sql = "r.scope", .unit = UNIT_ID, .help = "under --by instance, its #N; the first is 1"},
    {.name = "phase", .sql = "r.scope", .unit = UNIT_TEXT, .help = "under --by phase, the Kotlin phase that ran it"},
    {.name = "input", .sql = "r.name", .unit = UNIT_TEXT, .flags = COLUMN_MOVABLE,
     .help = "under --by input, the file"},
    {.name = "detail", .sql = "r.scope", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "under --by detail, the header, template or function"},
    {.name = "rank", .sql = "t.rank", .unit = UNIT_ID, .flags = COLUMN_PRIVATE},
    {.name = "nested", .sql = "t.nested", .unit = UNIT_ID, .flags = COLUMN_PRIVATE},
    {.name = "report_s", .sql = "t.total / 1e9", .unit = UNIT_SECONDS, .flags = COLUMN_PRIVATE},
    {.name = "instance_s", .sql = "r.instance_wall / 1e9", .unit = UNIT_SECONDS, .flags = COLUMN_PRIVATE},
    {.name = "costliest", .unit = UNIT_TEXT, .flags = COLUMN_PRIVATE | COLUMN_RIGHT},
};

#define IN_REPORT " JOIN report t ON t.run = r.run AND t.title = r.report"
#define SUMS                                                                                                           \
    "sum(count) count, sum(wall) wall, sum(user) user, sum(system) system, min(min) min, max(max) max, "               \
    "run, id, report, name, wrapper"

/* Instances are added up first. The costliest is found by a text that sorts by time and ends in the number, since
 * SQLite can pick a row by its max() only in a query with no other. */
#define SCOPED_BY(scope, which)                                                                                        \
    "(SELECT " SUMS ", scope, max(instance) numbered, max(wall) instance_wall, "                                       \
    "0 + substr(max(printf('%020d%d', wall, instance)), 21) costliest FROM (SELECT " SUMS ", " scope " scope, "        \
    "instance FROM pass WHERE detail " which " GROUP BY run, id, scope, instance) GROUP BY run, id, scope) r" IN_REPORT

#define FIGURES "count wall_s user_s system_s avg_s min_s max_s percent"
#define PRIVATE "rank nested report_s"
#define ORDERED "rank:asc,wrapper:asc,wall_s,name"

static const struct grouping groupings[] = {
    {.from = SCOPED_BY("NULL", "IS NULL") , .shown = "report name " FIGURES " max_instance wrapper",
     .extra = PRIVATE " instance_s costliest", .screen = "wall_s percent count costliest name", .sort = ORDERED,
     .rule.name = "name", .rule.key = "report name", .rule.value = "wall_s", .sql_view = "passes"},
    {.key = "instance", .from = SCOPED_BY("max(instance, 1)", "IS NULL"),
     .shown = "report name instance " FIGURES " wrapper",
     .extra = PRIVATE, .screen = "wall_s percent count instance name", .sort = ORDERED ",instance:asc",
     .rule.name = "name instance", .rule.key = "report name instance", .rule.value = "wall_s"},
    {.key = "phase", .from = SCOPED_BY("phase", "IS NULL") ,
     .shown = "report phase name " FIGURES " max_instance wrapper", .extra = PRIVATE " instance_s costliest",
     .screen = "wall_s percent count costliest phase name", .sort = ORDERED ",phase",
     .rule.name = "phase name", .rule.key = "report phase name", .rule.value = "wall_s"},
    {.key = "input",
     .from = "(SELECT run, min(rowid) id, title report, input name, 0 wrapper, sum(total) wall FROM report_input "
              "GROUP BY run, title, input) r" IN_REPORT,
     .shown = "report input name wall_s percent wrapper", .extra = PRIVATE, .screen = "wall_s percent name",
     .sort = ORDERED, .rule.name = "input", .rule.key = "report input", .rule.value = "wall_s"},
    {.key = "detail", .from = SCOPED_BY("detail", "NOT NULL"), .details = DETAIL_EVENTS,
     .shown = "report name detail " FIGURES " wrapper", .extra = PRIVATE,
     .screen = "wall_s percent count name detail", .sort = ORDERED ",detail",
     .rule.name = "name detail", .rule.value = "wall_s",
     .if_empty = "it names no header, template or function; --by detail needs the traces of clang -ftime-trace"},
};
/* clang-format on */

enum { SCREEN_ROWS_OF_FIRST = 25, SCREEN_ROWS_OF_OTHERS = 3 };

static pk_error *head(struct query *query)
{
    int64_t passes, instances, wrappers, reports;
    sqlite3 *db = query->profile->db;
    text_id first = query->basis.metric,
            wrapper = strings_find(&query->facts->strings, span_of("ModuleInlinerWrapperPass"));
    TRY(db_value(db, &passes, "SELECT count(DISTINCT id) FROM pass WHERE report = %u AND detail IS NULL", first));
    TRY(db_value(db, &instances, "SELECT CASE WHEN max(instance) THEN sum(count) END FROM pass WHERE report = %u",
                 first));
    TRY(db_value(db, &wrappers, "SELECT count(*) FROM pass WHERE name = %u AND wrapper", wrapper));
    TRY(db_value(db, &reports, "SELECT count(*) FROM report"));
    struct text *heading = query_heading(query);
    text_printf(heading, "%s, ", facts_text(query->facts, query->basis.metric).at);
    figure_amount(heading, query_whole(query), "seconds");
    text_put(heading, " wall, ");
    figure_counted(heading, passes, "pass", "passes");
    if (instances > 0) {
        text_put(heading, " in ");
        figure_counted(heading, instances, "instance", "instances");
    }
    if (wrappers > 0)
        note(query->options, "this LLVM counts some time twice: its wrapper passes, which contain the others, are set "
                             "aside, but a pass still includes the analyses that it asked for");
    if (reports > 1)
        text_put(&query->table->footer, "reports overlap, so their times must not be added\n");
    return NULL;
}

static void name_costliest(pk_table *table, struct row *row)
{
    AUTO(text_free) struct text time = {0};
    struct cell instance = table_get(table, row, "max_instance");
    if (instance.type != PK_INTEGER)
        return;
    figure_cost(&time, cell_number(table_get(table, row, "instance_s")), "seconds");
    table_set(table, row, "costliest",
              table_printf(table, "#%lld %7s", (long long)instance.integer, text_string(&time)));
    table->arena.failed |= time.failed;
}

static struct cell section_title(pk_table *table, const struct row *row)
{
    AUTO(text_free) struct text time = {0};
    if (table_get(table, row, "wrapper").integer)
        return cell_text(span_of("set aside, since they contain other rows"));
    figure_amount(&time, cell_number(table_get(table, row, "report_s")), "seconds");
    const char *shown = text_string(&time);
    table->arena.failed |= time.failed;
    return table_printf(table, "%s, %s wall", table_get(table, row, "report").text, shown);
}

static bool same_section(const pk_table *table, const struct row *a, const struct row *b)
{
    return table_get(table, a, "rank").integer == table_get(table, b, "rank").integer &&
           table_get(table, a, "wrapper").integer == table_get(table, b, "wrapper").integer;
}

/* A section for each report. --top counts rows over all of them; a terminal otherwise shows the start of each. */
static pk_error *lay_out(struct query *query)
{
    pk_table *table = query->table;
    bool brief = query->options->top == NOT_GIVEN && query->top < table->rows.len,
         by_input = table_find(table, span_of("input")) != NO_COLUMN;
    row_vec rows = {0};
    FOR_ROWS (row, table)
        name_costliest(table, row);
    screen_columns(table, query->grouping->screen, table->rows.len);
    size_t first = 0;
    for (size_t end; first < table->rows.len && (brief || first < query->top || !first); first = end) {
        const struct row *leader = table->rows.at[first];
        for (end = first; end < table->rows.len && same_section(table, leader, table->rows.at[end]);)
            end++;
        size_t shown = !brief ? query->top : first + (first ? SCREEN_ROWS_OF_OTHERS : SCREEN_ROWS_OF_FIRST);
        bool is_wrapper = table_get(table, leader, "wrapper").integer;
        if (first || is_wrapper || table_get(table, leader, "rank").integer != 1)
            screen_row(table, &rows, ROW_SECTION, section_title(table, leader));
        for (size_t i = first; i < shown && i < end; i++)
            table_keep_row(table, &rows, table->rows.at[i]);
        screen_rest(table, &rows, shown, end, !is_wrapper && (by_input || !table_get(table, leader, "nested").integer));
    }
    if (first < table->rows.len)
        text_printf(&table->footer, "%zu more rows, set aside or in other reports (--all)\n", table->rows.len - first);
    if (table->rows.len && table_get(table, table->rows.at[0], "nested").integer && !by_input)
        text_put(&table->footer, "a trace's rows contain each other, so their shares add up to more than 100%\n");
    table_replace_rows(table, &rows);
    return NULL;
}

const struct view passes_view = {
    .name = "passes",
    .summary = "compiler passes, from LLVM's or GCC's timers or clang's traces",
    .examples = "passes compile.log\n"
                "passes compile.log --by instance\n"
                "passes build/ --by detail",
    .options = "task",
    .part = PART_PASSES,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = head,
    .if_empty = "its timer tables have no whole row; save all of the compiler's standard error",
    .requires = {.contents = CONTENT_PASSES,
                 .if_absent = "no pass timers; compile with -ftime-report or -ftime-trace (opt and llc: -time-passes), "
                              "and save standard error"},
    .comparison = {.subjects_are_files = true,
                   .group = "report",
                   .leave_out = "wrapper",
                   .if_unpaired = RENAMING_ADVICE},
    .screen_needs = "report max_instance wrapper input instance_s " PRIVATE,
    .lay_out = lay_out,
};
