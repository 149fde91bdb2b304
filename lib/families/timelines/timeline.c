/* A row for each task, by its start. */
#include "families/timelines/timelines.h"
#include "table/figures.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "task", .sql = "r.name", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "a Gradle task's path, or the first output of a Ninja step"},
    {.name = "start_ms", .sql = "r.start / 1000000", .unit = UNIT_MS, .label = "start",
     .help = "when it started, from the start of the first task"},
    {.name = "duration_ms", .sql = "r.duration / 1000000", .unit = UNIT_MS, .label = "duration",
     .help = "how long it took"},
    {.name = "outcome", .sql = "r.outcome", .unit = UNIT_TEXT,
     .help = "FAILED, or Gradle's word for why it did not run; empty if it ran"},
    {.name = "lane", .sql = "r.lane", .unit = UNIT_ID, .help = "from 1; the tasks of one lane do not overlap"},
    {.name = "weighted_ms", .sql = "(r.weighted + 500) / 1000 / 1e3", .unit = UNIT_MS, .label = "of clock",
     .flags = COLUMN_ADDS, .help = "its part of the clock, when each moment is shared by the tasks that ran in it"},
    {.name = "critical", .sql = "r.critical", .unit = UNIT_ID,
     .help = "1 on the chain of dependencies with the greatest sum of durations"},
    {.name = "slack_ms", .sql = "r.slack / 1000000", .unit = UNIT_MS, .label = "slack",
     .help = "how much longer it could take without making a longer chain"},
    {.name = "percent", .sql = OF_WHOLE("r.weighted"), .unit = UNIT_PERCENT, .label = "share", .flags = COLUMN_ADDS,
     .help = "weighted_ms as a share of the time by the clock"},
    {.name = "ready_ms", .sql = "r.ready / 1000000", .unit = UNIT_MS, .label = "ready",
     .help = "when the last task that it depends on ended; from then until start_ms it waited for a worker"},
    {.name = "waits_for", .sql = "r.waits_for", .unit = UNIT_TEXT, .help = "that last task"},
    {.name = "reason", .sql = "r.reason", .unit = UNIT_TEXT, .flags = COLUMN_VERBATIM,
     .help = "why Gradle ran it, or why Kotlin compiled everything again"},
    {.name = "uncached_reason", .sql = "r.uncached", .unit = UNIT_TEXT,
     .help = "why Gradle's build cache could not hold it"},
    {.name = "gc_ms", .sql = "r.gc / 1000000", .unit = UNIT_MS, .help = "the Kotlin compiler's garbage collection"},
    {.name = "input", .sql = "r.input", .unit = UNIT_TEXT, .help = "the log or trace that it is from"},
    {.name = "id", .sql = "r.id", .unit = UNIT_ID, .help = "its number in a graph"},
    {.name = "importance", .sql = "(r.weighted / 1e6) + coalesce(r.critical, 0) * (r.duration / 1e6)",
     .unit = UNIT_NUMBER, .flags = COLUMN_PRIVATE},
    {.name = "chart", .unit = UNIT_TEXT, .flags = COLUMN_PRIVATE | COLUMN_VERBATIM},
};

static const struct grouping groupings[] = {
    {.from = UNDER_BASIS("scheduled"),
     .shown = "task start_ms duration_ms outcome lane weighted_ms critical slack_ms",
     .extra = "percent ready_ms waits_for reason uncached_reason gc_ms input id importance chart",
     .screen = "start_ms duration_ms weighted_ms slack_ms task", .sort = "start_ms:asc,task",
     .rule.name = "task", .rule.value = "duration_ms", .rule.outcome = "outcome", .sql_view = "timeline"},
};
/* clang-format on */

/* A warning has said why, if a graph was given and not used. */
void note_no_dependencies(const struct facts *facts, const pk_options *options)
{
    if (!(facts_gaps(facts, CONTENT_TIMELINE) & GAPS_OF_DAMAGE))
        note(options,
             "without dependencies there is no critical path; for Ninja, save 'ninja -t graph > graph.dot' and "
             "name that file too, and for Gradle 7 or later give the trace of "
             "-Dorg.gradle.internal.operations.trace");
}

static void add_tasks_that_ran(struct text *text, const struct clock_total_row *totals)
{
    if (totals->ran < totals->known) {
        figure_count(text, totals->ran);
        text_put(text, " of ");
    }
    figure_counted(text, totals->known, "task", "tasks");
    text_put(text, " ran");
}

/* What the build was: in part avoided, failed, held up, or slow to start. */
static void add_circumstances(const struct query *query, const struct clock_total_row *totals, struct text *heading)
{
    AUTO(text_free) struct text line = {0};
    if (facts_gaps(query->facts, CONTENT_TIMELINE) & GAP_FAILED)
        text_put(&line, "the build failed");
    if (totals->ran < totals->known) {
        text_separate(&line, "; ");
        add_tasks_that_ran(&line, totals);
    }
    if (totals->path != UNKNOWN && totals->span - totals->path > totals->span / 10) {
        text_separate(&line, "; ");
        text_put(&line, "waiting for workers or locks added ");
        add_time(&line, totals->span - totals->path);
    }
    if (totals->before_first > 0) {
        text_separate(&line, "; ");
        add_time(&line, totals->before_first);
        text_put(&line, " more went by before the first task");
    }
    if (totals->path == UNKNOWN && totals->span - totals->busy > totals->span / 10) {
        text_separate(&line, "; ");
        text_put(&line, "no task was running for ");
        add_time(&line, totals->span - totals->busy);
    }
    if (line.len)
        text_char(heading, HEADING_BREAK);
    text_add(heading, text_span(&line));
    heading->failed |= line.failed;
}

static pk_error *head(struct query *query)
{
    struct clock_total_row totals;
    TRY(query_clock_totals(query, &totals));
    struct text *heading = query_heading(query);
    add_time(heading, totals.span);
    text_put(heading, " by the clock for ");
    add_time(heading, totals.work);
    text_put(heading, " of work in ");
    figure_counted(heading, totals.tasks, "task", "tasks");
    if (totals.span > 0 && totals.tasks > 1)
        text_printf(heading, ", %.1f at a time", (double)totals.work / (double)totals.span);
    if (totals.path != UNKNOWN) {
        text_printf(heading, "%ccritical path (*) ", HEADING_BREAK);
        add_time(heading, totals.path);
        text_put(heading, ": no number of cores makes this build shorter than that");
    } else {
        note_no_dependencies(query->facts, query->options);
    }
    add_circumstances(query, &totals, heading);
    if (totals.builds > 1)
        note(query->options, "the inputs are several builds, which are laid end to end; name one to see it alone");
    return NULL;
}

struct dated_row {
    struct row *row;
    int64_t start;
    const char *task;
};

static int by_start(const void *a, const void *b)
{
    const struct dated_row *left = a, *right = b;
    return left->start != right->start ? ORDER(left->start, right->start) : strcmp(left->task, right->task);
}

/* The rows that cost the clock most were chosen, and are now put in the order of time. */
static pk_error *finish(struct query *query)
{
    pk_table *table = query->table;
    if (query->options->sort || (!query->options->screen && query->options->top == NOT_GIVEN))
        return NULL;
    struct dated_row *rows = arena_array(&table->arena, query->top + 1, struct dated_row);
    TRY_ALLOC(rows);
    for (size_t i = 0; i < query->top; i++)
        rows[i] = (struct dated_row){.row = table->rows.at[i],
                                     .start = table_get(table, table->rows.at[i], "start_ms").integer,
                                     .task = cell_span(table_get(table, table->rows.at[i], "task")).at};
    array_sort(rows, query->top, sizeof *rows, by_start);
    for (size_t i = 0; i < query->top; i++)
        table->rows.at[i] = rows[i].row;
    return NULL;
}

const struct view timeline_view = {
    .name = "timeline",
    .summary = "when each task of a build ran, and its critical path",
    .examples = "timeline build graph.dot\n"
                "timeline trace-log.txt --where 'critical = 1'",
    .options = "",
    .part = PART_TIMELINE,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = head,
    .if_empty = "no task ended; let the build end, and give its log or trace again",
    .comparison = {.tells_other_totals = true,
                   .also_shown = "old_outcome new_outcome",
                   .needs_same_tasks = true,
                   .tasks_run = count_tasks_run},
    .always = "start_ms",
    .screen_needs = "critical outcome chart",
    .screen_sort = "importance,task",
    .finish = finish,
    .lay_out = lay_out_timeline,
};
