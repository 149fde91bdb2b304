/* kotlin.build.report.output=file: sums over the build, and then a section for each task. */
#include "base/bounds.h"
#include "formats/kotlin/forms.h"
#include "formats/kotlin/report.h"
#include "io/lines.h"

struct text_reader {
    struct kotlin_report report;
    struct lines lines;
    enum { IN_OTHER, IN_TIMES, IN_SIZES, IN_ATTRIBUTES, IN_PARAMETERS } block;
    uint32_t last_metric;
};

bool report_text_recognise(struct span text)
{
    text = peek_opening(text);
    return (span_find(text, "Gradle start parameters:") && span_find(text, " tasks = [")) ||
           span_find(text, "|% of Kotlin time|") ||
           (span_find(text, "' finished in ") && span_find(text, " Total Gradle task time: "));
}

/* "1.234,560 s". The locale decides the separators, and the last point or comma is the decimal one. */
static bool parse_seconds(struct text_reader *reader, struct span text, int64_t *time)
{
    int64_t unit = SECOND, digits = 0;
    if (!span_take_end(&text, " s") || !text.len || !is_digit(*text.at))
        return false;
    const char *point = span_end(text);
    while (point > text.at && is_digit(point[-1]))
        point--;
    point = point > text.at && (point[-1] == '.' || point[-1] == ',') ? point : span_end(text);
    for (const char *at = text.at; at < span_end(text); at++) {
        if (is_letter(*at) || digits > INT64_MAX / 100)
            return false;
        if (!is_digit(*at) || (at >= point && unit == 1))
            continue;
        digits = digits * 10 + (*at - '0');
        unit /= at >= point ? 10 : 1;
    }
    reader->report.tick = amount_max(reader->report.tick, unit);
    return !__builtin_mul_overflow(digits, unit, time);
}

static void note_damage(struct text_reader *reader)
{
    if (!reader->report.damage.len)
        text_printf(&reader->report.damage, ":%" PRIu64 ": this time is cut short or damaged", reader->lines.number);
}

/* "Task ':a' finished in 12.40 s", or "Task ':a' was skipped: NO-SOURCE" with its time only among its metrics. */
static bool take_task(struct text_reader *reader, struct span line)
{
    static const char finished[] = "' finished in ", skipped[] = "' was skipped: ";
    struct builder *builder = reader->report.reading->builder;
    span_take(&line, "> "); /* a quote stays in front of this word, as it could be Gradle's own header */
    if (!span_take(&line, "Task '"))
        return false;
    const char *timed = span_find_last(line, finished), *end = timed ? timed : span_find(line, skipped);
    struct report_task *task = report_add_task(&reader->report);
    if (!task || !end)
        return true;
    task->path = builder_text(builder, span_between(line.at, end));
    struct span rest = span_between(end + strlen(timed ? finished : skipped), span_end(line));
    if (!timed)
        task->outcome = builder_text(builder, rest);
    else if (!parse_seconds(reader, rest, &task->duration))
        note_damage(reader);
    return true;
}

/* Before the first task, the metrics are the sums of those that follow. */
static void take_time(struct text_reader *reader, struct span line, size_t indent)
{
    struct kotlin_report *report = &reader->report;
    const char *colon = span_find_last(line, ": ");
    int64_t time;
    if (!colon || !parse_seconds(reader, span_between(colon + 2, span_end(line)), &time) || indent > LIMIT_NESTING) {
        note_damage(reader);
        return;
    }
    struct span name = span_between(line.at, colon);
    if (!report->tasks.len && is_whole_task_metric(name))
        report->stated_total = time;
    uint32_t id = report_add_metric(report, name, time), parent = reader->last_metric;
    if (!id)
        return;
    while (parent && report->metrics.at[parent].level >= indent)
        parent = report->metrics.at[parent].parent;
    report->metrics.at[id].level = (uint32_t)indent;
    report->metrics.at[id].parent = parent;
    reader->last_metric = id;
}

static void take_remark(struct text_reader *reader, struct span line)
{
    struct kotlin_report *report = &reader->report;
    struct report_task *task = report->tasks.len ? &report->tasks.at[report->tasks.len - 1] : NULL;
    int64_t milliseconds;
    if (reader->block == IN_PARAMETERS && span_take(&line, "tasks = [") && span_take_end(&line, "]"))
        text_add(&report->subject, line);
    else if (task && reader->block == IN_ATTRIBUTES && span_take(&line, "REBUILD_REASON: "))
        task->reason = builder_text(report->reading->builder, line);
    else if (task && reader->block == IN_SIZES && span_take(&line, "Time spent in GC: ") &&
             span_take_fixed(&line, 6, &milliseconds) && !line.len)
        task->gc = milliseconds;
}

/* A block is a line that ends in a colon, and those that are indented further. */
static void take_line(struct text_reader *reader, struct span whole, size_t *block_indent)
{
    struct span line = span_trim(whole);
    size_t indent = (size_t)(line.at - whole.at);
    if (!line.len)
        return;
    if (indent > *block_indent && reader->block == IN_TIMES) {
        take_time(reader, line, indent - *block_indent);
    } else if (indent > *block_indent && reader->block != IN_OTHER) {
        take_remark(reader, line);
    } else {
        if (reader->block == IN_TIMES && span_ends(line, " s") && span_find(line, ": ") && !reader->report.damage.len)
            text_printf(&reader->report.damage, ":%" PRIu64 ": the indentation is lost", reader->lines.number);
        *block_indent = indent;
        reader->last_metric = 0;
        reader->report.failed |= span_starts(line, "Build failed:");
        reader->block = take_task(reader, line)                     ? IN_OTHER
                        : span_is(line, "Time metrics:")            ? IN_TIMES
                        : span_is(line, "Size metrics:")            ? IN_SIZES
                        : span_is(line, "Build attributes:")        ? IN_ATTRIBUTES
                        : span_is(line, "Gradle start parameters:") ? IN_PARAMETERS
                                                                    : IN_OTHER;
    }
}

static pk_error *read_lines(struct text_reader *reader)
{
    size_t block_indent = 0;
    TRY(builder_check(reader->report.reading->builder));
    for (struct span block = span_of("\n"); block.len;) {
        TRY(lines_block(&reader->lines, &block));
        for (struct span rest = block; rest.len;) {
            take_line(reader, lines_take(&reader->lines, &rest), &block_indent);
            TRY(reading_check(reader->report.reading, reader->lines.number));
        }
    }
    return report_finish(&reader->report);
}

pk_error *report_text_read(struct reading *reading)
{
    struct text_reader reader = {.lines = {.source = reading->source, .strip_prefixes = true, .pasted = true}};
    report_start(&reader.report, reading);
    pk_error *error = read_lines(&reader);
    report_free(&reader.report);
    lines_free(&reader.lines);
    return error;
}
