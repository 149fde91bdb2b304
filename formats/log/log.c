#include "formats/log/log.h"

#include "formats/log/steps.h"
#include "formats/timers/timers.h"
#include "io/prefix.h"

/* clang-format off */
extern const struct dialect phases_dialect;
extern const struct dialect llvm_dialect;
extern const struct dialect sanitizer_dialect;
extern const struct dialect memcheck_dialect;
extern const struct dialect gcc_dialect;
extern const struct dialect json_timers_dialect;
extern const struct dialect gprof_dialect;
extern const struct dialect kotlin_perf_dialect;
extern const struct dialect rustc_dialect;

/* A line goes to the first that takes it. */
static const struct dialect *const dialects[] = {
    &phases_dialect,
    &llvm_dialect,
    &sanitizer_dialect,
    &memcheck_dialect,
    &gcc_dialect,
    &json_timers_dialect,
    &gprof_dialect,
    &kotlin_perf_dialect,
    &rustc_dialect,
};
/* clang-format on */

struct reader_state {
    struct log log;
    struct listener {
        const struct dialect *dialect;
        void *state;
    } listeners[COUNT_OF(dialects)];
    size_t listener_count;
    struct arena states;
    struct steps steps;
    bool saw_skipped_task, saw_compiler_task;
    uint64_t open_task_line; /* the latest task header that no BUILD line has followed, or 0 */
    bool failed;
    int64_t elapsed;
};

void log_warn(struct log *log, uint32_t input, uint64_t line, const char *text)
{
    builder_warn(log->builder, input, "%s:%" PRIu64 ": %s", log->reading->path, line, text);
}

static bool take_outcome(struct span *header, const char *outcomes)
{
    const char *space = span_find_last(*header, " ");
    if (!space || !span_among(span_between(space + 1, span_end(*header)), outcomes))
        return false;
    *header = span_between(header->at, space);
    return true;
}

/* "> Task :path OUTCOME", or in Gradle 4 the bare ":path". Parallel tasks repeat theirs, so it starts no new run. */
static bool task_header(struct reader_state *reader, struct span line)
{
    bool marked = span_take(&line, "> Task ");
    line = span_trim_end(line);
    if (line.len < 2 || *line.at != ':')
        return false;
    bool skipped = take_outcome(&line, "UP-TO-DATE FROM-CACHE");
    bool idle = !skipped && take_outcome(&line, "SKIPPED NO-SOURCE");
    take_outcome(&line, "FAILED");
    if (!marked && (span_find(line, " ") || !(is_letter(line.at[1]) || line.at[1] == '_')))
        return false;
    reader->saw_skipped_task |= skipped;
    reader->saw_compiler_task |= !skipped && !idle && (span_find(line, ":link") || span_find(line, ":compile"));
    reader->open_task_line = reader->log.lines.number;
    pending_switch_task(&reader->log.pending, line);
    return true;
}

/* How Ninja and Make end a build that failed. */
static bool is_failure(struct span line)
{
    struct span tool = span_until(&line, ':');
    if (span_is(tool, "ninja"))
        return span_starts(line, " build stopped");
    return (span_starts(tool, "make") || span_starts(tool, "gmake")) && span_starts(line, " *** ");
}

/* "BUILD SUCCESSFUL in 1h 2m 3s", which before Gradle 4 has no time. */
static bool build_result(struct reader_state *reader, struct span line)
{
    bool failed = span_take(&line, "BUILD FAILED");
    reader->failed |= failed || is_failure(line);
    if (!failed && !span_take(&line, "BUILD SUCCESSFUL"))
        return false;
    reader->open_task_line = 0;
    span_take(&line, " in ");
    int64_t number;
    for (struct span word; (word = span_word(&line)).len && span_take_number(&word, &number) && number < 100000;) {
        int64_t unit = span_is(word, "h") ? 3600000 : span_is(word, "m") ? 60000 : span_is(word, "s") ? 1000 : 1;
        reader->elapsed = amount_capped_sum(reader->elapsed, number * unit * MILLISECOND);
    }
    return true;
}

static void take_lines(struct reader_state *reader, struct span *block)
{
    struct span line = prefix_strip(lines_take(&reader->log.lines, block));
    for (const struct listener *to = reader->listeners; to < reader->listeners + reader->listener_count; to++)
        if (to->dialect->line(&reader->log, to->state, line)) {
            if (to->dialect->run)
                to->dialect->run(&reader->log, to->state, block);
            return;
        }
    if (!task_header(reader, line) && !build_result(reader, line))
        steps_line(&reader->steps, &reader->log, line);
}

static void account_for_build(struct reader_state *reader)
{
    struct log *log = &reader->log;
    log->reading->stops_early = reader->open_task_line != 0;
    for (size_t format = 0; format < FORMATS; format++) {
        if (!log->inputs[format] || !(formats[format].contents & CONTENT_BUILD))
            continue;
        if (reader->failed)
            builder_gap(log->builder, log->inputs[format], GAP_FAILED);
        if (reader->open_task_line)
            log_warn(
                log, log->inputs[format], reader->open_task_line,
                "no BUILD SUCCESSFUL or BUILD FAILED line follows this task, so the log is cut short and its times "
                "are too low; save all of Gradle's output, with 2>&1");
    }
}

static void end_log(struct reader_state *reader)
{
    struct log *log = &reader->log;
    for (size_t i = 0; i < reader->listener_count; i++)
        if (reader->listeners[i].dialect->end)
            reader->listeners[i].dialect->end(log, reader->listeners[i].state);
    uint32_t phases = log->inputs[FORMAT_PHASES];
    pending_finish(&log->pending, phases);
    steps_end(log);
    if (phases && reader->elapsed)
        builder_describe(log->builder, phases, (struct input){.elapsed = reader->elapsed});
    account_for_build(reader);
    if (reader->saw_skipped_task && !reader->saw_compiler_task && !log->reading->hint)
        log->reading->hint = "every compiler task was up to date or came from the cache, and so printed nothing; force "
                             "a run with --rerun-tasks --no-build-cache, and keep -Xprofile-phases on";
}

static pk_error *read_log(struct reader_state *reader)
{
    struct log *log = &reader->log;
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (log->reading->formats & FORMAT_BIT(dialects[i]->format)) {
            void *state = arena_zeroed(&reader->states, 1, dialects[i]->state_size);
            TRY_ALLOC(state);
            reader->listeners[reader->listener_count++] = (struct listener){.dialect = dialects[i], .state = state};
        }
    TRY(pending_start(&log->pending, log->builder));
    log->pending.keeps_files = timers_keep_files(log->reading);
    for (struct span block = {"", 1}; block.len;) {
        TRY(lines_block(&log->lines, &block));
        for (struct span rest = block; rest.len;) {
            take_lines(reader, &rest);
            TRY(reading_check(log->reading, log->lines.number));
        }
    }
    end_log(reader);
    return reading_check(log->reading, log->lines.number);
}

static pk_error *log_read(struct reading *reading)
{
    struct reader_state reader = {.log = {reading, reading->builder, .lines = {reading->source, .pasted = true}}};
    pk_error *error = read_log(&reader);
    for (size_t i = 0; i < reader.listener_count; i++)
        if (reader.listeners[i].dialect->drop)
            reader.listeners[i].dialect->drop(reader.listeners[i].state);
    arena_free(&reader.states);
    steps_free(&reader.steps);
    pending_free(&reader.log.pending);
    lines_free(&reader.log.lines);
    return error;
}

static enum bid log_bid(const struct peek *peek)
{
    return peek->text.len ? BID_FALLBACK : BID_NONE;
}

const struct reader log_reader = {.formats = FORMAT_BIT(FORMAT_PHASES) | FORMAT_BIT(FORMAT_LLVM) |
                                             FORMAT_BIT(FORMAT_GCC) | FORMAT_BIT(FORMAT_MEMCHECK) |
                                             FORMAT_BIT(FORMAT_SANITIZER) | FORMAT_BIT(FORMAT_GPROF) |
                                             FORMAT_BIT(FORMAT_KOTLIN_REPORT) | FORMAT_BIT(FORMAT_RUSTC),
                                  .bid = log_bid,
                                  .read = log_read,
                                  .never_gives = CONTENT_TASKS | CONTENT_TIMELINE};
