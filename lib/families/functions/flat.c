/* A row for each function, or for each file, object or line. */
#include "families/functions/functions.h"
#include "query/screen.h"
#include "table/figures.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "name", .sql = "r.name", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "the function; under --by file or object, that"},
    {.name = "self", .sql = IN_UNITS("r.self"), .unit = UNIT_COST, .flags = COLUMN_ADDS,
     .help = "cost in its own code"},
    {.name = "self_percent", .sql = OF_WHOLE("r.self"), .unit = UNIT_PERCENT, .label = "self%",
     .flags = COLUMN_ADDS | COLUMN_BAR,
     .help = "self as a share of the total"},
    {.name = "cumulative", .unit = UNIT_COST, .help = "self of this row and of those above it"},
    {.name = "inclusive", .sql = IN_UNITS("r.inclusive"), .unit = UNIT_COST, .label = "incl", .flags = COLUMN_ESTIMATE,
     .help = "cost with that of its callees, counted once"},
    {.name = "inclusive_percent", .sql = OF_WHOLE("r.inclusive"), .unit = UNIT_PERCENT, .label = "incl%",
     .flags = COLUMN_ESTIMATE,
     .help = "inclusive as a share of the total"},
    {.name = "calls", .sql = "r.calls", .unit = UNIT_COUNT,
     .help = "times it was called; for gprof's data, without self recursion"},
    {.name = "self_per_call", .sql = "r.self * 1.0 / b.scale / r.calls", .unit = UNIT_COST, .help = "self / calls"},
    {.name = "inclusive_per_call", .sql = "r.inclusive * 1.0 / b.scale / r.calls", .unit = UNIT_COST,
     .flags = COLUMN_ESTIMATE,
     .help = "inclusive / calls"},
    {.name = "unit", .sql = "b.unit", .unit = UNIT_TEXT, .help = "what the costs count"},
    {.name = "samples", .sql = "CASE WHEN b.tick > 1 THEN r.self * 1.0 / b.tick END", .unit = UNIT_COUNT,
     .help = "self in samples, where it was sampled at one rate"},
    {.name = "estimated", .sql = "r.estimated", .unit = UNIT_ID,
     .help = "1 if inclusive is an estimate or a lower bound"},
    {.name = "file", .sql = "r.file", .unit = UNIT_TEXT, .flags = COLUMN_PATH | COLUMN_MOVABLE,
     .help = "its source file"},
    {.name = "object", .sql = "r.object", .unit = UNIT_TEXT, .flags = COLUMN_PATH | COLUMN_MOVABLE,
     .help = "its executable or library"},
    {.name = "cycle", .sql = "r.cycle", .unit = UNIT_ID, .help = "the number of its cycle; 1 is the costliest"},
    {.name = "line", .sql = "r.line", .unit = UNIT_ID, .help = "its first line; under --by line, the line"},
    {.name = "overhead", .sql = "r.overhead", .unit = UNIT_ID, .help = "1 for the profiler's own code"},
    {.name = "functions", .sql = "r.functions", .unit = UNIT_COUNT, .help = "how many the file or object has"},
    {.name = "id", .sql = "r.id", .unit = UNIT_ID, .help = "tells functions of one name apart, within a run"},
};

#define GROUPED_BY(key)                                                                                                \
    "(SELECT run, min(id) id, " key ", " key " name, sum(self) self, sum(calls) calls, count(*) functions "            \
    "FROM function GROUP BY run, " key ") r" WITH_BASIS

#define GROUP(column)                                                                                                  \
    {.key = (column), .from = GROUPED_BY(column),                                                                      \
     .shown = "name self self_percent cumulative calls unit samples functions " column,                                \
     .screen = "self self_percent functions name", .sort = "self,name", .rule.name = (column), .rule.value = "self"}

static const struct grouping groupings[] = {
    {.from = UNDER_BASIS("function"),
     .shown = "name self self_percent cumulative inclusive inclusive_percent calls self_per_call inclusive_per_call "
              "unit samples estimated file object cycle",
     .extra = "line overhead id", .screen = "self self_percent inclusive_percent calls object name",
     .sort = "self,inclusive,calls,name", .rule.name = "name", .rule.value = "self",
     .rule.inclusive = "inclusive", .rule.by_stem = true, .sql_view = "functions"},
    GROUP("file"),
    GROUP("object"),
    {.key = "line", .from = "function_line r" WITH_BASIS, .parts = PART_LINES, .details = DETAIL_LINES,
     .shown = "name self self_percent cumulative unit samples file object line", .extra = "id",
     .screen = "self self_percent file line name", .sort = "self,file,line:asc,name",
     .rule.name = "name line", .rule.value = "self"},
};
/* clang-format on */

void head_profile(struct query *query)
{
    const struct facts *facts = query->facts;
    const struct input *first = facts_first_input(facts, CONTENT_PROFILE);
    struct span subject = facts_text(facts, first->subject), metric = facts_text(facts, query->basis.metric);
    struct text *heading = query_heading(query);
    if (!(first->flags & INPUT_HISTOGRAM)) {
        if (subject.len)
            text_printf(heading, "%.*s%s, ", subject.len > 60 ? 57 : (int)subject.len, subject.at,
                        subject.len > 60 ? "..." : "");
        figure_amount(heading, query_whole(query), query->table->unit);
        if (!span_is(metric, query->table->unit))
            text_printf(heading, " (%s)", metric.at);
        return;
    }
    if (subject.len && !heading->failed) {
        heading->len -= strlen(": ");
        text_printf(heading, " + %s: ", subject.at);
    }
    figure_amount(heading, query_whole(query), query->table->unit);
    if (query->basis.tick != UNKNOWN) {
        text_put(heading, " in ");
        figure_counted(heading, amount_share(query->basis.total, 1, query->basis.tick), "sample of ", "samples of ");
        figure_cost(heading, 1000 * (double)query->basis.tick / (double)query->basis.scale, "ms");
    }
    text_put(heading, span_is(facts_text(facts, first->producer), "android-ndk-profiler")
                          ? "; time in other shared libraries is not sampled"
                          : "; time in shared libraries is not sampled");
}

void explain_estimates(const struct query *query, pk_table *table)
{
    bool sampled = facts_input_flags(query->facts, CONTENT_PROFILE) & INPUT_HISTOGRAM;
    FOR_ROWS (row, table)
        if (row->estimated) {
            text_put(&table->footer, sampled ? "~ estimated from call counts, as if every call cost the same\n"
                                             : "~ an estimate; inside a cycle, a lower bound\n");
            return;
        }
}

/* A gmon.out is of one binary, whose name is kept out of its rows. */
static void name_unknown_groups(const struct query *query)
{
    const pk_table *table = query->table;
    const struct input *first = facts_first_input(query->facts, CONTENT_PROFILE);
    bool by_object = strcmp(query->grouping->key, "object") == 0, sampled = first->flags & INPUT_HISTOGRAM,
         known = false;
    FOR_ROWS (row, table) {
        known |= table_get(table, row, query->grouping->key).type != PK_UNKNOWN;
        if (table_get(table, row, "name").type == PK_UNKNOWN)
            table_set(table, row, "name", cell_text(span_of(by_object && sampled ? "[the binary]" : "[unknown]")));
    }
    if (!known && !by_object)
        note(query->options, "the profile has no source %ss; %s", query->grouping->key,
             sampled && !first->subject ? "give the gmon.out and its binary in place of gprof's text"
                                        : "build with -g");
}

static pk_error *head(struct query *query)
{
    head_profile(query);
    if (!(facts_input_flags(query->facts, CONTENT_PROFILE) & INPUT_HISTOGRAM) && !query->grouping->key) {
        text_put(&query->table->heading, ", ");
        figure_counted(&query->table->heading, (int64_t)query->all_rows, "function", "functions");
    }
    if (query->grouping->key)
        name_unknown_groups(query);
    return NULL;
}

static pk_error *lay_out(struct query *query)
{
    pk_table *table = query->table;
    bool has_calls = query->facts->arcs.len > 1 || (facts_input_flags(query->facts, CONTENT_PROFILE) & INPUT_HISTOGRAM);
    double overhead = 0;
    FOR_ROWS (row, table)
        if (cell_number(table_get(table, row, "overhead")) != 0) {
            row->suffix = "  [overhead]";
            overhead += cell_number(table_get(table, row, "self_percent"));
        }
    if (!has_calls && !query->grouping->key)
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
    .summary = "the cost of each function, in gmon.out, gprof's text or a Callgrind file",
    .examples = "flat gmon.out lib.so\n"
                "flat callgrind.out --by file\n"
                "flat callgrind.out --sort inclusive --top 20",
    .options = PROFILE_OPTIONS,
    .part = PART_FUNCTIONS,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = head,
    .if_empty =
        "the profile holds no cost and no call, so nothing ran while it was recorded; check the options that start and "
        "stop the recording (--toggle-collect, --instr-atstart), or that the code was built with -pg",
    .comparison = {.if_unpaired = INLINING_ADVICE, .rows_add = true, .names_value = true},
    .has_events = true,
    .always = "file object",
    .screen_needs = "estimated overhead",
    .lay_out = lay_out,
};
