/* The JSON of LLVM's time profiler, which clang's -ftime-trace, lld's --time-trace and rustc's -Z llvm-time-trace
 * write. It has an event for each thing that took long enough, and then a "Total NAME" for each name. */
#include "formats/timers/compact_json.h"
#include "formats/timers/timers.h"
#include "formats/timers/trace_events.h"

#include <stdlib.h>

#define TRACE_REPORT "Time trace"

enum { TOP_DEPTH = 1, EVENT_DEPTH = 3, ARGUMENT_DEPTH = 4 };

/* The event being read, apart from its texts. Its keys come in any order. */
struct fields {
    char phase;
    uint32_t thread;
    int64_t start, duration, count;
};

static const struct fields no_fields = {.thread = 1, .start = UNKNOWN, .duration = UNKNOWN, .count = 1};

struct parser {
    struct reading *reading;
    struct trace_events trace;
    struct fields fields;
    struct text name, detail;
    VEC(struct event) begun; /* from clang 19 an include is a "b" event, which an "e" ends */
    text_id process, module;
    int64_t beginning;
    bool has_totals;
};

static int64_t microseconds(struct span value)
{
    int64_t time;
    return span_take_fixed(&value, 3, &time) && !value.len ? time : UNKNOWN;
}

static void on_value(void *context, unsigned depth, struct span key, struct span value)
{
    struct parser *parser = context;
    struct fields *fields = &parser->fields;
    int64_t number;
    if (depth == EVENT_DEPTH) {
        if (span_is(key, "name"))
            text_add(&parser->name, value);
        else if (span_is(key, "ph") && value.len)
            fields->phase = *value.at;
        else if (span_is(key, "ts"))
            fields->start = microseconds(value);
        else if (span_is(key, "dur"))
            fields->duration = microseconds(value);
        else if (span_is(key, "tid") && span_take_number(&value, &number))
            fields->thread = (uint32_t)(number % UINT32_MAX) + 1; /* 0 is kept for the main thread */
    } else if (depth == ARGUMENT_DEPTH) {
        if (span_is(key, "detail") || span_is(key, "name"))
            text_add(&parser->detail, value);
        else if (span_is(key, "count"))
            span_take_number(&value, &fields->count);
    } else if (depth == TOP_DEPTH && span_is(key, "beginningOfTime")) {
        parser->beginning = microseconds(value);
    }
}

static void add_total(struct parser *parser, struct span name)
{
    struct trace_events *trace = &parser->trace;
    uint32_t type = trace_event_type(trace, name);
    struct tally total = {
        .count = parser->fields.count, .total = parser->fields.duration, .min = UNKNOWN, .max = UNKNOWN};
    builder_fits(trace->builder, tally_add(&trace->types.at[type].stated, total));
    parser->has_totals = true;
}

static struct event start_event(struct parser *parser, struct span name)
{
    struct trace_events *trace = &parser->trace;
    struct event event = {
        .start = parser->fields.start, .thread = parser->fields.thread, .type = trace_event_type(trace, name)};
    if (trace->keeps_details)
        event.subject = trace_event_subject(trace, &trace->types.at[event.type], text_span(&parser->detail));
    if (!parser->module && parser->detail.len && span_is(name, "OptModule"))
        parser->module = builder_text(trace->builder, text_span(&parser->detail));
    return event;
}

static void end_event(struct parser *parser, struct event event, int64_t duration)
{
    struct trace_events *trace = &parser->trace;
    event.end = event.start;
    event.order = (uint32_t)trace->events.len;
    if (duration >= 0 && builder_fits(trace->builder, amount_add(&event.end, duration)))
        builder_allocated(trace->builder, vec_push(&trace->events, event));
}

static void take_event(struct parser *parser)
{
    struct builder *builder = parser->trace.builder;
    struct fields fields = parser->fields;
    struct span name = text_span(&parser->name);
    if (fields.phase == 'M' && span_is(name, "process_name")) {
        parser->process = builder_text(builder, text_span(&parser->detail));
    } else if (fields.phase == 'X' && span_take(&name, "Total ")) {
        if (fields.duration != UNKNOWN)
            add_total(parser, name);
    } else if (fields.start == UNKNOWN) {
        return;
    } else if (fields.phase == 'X') {
        end_event(parser, start_event(parser, name), fields.duration);
    } else if (fields.phase == 'b') {
        struct event event = start_event(parser, name);
        builder_allocated(builder, vec_push(&parser->begun, event));
    } else if (fields.phase == 'e' && parser->begun.len) {
        struct event event = parser->begun.at[--parser->begun.len];
        end_event(parser, event, fields.start - event.start);
    }
}

static void forget_event(void *context)
{
    struct parser *parser = context;
    parser->name.len = parser->detail.len = 0;
    parser->fields = no_fields;
}

static void on_object_end(void *context, unsigned depth)
{
    struct parser *parser = context;
    if (depth != EVENT_DEPTH)
        return;
    take_event(parser);
    forget_event(parser);
}

/* The brace that opens the trace, after any prose or prefix. */
static const char *find_start(struct span head)
{
    const char *key = span_find(head, "\"traceEvents\"");
    if (!key)
        return NULL;
    struct span rest = span_between(key + strlen("\"traceEvents\""), span_end(head));
    while (rest.len && memchr(" \t\r\n:", *rest.at, 5))
        rest = span_from(rest, 1);
    return !rest.len || *rest.at == '[' ? span_find_last(span_between(head.at, key), "{") : NULL;
}

static pk_error *parse(struct parser *parser, struct json *json)
{
    struct reading *reading = parser->reading;
    const char *start = find_start(reading->peek->bytes);
    size_t skipped = json->offset = start ? (size_t)(start - reading->peek->bytes.at) : 0;
    struct compact_json compact = {.json = json, .array_depth = EVENT_DEPTH - 1, .cancel = forget_event};
    char buffer[64 << 10];
    for (size_t got = 1; got && !json->fault && !json->finished;) {
        TRY(source_read(reading->source, buffer, sizeof buffer, &got));
        size_t skip = skipped < got ? skipped : got;
        skipped -= skip;
        TRY_ALLOC(compact_json_feed(&compact, span_between(buffer + skip, buffer + got)));
        TRY_ALLOC(!parser->name.failed && !parser->detail.failed && !parser->trace.scratch.failed);
        TRY(error_at(builder_check(reading->builder), "%s: byte %" PRIu64, reading->path, json->offset));
    }
    return NULL;
}

static uint32_t add_facts(struct parser *parser)
{
    struct reading *reading = parser->reading;
    struct trace_events *events = &parser->trace;
    struct trace trace = trace_measure(events);
    trace.input = reading_input(reading, FORMAT_TIME_TRACE, MICROSECOND);
    trace.start = parser->beginning;
    if (strings_find(&events->type_names, span_of("ExecuteCompiler"))) /* a linker's modules are not its source */
        builder_describe(reading->builder, trace.input, (struct input){.subject = parser->module});
    timers_whole(reading->builder, trace.input, events->report, trace.length);
    trace_add_totals(events, timers_keep_files(reading) ? trace.input : 0);
    trace.root = trace_add_nesting(events, trace.length,
                                   parser->process ? parser->process : builder_string(reading->builder, "[trace]"));
    builder_trace(reading->builder, trace);
    return trace.input;
}

static pk_error *read_events(struct parser *parser)
{
    struct reading *reading = parser->reading;
    AUTO(json_free) struct json json = {.context = parser, .scalar = on_value, .object_end = on_object_end};
    TRY_ALLOC(vec_extend(&parser->trace.types, 1));
    TRY(parse(parser, &json));
    const char *fault = json.fault ? json.fault : json.finished ? NULL : "the trace is cut short";
    if (fault && !parser->has_totals)
        return errorf(PK_ERROR_INPUT, "%s: byte %" PRIu64 ": %s, before its totals; compile the file again",
                      reading->path, json.offset, fault);
    if (!parser->has_totals) {
        reading->hint = "it is a trace, but has no 'Total' events; give one that clang -ftime-trace wrote";
        return NULL;
    }
    uint32_t input = add_facts(parser);
    if (fault)
        builder_warn(reading->builder, input,
                     "%s: byte %" PRIu64 ": %s, so its smaller totals are missing; compile the file again",
                     reading->path, json.offset, fault);
    return NULL;
}

static pk_error *trace_read(struct reading *reading)
{
    if (!*reading->kept)
        TRY_ALLOC(*reading->kept = calloc(1, sizeof(struct demangled_names)));
    struct parser parser = {
        .reading = reading,
        .trace = {.builder = reading->builder,
                  .report = builder_string(reading->builder, TRACE_REPORT),
                  .keeps_details = reading->details & DETAIL_EVENTS,
                  .demangled = *reading->kept},
        .fields = no_fields,
        .beginning = UNKNOWN,
    };
    pk_error *error = read_events(&parser);
    text_free(&parser.name);
    text_free(&parser.detail);
    vec_free(&parser.begun);
    strings_free(&parser.trace.type_names);
    vec_free(&parser.trace.types);
    vec_free(&parser.trace.events);
    text_free(&parser.trace.scratch);
    return error;
}

static void trace_drop(void *kept)
{
    struct demangled_names *names = kept;
    strings_free(&names->mangled);
    vec_free(&names->plain);
    free(names);
}

static enum bid trace_bid(const struct peek *peek)
{
    if (span_starts(peek->bytes, "{\"traceEvents\":[{\"")) /* which spares a build's many traces the other bids */
        return BID_CERTAIN;
    return peek->text.len && find_start(peek->bytes) ? BID_LIKELY : BID_NONE;
}

const struct reader trace_reader = {
    .formats = FORMAT_BIT(FORMAT_TIME_TRACE), .bid = trace_bid, .read = trace_read, .drop = trace_drop};
