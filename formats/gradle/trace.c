/* Gradle's build-operation trace, which has a JSON object on each line. The plan is one line that grows with the build,
 * so a line is never held whole: it goes to the parser piece by piece. */
#include "formats/gradle/operations.h"

enum { WINDOW = 256 << 10, TAIL = 200 };

struct trace {
    struct operations operations;
    char line_end;
    uint64_t line;
    enum { AT_LINE_START, PARSING, SKIPPING } state;
};

/* Fast path: nearly all records are progress, or operations within a task, and the ends of a line show that. One that
 * starts in any other way is parsed. `line` may lack its end. */
static bool can_skip(const struct trace *trace, struct span line)
{
    struct span tail = span_from(line, line.len > TAIL ? line.len - TAIL : 0);
    int64_t id;
    if (span_find(tail, ".ExecuteTaskBuildOperation"))
        return false;
    if (span_take(&line, "{\"displayName\":\""))
        return !span_starts(line, "Task ") && !operation_is_of_interest(line);
    if (span_take(&line, "{\"id\":") && span_take_number(&line, &id))
        return span_starts(line, ",\"") && !operations_await(&trace->operations, id);
    return span_starts(line, "{\"details\":") && (!span_find(tail, "Time\":") || span_find(tail, ",\"time\":"));
}

/* A CI service may have put something in front of the record. */
static pk_error *take_piece(struct trace *trace, struct span piece, bool ends_line)
{
    struct record_parser *parser = &trace->operations.parser;
    if (trace->state == AT_LINE_START) {
        const char *start = span_find(piece, "{\"");
        piece = span_between(start ? start : span_end(piece), span_end(piece));
        trace->line++;
        trace->state = !start || can_skip(trace, piece) ? SKIPPING : PARSING;
        if (trace->state == PARSING)
            record_begin(parser);
    }
    if (trace->state == PARSING) {
        TRY_ALLOC(json_feed(&parser->json, piece) && !parser->out_of_memory);
        if (ends_line && parser->json.finished)
            TRY(operations_take_record(&trace->operations, trace->line));
        else if (ends_line)
            operations_damage(&trace->operations, trace->line,
                              parser->json.fault ? parser->json.fault : "the line is cut short");
    }
    trace->state = ends_line ? AT_LINE_START : trace->state;
    return NULL;
}

/* Takes the lines that end in the window, and leaves the start of the next, unless that fills it. */
static pk_error *take_window(struct trace *trace, struct text *window, bool is_last)
{
    struct span rest = text_span(window);
    for (const char *end; (end = memchr(rest.at, trace->line_end, rest.len));) {
        TRY(take_piece(trace, span_between(rest.at, end), true));
        rest = span_between(end + 1, span_end(rest));
    }
    if (is_last || rest.len == WINDOW) {
        TRY(take_piece(trace, rest, is_last));
        rest.len = 0;
    }
    memmove(window->at, rest.at, rest.len);
    window->len = rest.len;
    return NULL;
}

static pk_error *read_records(struct trace *trace)
{
    AUTO(text_free) struct text window = {0};
    TRY_ALLOC(text_reserve(&window, WINDOW));
    for (size_t got = 1; got;) {
        TRY(source_read(trace->operations.reading->source, window.at + window.len, WINDOW - window.len, &got));
        window.len += got;
        if (!got || window.len == WINDOW)
            TRY(take_window(trace, &window, !got));
    }
    return operations_finish(&trace->operations);
}

static pk_error *trace_read(struct reading *reading)
{
    struct span head = reading->peek->bytes;
    struct trace trace = {.operations = {.reading = reading},
                          .line_end = span_find(head, "\r") && !span_find(head, "\n") ? '\r' : '\n'};
    pk_error *error = read_records(&trace);
    operations_free(&trace.operations);
    return error;
}

/* The same operations as one tree, which older versions write beside the trace, are an array. */
static enum bid trace_bid(const struct peek *peek)
{
    struct span head = peek_opening(peek->text);
    if (span_starts(head, "[{") || span_starts(head, "[\n"))
        return BID_NONE;
    return span_find(head, "{\"displayName\":\"Run build\"") || span_find(head, ",\"detailsClassName\":\"org.gradle.")
               ? BID_LIKELY
               : BID_NONE;
}

const struct reader gradle_trace_reader = {
    .formats = FORMAT_BIT(FORMAT_GRADLE_TRACE), .bid = trace_bid, .read = trace_read};
