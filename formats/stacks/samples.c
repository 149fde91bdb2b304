#include "formats/stacks/samples.h"

pk_error *sampler_start(struct sampler *sampler, struct reading *reading)
{
    *sampler = (struct sampler){
        .reading = reading,
        .builder = reading->builder,
        .input = reading_input(reading, FORMAT_PERF_SCRIPT, 1),
        .lines = {.source = reading->source, .pasted = span_find(reading->peek->text, "\xC2\xA0") != NULL},
        .functions = {.builder = reading->builder},
    };
    return time_window_start(reading->options, &sampler->window);
}

bool sampler_keeps(struct sampler *sampler, const struct sample *sample)
{
    bool keeps = sample->time == UNKNOWN || time_window_keeps(&sampler->window, (uint64_t)sample->time);
    sampler->flaws.samples += keeps;
    return keeps;
}

/* A process goes by the name of its first thread. */
static uint32_t thread_of(struct sampler *sampler, const struct sample *sample)
{
    struct thread thread = {
        .input = sampler->input,
        .pid = sample->pid,
        .tid = sample->tid,
        .serial = sample->tid == NO_THREAD_ID ? sample->thread_name : 0,
        .name = sample->thread_name,
    };
    uint32_t id = builder_thread(sampler->builder, thread);
    if (sample->pid == NO_THREAD_ID)
        return id;
    if (sample->pid == sample->tid) {
        uint32_t process = set_add(&sampler->processes, &(struct sampled_process){.pid = sample->pid});
        if (builder_allocated(sampler->builder, process))
            sampler->processes.at[process].name = sample->thread_name;
    }
    if (id > sampler->newest_thread) {
        sampler->newest_thread = id;
        thread.name = 0;
        builder_allocated(sampler->builder, vec_push(&sampler->threads, thread));
    }
    return id;
}

struct stack_cost sampler_cost(struct sampler *sampler, const struct sample *sample, enum stack_extent extent)
{
    return (struct stack_cost){
        .thread = thread_of(sampler, sample),
        .stack = builder_call_stack(sampler->builder, sampler->stack.at, sampler->stack.len, extent),
        .samples = 1,
        .total = sample->period == UNKNOWN ? 1 : sample->period,
    };
}

void sampler_add(struct sampler *sampler, text_id event, bool has_period, struct stack_cost cost)
{
    struct builder *builder = sampler->builder;
    uint32_t id = set_add(&sampler->events, &(struct sampled_event){.name = event});
    if (!builder_allocated(builder, id))
        return;
    struct sampled_event *known = &sampler->events.at[id];
    if (!known->metric) {
        struct span name =
            event ? facts_text(builder_facts(builder), event) : span_of(has_period ? "events" : "samples");
        known->metric =
            has_period ? recording_metric(builder, name) : profile_metric(builder, name, span_of("samples"), 1);
    }
    cost.metric = known->metric;
    builder_fits(builder, amount_add(&known->whole, cost.total));
    builder_stack_cost(builder, cost);
}

void sampler_warn_of_cut(struct sampler *sampler)
{
    builder_warn(sampler->builder, sampler->input,
                 "%s:%" PRIu64 ": the file ends inside a sample, which is left out; print the recording again, or give "
                 "perf.data itself",
                 sampler->reading->path, sampler->lines.number);
}

pk_error *sampler_finish(struct sampler *sampler)
{
    struct reading *reading = sampler->reading;
    TRY(reading_check(reading, sampler->lines.number));
    if (!sampler->flaws.samples && !sampler->window.has_samples)
        return errorf(PK_ERROR_INPUT,
                      "%s: it holds no whole sample; print the recording with perf script's usual fields, or give "
                      "perf.data itself",
                      reading->path);
    TRY(time_window_finish(reading, &sampler->window));
    FOR_IDS (id, sampler->events)
        builder_whole(sampler->builder, sampler->input, sampler->events.at[id].metric, sampler->events.at[id].whole);
    for (size_t i = 0; i < sampler->threads.len; i++) {
        struct thread thread = sampler->threads.at[i];
        uint32_t process = set_find(&sampler->processes, &(struct sampled_process){.pid = thread.pid});
        thread.process = process ? sampler->processes.at[process].name : 0;
        builder_thread(sampler->builder, thread);
    }
    recording_report(reading, sampler->input, &sampler->flaws);
    return NULL;
}

void sampler_free(struct sampler *sampler)
{
    lines_free(&sampler->lines);
    function_table_free(&sampler->functions);
    vec_free(&sampler->stack);
    set_free(&sampler->events);
    set_free(&sampler->processes);
    vec_free(&sampler->threads);
}
