/* A row for each task of a Gradle build, or step of a Ninja build. */
#include "families/builds/builds.h"
#include "table/figures.h"

#define REMARK(value)                                                                                                  \
    "(SELECT " value " FROM task_detail m WHERE m.run = r.run AND m.id = r.id AND m.instance = r.instance "            \
    "AND m.outcome IS r.outcome)"

/* clang-format off */
static const struct column columns[] = {
    {.name = "task", .sql = "r.name", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "a Gradle task's path, or a Ninja step's first output"},
    {.name = "duration_ms", .sql = "r.duration / 1000000", .unit = UNIT_MS, .label = "time", .flags = COLUMN_ADDS,
     .help = "how long it took"},
    {.name = "outcome", .sql = "r.outcome", .unit = UNIT_TEXT, .help = "Gradle's own word; empty if it ran, and on its page also if it failed"},
    {.name = "project", .sql = "r.project", .unit = UNIT_TEXT, .help = "its project"},
    {.name = "percent", .sql = OF_WHOLE("r.duration"), .unit = UNIT_PERCENT, .label = "share",
     .flags = COLUMN_ADDS | COLUMN_BAR,
     .help = "duration_ms as a share of the sum of all tasks"},
    {.name = "tasks", .sql = "r.tasks", .unit = UNIT_COUNT, .flags = COLUMN_ADDS,
     .help = "under --by, how many tasks the row has"},
    {.name = "name", .sql = "r.name", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "under --by, the project or outcome"},
    {.name = "reason", .sql = REMARK("reason"), .unit = UNIT_TEXT, .flags = COLUMN_VERBATIM,
     .help = "why Gradle ran it, or why Kotlin compiled everything again"},
    {.name = "uncached_reason", .sql = REMARK("uncached"), .unit = UNIT_TEXT,
     .help = "why Gradle's build cache could not hold it"},
    {.name = "gc_ms", .sql = REMARK("sum(gc) / 1000000"), .unit = UNIT_MS,
     .help = "the Kotlin compiler's garbage collection"},
};

#define GROUP(column)                                                                                                  \
    {.key = (column),                                                                                                  \
     .from = "(SELECT run, min(id) id, " column ", " column " name, sum(duration) duration, count(*) tasks FROM task " \
          "GROUP BY run, " column ") r" WITH_BASIS,                                                                    \
     .shown = column " tasks duration_ms percent", .extra = "name", .screen = "duration_ms percent tasks name",        \
     .sort = "duration_ms,name", .rule.name = "name", .rule.value = "duration_ms"}

static const struct grouping groupings[] = {
    {.from = "(SELECT run, id, instance, name, project, outcome, sum(duration) duration FROM task "
           "GROUP BY run, id, instance, outcome) r" WITH_BASIS,
     .shown = "task duration_ms outcome project percent", .extra = "reason uncached_reason gc_ms",
     .screen = "duration_ms percent outcome task",
     .sort = "duration_ms,task", .rule.name = "task", .rule.value = "duration_ms", .rule.outcome = "outcome",
     .sql_view = "tasks"},
    GROUP("project"),
    GROUP("outcome"),
};
/* clang-format on */

/* The rows of Gradle's summary overlap and leave gaps, so they are listed and not added. */
static void add_summary(struct query *query, uint32_t input)
{
    const struct facts *facts = query->facts;
    struct text *heading = &query->table->heading;
    size_t told = 0;
    FOR_IDS (id, facts->wholes) {
        const struct whole *whole = &facts->wholes.at[id];
        struct span name = facts_text(facts, facts->metrics.at[whole->metric].name);
        if (whole->input != input || whole->total <= 0 || span_is(name, TASKS_WHOLE) ||
            facts->metrics.at[whole->metric].content != CONTENT_TASKS)
            continue;
        if (told++)
            text_put(heading, ", ");
        else
            text_char(heading, HEADING_BREAK);
        text_printf(heading, "%s ", name.at);
        figure_cost(heading, (double)whole->total / SECOND, "seconds");
    }
}

static pk_error *head(struct query *query)
{
    const struct facts *facts = query->facts;
    struct task_inputs inputs;
    TRY(find_task_inputs(query, &inputs));
    const struct input *first = &facts->inputs.at[inputs.first];
    struct text *heading = query_heading(query);
    int64_t tasks;
    TRY(db_value(query->profile->db, &tasks, "SELECT count(*) FROM (SELECT DISTINCT id, instance FROM task)"));
    if (inputs.count == 1 && facts_text(facts, first->subject).len)
        text_printf(heading, "%.80s; ", facts_text(facts, first->subject).at);
    figure_amount(heading, query_whole(query), "ms");
    text_put(heading, " in ");
    figure_counted(heading, tasks, "task", "tasks");
    if (inputs.count == 1 && first->elapsed != UNKNOWN) {
        text_put(heading,
                 first->elapsed < query->basis.total ? ", which overlap; the build took " : "; the build took ");
        figure_cost(heading, (double)first->elapsed / SECOND, "seconds");
        add_summary(query, inputs.first);
    }
    FOR_ROWS (row, query->table)
        if (query->grouping->key && !cell_span(table_get(query->table, row, "name")).len)
            table_set(query->table, row, "name",
                      cell_text(span_of(strcmp(query->grouping->key, "outcome") == 0 ? "[ran]" : "[no project]")));
    return NULL;
}

const struct view tasks_view = {
    .name = "tasks",
    .summary = "the tasks of a Gradle build, or the steps of a Ninja build",
    .examples = "tasks profile.html\n"
                "tasks profile.html --by project",
    .options = "",
    .part = PART_TASKS,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = head,
    .if_empty = "the report lists no task, so the build ran none; run Gradle with --profile and the name of a task",
    .requires = {.contents = CONTENT_TASKS,
                 .if_absent = "no Gradle tasks or Ninja steps; run Gradle with --profile and give the page in "
                              "build/reports/profile/, or give a .ninja_log"},
    .comparison = {.tells_other_totals = true, .rows_add = true, .tasks_run = count_tasks_run},
};
