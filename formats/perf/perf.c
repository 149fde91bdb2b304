/* The reader of perf.data, and what each kind of record does. */
#include "formats/perf/reading.h"

#include "formats/perf/feature_sections.h"
#include "io/files.h"

/* Puts the place in front of an error from a limit or an overflow. */
static pk_error *at_record(const struct perf_reading *perf, const struct perf_record *record, pk_error *error)
{
    if (!error || span_starts(span_of(pk_error_message(error)), perf->reading->path))
        return error;
    return error_at(error, "%s: at byte %" PRIu64, perf->reading->path, record->position);
}

static pk_error *add_mapping(struct perf_reading *perf, const struct perf_record *record)
{
    struct cursor body = record->body;
    struct mapped_file file = {.pid = cursor_u32(&body)};
    cursor_u32(&body); /* the thread */
    file.start = cursor_u64(&body);
    file.size = cursor_u64(&body);
    file.offset = cursor_u64(&body);
    if (record->type == RECORD_MMAP2) {
        size_t id_size = (size_t)cursor_uint(&body, 1); /* or else these 24 bytes are the device and the inode */
        cursor_bytes(&body, 3);
        struct span id = cursor_bytes(&body, BUILD_ID_SIZE);
        if ((record->misc & MISC_MMAP_BUILD_ID) && id_size <= id.len)
            file.build_id = (struct span){.at = id.at, .len = id_size};
        file.protection = cursor_u32(&body);
        cursor_u32(&body); /* its flags */
    }
    if (body.ran_out)
        return perf_damaged(perf, record->position, "a mapping is not whole");
    file.path = cursor_string(&body);
    /* Only code is sampled. But for simpleperf that includes dex files, which are mapped as data. */
    bool is_data = (record->misc & MISC_MMAP_DATA) && !perf->features.is_simpleperf;
    if (is_data || (record->misc & MISC_MODE) >= MODE_HYPERVISOR)
        return NULL;
    if ((record->misc & MISC_MODE) == MODE_KERNEL)
        file.pid = KERNEL_PID;
    struct mapping mapping;
    TRY(perf_objects_map(&perf->objects, &file, &mapping));
    return perf_process_map(&perf->processes, file.pid, mapping);
}

static pk_error *name_thread(struct perf_reading *perf, const struct perf_record *record)
{
    struct cursor body = record->body;
    uint32_t pid = cursor_u32(&body), tid = cursor_u32(&body);
    if (body.ran_out)
        return perf_damaged(perf, record->position, "a thread's name is not whole");
    uint32_t thread = perf_thread_of(&perf->processes, pid, tid);
    TRY_ALLOC(thread);
    perf->processes.threads.at[thread].name = builder_text(perf->reading->builder, cursor_string(&body));
    TRY(builder_check(perf->reading->builder));
    return record->misc & MISC_COMM_EXEC ? perf_process_clear(&perf->processes, pid) : NULL;
}

static pk_error *start_thread(struct perf_reading *perf, const struct perf_record *record)
{
    struct perf_processes *all = &perf->processes;
    struct cursor body = record->body;
    uint32_t pid = cursor_u32(&body), parent_pid = cursor_u32(&body);
    uint32_t tid = cursor_u32(&body), parent_tid = cursor_u32(&body);
    if (body.ran_out)
        return perf_damaged(perf, record->position, "a thread's start is not whole");
    uint32_t child = perf_thread_of(all, pid, tid), parent = perf_thread_of(all, parent_pid, parent_tid);
    TRY_ALLOC(child && parent);
    if (all->threads.at[parent].name)
        all->threads.at[child].name = all->threads.at[parent].name;
    all->threads.at[child].waiting_stack = 0; /* its id was that of a thread which ended */
    /* For a process that was already running, perf makes this record up, and then lists the process's own mappings. */
    return record->misc & MISC_FORK_EXEC ? NULL : perf_process_inherit(all, pid, parent_pid);
}

static void count_flaw(struct perf_reading *perf, const struct perf_record *record, int64_t *sum, uint64_t count)
{
    uint64_t time = perf_record_origin(&perf->events, record).time;
    if (time ? time_window_holds(&perf->samples.window, time) : !perf->reading->options->during)
        *sum = amount_capped_sum(*sum, (int64_t)(count & INT64_MAX));
}

static pk_error *apply_kernel_record(struct perf_reading *perf, const struct perf_record *record)
{
    struct cursor body = record->body;
    switch (record->type) {
    case RECORD_SAMPLE:
        return perf_add_sample(perf, record);
    case RECORD_CALLCHAIN_DEFERRED:
        return perf_add_deferred_chain(perf, record);
    case RECORD_SWITCH:
    case RECORD_SWITCH_CPU_WIDE:
        return perf_add_switch(perf, record);
    case RECORD_MMAP:
    case RECORD_MMAP2:
        return add_mapping(perf, record);
    case RECORD_COMM:
        return name_thread(perf, record);
    case RECORD_FORK:
        return start_thread(perf, record);
    case RECORD_LOST:
        cursor_u64(&body); /* the event's id */
        count_flaw(perf, record, &perf->lost_records, cursor_u64(&body));
        return NULL;
    case RECORD_LOST_SAMPLES:
        count_flaw(perf, record, &perf->lost_samples, record->misc & MISC_LOST_BY_FILTER ? 0 : cursor_u64(&body));
        return NULL;
    case RECORD_THROTTLE:
        count_flaw(perf, record, &perf->flaws.throttles, 1);
        return NULL;
    default:
        return NULL;
    }
}

static pk_error *apply_in_order(void *context, const struct perf_record *record)
{
    return at_record(context, record, apply_kernel_record(context, record));
}

/* An attribute, which states its own size, and then the event's ids. */
static pk_error *add_piped_event(struct perf_events *events, struct cursor body)
{
    struct cursor start = body;
    cursor_u32(&start);
    TRY(perf_events_add(events, cursor_part(&body, cursor_u32(&start), 1)));
    while (cursor_left(&body) >= sizeof(uint64_t))
        TRY(perf_events_add_id(events, events->list.len - 1, cursor_u64(&body)));
    return NULL;
}

static pk_error *add_piped_feature(struct perf_reading *perf, struct cursor body)
{
    uint64_t feature = cursor_u64(&body);
    return feature < FEATURE_FILES ? perf_features_read(&perf->features, &perf->events, feature, &body) : NULL;
}

/* Ids that simpleperf learnt late, as pairs of an event and an id. */
static pk_error *add_event_ids(struct perf_events *events, struct cursor body)
{
    for (uint64_t count = cursor_u64(&body); count && cursor_left(&body) >= 2 * sizeof(uint64_t); count--) {
        size_t event = (size_t)cursor_u64(&body);
        TRY(perf_events_add_id(events, event, cursor_u64(&body)));
    }
    return NULL;
}

static pk_error *update_event(struct perf_events *events, struct cursor body)
{
    enum { UPDATE_NAME = 2 };
    uint64_t kind = cursor_u64(&body), id = cursor_u64(&body);
    return kind == UPDATE_NAME ? perf_events_rename(events, perf_events_find(events, id), cursor_string(&body)) : NULL;
}

static const char *name_of_trace(const struct perf_reading *perf, uint32_t kind)
{
    static const char *const names[] = {NULL, "Intel PT", "Intel BTS", "CoreSight ETM", "Arm SPE", "s390 CPUMF"};
    if (perf->features.is_simpleperf)
        return "ETM";
    return kind && kind < COUNT_OF(names) ? names[kind] : "of an unknown kind";
}

static pk_error *apply_tool_record(struct perf_reading *perf, const struct perf_record *record)
{
    struct cursor body = record->body;
    switch (record->type) {
    case RECORD_ATTRIBUTE:
        return add_piped_event(&perf->events, body);
    case RECORD_EVENT_UPDATE:
        return update_event(&perf->events, body);
    case RECORD_EVENT_IDS:
        return add_event_ids(&perf->events, body);
    case RECORD_FEATURE:
        return add_piped_feature(perf, body);
    case RECORD_BUILD_ID:
        return perf_features_add_build_id(&perf->features, record->misc, &body);
    case RECORD_KERNEL_SYMBOLS:
        return kernel_symbols_parse(&perf->objects.kernel_symbols, &perf->objects.names,
                                    cursor_bytes(&body, cursor_u32(&body)));
    case RECORD_AUXTRACE_INFO:
        perf->hardware_trace = name_of_trace(perf, cursor_u32(&body));
        return NULL;
    case RECORD_FINISHED_ROUND:
        return record_queue_end_round(&perf->queue);
    default:
        return NULL;
    }
}

/* simpleperf has sorted its records, and what it then added belongs where it stands, whatever time it has. */
static pk_error *receive(void *context, const struct perf_record *record)
{
    struct perf_reading *perf = context;
    if (record->type >= RECORD_FIRST_OF_TOOLS)
        return at_record(perf, record, apply_tool_record(perf, record));
    uint64_t time = perf->features.is_simpleperf ? 0 : perf_record_origin(&perf->events, record).time;
    return time && time != UINT64_MAX ? record_queue_add(&perf->queue, record, time) : apply_in_order(perf, record);
}

/* Gives each thread its last name and that of its process. The result is the name of the busiest one's process. */
static text_id name_threads(struct perf_reading *perf)
{
    struct builder *builder = perf->reading->builder;
    const struct perf_processes *all = &perf->processes;
    int64_t most = 0;
    text_id busiest = 0;
    FOR_IDS (id, all->threads) {
        const struct perf_thread *thread = &all->threads.at[id];
        if (!thread->in_use)
            continue;
        uint32_t first = set_find(&all->threads, &((struct perf_thread){.pid = thread->pid, .tid = thread->pid}));
        struct thread named = {.input = perf->input,
                               .pid = thread->pid,
                               .tid = thread->tid,
                               .name = thread->name,
                               .process = all->threads.at[first].name};
        if (!thread->tid && !thread->name) /* the idle thread, which is in no record */
            named.name = named.process = builder_string(builder, "swapper");
        builder_thread(builder, named);
        if (thread->samples > most) {
            most = thread->samples;
            busiest = named.process;
        }
    }
    return busiest;
}

static pk_error *describe_input(struct perf_reading *perf)
{
    struct builder *builder = perf->reading->builder;
    const struct perf_features *features = &perf->features;
    AUTO(text_free) struct text producer = {0};
    text_put(&producer, features->is_simpleperf ? "simpleperf" : "perf");
    if (features->version.len)
        text_printf(&producer, " %.*s", SPAN_SHOWN(features->version));
    TRY_ALLOC(!producer.failed);
    text_id busiest = name_threads(perf);
    struct input description = {.producer = builder_text(builder, text_span(&producer))};
    description.subject = features->subject.len ? builder_text(builder, features->subject) : busiest;
    builder_describe(builder, perf->input, description);
    return builder_check(builder);
}

static pk_error *check_for_samples(const struct perf_reading *perf)
{
    const char *path = perf->reading->path;
    if (perf->samples.window.has_samples)
        return time_window_finish(perf->reading, &perf->samples.window);
    if (perf->hardware_trace)
        return errorf(PK_ERROR_INPUT,
                      "%s: it holds a hardware trace (%s) and no samples, and profkit does not decode traces; record "
                      "samples, as with -e cpu-clock -g",
                      path, perf->hardware_trace);
    bool is_incomplete = builder_facts(perf->reading->builder)->inputs.at[perf->input].gaps & GAP_UNREAD;
    return errorf(PK_ERROR_INPUT, "%s: %s", path,
                  is_incomplete ? "the recording is unfinished or cut short before its first sample; copy it "
                                  "again, or stop the recorder with Ctrl-C or SIGINT"
                                : "the recording has no samples; record for longer, or while the program is "
                                  "busy, and in a virtual machine with -e cpu-clock");
}

static pk_error *report_flaws(struct perf_reading *perf)
{
    struct reading *reading = perf->reading;
    struct recording_flaws *flaws = &perf->flaws;
    flaws->is_simpleperf = perf->features.is_simpleperf;
    flaws->obstacle = perf->chains.obstacle;
    /* One loss can be stated in each of these ways. */
    flaws->lost = amount_max(perf->lost_records, perf->lost_samples);
    flaws->lost = amount_max(flaws->lost, reading->options->during ? 0 : perf->features.lost);
    recording_report(reading, perf->input, flaws);
    if (perf->hardware_trace)
        note(reading->options, "%s: its hardware trace (%s) is not decoded; the figures are those of its samples",
             reading->path, perf->hardware_trace);
    return perf_objects_report(&perf->objects, perf->input, flaws->samples);
}

static void perf_reading_free(struct perf_reading *perf)
{
    perf_events_free(&perf->events);
    perf_features_free(&perf->features);
    record_stream_free(&perf->stream);
    record_queue_free(&perf->queue);
    perf_processes_free(&perf->processes);
    perf_objects_free(&perf->objects);
    perf_chains_free(&perf->chains);
    perf_samples_free(&perf->samples);
}

static pk_error *read_recording(struct reading *reading, struct source *source)
{
    AUTO(perf_reading_free)
    struct perf_reading perf = {.reading = reading,
                                .source = source,
                                .input = reading_input(reading, FORMAT_PERF, 1),
                                .stream = {.deliver = receive, .context = &perf},
                                .queue = {.deliver = apply_in_order, .context = &perf},
                                .objects = {.reading = reading, .features = &perf.features}};
    perf.kernel = perf_process_of(&perf.processes, KERNEL_PID);
    TRY_ALLOC(perf.kernel);
    TRY(time_window_start(reading->options, &perf.samples.window));
    TRY(perf_read_container(&perf));
    TRY(record_queue_flush(&perf.queue));
    TRY(error_at(perf_finish_samples(&perf), "%s", reading->path));
    TRY(check_for_samples(&perf));
    TRY(describe_input(&perf));
    return report_flaws(&perf);
}

/* perf record --threads and --kcore write a folder, in which this file starts as a perf.data does. */
static pk_error *open_in_folder(const char *folder, const pk_options *options, struct text *path,
                                struct source **source)
{
    const char *name = path_join(path, span_of(folder), span_of("data"));
    TRY_ALLOC(!path->failed);
    return path_is_file(name) ? source_open_path(name, options, source) : NULL;
}

static pk_error *perf_read(struct reading *reading)
{
    AUTO(text_free) struct text path = {0};
    AUTO(source_close) struct source *inner = NULL;
    if (reading->source)
        return read_recording(reading, reading->source);
    TRY(open_in_folder(reading->path, reading->options, &path, &inner));
    return inner ? read_recording(reading, inner) : NULL;
}

static enum bid perf_bid(const struct peek *peek)
{
    AUTO(text_free) struct text path = {0};
    AUTO(source_close) struct source *inner = NULL;
    struct span head = peek->bytes;
    if (peek->is_directory)
        pk_error_free(open_in_folder(peek->path, options_or_defaults(NULL), &path, &inner));
    if (inner)
        pk_error_free(source_head(inner, &head));
    bool has_magic = span_starts(head, "PERFILE2") || span_starts(head, "2ELIFREP") || span_starts(head, "PERFFILE");
    return has_magic ? BID_CERTAIN : BID_NONE;
}

const struct reader perf_reader = {.formats = FORMAT_BIT(FORMAT_PERF), .bid = perf_bid, .read = perf_read};
