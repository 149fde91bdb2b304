/* kotlin.build.report.output=json. A map of metrics is {"KEY": N} up to Kotlin 2.2, and from 2.3 it is
 * [[{"name": "KEY", "parent": {"name": ...}}, N]]. */
#include "base/bounds.h"
#include "formats/json.h"
#include "formats/kotlin/forms.h"
#include "formats/kotlin/report.h"

/* {"buildOperationRecord": [{"buildMetrics": {"buildTimes": {"buildTimesNs": [[{ */
enum { SECTION_DEPTH = 2, TASK_DEPTH, MAP_DEPTH = 6, PAIR_DEPTH, METRIC_DEPTH };

/* The sums over the build have their maps this much higher. */
enum { SUMS_ARE_HIGHER_BY = 2 };

/* What is known of a metric's key, by its id among the facts' strings. */
struct key {
    text_id name, parent;
    uint32_t metric; /* its latest, in the report */
};

struct json_reader {
    struct kotlin_report report;
    struct builder *builder;
    enum { IN_OTHER, IN_PARAMETERS, IN_FAILURES, IN_TASKS, IN_SUMS } section;
    enum { MAP_OTHER, MAP_TIMES, MAP_SIZES, MAP_ATTRIBUTES } map;
    bool in_task;
    text_id names[LIMIT_NESTING + SUMS_ARE_HIGHER_BY + 2]; /* by depth: a pair's metric, and its ancestors */
    SET(struct key, 1) keys;
};

bool report_json_recognise(struct span head)
{
    head = peek_opening(head);
    return (span_find(head, "buildOperationRecord\"") || span_find(head, "startParameters\":{\"tasks\"")) &&
           json_find_start(head);
}

/* Gives the blank row after a failure. */
static struct key *key_of(struct json_reader *reader, text_id name)
{
    struct key key = {.name = name};
    uint32_t id = set_find(&reader->keys, &key);
    if (!id) {
        struct span parent = catalogue_parent(facts_text(builder_facts(reader->builder), name));
        key.parent = builder_optional_text(reader->builder, parent);
        builder_allocated(reader->builder, (id = set_add(&reader->keys, &key)) != 0);
    }
    return &reader->keys.at[id];
}

static struct report_task *present_task(struct json_reader *reader)
{
    return reader->in_task ? &reader->report.tasks.at[reader->report.tasks.len - 1] : NULL;
}

static int64_t number_of(struct span value, int decimals)
{
    int64_t number;
    return span_take_fixed(&value, decimals, &number) && !value.len ? number : UNKNOWN;
}

static void take_entry(struct json_reader *reader, struct span name, struct span value)
{
    struct report_task *task = present_task(reader);
    int64_t time = number_of(value, 0);
    if (reader->section == IN_SUMS && reader->map == MAP_TIMES && is_whole_task_metric(name))
        reader->report.stated_total = time;
    else if (task && reader->map == MAP_TIMES && time != UNKNOWN && name.len)
        report_add_metric(&reader->report, name, time);
    else if (task && reader->map == MAP_SIZES && span_is(name, "DAEMON_GC_TIME"))
        task->gc = number_of(value, 6);
    else if (task && reader->map == MAP_ATTRIBUTES && !task->reason && name.len)
        task->reason = builder_text(reader->builder, name);
}

static void take_task_field(struct json_reader *reader, struct report_task *task, struct span key, struct span value)
{
    if (span_is(key, "path"))
        task->path = builder_text(reader->builder, value);
    else if (span_is(key, "skipMessage"))
        task->outcome = builder_text(reader->builder, value);
    else if (span_is(key, "startTimeMs"))
        task->start = number_of(value, 0);
    else if (span_is(key, "totalTimeMs"))
        task->duration = number_of(value, 6);
}

static unsigned as_in_task(const struct json_reader *reader, unsigned depth)
{
    return reader->section == IN_SUMS && depth > SECTION_DEPTH ? depth + SUMS_ARE_HIGHER_BY : depth;
}

static void on_scalar(void *context, unsigned depth, struct span key, struct span value)
{
    struct json_reader *reader = context;
    depth = as_in_task(reader, depth);
    if (reader->section == IN_FAILURES) {
        reader->report.failed |= depth >= SECTION_DEPTH;
    } else if (reader->section == IN_PARAMETERS && depth > SECTION_DEPTH && span_is(key, "tasks")) {
        text_separate(&reader->report.subject, ", ");
        text_add(&reader->report.subject, value);
    } else if (depth == TASK_DEPTH && reader->in_task) {
        take_task_field(reader, present_task(reader), key, value);
    } else if (depth == MAP_DEPTH) {
        take_entry(reader, key, value);
    } else if (depth == PAIR_DEPTH) {
        take_entry(reader, facts_text(builder_facts(reader->builder), reader->names[METRIC_DEPTH]), value);
    } else if (depth >= METRIC_DEPTH && reader->map != MAP_OTHER && span_is(key, "name")) {
        reader->names[depth] = builder_text(reader->builder, value);
    }
}

static void on_open(void *context, unsigned depth, struct span key)
{
    struct json_reader *reader = context;
    depth = as_in_task(reader, depth);
    reader->names[depth] = reader->names[depth + 1] = 0;
    if (depth == SECTION_DEPTH) {
        reader->in_task = false;
        reader->section = span_is(key, "buildOperationRecord") ? IN_TASKS
                          : span_is(key, "aggregatedMetrics")  ? IN_SUMS
                          : span_is(key, "failureMessages")    ? IN_FAILURES
                          : span_is(key, "startParameters")    ? IN_PARAMETERS
                                                               : IN_OTHER;
    } else if (depth == TASK_DEPTH && reader->section == IN_TASKS) {
        reader->in_task = report_add_task(&reader->report) != NULL;
    } else if (depth == MAP_DEPTH) {
        reader->map = span_is(key, "buildTimesNs")     ? MAP_TIMES
                      : span_is(key, "myBuildMetrics") ? MAP_SIZES
                      : span_is(key, "myAttributes")   ? MAP_ATTRIBUTES
                                                       : MAP_OTHER;
    }
}

static int parents_first(const void *a, const void *b)
{
    const struct report_metric *left = a, *right = b;
    return left->level != right->level ? ORDER(left->level, right->level) : ORDER(left->name, right->name);
}

/* The metrics come in no order. Each gets as its parent the nearest of its ancestors that the task has. */
static void nest_metrics(struct json_reader *reader, uint32_t first)
{
    struct report_metric *metrics = reader->report.metrics.at;
    uint32_t end = (uint32_t)reader->report.metrics.len;
    for (uint32_t id = first; id < end; id++)
        for (text_id name = metrics[id].name;
             (name = key_of(reader, name)->parent) && metrics[id].level < LIMIT_NESTING;)
            metrics[id].level++;
    array_sort(metrics + first, end - first, sizeof *metrics, parents_first);
    for (uint32_t id = first; id < end && !builder_failed(reader->builder); id++) {
        text_id name = metrics[id].name;
        for (uint32_t up = 0; up < metrics[id].level && !metrics[id].parent; up++) {
            name = key_of(reader, name)->parent;
            uint32_t found = key_of(reader, name)->metric;
            metrics[id].parent = found >= first && metrics[found].level < metrics[id].level ? found : 0;
        }
        key_of(reader, metrics[id].name)->metric = id;
    }
}

static void on_object_end(void *context, unsigned depth)
{
    struct json_reader *reader = context;
    if (!reader->in_task)
        return;
    if (depth >= METRIC_DEPTH && reader->map == MAP_TIMES && reader->names[depth] && reader->names[depth + 1]) {
        key_of(reader, reader->names[depth])->parent = reader->names[depth + 1];
    } else if (depth == TASK_DEPTH) {
        nest_metrics(reader, present_task(reader)->first_metric);
        reader->in_task = false;
    }
}

static pk_error *read_value(struct json_reader *reader)
{
    struct kotlin_report *report = &reader->report;
    AUTO(json_free)
    struct json json = {.context = reader, .scalar = on_scalar, .open = on_open, .object_end = on_object_end};
    TRY(builder_check(reader->builder));
    TRY_ALLOC(vec_extend(&reader->keys, 1));
    TRY(json_read(&json, report->reading));
    if (!json.finished) {
        text_printf(&report->damage, ": byte %" PRIu64 ": %s", json.offset,
                    json.fault ? json.fault : "the report is cut short");
        if (reader->in_task)
            report->metrics.len = report->tasks.at[--report->tasks.len].first_metric;
    }
    return report_finish(report);
}

pk_error *report_json_read(struct reading *reading)
{
    struct json_reader reader = {.builder = reading->builder};
    report_start(&reader.report, reading);
    pk_error *error = read_value(&reader);
    report_free(&reader.report);
    set_free(&reader.keys);
    return error;
}
