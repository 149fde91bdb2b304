/* The text of `simpleperf report-sample`: blocks such as "sample:", of indented "key: value" lines. A frame is the keys
 * `vaddr_in_file`, `file` and `symbol`, and the callers follow "callchain:". */
#include "formats/stacks/report_sample.h"

#include "formats/stacks/script_lines.h"
#include "io/prefix.h"

#define SWITCH_EVENT "sched:sched_switch"

enum block { OTHER_BLOCK, META_INFO, SAMPLE, CONTEXT_SWITCH };

/* With --trace-offcpu: a time at which a thread was running. If it left the CPU then, `cost` says where. */
struct moment {
    uint32_t tid;
    int64_t time;
    struct stack_cost cost;
};

struct report {
    struct sampler *sampler;
    enum block block;
    struct sample sample;
    text_id object;
    bool has_stacks, traces_off_cpu, switches_on;
    bool frame_is_open;         /* its symbol is still to come */
    VEC(struct moment) moments; /* samples are printed out of order, so these are sorted at the end */
};

bool is_report_sample(struct span text, bool *prefixed)
{
    for (size_t i = 0; i < MOST_LINES_OF_PROSE && text.len; i++) {
        struct span raw = span_until(&text, '\n'), line = prefix_strip(raw);
        if (span_is(span_trim(line), "meta_info:") || span_is(span_trim(line), "sample:")) {
            *prefixed = line.len < raw.len;
            return span_find(text, "event_type:") && span_find(text, "vaddr_in_file:");
        }
    }
    return false;
}

static void add_moment(struct report *report, struct stack_cost cost)
{
    struct moment moment = {.tid = report->sample.tid, .time = report->sample.time, .cost = cost};
    if (report->traces_off_cpu && moment.time != UNKNOWN)
        builder_allocated(report->sampler->builder, vec_push(&report->moments, moment));
}

static void end_sample(struct report *report)
{
    struct sampler *sampler = report->sampler;
    const struct sample *sample = &report->sample;
    enum stack_extent extent = report->has_stacks ? STACK_WHOLE : STACK_NO_CALLERS;
    bool is_kept = sampler_keeps(sampler, sample);
    bool leaves_cpu =
        report->traces_off_cpu && span_is(facts_text(builder_facts(sampler->builder), sample->event), SWITCH_EVENT);
    add_moment(report, leaves_cpu ? sampler_cost(sampler, sample, extent) : (struct stack_cost){0});
    if (is_kept && !leaves_cpu)
        sampler_add(sampler, sample->event, sample->period != UNKNOWN, sampler_cost(sampler, sample, extent));
}

static void end_block(struct report *report, enum block next)
{
    struct sampler *sampler = report->sampler;
    if (report->block == SAMPLE && (report->frame_is_open || !sampler->stack.len))
        builder_warn(sampler->builder, sampler->input,
                     "%s:%" PRIu64 ": a sample is not whole, and is left out; the file is cut short or damaged, so "
                     "print the recording again, or give perf.data itself",
                     sampler->reading->path, sampler->lines.number);
    else if (report->block == SAMPLE)
        end_sample(report);
    else if (report->block == CONTEXT_SWITCH && report->switches_on)
        add_moment(report, (struct stack_cost){0});
    report->block = next;
    report->sample = (struct sample){.pid = NO_THREAD_ID, .tid = NO_THREAD_ID, .time = UNKNOWN, .period = UNKNOWN};
    report->frame_is_open = report->switches_on = false;
    sampler->stack.len = 0;
}

static void read_frame_field(struct report *report, struct span key, struct span value)
{
    struct sampler *sampler = report->sampler;
    if (span_is(key, "vaddr_in_file") || span_is(key, "callchain")) {
        report->frame_is_open = true;
        report->object = 0;
    } else if (span_is(key, "file")) {
        report->object = is_placeholder(value) ? 0 : function_object(&sampler->functions, value);
    } else if (span_is(key, "symbol")) {
        uint32_t location =
            function_location(&sampler->functions, is_placeholder(value) ? span_of("") : value, report->object);
        if (sampler->stack.len <= LIMIT_STACK_DEPTH)
            builder_allocated(sampler->builder, vec_push(&sampler->stack, location));
        report->frame_is_open = false;
    }
}

static void read_field(struct report *report, struct span key, struct span value)
{
    struct sample *sample = &report->sample;
    int64_t tid;
    if (span_is(key, "event_type"))
        sample->event = builder_text(report->sampler->builder, value);
    else if (span_is(key, "thread_name"))
        sample->thread_name = builder_text(report->sampler->builder, value);
    else if (span_is(key, "time"))
        span_take_number(&value, &sample->time);
    else if (span_is(key, "event_count"))
        span_take_number(&value, &sample->period);
    else if (span_is(key, "thread_id"))
        sample->tid = span_take_number(&value, &tid) && tid < NO_THREAD_ID ? (uint32_t)tid : NO_THREAD_ID;
    else if (span_is(key, "switch_on"))
        report->switches_on = span_is(value, "true");
    else if (span_is(key, "trace_offcpu"))
        report->traces_off_cpu = span_is(value, "true");
    else if (report->block == SAMPLE)
        read_frame_field(report, key, value);
}

static void read_line(struct report *report, struct span line)
{
    struct span value = span_trim(line), key = span_until(&value, ':');
    if (!value.len && span_is(key, "sample"))
        end_block(report, SAMPLE);
    else if (!value.len && span_is(key, "context_switch"))
        end_block(report, CONTEXT_SWITCH);
    else if (!value.len && span_is(key, "meta_info"))
        end_block(report, META_INFO);
    else
        read_field(report, key, span_trim_start(value));
}

static int by_thread_and_time(const void *a, const void *b)
{
    const struct moment *left = a, *right = b;
    if (left->tid != right->tid)
        return ORDER(left->tid, right->tid);
    return left->time != right->time ? ORDER(left->time, right->time) : ORDER(left->cost.stack, right->cost.stack);
}

/* A thread is off the CPU until it next runs, and the wait counts as far as it lies within --during. One that never
 * ends has no known length, and is left out. */
static void add_waits(struct report *report)
{
    struct sampler *sampler = report->sampler;
    array_sort(report->moments.at, report->moments.len, sizeof(struct moment), by_thread_and_time);
    for (size_t i = 0; i + 1 < report->moments.len; i++) {
        struct moment *moment = &report->moments.at[i];
        moment->cost.total =
            (int64_t)time_window_overlap(&sampler->window, (uint64_t)moment->time, (uint64_t)moment[1].time);
        if (!moment->cost.stack || moment[1].tid != moment->tid || !moment->cost.total)
            continue;
        sampler->window.kept_any = true;
        sampler_add(sampler, builder_string(sampler->builder, OFF_CPU_EVENT), true, moment->cost);
    }
}

static pk_error *read_lines(struct report *report)
{
    struct sampler *sampler = report->sampler;
    for (struct span block;;) {
        TRY(lines_block(&sampler->lines, &block));
        if (!block.len)
            break;
        while (block.len && !builder_failed(sampler->builder))
            read_line(report, lines_take(&sampler->lines, &block));
        TRY(reading_check(sampler->reading, sampler->lines.number));
    }
    end_block(report, OTHER_BLOCK);
    add_waits(report);
    return NULL;
}

pk_error *read_report_sample(struct sampler *sampler)
{
    struct report report = {.sampler = sampler,
                            .has_stacks = span_find(sampler->reading->peek->text, "callchain:") != NULL};
    sampler->flaws.is_simpleperf = sampler->flaws.is_unwound = true;
    pk_error *error = read_lines(&report);
    vec_free(&report.moments);
    return error;
}
