#include "formats/perf/events.h"

#include "base/amount.h"
#include "formats/recording.h"
#include "model/stacks.h"

enum { SHORTEST_ATTRIBUTE = 64, SOFTWARE_TASK_CLOCK = 1 };

pk_error *perf_events_add(struct perf_events *events, struct cursor attribute)
{
    if (cursor_left(&attribute) < SHORTEST_ATTRIBUTE)
        return errorf(PK_ERROR_INPUT, "the description of an event is damaged; copy the file again");
    if (events->list.len == LIMIT_PERF_EVENTS)
        return errorf(PK_ERROR_INPUT, "over the limit of %d events; record fewer", LIMIT_PERF_EVENTS);
    /* The structure has grown with the kernel. What an older one lacks reads as 0. */
    struct perf_event event = {.type = cursor_u32(&attribute)};
    cursor_u32(&attribute); /* its size */
    event.config = cursor_u64(&attribute);
    event.period = cursor_u64(&attribute);
    event.fields = cursor_u64(&attribute);
    event.read_fields = cursor_u64(&attribute);
    event.flags = cursor_u64(&attribute);
    cursor_bytes(&attribute, 24); /* wake-ups and breakpoints */
    event.branches = cursor_u64(&attribute);
    event.register_mask = cursor_u64(&attribute);
    cursor_bytes(&attribute, 20); /* the size of the stack's copy, the clock, and what hardware traces need */
    event.depth_limit = (uint32_t)cursor_uint(&attribute, sizeof(uint16_t));
    if (!event.depth_limit)
        event.depth_limit = KERNEL_STACK_LIMIT;
    if (attribute.big_endian) { /* the flags are bit-fields, which such a machine fills from the top */
        uint64_t reversed = 0;
        for (unsigned bit = 0; bit < 64; bit++)
            reversed |= (event.flags >> bit & 1) << (63 - bit);
        event.flags = reversed;
    }
    if (event.flags & EVENT_FREQUENCY) {
        bool is_clock = event.type == EVENT_SOFTWARE && event.config <= SOFTWARE_TASK_CLOCK;
        event.period = is_clock && event.period ? SECOND / event.period : 1;
    }
    TRY_ALLOC(vec_push(&events->list, event));
    return NULL;
}

pk_error *perf_events_add_id(struct perf_events *events, size_t event, uint64_t id)
{
    struct event_id row = {.id = id, .event = (uint32_t)event};
    TRY_ALLOC(event >= events->list.len || set_add(&events->ids, &row));
    return NULL;
}

size_t perf_events_find(const struct perf_events *events, uint64_t id)
{
    uint32_t row = set_find(&events->ids, &(struct event_id){.id = id});
    return row ? events->ids.at[row].event : events->list.len;
}

pk_error *perf_events_rename(struct perf_events *events, size_t event, struct span name)
{
    if (event >= events->list.len || span_equal(events->list.at[event].name, name))
        return NULL;
    const char *copy = arena_copy(&events->names, name);
    TRY_ALLOC(copy);
    events->list.at[event].name = (struct span){copy, name.len};
    return NULL;
}

static void name_by_number(const struct perf_event *event, bool is_simpleperf, struct text *name)
{
    static const char *const hardware[] = {
        "cycles",        "instructions", "cache-references",        "cache-misses",           "branches",
        "branch-misses", "bus-cycles",   "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"};
    static const char *const software[] = {"cpu-clock",        "task-clock",   "page-faults",  "context-switches",
                                           "cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
                                           "emulation-faults", "dummy",        "bpf-output"};
    uint32_t generic = (uint32_t)event->config; /* the high half says which kind of core counts it */
    if (event->type == EVENT_HARDWARE && generic < COUNT_OF(hardware))
        text_put(name, is_simpleperf && !generic ? "cpu-cycles" : hardware[generic]);
    else if (event->type == EVENT_SOFTWARE && event->config < COUNT_OF(software))
        text_put(name, software[event->config]);
    else if (event->type == EVENT_TRACEPOINT)
        text_printf(name, "tracepoint-%" PRIu64, event->config);
    else if (event->type == EVENT_RAW)
        text_printf(name, "r%" PRIx64, event->config);
    else
        text_printf(name, "event-%" PRIu32 "-%" PRIx64, event->type, event->config);
}

void perf_event_name(const struct perf_event *event, bool is_simpleperf, struct text *name)
{
    if (event->name.len)
        text_add(name, event->name);
    else
        name_by_number(event, is_simpleperf, name);
    if (event->name.len && !is_simpleperf) /* perf's own names have their modifiers */
        return;
    uint64_t excluded = event->flags & (EVENT_EXCLUDE_KERNEL | EVENT_EXCLUDE_USER);
    const char *modifier = excluded == EVENT_EXCLUDE_KERNEL ? ":u" : excluded == EVENT_EXCLUDE_USER ? ":k" : "";
    if (!span_ends(text_span(name), modifier))
        text_put(name, modifier);
}

void perf_events_free(struct perf_events *events)
{
    vec_free(&events->list);
    set_free(&events->ids);
    arena_free(&events->names);
}

static size_t words_of(uint64_t fields)
{
    return (size_t)__builtin_popcountll(fields);
}

static uint64_t word_at(struct cursor body, size_t word)
{
    cursor_part(&body, word, sizeof(uint64_t));
    return cursor_u64(&body);
}

/* Layouts can differ between events, but a recorder keeps the id at one place in all of them. Records that the recorder
 * made up have the id 0, and the first event's layout. */
static size_t event_of(const struct perf_events *events, const struct perf_record *record)
{
    if (events->list.len <= 1)
        return 0;
    uint64_t fields = events->list.at[0].fields;
    if (!(fields & (SAMPLE_IDENTIFIER | SAMPLE_ID)))
        return 0;
    size_t word, last = cursor_left(&record->body) / sizeof(uint64_t) - 1;
    if (record->type == RECORD_SAMPLE)
        word =
            fields & SAMPLE_IDENTIFIER ? 0 : words_of(fields & (SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDRESS));
    else
        word = last - (fields & SAMPLE_IDENTIFIER ? 0 : words_of(fields & (SAMPLE_STREAM_ID | SAMPLE_CPU)));
    uint64_t id = word_at(record->body, word);
    size_t event = perf_events_find(events, id);
    return event == events->list.len && (!id || record->type != RECORD_SAMPLE) ? 0 : event;
}

static uint64_t take_if(struct cursor *body, uint64_t present, uint64_t otherwise)
{
    return present ? cursor_u64(body) : otherwise;
}

static struct record_origin take_origin(struct cursor *body, uint64_t fields)
{
    struct record_origin origin = {.pid = NO_THREAD_ID, .tid = NO_THREAD_ID};
    if (fields & SAMPLE_TID) {
        origin.pid = cursor_u32(body);
        origin.tid = cursor_u32(body);
    }
    origin.time = take_if(body, fields & SAMPLE_TIME, 0);
    return origin;
}

struct record_origin perf_record_origin(const struct perf_events *events, const struct perf_record *record)
{
    struct cursor body = record->body;
    size_t position = event_of(events, record);
    if (position >= events->list.len)
        return take_origin(&body, 0);
    const struct perf_event *event = &events->list.at[position];
    if (record->type == RECORD_SAMPLE) {
        take_if(&body, event->fields & SAMPLE_IDENTIFIER, 0);
        take_if(&body, event->fields & SAMPLE_IP, 0);
        return take_origin(&body, event->fields);
    }
    uint64_t trailer = SAMPLE_TID | SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER;
    cursor_bytes(&body, cursor_left(&body) - words_of(event->fields & trailer) * sizeof(uint64_t));
    return take_origin(&body, event->flags & EVENT_SAMPLE_ID_ALL ? event->fields : 0);
}

/* Only a group's values are kept: a lone counter says no more than the period does. */
static void take_counters(struct cursor *body, uint64_t fields, struct perf_sample *sample)
{
    if (!(fields & READ_GROUP)) {
        cursor_part(body, 1 + words_of(fields), sizeof(uint64_t));
        return;
    }
    uint64_t count = cursor_u64(body);
    cursor_part(body, words_of(fields & (READ_TIME_ENABLED | READ_TIME_RUNNING)), sizeof(uint64_t));
    sample->counters = cursor_part(body, count, (1 + words_of(fields & (READ_ID | READ_LOST))) * sizeof(uint64_t));
}

static void take_branches(struct cursor *body, uint64_t flags, struct perf_sample *sample)
{
    uint64_t count = cursor_u64(body);
    take_if(body, flags & BRANCH_HARDWARE_INDEX, 0);
    sample->branches = cursor_part(body, count, 3 * sizeof(uint64_t));
    if (flags & BRANCH_COUNTERS)
        cursor_part(body, count, sizeof(uint64_t));
}

static void take_user_state(struct cursor *body, const struct perf_event *event, struct perf_sample *sample)
{
    enum { ABI_NONE, ABI_32 };
    uint64_t abi = take_if(body, event->fields & SAMPLE_USER_REGISTERS, ABI_NONE);
    if (abi != ABI_NONE)
        sample->registers = cursor_part(body, words_of(event->register_mask), sizeof(uint64_t));
    sample->is_32_bit = abi == ABI_32;
    sample->stack = cursor_bytes(body, cursor_u64(body));
    uint64_t valid = take_if(body, sample->stack.len, 0);
    if (valid < sample->stack.len)
        sample->stack.len = (size_t)valid;
}

bool perf_sample_parse(const struct perf_events *events, const struct perf_record *record, struct perf_sample *sample)
{
    size_t position = event_of(events, record);
    if (position >= events->list.len)
        return false;
    const struct perf_event *event = &events->list.at[position];
    uint64_t fields = event->fields;
    struct cursor body = record->body, none = {.bytes = span_of("")};
    sample->event = (uint32_t)position;
    sample->mode = (enum cpu_mode)(record->misc & MISC_MODE);
    sample->counters = sample->chain = sample->branches = sample->registers = none;
    sample->stack = none.bytes;
    sample->is_32_bit = false;

    take_if(&body, fields & SAMPLE_IDENTIFIER, 0);
    sample->ip = take_if(&body, fields & SAMPLE_IP, 0);
    struct record_origin origin = take_origin(&body, fields);
    sample->pid = origin.pid;
    sample->tid = origin.tid;
    sample->time = origin.time;
    cursor_part(&body, words_of(fields & (SAMPLE_ADDRESS | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU)),
                sizeof(uint64_t));
    sample->period = take_if(&body, fields & SAMPLE_PERIOD, event->period);
    if (fields & SAMPLE_READ)
        take_counters(&body, event->read_fields, sample);
    if (fields & SAMPLE_CALLCHAIN)
        sample->chain = cursor_part(&body, cursor_u64(&body), sizeof(uint64_t));
    if (fields & SAMPLE_RAW)
        cursor_bytes(&body, cursor_u32(&body));
    if (fields & SAMPLE_BRANCHES)
        take_branches(&body, event->branches, sample);
    if (fields & SAMPLE_USER_STACK)
        take_user_state(&body, event, sample);
    return !body.ran_out;
}
