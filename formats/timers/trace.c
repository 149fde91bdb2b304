/* The JSON of LLVM's time profiler, which clang's -ftime-trace, lld's --time-trace and rustc's -Z llvm-time-trace
 * write. It has an event for each thing that took long enough, and then a "Total NAME" for each name. */
#include "formats/timers/timers.h"
#include "formats/timers/trace_events.h"

#include <stdlib.h>

#define TRACE_REPORT "Time trace"

static uint32_t add_facts(struct reading *reading, struct trace_events *events)
{
    struct builder *builder = events->builder = reading->builder;
    events->report = builder_string(builder, TRACE_REPORT);
    events->known = *reading->kept;
    trace_add_subjects(events);
    if (builder_failed(builder))
        return 0;

    struct trace trace = events->measured;
    trace.input = reading_input(reading, FORMAT_TIME_TRACE, MICROSECOND);
    trace.start = events->beginning;
    /* A linker's modules are not its source. */
    if (events->module && strings_find(&events->type_names, span_of("ExecuteCompiler")))
        builder_describe(
            builder, trace.input,
            (struct input){.subject = builder_text(builder, strings_get(&events->details, events->module))});
    timers_whole(builder, trace.input, events->report, trace.length);
    trace_add_totals(events, timers_keep_files(reading) ? trace.input : 0);
    struct span process = events->process ? strings_get(&events->details, events->process) : span_of("[trace]");
    trace.root = trace_add_nesting(events, trace.length, builder_text(builder, process));
    builder_trace(builder, trace);
    return trace.input;
}

static pk_error *trace_read(struct reading *reading)
{
    struct trace_events *events = reading->parsed;
    if (events->fault && !events->has_totals)
        return errorf(PK_ERROR_INPUT, "%s: byte %" PRIu64 ": %s, before its totals; compile the file again",
                      reading->path, events->fault_offset, events->fault);
    if (!events->has_totals) {
        reading->hint = "it is a trace, but has no 'Total' events; give one that clang -ftime-trace wrote";
        return NULL;
    }
    if (!*reading->kept)
        TRY_ALLOC(*reading->kept = calloc(1, sizeof(struct known_names)));
    uint32_t input = add_facts(reading, events);
    TRY_ALLOC(!events->scratch.failed);
    if (events->fault)
        builder_warn(reading->builder, input,
                     "%s: byte %" PRIu64 ": %s, so its smaller totals are missing; compile the file again",
                     reading->path, events->fault_offset, events->fault);
    return NULL;
}

static void trace_drop(void *kept)
{
    struct known_names *names = kept;
    strings_free(&names->written);
    vec_free(&names->plain);
    free(names);
}

static enum bid trace_bid(const struct peek *peek)
{
    if (span_starts(peek->bytes, "{\"traceEvents\":[{\"")) /* which spares a build's many traces the other bids */
        return BID_CERTAIN;
    return peek->text.len && trace_find_start(peek->bytes) ? BID_LIKELY : BID_NONE;
}

const struct reader trace_reader = {.formats = FORMAT_BIT(FORMAT_TIME_TRACE),
                                    .bid = trace_bid,
                                    .parse = trace_parse,
                                    .free_parsed = trace_free,
                                    .read = trace_read,
                                    .drop = trace_drop};
