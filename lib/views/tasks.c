/* A row for each task of a Gradle build. */
#include "table/figures.h"
#include "views/view.h"

/* clang-format off */
static const struct column columns[] = {
    {"task", "r.name", UNIT_TEXT, .flags = COLUMN_NAME, .help = "the task's path"},
    {"duration_ms", "r.duration / 1000000", UNIT_MS, "time", COLUMN_ADDS, .help = "how long it took"},
    {"outcome", "r.outcome", UNIT_TEXT, .help = "Gradle's own word; empty if it ran or failed"},
    {"project", "r.project", UNIT_TEXT, .help = "its project"},
    {"percent", OF_WHOLE("r.duration"), UNIT_PERCENT, "share", COLUMN_ADDS | COLUMN_BAR,
     .help = "duration_ms as a share of the sum of all tasks"},
    {"tasks", "r.tasks", UNIT_COUNT, .flags = COLUMN_ADDS, .help = "under --by, how many tasks the row has"},
    {"name", "r.name", UNIT_TEXT, .flags = COLUMN_NAME, .help = "under --by, the project or outcome"},
};

#define GROUP(key)                                                                                                     \
    {key, "(SELECT run, min(id) id, " key ", " key " name, sum(duration) duration, count(*) tasks FROM task "          \
          "GROUP BY run, " key ") r" WITH_BASIS(8),                                                                    \
     .shown = key " tasks duration_ms percent", .extra = "name", .screen = "duration_ms percent tasks name",           \
     .sort = "duration_ms,name", .diff_name = "name", .diff_value = "duration_ms"}

static const struct grouping groupings[] = {
    {NULL, "(SELECT run, id, name, project, outcome, sum(duration) duration FROM task "
           "GROUP BY run, id, instance, outcome) r" WITH_BASIS(8),
     .shown = "task duration_ms outcome project percent", .screen = "duration_ms percent outcome task",
     .sort = "duration_ms,task", .diff_name = "task", .diff_value = "duration_ms", .sql_view = "tasks"},
    GROUP("project"),
    GROUP("outcome"),
};
/* clang-format on */

/* The rows of Gradle's summary overlap and leave gaps, so they are listed and not added. */
static void add_summary(struct query *query, uint32_t input)
{
    const struct facts *facts = query->facts;
    struct text *heading = &query->table->heading;
    const char *separator = "\n";
    FOR_IDS (id, facts->wholes) {
        const struct whole *whole = &facts->wholes.at[id];
        struct span name = facts_text(facts, facts->metrics.at[whole->metric].name);
        if (whole->input != input || whole->total <= 0 || span_is(name, "Task Execution"))
            continue;
        text_printf(heading, "%s%s ", separator, name.at);
        figure_cost(heading, (double)whole->total / SECOND, "seconds");
        separator = ", ";
    }
}

static pk_error *head(struct query *query)
{
    const struct facts *facts = query->facts;
    const struct input *first = facts_first_input(facts, FAMILY_TASKS);
    struct text *heading = query_heading(query);
    int64_t tasks;
    TRY(db_value(query->profile->db, &tasks, "SELECT count(*) FROM (SELECT DISTINCT id, instance FROM task)"));
    if (query->table->inputs.len == 1 && facts_text(facts, first->subject).len)
        text_printf(heading, "%.80s; ", facts_text(facts, first->subject).at);
    figure_amount(heading, query_whole(query), "ms");
    text_put(heading, " in ");
    figure_counted(heading, tasks, "task", "tasks");
    if (query->table->inputs.len == 1 && first->elapsed != UNKNOWN) {
        text_put(heading,
                 first->elapsed < query->basis.total ? ", which overlap; the build took " : "; the build took ");
        figure_cost(heading, (double)first->elapsed / SECOND, "seconds");
        add_summary(query, (uint32_t)(first - facts->inputs.at));
    }
    FOR_ROWS (row, query->table)
        if (query->grouping->key && !cell_span(table_get(query->table, row, "name")).len)
            table_set(query->table, row, "name", cell_text(span_of("[ran]")));
    return NULL;
}

const struct view tasks_view = {
    "tasks",
    PART_TASKS,
    ALL_OF(columns),
    ALL_OF(groupings),
    head,
    .if_empty = "the report lists no task, so the build ran none; run Gradle with --profile and the name of a task"};
