#include "formats/kotlin/report.h"

#include "base/bounds.h"
#include "model/timeline.h"

#include <stdlib.h>

#define SAVE_AGAIN "copy it again from build/reports/kotlin-build/"

uint32_t kotlin_input(struct reading *reading, unsigned contents, int64_t tick)
{
    struct builder *builder = reading->builder;
    return builder_input(builder, (struct input){.path = builder_string(builder, reading->path),
                                                 .format = builder_string(builder, formats[FORMAT_KOTLIN_REPORT].name),
                                                 .contents = contents,
                                                 .tick = tick,
                                                 .elapsed = UNKNOWN});
}

/* The stages in which the phases of -Xprofile-phases run. */
static bool holds_back_end(struct span name)
{
    return span_among(name, "RUN_ENTRY_POINT NATIVE_IN_EXECUTOR CODE_GENERATION GENERATE") ||
           span_is(name, "Run entry point") || span_is(name, "Run native in executor") ||
           span_is(name, "Compiler code generation");
}

uint32_t kotlin_add_stage(struct builder *builder, struct stage stage)
{
    const struct facts *facts = builder_facts(builder);
    uint32_t flags = ITEM_STAGE | (holds_back_end(facts_text(facts, stage.name)) ? ITEM_BACK_END : 0U);
    uint32_t item = builder_item(builder, (struct item){.kind = ITEM_PHASE, .name = stage.name, .flags = flags});
    uint32_t node = builder_node(builder, (struct node){.input = stage.input, .parent = stage.parent, .item = item});
    builder_amount(builder, node, METRIC_TIME, stage.time);
    builder_sample(builder, builder_series(builder, item, stage.input, stage.task), stage.time / MILLISECOND);
    if (node_item(facts, stage.parent)->kind != ITEM_PHASE)
        builder_phases_whole(builder, stage.input, stage.time);
    return node;
}

/* Gathering */

void report_start(struct kotlin_report *report, struct reading *reading)
{
    *report = (struct kotlin_report){.reading = reading, .tick = MILLISECOND, .stated_total = UNKNOWN};
    builder_allocated(reading->builder, vec_extend(&report->metrics, 1));
}

static bool is_within_limit(struct kotlin_report *report)
{
    if (report->tasks.len + report->metrics.len > LIMIT_ITEMS)
        builder_fail(report->reading->builder,
                     errorf(PK_ERROR_INPUT, "more than the limit of %d tasks and metrics; report on a smaller build",
                            LIMIT_ITEMS));
    return !builder_failed(report->reading->builder);
}

struct report_task *report_add_task(struct kotlin_report *report)
{
    struct report_task task = {
        .start = UNKNOWN, .duration = UNKNOWN, .gc = UNKNOWN, .first_metric = (uint32_t)report->metrics.len};
    if (!is_within_limit(report) || !builder_allocated(report->reading->builder, vec_push(&report->tasks, task)))
        return NULL;
    return &report->tasks.at[report->tasks.len - 1];
}

bool is_whole_task_metric(struct span name)
{
    return span_is(name, "GRADLE_TASK") || span_is(name, "Total Gradle task time");
}

uint32_t report_add_metric(struct kotlin_report *report, struct span name, int64_t time)
{
    struct builder *builder = report->reading->builder;
    if (!report->tasks.len || !is_within_limit(report))
        return 0;
    struct report_task *task = &report->tasks.at[report->tasks.len - 1];
    if (is_whole_task_metric(name)) {
        task->duration = task->duration == UNKNOWN ? time : task->duration;
        builder_fits(builder, amount_add(&report->total, time));
        return 0;
    }
    struct report_metric metric = {.name = builder_text(builder, name), .time = time};
    return builder_allocated(builder, vec_push(&report->metrics, metric)) ? (uint32_t)report->metrics.len - 1 : 0;
}

void report_free(struct kotlin_report *report)
{
    vec_free(&report->tasks);
    vec_free(&report->metrics);
    text_free(&report->subject);
    text_free(&report->damage);
}

/* Giving it to the builder */

/* The catalogue's nesting is not containment. The task's action only hands the work to a worker, and any other metric
 * that is longer than its parent moves up too. */
static uint32_t container_of(const struct kotlin_report *report, const struct report_metric *metric)
{
    struct span name = facts_text(builder_facts(report->reading->builder), metric->name);
    if (span_is(name, "RUN_COMPILATION_IN_WORKER") || span_is(name, "Run compilation in Gradle worker"))
        return 0;
    uint32_t parent = metric->parent;
    while (parent && report->metrics.at[parent].time < metric->time - report->tick)
        parent = report->metrics.at[parent].parent;
    return parent;
}

static void add_task(struct kotlin_report *report, size_t position, int64_t first_start, struct task_list *tasks)
{
    const struct facts *facts = builder_facts(tasks->builder);
    const struct report_task *task = &report->tasks.at[position];
    struct span path = facts_text(facts, task->path);
    uint32_t node = task_list_add(
        tasks, (struct task){.name = path,
                             .outcome = facts_text(facts, task->outcome),
                             .project = gradle_project(path),
                             .duration = task->duration,
                             .start = first_start == UNKNOWN ? 0 : (task->start - first_start) * MILLISECOND,
                             .stamp = UNKNOWN});
    task_list_remark(tasks, (struct task_remarks){.node = node, .reason = task->reason, .gc = task->gc});
    size_t end = position + 1 < report->tasks.len ? task[1].first_metric : report->metrics.len;
    for (size_t id = task->first_metric; id < end && !builder_failed(tasks->builder); id++) {
        struct report_metric *metric = &report->metrics.at[id];
        metric->parent = container_of(report, metric);
        metric->node = kotlin_add_stage(
            tasks->builder, (struct stage){.input = tasks->input,
                                           .task = facts->nodes.at[node].item,
                                           .parent = metric->parent ? report->metrics.at[metric->parent].node : node,
                                           .name = metric->name,
                                           .time = metric->time});
    }
}

static bool is_complete(const struct report_task *task)
{
    return task->path && task->duration != UNKNOWN && task->duration <= LONGEST_BUILD_MS * MILLISECOND;
}

/* UNKNOWN unless every task says when it started. */
static int64_t find_first_start(const struct kotlin_report *report)
{
    int64_t first = INT64_MAX, last = 0;
    for (const struct report_task *task = report->tasks.at; task != report->tasks.at + report->tasks.len; task++)
        if (is_complete(task)) {
            first = amount_min(first, task->start);
            last = amount_max(last, task->start);
        }
    return first == UNKNOWN || last - first > LONGEST_BUILD_MS ? UNKNOWN : first;
}

static void check_report(struct kotlin_report *report, size_t complete, uint32_t input)
{
    struct builder *builder = report->reading->builder;
    const char *path = report->reading->path;
    int64_t rounding = (int64_t)(report->tasks.len + 1) * report->tick / 2;
    if (report->failed)
        builder_gap(builder, input, GAP_FAILED);
    if (report->damage.len)
        builder_warn(builder, input, "%s%s, so tasks or their times are missing; " SAVE_AGAIN, path,
                     text_string(&report->damage));
    else if (complete < report->tasks.len)
        builder_warn(builder, input, "%s: %zu of its tasks have no name or no time, and are left out; " SAVE_AGAIN,
                     path, report->tasks.len - complete);
    else if (report->stated_total != UNKNOWN && llabs(report->stated_total - report->total) > rounding)
        builder_contradiction(builder, input,
                              "%s: its tasks add up to %" PRId64 " ms, but it states %" PRId64
                              " ms, so it is cut short or was edited; " SAVE_AGAIN,
                              path, report->total / MILLISECOND, report->stated_total / MILLISECOND);
}

pk_error *report_finish(struct kotlin_report *report)
{
    struct reading *reading = report->reading;
    size_t complete = 0;
    for (size_t i = 0; i < report->tasks.len; i++)
        complete += is_complete(&report->tasks.at[i]);
    TRY_ALLOC(!report->damage.failed && !report->subject.failed);
    if (!complete && (report->damage.len || report->stated_total > 0))
        return errorf(PK_ERROR_INPUT, "%s%s, before its first task; " SAVE_AGAIN, reading->path,
                      report->damage.len ? text_string(&report->damage) : ": the report is cut short");
    if (!complete) {
        reading->hint = "the Kotlin build report lists no task; run a build that has some";
        return NULL;
    }
    int64_t first_start = find_first_start(report);
    unsigned contents = CONTENT_TASKS | CONTENT_PHASES | (first_start == UNKNOWN ? 0U : CONTENT_TIMELINE);
    AUTO(task_list_free)
    struct task_list tasks = {.builder = reading->builder, .input = kotlin_input(reading, contents, report->tick)};
    if (report->subject.len)
        builder_describe(reading->builder, tasks.input,
                         (struct input){.subject = builder_text(reading->builder, text_span(&report->subject))});
    for (size_t i = 0; i < report->tasks.len && !builder_failed(reading->builder); i++)
        if (is_complete(&report->tasks.at[i]))
            add_task(report, i, first_start, &tasks);
    task_list_finish(&tasks, NULL, complete);
    check_report(report, complete, tasks.input);
    return error_at(builder_check(reading->builder), "%s", reading->path);
}
