/* A row for each function, or for each file, object, line, thread, process or part. */
#include "families/functions/functions.h"
#include "query/screen.h"
#include "table/figures.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "name", .sql = "r.name", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "the function; under --by file, object, thread, process or part, that"},
    {.name = "self", .sql = IN_UNITS("r.self"), .unit = UNIT_COST, .flags = COLUMN_ADDS,
     .help = "cost in its own code"},
    {.name = "self_percent", .sql = OF_WHOLE("r.self"), .unit = UNIT_PERCENT, .label = "self%",
     .flags = COLUMN_ADDS | COLUMN_BAR, .help = "self as a share of the total"},
    {.name = "cumulative", .unit = UNIT_COST, .help = "self of this row and of those above it"},
    {.name = "inclusive", .sql = IN_UNITS("r.inclusive"), .unit = UNIT_COST, .label = "incl", .flags = COLUMN_ESTIMATE,
     .help = "cost with that of its callees, counted once"},
    {.name = "inclusive_percent", .sql = OF_WHOLE("r.inclusive"), .unit = UNIT_PERCENT, .label = "incl%",
     .flags = COLUMN_ESTIMATE, .help = "inclusive as a share of the total"},
    {.name = "calls", .sql = "r.calls", .unit = UNIT_COUNT,
     .help = "times it was called; for gprof's data, without self recursion"},
    {.name = "self_per_call", .sql = "r.self * 1.0 / b.scale / r.calls", .unit = UNIT_COST, .help = "self / calls"},
    {.name = "inclusive_per_call", .sql = "r.inclusive * 1.0 / b.scale / r.calls", .unit = UNIT_COST,
     .flags = COLUMN_ESTIMATE, .help = "inclusive / calls"},
    {.name = "unit", .sql = "b.unit", .unit = UNIT_TEXT, .help = "what the costs count"},
    {.name = "samples", .sql = "coalesce(r.samples, CASE WHEN b.tick > 1 THEN r.self * 1.0 / b.tick END)",
     .unit = UNIT_COUNT, .help = "the samples in its own code, where they are known"},
    {.name = "estimated", .sql = "r.estimated", .unit = UNIT_ID,
     .help = "1 if inclusive is an estimate or a lower bound; under --by line, if callees or the line is one"},
    {.name = "file", .sql = "r.file", .unit = UNIT_TEXT, .flags = COLUMN_PATH | COLUMN_MOVABLE,
     .help = "its source file"},
    {.name = "object", .sql = "r.object", .unit = UNIT_TEXT, .flags = COLUMN_PATH | COLUMN_MOVABLE,
     .help = "its executable or library"},
    {.name = "cycle", .sql = "r.cycle", .unit = UNIT_ID, .help = "the number of its cycle; 1 is the costliest"},
    {.name = "line", .sql = "r.line", .unit = UNIT_ID, .help = "its first line; under --by line, the line"},
    {.name = "callees", .sql = IN_UNITS("r.callees"), .unit = UNIT_COST, .flags = COLUMN_ESTIMATE,
     .help = "the cost of the calls that the line makes"},
    {.name = "callees_percent", .sql = OF_WHOLE("r.callees"), .unit = UNIT_PERCENT, .label = "callees%",
     .flags = COLUMN_ESTIMATE, .help = "callees as a share of the total"},
    {.name = "callee", .sql = "r.callee", .unit = UNIT_TEXT, .help = "the costliest function that the line calls"},
    {.name = "overhead", .sql = "r.overhead", .unit = UNIT_ID, .help = "1 for the profiler's own code"},
    {.name = "functions", .sql = "r.functions", .unit = UNIT_COUNT, .help = "how many the file or object has"},
    {.name = "thread", .sql = "r.thread", .unit = UNIT_TEXT, .help = "the last name that the thread had"},
    {.name = "tid", .sql = "r.tid", .unit = UNIT_ID, .help = "the thread's id"},
    {.name = "process", .sql = "r.process", .unit = UNIT_TEXT, .help = "the last name that the process had"},
    {.name = "pid", .sql = "r.pid", .unit = UNIT_ID, .help = "the process's id"},
    {.name = "threads", .sql = "r.threads", .unit = UNIT_COUNT, .help = "how many of the process's threads have a cost"},
    {.name = "part", .sql = "r.part", .unit = UNIT_ID, .help = "the number of Callgrind's dump"},
    {.name = "trigger", .sql = "r.reason", .unit = UNIT_TEXT, .help = "what caused the dump"},
    {.name = "id", .sql = "r.id", .unit = UNIT_ID, .help = "tells functions of one name apart, within a run"},
};

/* The outer test is made once, and spares a profile of calls a search for each function. */
#define FUNCTIONS                                                                                                      \
    "(SELECT *, CASE WHEN EXISTS (SELECT 1 FROM function_samples) THEN "                                               \
    "(SELECT samples FROM function_samples s WHERE s.run = f.run AND s.id = f.id) END samples FROM function f)"

#define LINES                                                                                                          \
    "(SELECT run, id, name, object, file, line, self, samples, callees, callee, estimated FROM calling_line UNION ALL " \
    "SELECT run, id, name, object, file, line, self, NULL, NULL, NULL, NULL FROM function_line)"

#define SUMS "SELECT run, min(id) id, sum(self) self, sum(samples) samples, "

#define GROUP(column)                                                                                                  \
    {.key = (column),                                                                                                  \
     .from = "(" SUMS column ", " column " name, sum(calls) calls, count(*) functions FROM " FUNCTIONS                 \
             " GROUP BY run, " column ") r" WITH_BASIS,                                                                \
     .shown = "name self self_percent cumulative calls unit samples functions " column,                                \
     .screen = "self self_percent functions name", .sort = "self,name", .rule = {.name = (column), .value = "self"}}

#define NO_THREADS "no threads are known; record with perf, simpleperf or Callgrind's --separate-threads=yes, and " \
                   "import again a run that an earlier release stored"

static const struct grouping groupings[] = {
    {.from = UNDER_BASIS(FUNCTIONS),
     .shown = "name self self_percent cumulative inclusive inclusive_percent calls self_per_call inclusive_per_call "
              "unit samples estimated file object cycle",
     .extra = "line overhead id", .screen = "self self_percent inclusive_percent calls object name",
     .sort = "self,inclusive,calls,name",
     .rule = {.name = "name", .value = "self", .inclusive = "inclusive", .by_stem = true}, .sql_view = "functions"},
    GROUP("file"),
    GROUP("object"),
    {.key = "line", .from = LINES " r" WITH_BASIS, .parts = PART_LINES, .details = DETAIL_LINES,
     .shown = "name self self_percent cumulative unit samples file object line",
     .extra = "callees callees_percent callee estimated id",
     .screen = "self self_percent callees file line name", .sort = "self,file,line:asc,name",
     .rule = {.name = "name line", .value = "self", .skips_zero = true}, .sql_view = "lines"},
    {.key = "thread", .parts = PART_THREADS,
     .from = "(" SUMS "thread name, thread, tid, max(process) process, pid FROM thread_total "
             "GROUP BY run, thread, tid, pid) r" WITH_BASIS,
     .shown = "name self self_percent cumulative unit samples thread tid process pid",
     .screen = "self self_percent samples tid name", .sort = "self,name,tid:asc",
     .rule = {.name = "thread", .value = "self"}, .if_empty = NO_THREADS, .sql_view = "threads"},
    {.key = "process", .parts = PART_THREADS,
     .from = "(" SUMS "process name, process, pid, count(*) threads FROM thread_total "
             "GROUP BY run, process, pid) r" WITH_BASIS,
     .shown = "name self self_percent cumulative unit samples process pid threads",
     .screen = "self self_percent samples threads pid name", .sort = "self,name,pid:asc",
     .rule = {.name = "process", .value = "self"},
     .if_empty = "the profile does not tell processes apart; perf, simpleperf and Callgrind do"},
    {.key = "part", .parts = PART_THREADS,
     .from = "(SELECT run, min(id) id, sum(self) self, name, part, max(thread) thread, tid, pid, max(reason) reason "
             "FROM part_total GROUP BY run, name, part, tid, pid) r" WITH_BASIS,
     .shown = "name self self_percent cumulative unit part thread tid pid trigger",
     .screen = "self self_percent trigger name", .sort = "self,part:asc,name",
     .rule = {.name = "name", .value = "self"},
     .if_empty = "the profile has no parts; Callgrind writes one at each dump (--dump-every-bb, callgrind_control -d)"},
};
/* clang-format on */

/* A gmon.out is of one binary, whose name is kept out of its rows. */
static void name_unknown_groups(const struct query *query)
{
    const pk_table *table = query->table;
    const struct input *first = facts_first_input(query->facts, CONTENT_PROFILE);
    bool by_object = strcmp(query->grouping->key, "object") == 0, known = false;
    bool histogram = first->flags & INPUT_HISTOGRAM;
    FOR_ROWS (row, table) {
        known |= table_get(table, row, query->grouping->key).type != PK_UNKNOWN;
        if (table_get(table, row, "name").type == PK_UNKNOWN)
            table_set(table, row, "name", cell_text(span_of(by_object && histogram ? "[the binary]" : "[unknown]")));
    }
    if (!known && !by_object)
        note(query->options, "the profile has no source %ss; %s", query->grouping->key,
             histogram && !first->subject ? "give the gmon.out and its binary in place of gprof's text"
                                          : "build with -g");
}

static bool is_histogram(const struct query *query)
{
    return facts_input_flags(query->facts, CONTENT_PROFILE) & INPUT_HISTOGRAM;
}

static pk_error *head(struct query *query)
{
    TRY(head_profile(query));
    if (!is_histogram(query) && !query_is_of_stacks(query) && !query->grouping->key) {
        text_put(&query->table->heading, ", ");
        figure_counted(&query->table->heading, (int64_t)query->all_rows, "function", "functions");
    }
    if (query->grouping->key && !(query->grouping->parts & PART_THREADS))
        name_unknown_groups(query);
    if (query->grouping->parts & PART_LINES)
        note_line_estimates(query);
    return NULL;
}

/* Most lines call nothing, and a column of zeros would hide those that do. */
static void lay_out_lines(struct query *query)
{
    pk_table *table = query->table;
    FOR_ROWS (row, table)
        if (cell_number(table_get(table, row, "callees")) == 0)
            table_set(table, row, "callees", (struct cell){0});
    screen_columns(table, query->grouping->screen, query->top);
    screen_rows(table, query->top);
    explain_line_estimates(query, "callees");
}

static pk_error *lay_out(struct query *query)
{
    pk_table *table = query->table;
    bool has_calls = facts_have_callers(query->facts) || is_histogram(query);
    double overhead = 0;
    if (query->grouping->parts & PART_LINES) {
        lay_out_lines(query);
        return NULL;
    }
    FOR_ROWS (row, table)
        if (cell_number(table_get(table, row, "overhead")) != 0) {
            row->suffix = "  [overhead]";
            overhead += cell_number(table_get(table, row, "self_percent"));
        }
    if (query->added_columns && !query->grouping->key)
        screen_columns(table, "self self_percent name", query->top);
    else if (!has_calls && !query->grouping->key && !query_is_of_stacks(query))
        screen_columns(table, "self self_percent file name", query->top);
    screen_rows(table, query->top);
    if (has_calls)
        explain_estimates(query, table);
    if (overhead > 0)
        text_printf(&table->footer, "[overhead] is the profiler's own code, %.1f%% here; --no-overhead takes it out\n",
                    overhead);
    return NULL;
}

const struct view flat_view = {
    .name = "flat",
    .summary = "the cost of each function, in a profile of a running program",
    .examples = "flat perf.data --by thread\n"
                "flat gmon.out lib.so\n"
                "flat callgrind.out --sort inclusive --top 20\n"
                "flat callgrind.out --also D1mr,D1_miss_rate --hide-file '^/usr/'",
    .options = PROFILE_OPTIONS " also",
    .part = PART_FUNCTIONS,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .add_columns = also_add_columns,
    .fill = also_fill,
    .head = head,
    .if_empty = "the profile holds no cost and no call, so nothing ran while it was recorded; check the options that "
                "start and stop the recording (--toggle-collect, --instr-atstart), or that the code was built with -pg",
    .comparison = {.if_unpaired = INLINING_ADVICE, .rows_add = true, .names_value = true, .samples = query_samples},
    .has_events = true,
    .always = "file object estimated",
    .screen_needs = "overhead",
    .lay_out = lay_out,
};
