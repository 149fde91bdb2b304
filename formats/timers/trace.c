/* clang's -ftime-trace. The figures by name are its "Total NAME" events, which cannot be rebuilt from the others:
 * short events are dropped, and events nest in those of their own name. The others give the details. */
#include "formats/json.h"
#include "formats/reader.h"
#include "formats/timers/timers.h"
#include "symbols/demangle.h"

#define TRACE_REPORT "Time trace"

enum { EVENT_DEPTH = 3, ARGUMENT_DEPTH = 4 };

struct trace {
    struct reading *reading;
    struct builder *builder;
    uint32_t input;
    text_id report;
    int64_t whole;

    /* The event being read. Its keys come in any order. */
    struct text name, detail, scratch;
    char phase;
    int64_t start, duration, count;

    /* From clang 19 an include is a "b" event, followed at once by its "e". */
    uint32_t begun;
    int64_t begun_at;
};

static int64_t microseconds(struct span value)
{
    int64_t time;
    return span_take_fixed(&value, 3, &time) && !value.len ? time : UNKNOWN;
}

static void on_value(void *context, unsigned depth, struct span key, struct span value)
{
    struct trace *trace = context;
    if (depth == EVENT_DEPTH) {
        if (span_is(key, "name"))
            text_add(&trace->name, value);
        else if (span_is(key, "ph") && value.len)
            trace->phase = *value.at;
        else if (span_is(key, "ts"))
            trace->start = microseconds(value);
        else if (span_is(key, "dur"))
            trace->duration = microseconds(value);
    } else if (depth == ARGUMENT_DEPTH) {
        if (span_is(key, "detail") && (trace->reading->details & DETAIL_EVENTS))
            text_add(&trace->detail, value);
        else if (span_is(key, "count"))
            span_take_number(&value, &trace->count);
    }
}

/* The totals overlap, but these few nest in a known way, and make the build's tree. */
static uint32_t total_node(struct trace *trace, struct span name)
{
    static const char *const parents[][2] = {{"ExecuteCompiler", NULL},
                                             {"Frontend", "ExecuteCompiler"},
                                             {"Backend", "ExecuteCompiler"},
                                             {"Optimizer", "Backend"},
                                             {"CodeGenPasses", "Backend"}};
    struct item item = {ITEM_PASS, builder_text(trace->builder, name), .group = trace->report,
                        .flags = ITEM_MAIN | ITEM_NESTED};
    struct node node = {0};
    for (size_t i = 0; i < COUNT_OF(parents); i++)
        if (span_is(name, parents[i][0])) {
            item.flags |= ITEM_IN_TREE;
            node.parent = parents[i][1] ? total_node(trace, span_of(parents[i][1])) : 0;
        }
    node.item = builder_item(trace->builder, item);
    return builder_node(trace->builder, node);
}

static void add_total(struct trace *trace, struct span name)
{
    if (!trace->input)
        trace->input = reading_input(trace->reading, FORMAT_TIME_TRACE, MICROSECOND);
    builder_cost(trace->builder, total_node(trace, name), METRIC_TIME,
                 (struct tally){trace->count, trace->duration, UNKNOWN, UNKNOWN});
    trace->whole = amount_max(trace->whole, trace->duration); /* ExecuteCompiler, or a linker's like of it */
}

/* The details of other events name only the module or the pass. */
static uint32_t detail_node(struct trace *trace, struct span event)
{
    struct builder *builder = trace->builder;
    if (!trace->detail.len || !(span_among(event, "Source ParseClass ParseTemplate OptFunction DebugType") ||
                                span_starts(event, "Instantiate") || span_is(event, "CodeGen Function")))
        return 0;
    struct item item = {ITEM_DETAIL, builder_text(builder, demangle(text_span(&trace->detail), &trace->scratch)),
                        .group = trace->report, .category = builder_text(builder, event), .flags = ITEM_NESTED};
    return builder_node(builder, (struct node){.item = builder_item(builder, item)});
}

static void on_object_end(void *context, unsigned depth)
{
    struct trace *trace = context;
    struct span name = text_span(&trace->name);
    if (depth != EVENT_DEPTH)
        return;
    uint32_t node = 0;
    if (trace->phase == 'X' && trace->duration != UNKNOWN && span_take(&name, "Total ")) {
        add_total(trace, name);
    } else if (trace->phase == 'X') {
        node = detail_node(trace, name);
    } else if (trace->phase == 'e' && trace->begun && trace->begun_at != UNKNOWN && trace->start >= trace->begun_at) {
        node = trace->begun;
        trace->duration = trace->start - trace->begun_at;
    }
    if (node)
        builder_amount(trace->builder, node, METRIC_TIME, trace->duration);
    trace->begun = trace->phase == 'b' ? detail_node(trace, name) : 0;
    trace->begun_at = trace->start;
    trace->name.len = trace->detail.len = 0;
    trace->phase = 0;
    trace->start = trace->duration = UNKNOWN;
    trace->count = 1;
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

static pk_error *feed(struct trace *trace, struct json *json)
{
    struct reading *reading = trace->reading;
    const char *start = find_start(reading->peek->bytes);
    size_t skipped = json->offset = start ? (size_t)(start - reading->peek->bytes.at) : 0;
    char buffer[64 << 10];
    for (size_t got = 1; got && !json->fault && !json->finished;) {
        TRY(source_read(reading->source, buffer, sizeof buffer, &got));
        size_t skip = skipped < got ? skipped : got;
        skipped -= skip;
        TRY_ALLOC(json_feed(json, (struct span){buffer + skip, got - skip}));
        TRY_ALLOC(!trace->name.failed && !trace->detail.failed && !trace->scratch.failed);
        TRY(error_at(builder_check(trace->builder), "%s: byte %" PRIu64, reading->path, json->offset));
    }
    const char *fault = json->fault ? json->fault : json->finished ? NULL : "the trace is cut short";
    if (fault && !trace->input)
        return errorf(PK_ERROR_INPUT, "%s: byte %" PRIu64 ": %s, before its totals; compile the file again",
                      reading->path, json->offset, fault);
    if (fault)
        builder_warn(trace->builder, trace->input,
                     "%s: byte %" PRIu64 ": %s, so its smaller totals are missing; "
                     "compile the file again",
                     reading->path, json->offset, fault);
    if (trace->input)
        timers_whole(trace->builder, trace->input, trace->report, trace->whole);
    else
        reading->hint = "it is a trace, but has no 'Total' events; give one that clang -ftime-trace wrote";
    return NULL;
}

static pk_error *trace_read(struct reading *reading)
{
    struct trace trace = {
        reading,          reading->builder,    .report = builder_string(reading->builder, TRACE_REPORT),
        .start = UNKNOWN, .duration = UNKNOWN, .count = 1};
    AUTO(json_free) struct json json = {&trace, on_value, .object_end = on_object_end};
    pk_error *error = feed(&trace, &json);
    text_free(&trace.name);
    text_free(&trace.detail);
    text_free(&trace.scratch);
    return error;
}

static enum bid trace_bid(const struct peek *peek)
{
    return peek->text.len && find_start(peek->bytes) ? BID_LIKELY : BID_NONE;
}

const struct reader trace_reader = {FORMAT_BIT(FORMAT_TIME_TRACE), .bid = trace_bid, .read = trace_read};
