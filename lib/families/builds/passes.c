/* A row for each pass of each report. Reports are never added together, so a share is of its own report. */
#include "families/builds/passes.h"

#define CPU_TIME(user, system)                                                                                         \
    "CASE WHEN coalesce(r.user, r.system) NOT NULL THEN " user "ifnull(r.user, 0) + " system "ifnull(r.system, 0) END"

/* The time that --metric names. */
#define METRIC_TIME_SQL "iif(t.user OR t.system, " CPU_TIME("t.user * ", "t.system * ") ", r.wall)"

/* clang-format off */
static const struct column columns[] = {
    {.name = "report", .sql = "r.report", .unit = UNIT_TEXT, .help = "the title of its table"},
    {.name = "name", .sql = "r.name", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "the pass, without its #N; under --by input the file, and under --by template the set"},
    {.name = "count", .sql = "r.count", .unit = UNIT_COUNT, .help = "rows or events that were added up"},
    {.name = "wall_s", .sql = "r.wall / 1e9", .unit = UNIT_SECONDS, .label = "wall", .flags = COLUMN_ADDS,
     .help = "time by the clock, added up over files and threads"},
    {.name = "user_s", .sql = "r.user / 1e9", .unit = UNIT_SECONDS, .label = "user", .flags = COLUMN_ADDS,
     .help = "processor time in the compiler"},
    {.name = "system_s", .sql = "r.system / 1e9", .unit = UNIT_SECONDS, .label = "system", .flags = COLUMN_ADDS,
     .help = "processor time in the kernel"},
    {.name = "cpu_s", .sql = "(" CPU_TIME("", "") ") / 1e9", .unit = UNIT_SECONDS, .label = "CPU", .flags = COLUMN_ADDS,
     .help = "user_s + system_s"},
    {.name = "avg_s", .sql = "r.wall / 1e9 / r.count", .unit = UNIT_SECONDS, .label = "avg", .help = "wall_s / count"},
    {.name = "min_s", .sql = "r.min / 1e9", .unit = UNIT_SECONDS, .help = "the least wall time of one row"},
    {.name = "max_s", .sql = "r.max / 1e9", .unit = UNIT_SECONDS, .help = "the most wall time of one row"},
    {.name = "percent", .sql = "CASE WHEN NOT r.wrapper THEN " METRIC_TIME_SQL " * 100.0 / t.whole END",
     .unit = UNIT_PERCENT, .label = "share", .flags = COLUMN_ADDS | COLUMN_BAR,
     .help = "wall_s, or the column that --metric names, as a share of its report"},
    {.name = "max_instance", .sql = "CASE WHEN r.numbered THEN max(r.costliest, 1) END", .unit = UNIT_ID,
     .help = "the number of its costliest instance, if it has any"},
    {.name = "wrapper", .sql = "r.wrapper", .unit = UNIT_ID,
     .help = "1 if it contains other rows, and so has no share and is in no total"},
    {.name = "instance", .sql = "r.scope", .unit = UNIT_ID, .help = "under --by instance, its #N; the first is 1"},
    {.name = "phase", .sql = "r.scope", .unit = UNIT_TEXT, .help = "under --by phase, the Kotlin phase that ran it"},
    {.name = "input", .sql = "r.input", .unit = UNIT_TEXT, .flags = COLUMN_MOVABLE,
     .help = "under --by input and input-pass, the trace, the log, or the file that the log names"},
    {.name = "frontend_s", .sql = "r.front_end / 1e9", .unit = UNIT_SECONDS, .label = "front end", .flags = COLUMN_ADDS,
     .help = "under --by input, time by the clock for parsing and templates"},
    {.name = "backend_s", .sql = "r.back_end / 1e9", .unit = UNIT_SECONDS, .label = "back end", .flags = COLUMN_ADDS,
     .help = "under --by input, that for optimising and generating code"},
    {.name = "detail", .sql = "r.scope", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "under --by detail, the header, template or function; under --by template, the costliest instance"},
    {.name = "header", .sql = "r.header", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "under --by include and header, the file that is included"},
    {.name = "includer", .sql = "r.includer", .unit = UNIT_TEXT, .flags = COLUMN_PATH,
     .help = "the file that has the #include; under --by header, the one in which it costs most"},
    {.name = "includers", .sql = "r.includers", .unit = UNIT_COUNT,
     .help = "under --by header, how many files were the first to include it"},
    {.name = "in_system", .sql = "r.in_system", .unit = UNIT_ID,
     .help = "1 if the includer is a header of the system's or the compiler's"},
    {.name = "self_s", .sql = "r.self / 1e9", .unit = UNIT_SECONDS, .label = "self",
     .help = "wall_s less the headers that it includes, or the templates that it instantiates"},
    {.name = "chain", .sql = "r.chain", .unit = UNIT_TEXT,
     .help = "the includes from the source file to the header, where it took longest"},
    {.name = "metric_s", .sql = METRIC_TIME_SQL " / 1e9", .unit = UNIT_SECONDS, .flags = COLUMN_PRIVATE},
    {.name = "rank", .sql = "t.rank", .unit = UNIT_ID, .flags = COLUMN_PRIVATE},
    {.name = "nested", .sql = "t.nested", .unit = UNIT_ID, .flags = COLUMN_PRIVATE},
    {.name = "report_s", .sql = "t.total / 1e9", .unit = UNIT_SECONDS, .flags = COLUMN_PRIVATE},
    {.name = "threads_s", .sql = "t.thread_time / 1e9", .unit = UNIT_SECONDS, .flags = COLUMN_PRIVATE},
    {.name = "instance_s", .sql = "r.instance_wall / 1e9", .unit = UNIT_SECONDS, .flags = COLUMN_PRIVATE},
    {.name = "costliest", .unit = UNIT_TEXT, .flags = COLUMN_PRIVATE | COLUMN_RIGHT},
};

/* Joins a row's report as `t`. Rows that add up threads are a share of the threads' time. */
#define REPORT_WITH(whole)                                                                                             \
    " CROSS JOIN (SELECT *, " whole " whole FROM report LEFT JOIN report_measure USING (run, title)) t "               \
    "ON t.run = r.run AND t.title = r.report"
#define IN_REPORT REPORT_WITH("ifnull(thread_time, total)")

#define SUMS                                                                                                           \
    "sum(count) count, sum(wall) wall, sum(user) user, sum(system) system, min(min) min, max(max) max, "               \
    "run, id, report, name, wrapper"

/* Instances are added up first. The costliest is found by a text that sorts by time and ends in the number, since
 * SQLite can pick a row by its max() only in a query with no other. */
#define SCOPED_BY(scope, which)                                                                                        \
    "(SELECT " SUMS ", scope, max(instance) numbered, max(wall) instance_wall, "                                       \
    "0 + substr(max(printf('%020d%d', wall, instance)), 21) costliest FROM (SELECT " SUMS ", " scope " scope, "        \
    "instance FROM pass WHERE detail " which " GROUP BY run, id, scope, instance) GROUP BY run, id, scope) r" IN_REPORT

#define OF_TRACES(table, more) "(SELECT *, 0 wrapper, NULL user, NULL system" more " FROM " table ") r" IN_REPORT

#define FIGURES "count wall_s user_s system_s avg_s min_s max_s percent"
#define PRIVATE "metric_s rank nested report_s threads_s"
#define ORDERED "rank:asc,wrapper:asc,metric_s,name"
#define NEEDS_TRACES(what, key)                                                                                        \
    "it names no " what "; --by " key " needs traces of clang -ftime-trace that have some, and not a run that an older profkit stored"

static const struct grouping groupings[] = {
    {.from = SCOPED_BY("NULL", "IS NULL"), .shown = "report name " FIGURES " max_instance wrapper",
     .extra = "cpu_s " PRIVATE " instance_s costliest", .screen = "wall_s percent count costliest name",
     .sort = ORDERED, .rule = {.name = "name", .key = "report name", .value = "metric_s"}, .sql_view = "passes"},
    {.key = "instance", .from = SCOPED_BY("max(instance, 1)", "IS NULL"),
     .shown = "report name instance " FIGURES " wrapper", .extra = "cpu_s " PRIVATE,
     .screen = "wall_s percent count instance name", .sort = ORDERED ",instance:asc",
     .rule = {.name = "name instance", .key = "report name instance", .value = "metric_s"}},
    {.key = "phase", .from = SCOPED_BY("phase", "IS NULL"),
     .shown = "report phase name " FIGURES " max_instance wrapper", .extra = "cpu_s " PRIVATE " instance_s costliest",
     .screen = "wall_s percent count costliest phase name", .sort = ORDERED ",phase",
     .rule = {.name = "phase name", .key = "report phase name", .value = "metric_s"}},
    {.key = "input", .from = "(SELECT *, input name, 0 wrapper FROM file_total) r" REPORT_WITH("total"),
     .parts = PART_FILE_TOTALS, .details = DETAIL_FILES,
     .shown = "report input name wall_s percent wrapper", .extra = "frontend_s backend_s user_s system_s cpu_s " PRIVATE,
     .screen = "wall_s percent frontend_s backend_s name", .sort = ORDERED,
     .rule = {.name = "input", .key = "report input", .value = "metric_s"}},
    {.key = "input-pass", .from = "(SELECT * FROM file_pass WHERE detail IS NULL) r" IN_REPORT,
     .parts = PART_FILE_PASSES, .details = DETAIL_FILES,
     .shown = "report input name count wall_s user_s system_s percent wrapper", .extra = "cpu_s " PRIVATE,
     .screen = "wall_s percent count name input", .sort = ORDERED ",input",
     .rule = {.name = "input name", .key = "report input name", .value = "metric_s"}, .sql_view = "input_passes"},
    {.key = "detail", .from = SCOPED_BY("detail", "NOT NULL"), .parts = PART_DETAILS, .details = DETAIL_EVENTS,
     .shown = "report name detail " FIGURES " wrapper", .extra = PRIVATE,
     .screen = "wall_s percent count name detail", .sort = ORDERED ",detail",
     .rule = {.name = "name detail", .value = "metric_s", .is_source = true}, .sql_view = "details",
     .if_empty = "it names no header, template or function; --by detail needs the traces of clang -ftime-trace"},
    {.key = "include", .from = OF_TRACES("inclusion", ""), .parts = PART_INCLUDES, .details = DETAIL_EVENTS,
     .shown = "header includer count wall_s self_s percent in_system chain", .extra = PRIVATE,
     .screen = "wall_s percent self_s count chain", .sort = "in_system:asc,wall_s,header,includer",
     .rule = {.name = "includer header", .value = "metric_s", .between = " > ", .is_source = true},
     .sql_view = "includes",
     .if_empty = NEEDS_TRACES("header", "include")},
    {.key = "header", .from = OF_TRACES("header", ""), .parts = PART_INCLUDES, .details = DETAIL_EVENTS,
     .shown = "header includer includers count wall_s self_s percent chain", .extra = PRIVATE,
     .screen = "wall_s percent self_s count includers includer header", .sort = "wall_s,header",
     .rule = {.name = "header", .value = "metric_s", .is_source = true}, .sql_view = "headers",
     .if_empty = NEEDS_TRACES("header", "header")},
    {.key = "template", .from = OF_TRACES("template_set", ", instance scope"), .parts = PART_TEMPLATES,
     .details = DETAIL_EVENTS, .shown = "name count wall_s self_s percent", .extra = "detail " PRIVATE,
     .screen = "wall_s percent self_s count name", .sort = "wall_s,name",
     .rule = {.name = "name", .value = "metric_s", .is_source = true}, .sql_view = "templates",
     .if_empty = NEEDS_TRACES("instance of a template", "template")},
};
/* clang-format on */

const struct view passes_view = {
    .name = "passes",
    .summary = "compiler passes, from the timers of LLVM, GCC or rustc, or clang's traces",
    .examples = "passes compile.log\n"
                "passes compile.log --metric cpu_s\n"
                "passes build/ --by input --sort backend_s\n"
                "passes build/ --by include\n"
                "passes build/ --by template --input parser.cpp",
    .options = "task metric input",
    .part = PART_PASSES,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = passes_head,
    .if_empty = "its timer tables have no whole row; save all of the compiler's standard error",
    .requires = {.contents = CONTENT_PASSES,
                 .if_absent = "no pass timers; compile with -ftime-report or -ftime-trace (opt and llc: -time-passes), "
                              "and save standard error"},
    .optional_details = DETAIL_FILES,
    .comparison = {.subjects = SUBJECT_SOURCE,
                   .group = "report",
                   .leave_out = "wrapper",
                   .if_unpaired = RENAMING_ADVICE},
    .screen_needs = "report max_instance wrapper input instance_s user_s system_s cpu_s " PRIVATE,
    .lay_out = passes_lay_out,
};
