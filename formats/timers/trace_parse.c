/* A trace's JSON as events. Nothing here touches the builder, so it can run on any thread. */
#include "base/bounds.h"
#include "formats/json.h"
#include "formats/timers/trace_events.h"
#include "formats/timers/trace_scan.h"

#include <stdlib.h>

enum { TOP_DEPTH = 1, EVENT_DEPTH = 3, ARGUMENT_DEPTH = 4 };

struct parser {
    struct trace_events *trace;
    VEC(struct event) begun; /* from clang 19 an include is a "b" event, which an "e" ends */
    text_id last_detail;     /* one function is the detail of many passes in a row */
    bool lacks_memory, overflowed;

    /* The event that the JSON parser is in, whose keys come in any order. */
    struct event_fields fields;
    struct text name, detail;
    bool is_before_event; /* it has had the comma after one, and nothing more */
};

static int64_t microseconds(struct span value)
{
    int64_t time;
    return span_take_fixed(&value, 3, &time) && !value.len ? time : UNKNOWN;
}

static void on_value(void *context, unsigned depth, struct span key, struct span value)
{
    struct parser *parser = context;
    struct event_fields *fields = &parser->fields;
    if (depth == EVENT_DEPTH) {
        if (span_is(key, "name"))
            text_add(&parser->name, value);
        else if (span_is(key, "ph") && value.len)
            fields->phase = *value.at;
        else if (span_is(key, "ts"))
            fields->start = microseconds(value);
        else if (span_is(key, "dur"))
            fields->duration = microseconds(value);
        else if (span_is(key, "tid"))
            span_take_number(&value, &fields->tid);
    } else if (depth == ARGUMENT_DEPTH) {
        if (span_is(key, "detail") || span_is(key, "name"))
            text_add(&parser->detail, value);
        else if (span_is(key, "count"))
            span_take_number(&value, &fields->count);
    } else if (depth == TOP_DEPTH && span_is(key, "beginningOfTime")) {
        parser->trace->beginning = microseconds(value);
    }
}

static uint32_t type_of(struct parser *parser, struct span name)
{
    uint32_t type = trace_event_type(parser->trace, name);
    parser->lacks_memory |= !type;
    return type;
}

static text_id keep_detail(struct parser *parser, struct span detail)
{
    struct strings *details = &parser->trace->details;
    if (!parser->last_detail || !span_equal(strings_get(details, parser->last_detail), detail))
        parser->last_detail = strings_add(details, detail);
    parser->lacks_memory |= !parser->last_detail;
    return parser->last_detail;
}

static void add_total(struct parser *parser, struct span name, const struct event_fields *fields)
{
    uint32_t type = type_of(parser, name);
    struct tally total = {.count = fields->count, .total = fields->duration, .min = UNKNOWN, .max = UNKNOWN};
    parser->overflowed |= !tally_add(&parser->trace->types.at[type].stated, total);
    parser->trace->has_totals = true;
}

static inline struct event start_event(struct parser *parser, const struct event_fields *fields)
{
    struct trace_events *trace = parser->trace;
    if (!trace->module && fields->detail.len && span_is(fields->name, "OptModule"))
        trace->module = keep_detail(parser, fields->detail);
    return (struct event){
        .start = fields->start,
        .thread = (uint32_t)(fields->tid % UINT32_MAX) + 1, /* 0 is kept for the main thread */
        .type = type_of(parser, fields->name),
        .detail = trace->keeps_details && fields->detail.len ? keep_detail(parser, fields->detail) : 0,
    };
}

static inline void end_event(struct parser *parser, struct event event, int64_t duration)
{
    struct trace_events *trace = parser->trace;
    event.end = event.start;
    event.order = (uint32_t)trace->events.len;
    if (duration < 0)
        return;
    parser->overflowed |= !amount_add(&event.end, duration);
    parser->lacks_memory |= !vec_push(&trace->events, event);
}

static void take_event(struct parser *parser, const struct event_fields *fields)
{
    struct span name = fields->name;
    if (fields->phase == 'M' && span_is(name, "process_name")) {
        parser->trace->process = keep_detail(parser, fields->detail);
    } else if (fields->phase == 'X' && span_take(&name, "Total ")) {
        if (fields->duration != UNKNOWN)
            add_total(parser, name, fields);
    } else if (fields->start == UNKNOWN) {
        return;
    } else if (fields->phase == 'X') {
        end_event(parser, start_event(parser, fields), fields->duration);
    } else if (fields->phase == 'b') {
        struct event event = start_event(parser, fields);
        parser->lacks_memory |= !vec_push(&parser->begun, event);
    } else if (fields->phase == 'e' && parser->begun.len) {
        struct event event = parser->begun.at[--parser->begun.len];
        end_event(parser, event, fields->start - event.start);
    }
}

static void on_object_end(void *context, unsigned depth)
{
    struct parser *parser = context;
    if (depth != EVENT_DEPTH)
        return;
    parser->fields.name = text_span(&parser->name);
    parser->fields.detail = text_span(&parser->detail);
    take_event(parser, &parser->fields);
    parser->name.len = parser->detail.len = 0;
    parser->fields = no_event_fields;
}

/* The JSON parser never sees the events that are scanned. Since each goes with its comma, it is left waiting for an
 * event. It gets all else, as far as the next place where one may start. */
static bool feed(struct parser *parser, struct json *json, struct span bytes)
{
    while (bytes.len && !json->fault && !json->finished) {
        const char *start = bytes.at;
        for (struct event_fields fields; parser->is_before_event && trace_scan_event(&bytes, &fields);)
            take_event(parser, &fields);
        json->offset += (size_t)(bytes.at - start);
        const char *boundary = span_find(bytes, "},{");
        struct span other = span_between(bytes.at, boundary ? boundary + strlen("},") : span_end(bytes));
        if (!json_feed(json, other))
            return false;
        parser->is_before_event = boundary && json->depth == EVENT_DEPTH - 1;
        bytes = span_from(bytes, other.len);
    }
    return true;
}

const char *trace_find_start(struct span head)
{
    const char *key = span_find(head, "\"traceEvents\"");
    if (!key)
        return NULL;
    struct span rest = span_between(key + strlen("\"traceEvents\""), span_end(head));
    while (rest.len && memchr(" \t\r\n:", *rest.at, 5))
        rest = span_from(rest, 1);
    if (rest.len && *rest.at != '[')
        return NULL;
    for (size_t closed = 0; key > head.at;) /* other members may come first, and be objects */
        if (*--key == '}')
            closed++;
        else if (*key == '{' && !closed--)
            return key;
    return NULL;
}

static pk_error *take_block(void *context, struct json *json, struct span block)
{
    struct parser *parser = context;
    TRY_ALLOC(feed(parser, json, block));
    TRY_ALLOC(!parser->lacks_memory && !parser->name.failed && !parser->detail.failed);
    if (parser->trace->details.texts.len + parser->trace->types.len > LIMIT_ITEMS)
        return error_too_many_names();
    return parser->overflowed ? error_overflow() : NULL;
}

static pk_error *parse_events(struct parser *parser, const struct reading *reading)
{
    AUTO(json_free) struct json json = {.context = parser, .scalar = on_value, .object_end = on_object_end};
    TRY_ALLOC(vec_extend(&parser->trace->types, 1));
    TRY(json_read_blocks(&json, reading, trace_find_start(reading->peek->bytes), take_block, parser));
    parser->trace->fault = json.fault ? json.fault : json.finished ? NULL : "the trace is cut short";
    parser->trace->fault_offset = json.offset;
    parser->trace->measured = trace_measure(parser->trace);
    return NULL;
}

pk_error *trace_parse(const struct reading *reading, void **parsed)
{
    struct parser parser = {.fields = no_event_fields};
    TRY_ALLOC(*parsed = parser.trace = malloc(sizeof *parser.trace));
    *parser.trace = (struct trace_events){.keeps_details = reading->details & DETAIL_EVENTS, .beginning = UNKNOWN};
    pk_error *error = parse_events(&parser, reading);
    text_free(&parser.name);
    text_free(&parser.detail);
    vec_free(&parser.begun);
    return error;
}

void trace_free(void *parsed)
{
    struct trace_events *trace = parsed;
    strings_free(&trace->type_names);
    strings_free(&trace->details);
    vec_free(&trace->types);
    vec_free(&trace->events);
    text_free(&trace->scratch);
    free(trace);
}
