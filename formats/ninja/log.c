/* A .ninja_log: a header, and then "start TAB end TAB mtime TAB output TAB hash" for each output that was ever made. */
#include "formats/ninja/last_build.h"
#include "formats/ninja/ninja.h"
#include "io/lines.h"

#define HEADER "# ninja log v"

struct log_reader {
    struct reading *reading;
    struct ninja_build *build;
    struct ninja_log log;
    uint64_t bad_lines, first_bad_line;
    uint64_t torn_line;
};

struct step {
    int64_t start, end;
    uint32_t command;
};

bool ninja_log_recognise(struct span text)
{
    const char *header = span_find(peek_opening(text), HEADER);
    struct span rest = header ? span_between(header + strlen(HEADER), span_end(text)) : span_of("");
    int64_t version;
    return span_take_number(&rest, &version) && !span_trim(span_until(&rest, '\n')).len &&
           (!rest.len || span_find(rest, "\t") || header == text.at);
}

static bool take_field(struct span *line, int64_t most, int64_t *value)
{
    return span_take_number(line, value) && *value <= most && span_take(line, "\t");
}

static pk_error *take_line(struct log_reader *reader, struct span text, uint64_t number)
{
    struct log_line line = {0};
    bool timed = take_field(&text, LONGEST_BUILD_MS, &line.start) && take_field(&text, LONGEST_BUILD_MS, &line.end) &&
                 take_field(&text, INT64_MAX, &line.mtime) && line.start <= line.end;
    struct span output = span_until(&text, '\t');
    if (!timed || !output.len || !text.len) {
        reader->first_bad_line = reader->bad_lines++ ? reader->first_bad_line : number;
        return NULL;
    }
    line.command = hash_bytes(text.at, text.len);
    line.output = strings_add(&reader->log.outputs, output);
    reader->log.latest_mtime = amount_max(reader->log.latest_mtime, line.mtime);
    TRY_ALLOC(line.output && vec_push(&reader->log.lines, line));
    return NULL;
}

/* Prose around the log is no part of it. Ninja too ignores a last line without its end. */
static pk_error *read_lines(struct log_reader *reader)
{
    AUTO(lines_free) struct lines lines = {.source = reader->reading->source, .strip_prefixes = true};
    bool begun = !ninja_log_recognise(reader->reading->peek->text);
    for (struct span block = span_of("\n"); block.len;) {
        TRY(lines_block(&lines, &block));
        for (struct span rest = block; rest.len;) {
            struct span line = span_trim(lines_take(&lines, &rest));
            if (span_starts(line, HEADER) || !begun)
                begun = span_find(line, HEADER) != NULL;
            else if (!line.len || (!is_digit(*line.at) && !span_find(line, "\t")))
                continue;
            else if (lines.unterminated)
                reader->torn_line = lines.number;
            else
                TRY(take_line(reader, line, lines.number));
        }
    }
    return NULL;
}

static void warn_of_damage(const struct log_reader *reader, bool recompacted)
{
    struct builder *builder = reader->reading->builder;
    const char *path = reader->build->path;
    uint32_t input = reader->build->tasks.input;
    if (reader->bad_lines)
        builder_warn(builder, input,
                     "%s:%" PRIu64 ": this is no line of a Ninja log (%" PRIu64
                     " such in all), so steps may be missing; copy the file again",
                     path, reader->first_bad_line, reader->bad_lines);
    if (reader->torn_line)
        builder_warn(builder, input,
                     "%s:%" PRIu64 ": the last line is cut short, so steps are missing; copy the file again once "
                     "Ninja has ended",
                     path, reader->torn_line);
    if (recompacted)
        builder_warn(builder, input,
                     "%s: the log was recompacted after its last build, so only mtimes tell which steps those were, "
                     "and some may be missing; build again, and read the log before CMake or ninja -t rewrites it",
                     path);
}

static void add_step(struct log_reader *reader, const struct log_line *line, int64_t first_start)
{
    int64_t stamp = ninja_mtime_ms(&reader->log, line);
    task_list_add(&reader->build->tasks,
                  (struct task){.name = strings_get(&reader->log.outputs, line->output),
                                .outcome = span_of(""),
                                .start = (line->start - first_start) * MILLISECOND,
                                .duration = (line->end - line->start) * MILLISECOND,
                                .stamp = stamp && stamp < INT64_MAX / MILLISECOND ? stamp * MILLISECOND : UNKNOWN});
}

/* A step is named by its first output. One of an earlier build is known if its output was not made again. */
static pk_error *add_steps(struct log_reader *reader, int64_t first_start)
{
    AUTO(set_free) SET(struct step, 5) taken = {0};
    AUTO(arena_free) struct arena arena = {0};
    const struct ninja_log *log = &reader->log;
    struct ninja_build *build = reader->build;
    size_t *last_line = arena_array(&arena, log->outputs.texts.len, size_t);
    TRY_ALLOC(last_line);
    for (size_t i = 0; i < log->lines.len; i++)
        last_line[log->lines.at[i].output] = i;
    for (size_t i = 0; i < log->lines.len; i++) {
        const struct log_line *line = &log->lines.at[i];
        if (!line->taken) {
            build->known_steps +=
                last_line[line->output] == i && !line->regenerates && !(i && same_step(line - 1, line));
            continue;
        }
        struct step key = {.start = line->start, .end = line->end, .command = line->command};
        uint32_t step = set_add(&taken, &key);
        TRY_ALLOC(step && vec_push(&build->made, (struct ninja_output){.name = line->output, .step = step - 1}));
        if (step > build->tasks.times.len)
            add_step(reader, line, first_start);
        TRY(error_at(builder_check(reader->reading->builder), "%s", build->path));
    }
    build->known_steps += build->tasks.times.len;
    return NULL;
}

static pk_error *take_last_build(struct log_reader *reader)
{
    struct reading *reading = reader->reading;
    const struct ninja_log *log = &reader->log;
    bool recompacted;
    TRY_ALLOC(ninja_find_last_build(&reader->log, &recompacted));
    int64_t first_start = INT64_MAX, last_end = 0;
    size_t earlier = 0;
    for (size_t i = 0; i < log->lines.len; i++) {
        const struct log_line *line = &log->lines.at[i];
        earlier += !line->taken;
        first_start = line->taken ? amount_min(first_start, line->start) : first_start;
        last_end = line->taken ? amount_max(last_end, line->end) : last_end;
    }
    if (earlier == log->lines.len && reader->bad_lines)
        return errorf(PK_ERROR_INPUT,
                      "%s:%" PRIu64 ": this is no line of a Ninja log, which has five fields with tabs between them; "
                      "copy the file itself from the build directory",
                      reading->path, reader->first_bad_line);
    if (earlier == log->lines.len) {
        reading->hint = "the Ninja log has no step that ended; run ninja -t clean, and build again";
        return NULL;
    }
    uint32_t input = reading_input(reading, FORMAT_NINJA, MILLISECOND);
    reader->build->tasks = (struct task_list){.builder = reading->builder, .input = input};
    builder_describe(reading->builder, input,
                     (struct input){.flags = INPUT_NAMES_OUTPUTS, .elapsed = (last_end - first_start) * MILLISECOND});
    warn_of_damage(reader, recompacted);
    if (earlier)
        note(reading->options, "%s: the last build is shown; %zu %s set aside", reading->path, earlier,
             earlier == 1 ? "line of an earlier run is" : "lines of earlier runs are");
    return add_steps(reader, first_start);
}

pk_error *ninja_log_read(struct reading *reading, struct ninja_build *build)
{
    struct log_reader reader = {.reading = reading, .build = build};
    pk_error *error = read_lines(&reader);
    if (!error)
        error = take_last_build(&reader);
    build->outputs = reader.log.outputs;
    vec_free(&build->tasks.twins); /* it is as long as all the logs so far */
    vec_free(&reader.log.lines);
    return error;
}
