/* Chrome's trace format, which Perfetto opens. A build is a process, a lane is a thread, and times are microseconds. */
#include "families/timelines/timelines.h"
#include "render/render.h"

#include <inttypes.h>

static void add_name(struct text *out, const char *kind, uint32_t process, uint32_t lane, struct span name)
{
    text_printf(out, "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":", kind, process, lane);
    json_string(out, name, false);
    text_put(out, "}}");
}

static void add_names(const struct schedule *schedule, const struct scheduled_build *build, struct text *out)
{
    AUTO(text_free) struct text name = {0};
    add_name(out, "process_name", build->input, 0,
             facts_text(schedule->facts, schedule->facts->inputs.at[build->input].path));
    for (uint32_t lane = 1; lane <= build->totals.lanes; lane++, name.len = 0) {
        text_printf(&name, "lane %u", lane);
        text_put(out, ",\n");
        add_name(out, "thread_name", build->input, lane, text_span(&name));
    }
    out->failed |= name.failed;
}

static void add_argument(const struct schedule *schedule, const char *name, text_id value, struct text *out)
{
    if (facts_text(schedule->facts, value).len) {
        text_printf(out, ",\"%s\":", name);
        json_string(out, facts_text(schedule->facts, value), false);
    }
}

static void add_task(const struct schedule *schedule, uint32_t process, const struct scheduled_task *task,
                     struct text *out)
{
    const struct facts *facts = schedule->facts;
    text_put(out, ",\n{\"ph\":\"X\",\"name\":");
    json_string(out, facts_text(facts, node_item(facts, task->node)->name), false);
    text_printf(out,
                ",\"cat\":\"%s\",\"pid\":%u,\"tid\":%u,\"ts\":%" PRId64 ",\"dur\":%" PRId64
                ",\"args\":{\"weighted_ms\":%" PRId64,
                task->critical ? "critical" : "task", process, task->interval.lane, task->interval.start / MICROSECOND,
                task->interval.duration / MICROSECOND, (task->interval.weighted + MILLISECOND / 2) / MILLISECOND);
    if (task->slack != UNKNOWN)
        text_printf(out, ",\"critical\":%d,\"slack_ms\":%" PRId64, task->critical, task->slack / MILLISECOND);
    add_argument(schedule, "waits_for", node_item(facts, task->waits_for)->name, out);
    add_argument(schedule, "outcome", facts_task_outcome(schedule->facts, task->node), out);
    add_argument(schedule, "reason", task_sources_remarks(&schedule->sources, task->node).reason, out);
    text_put(out, "}}");
}

/* An end of an arrow belongs to the task that runs at that moment in that lane. */
static void add_arrow_end(uint32_t process, const char *phase, uint32_t id, const struct scheduled_task *task,
                          struct text *out)
{
    text_printf(out,
                ",\n{\"ph\":\"%s\",\"name\":\"critical path\",\"cat\":\"critical\",\"bp\":\"e\",\"id\":%u,\"pid\":%u,"
                "\"tid\":%u,\"ts\":%" PRId64 "}",
                phase, id, process, task->interval.lane, task->interval.start / MICROSECOND + 1);
}

static void add_critical_path(const struct scheduled_build *build, struct sink *sink)
{
    const struct scheduled_task *last = NULL;
    for (uint32_t i = 0; i < build->graph.count && sink_drain(sink); i++) {
        uint32_t vertex = build->graph.order[i];
        const struct scheduled_task *task = vertex < build->totals.tasks ? &build->tasks[vertex] : NULL;
        if (!task || !task->critical || !task->interval.duration)
            continue;
        if (last) {
            add_arrow_end(build->input, "s", task->node, last, &sink->out);
            add_arrow_end(build->input, "f", task->node, task, &sink->out);
        }
        last = task;
    }
}

void write_chrome_trace(const struct schedule *schedule, struct sink *sink)
{
    text_put(&sink->out, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n");
    FOR_BUILDS (build, schedule) {
        text_put(&sink->out, build == schedule->builds.at ? "" : ",\n");
        add_names(schedule, build, &sink->out);
        for (size_t i = 0; i < build->totals.tasks && sink_drain(sink); i++)
            add_task(schedule, build->input, &build->tasks[i], &sink->out);
        add_critical_path(build, sink);
    }
    text_put(&sink->out, "\n]}\n");
}
