/* A sample's costs: its period, what the other counters of its group counted, and the time that its thread then spent
 * off the CPU. */
#include "formats/perf/reading.h"

static pk_error *add_cost(struct perf_reading *perf, struct event_total *total, uint32_t thread_id,
                          struct known_chain *chain, uint64_t amount)
{
    struct builder *builder = perf->reading->builder;
    struct perf_thread *thread = &perf->processes.threads.at[thread_id];
    if (amount > INT64_MAX || !amount_add(&total->total, (int64_t)amount))
        return error_overflow();
    if (!thread->in_use)
        thread->in_use =
            builder_thread(builder, (struct thread){.input = perf->input, .pid = thread->pid, .tid = thread->tid});
    if (chain->cost.thread != thread->in_use || chain->cost.metric != total->metric)
        known_chain_flush(chain, builder);
    chain->cost.thread = thread->in_use;
    chain->cost.metric = total->metric;
    chain->cost.samples++;
    chain->cost.total += (int64_t)amount; /* which is within the total */
    return builder_check(builder);
}

static bool is_taken(const struct perf_samples *samples, uint32_t metric)
{
    for (size_t i = 0; i < samples->totals.len; i++)
        if (samples->totals.at[i].metric == metric)
            return true;
    return false;
}

/* Whether an event samples every switch away from a thread, in a recording that says when each thread comes back. */
static bool marks_waits(const struct perf_reading *perf, const struct perf_event *event, struct span name)
{
    enum { SOFTWARE_CONTEXT_SWITCHES = 3 };
    bool is_switch = span_starts(name, "sched:sched_switch") ||
                     (event->type == EVENT_SOFTWARE && event->config == SOFTWARE_CONTEXT_SWITCHES);
    bool knows_returns = perf->features.traces_off_cpu;
    for (size_t i = 0; i < perf->events.list.len; i++)
        knows_returns |= (perf->events.list.at[i].flags & EVENT_CONTEXT_SWITCH) != 0;
    return is_switch && knows_returns && !(event->flags & EVENT_FREQUENCY) && event->period == 1;
}

/* An event becomes a metric with its first sample. One that was asked for twice is not added to its twin. */
static pk_error *start_total(struct perf_reading *perf, size_t event)
{
    struct builder *builder = perf->reading->builder;
    TRY_ALLOC(vec_extend(&perf->samples.totals, event + 1));
    struct event_total *total = &perf->samples.totals.at[event];
    if (total->metric)
        return NULL;
    AUTO(text_free) struct text name = {0};
    perf_event_name(&perf->events.list.at[event], perf->features.is_simpleperf, &name);
    total->leaves_cpu = marks_waits(perf, &perf->events.list.at[event], text_span(&name));
    uint32_t metric = recording_metric(builder, text_span(&name));
    if (metric && is_taken(&perf->samples, metric)) {
        text_printf(&name, ":%zu", event + 1);
        metric = recording_metric(builder, text_span(&name));
    }
    total->metric = metric;
    TRY_ALLOC(!name.failed);
    return builder_check(builder);
}

/* A thread runs again. Its wait goes to the stack at which it stopped, as far as the wait lies within --during. */
static pk_error *end_wait(struct perf_reading *perf, uint32_t thread_id, uint64_t time)
{
    struct perf_samples *samples = &perf->samples;
    struct perf_thread *thread = &perf->processes.threads.at[thread_id];
    uint32_t stack = thread->waiting_stack;
    thread->waiting_stack = 0;
    uint64_t waited = stack ? time_window_overlap(&samples->window, thread->waiting_since, time) : 0;
    if (!waited)
        return NULL;
    if (!samples->off_cpu.metric)
        samples->off_cpu.metric = recording_metric(perf->reading->builder, span_of(OFF_CPU_EVENT));
    samples->window.kept_any = true;
    struct known_chain wait = {.cost = {.stack = stack}};
    TRY(add_cost(perf, &samples->off_cpu, thread_id, &wait, waited));
    known_chain_flush(&wait, perf->reading->builder);
    return builder_check(perf->reading->builder);
}

pk_error *perf_add_switch(struct perf_reading *perf, const struct perf_record *record)
{
    if (record->misc & MISC_SWITCH_OUT)
        return NULL;
    struct record_origin origin = perf_record_origin(&perf->events, record);
    uint32_t thread = perf_thread_of(&perf->processes, origin.pid, origin.tid);
    TRY_ALLOC(thread);
    return end_wait(perf, thread, origin.time);
}

/* Each counter of a group costs what it has counted since the last sample. With no `chain`, they are only noted. */
static pk_error *add_counters(struct perf_reading *perf, const struct perf_sample *sample, uint32_t thread,
                              struct known_chain *chain)
{
    const struct perf_event *leader = &perf->events.list.at[sample->event];
    for (struct cursor counters = sample->counters; cursor_left(&counters);) {
        uint64_t value = cursor_u64(&counters);
        struct counter key = {.id = cursor_u64(&counters), .tid = leader->flags & EVENT_INHERIT ? sample->tid : 0};
        cursor_part(&counters, (leader->read_fields & READ_LOST) != 0, sizeof(uint64_t));
        size_t event = perf_events_find(&perf->events, key.id);
        if (event == perf->events.list.len)
            continue;
        uint32_t id = set_add(&perf->samples.counters, &key);
        TRY_ALLOC(id);
        uint64_t before = perf->samples.counters.at[id].value, counted = value >= before ? value - before : value;
        perf->samples.counters.at[id].value = value;
        if (event == sample->event && perf->features.is_simpleperf) /* as simpleperf itself reports it */
            counted = sample->period;
        if (chain && counted) {
            TRY(start_total(perf, event));
            TRY(add_cost(perf, &perf->samples.totals.at[event], thread, chain, counted));
        }
    }
    return NULL;
}

static void count_sample(struct perf_reading *perf, const struct perf_sample *sample, uint32_t thread,
                         const struct known_chain *chain)
{
    const struct perf_event *event = &perf->events.list.at[sample->event];
    struct perf_object *object = &perf->objects.list.at[chain->object];
    perf->processes.threads.at[thread].samples++;
    object->samples++;
    object->unnamed_samples += !chain->is_named;
    perf->flaws.samples++;
    if (chain->is_cut) {
        perf->flaws.cut++;
        perf->flaws.depth_limit = event->fields & SAMPLE_USER_STACK ? 0 : event->depth_limit;
    }
}

static pk_error *add_whole_sample(struct perf_reading *perf, const struct perf_sample *sample, uint32_t thread,
                                  struct cursor callers)
{
    struct perf_thread *row = &perf->processes.threads.at[thread];
    bool is_kept = time_window_keeps(&perf->samples.window, sample->time);
    TRY(start_total(perf, sample->event));
    struct event_total *total = &perf->samples.totals.at[sample->event];
    bool leaves_cpu = total->leaves_cpu && sample->tid; /* thread 0 is the idle one, of every CPU at once */
    struct known_chain *chain = NULL;
    if (row->waiting_stack)
        TRY(end_wait(perf, thread, sample->time));
    if (is_kept || leaves_cpu)
        TRY(perf_chain_of(perf, sample, row->process, callers, &chain));
    if (leaves_cpu) {
        row->waiting_stack = chain->cost.stack;
        row->waiting_since = sample->time;
    }
    if (is_kept)
        count_sample(perf, sample, thread, chain);
    if (sample->counters.bytes.len && (perf->events.list.at[sample->event].read_fields & READ_ID))
        return add_counters(perf, sample, thread, is_kept ? chain : NULL);
    return is_kept ? add_cost(perf, total, thread, chain, sample->period) : builder_check(perf->reading->builder);
}

/* What precedes each record in a thread's list of deferred samples. */
struct deferred_header {
    uint32_t misc, size;
};

static pk_error *defer(struct perf_reading *perf, uint32_t thread, const struct perf_record *record)
{
    struct perf_samples *samples = &perf->samples;
    uint32_t *list = &perf->processes.threads.at[thread].deferred;
    if (!*list) {
        TRY_ALLOC(vec_push(&samples->deferred, (struct text){0}));
        *list = (uint32_t)samples->deferred.len;
    }
    struct text *held = &samples->deferred.at[*list - 1];
    struct deferred_header header = {.misc = record->misc, .size = (uint32_t)record->body.bytes.len};
    text_add(held, (struct span){.at = (const char *)&header, .len = sizeof header});
    text_add(held, record->body.bytes);
    TRY_ALLOC(!held->failed);
    return NULL;
}

/* Adds the samples that a thread held back. Those with this cookie get these callers; those of any other were lost. */
static pk_error *add_deferred(struct perf_reading *perf, uint32_t thread, uint64_t cookie, struct cursor callers)
{
    uint32_t list = perf->processes.threads.at[thread].deferred;
    if (!list)
        return NULL;
    struct text *held = &perf->samples.deferred.at[list - 1];
    for (struct cursor rest = {.bytes = text_span(held), .big_endian = perf->big_endian}; cursor_left(&rest);) {
        struct deferred_header header;
        memcpy(&header, cursor_bytes(&rest, sizeof header).at, sizeof header);
        struct perf_record record = {
            .type = RECORD_SAMPLE, .misc = header.misc, .body = cursor_part(&rest, header.size, 1)};
        struct perf_sample sample;
        if (!perf_sample_parse(&perf->events, &record, &sample))
            continue;
        struct cursor chain = sample.chain;
        cursor_bytes(&chain, cursor_left(&chain) - sizeof cookie);
        TRY(add_whole_sample(perf, &sample, thread, cursor_u64(&chain) == cookie ? callers : (struct cursor){0}));
    }
    held->len = 0;
    return NULL;
}

pk_error *perf_add_deferred_chain(struct perf_reading *perf, const struct perf_record *record)
{
    struct record_origin origin = perf_record_origin(&perf->events, record);
    struct cursor body = record->body;
    uint64_t cookie = cursor_u64(&body);
    struct cursor callers = cursor_part(&body, cursor_u64(&body), sizeof(uint64_t));
    uint32_t thread = perf_thread_of(&perf->processes, origin.pid, origin.tid);
    TRY_ALLOC(thread);
    return add_deferred(perf, thread, cookie, callers);
}

pk_error *perf_add_sample(struct perf_reading *perf, const struct perf_record *record)
{
    struct perf_sample sample;
    if (!perf_sample_parse(&perf->events, record, &sample))
        return perf_damaged(perf, record->position, "a sample fits none of the recording's events");
    uint32_t thread = perf_thread_of(&perf->processes, sample.pid, sample.tid);
    TRY_ALLOC(thread);
    if (perf_sample_is_deferred(&sample))
        return defer(perf, thread, record);
    return add_whole_sample(perf, &sample, thread, (struct cursor){0});
}

pk_error *perf_finish_samples(struct perf_reading *perf)
{
    struct builder *builder = perf->reading->builder;
    const struct perf_samples *samples = &perf->samples;
    FOR_IDS (thread, perf->processes.threads)
        TRY(add_deferred(perf, thread, 0, (struct cursor){0}));
    perf_chains_flush(&perf->chains, builder);
    for (size_t event = 0; event < samples->totals.len; event++)
        if (samples->totals.at[event].metric)
            builder_whole(builder, perf->input, samples->totals.at[event].metric, samples->totals.at[event].total);
    if (samples->off_cpu.metric)
        builder_whole(builder, perf->input, samples->off_cpu.metric, samples->off_cpu.total);
    return builder_check(builder);
}

void perf_samples_free(struct perf_samples *samples)
{
    for (size_t i = 0; i < samples->deferred.len; i++)
        text_free(&samples->deferred.at[i]);
    vec_free(&samples->deferred);
    vec_free(&samples->totals);
    set_free(&samples->counters);
}
