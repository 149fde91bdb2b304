/* The compiler's own report of its stages: the lines of -Xreport-perf in a log, and the file of -Xdump-perf as text or
 * JSON. Its times for GC, JIT and class loading overlap the stages, and are left out. */
#include "formats/json.h"
#include "formats/kotlin/forms.h"
#include "formats/kotlin/report.h"
#include "formats/log/log.h"

struct perf_row {
    text_id title;
    int64_t time;
    bool starts_report;
    text_id module;
    uint32_t task; /* the item of the Gradle task under whose header it stood, or 0 */
};

typedef VEC(struct perf_row) perf_rows;

static uint32_t task_of_module(struct builder *builder, text_id module)
{
    return module ? builder_item(builder, (struct item){.kind = ITEM_TASK, .name = module}) : 0;
}

/* Up to Kotlin 2.1, GENERATE is the sum of two other rows. */
static void add_report(struct builder *builder, struct stage under, const struct perf_row *rows, size_t count)
{
    const struct facts *facts = builder_facts(builder);
    uint32_t task_node = under.task ? builder_node(builder, (struct node){.item = under.task}) : 0, generate = 0;
    for (int pass = 0; pass < 2; pass++)
        for (const struct perf_row *row = rows; row < rows + count; row++) {
            struct span title = facts_text(facts, row->title);
            if ((span_is(title, "IR LOWERING") || span_is(title, "IR GENERATION")) != pass)
                continue;
            under.parent = pass && generate ? generate : task_node;
            under.name = row->title;
            under.time = row->time;
            uint32_t node = kotlin_add_stage(builder, under);
            generate = span_is(title, "GENERATE") ? node : generate;
        }
}

/* Text */

struct perf_text {
    perf_rows rows;
    text_id module;
    bool starts_report, in_dump;
};

/* "ANALYZE   13200 ms       0,606 loc/s", or "INIT: Compiler initialized in 7565 ms". A title is in capitals, but for
 * "TRANSLATION to IR". */
static bool parse_row(struct span line, struct span *title, int64_t *time)
{
    const char *unit = span_find(line, " ms");
    struct span before = span_between(line.at, unit ? unit : line.at);
    if (!span_take_last_number(&before, time) || __builtin_mul_overflow(*time, MILLISECOND, time))
        return false;
    *title = span_ends(before, "in ") ? span_until(&before, ':') : span_trim(before);
    for (struct span rest = *title, word; (word = span_word(&rest)).len;)
        for (size_t i = 0; i < word.len && !span_is(word, "to"); i++)
            if ((word.at[i] < 'A' || word.at[i] > 'Z') && word.at[i] != '-')
                return false;
    return title->len > 0;
}

/* "cart, 1 files (8 lines)"; from Kotlin 2.2 without the comma. */
static bool parse_module(struct span line, struct span *module)
{
    int64_t count;
    if (!span_take_end(&line, " lines)") || !span_take_last_number(&line, &count) ||
        !span_take_end(&line, " files (") || !span_take_last_number(&line, &count))
        return false;
    *module = span_trim(line);
    span_take_end(module, ",");
    return true;
}

/* The command line puts "logging: " in front, and Gradle "v: " or "i: ". */
static bool take_marker(struct span *line)
{
    enum { LONGEST = sizeof "logging: PERF: " };
    const char *marker =
        span_find((struct span){.at = line->at, .len = line->len < LONGEST ? line->len : LONGEST}, "PERF: ");
    if (marker)
        *line = span_between(marker + strlen("PERF: "), span_end(*line));
    return marker != NULL;
}

static bool perf_line(struct log *log, void *state, struct span line)
{
    struct perf_text *perf = state;
    struct span name = span_of("");
    int64_t time;
    bool is_heading = span_starts(line, "Kotlin ") && span_ends(span_trim_end(line), " performance report");
    if (!is_heading && !take_marker(&line) && !perf->in_dump)
        return false;
    line = span_trim(line);
    if (is_heading || parse_module(line, &name)) {
        perf->module = builder_optional_text(log->builder, name);
        perf->starts_report = true;
        perf->in_dump |= is_heading;
    } else if (parse_row(line, &name, &time)) {
        struct perf_row row = {.title = builder_text(log->builder, name),
                               .time = time,
                               .starts_report = perf->starts_report,
                               .module = perf->module,
                               .task = pending_task(&log->pending)->item};
        builder_allocated(log->builder, vec_push(&perf->rows, row));
        perf->starts_report = false;
    } else {
        perf->in_dump &= !line.len || span_find(line, " time");
        return false;
    }
    return true;
}

/* A log that has the lines of -Xprofile-phases is read for those, which tell of the same time more closely. */
static void perf_end(struct log *log, void *state)
{
    const perf_rows *rows = &((const struct perf_text *)state)->rows;
    if (!rows->len || log->inputs[FORMAT_PHASES])
        return;
    struct stage under = {.input = kotlin_input(log->reading, CONTENT_PHASES, MILLISECOND)};
    for (size_t first = 0, end; first < rows->len && !builder_failed(log->builder); first = end) {
        const struct perf_row *row = &rows->at[first];
        for (end = first + 1; end < rows->len && !rows->at[end].starts_report;)
            end++;
        under.task = row->task ? row->task : task_of_module(log->builder, row->module);
        add_report(log->builder, under, row, end - first);
    }
}

static void perf_drop(void *state)
{
    vec_free(&((struct perf_text *)state)->rows);
}

const struct dialect kotlin_perf_dialect = {.format = FORMAT_KOTLIN_REPORT,
                                            .state_size = sizeof(struct perf_text),
                                            .line = perf_line,
                                            .end = perf_end,
                                            .drop = perf_drop};

/* JSON */

struct perf_json {
    struct builder *builder;
    perf_rows rows;
    text_id module;
    const char *title; /* of the object that is open, if it is a stage */
    bool has_errors;
    bool is_past_stages; /* what follows them is not always valid JSON */
};

bool perf_json_recognise(struct span head)
{
    head = peek_opening(head);
    return span_find(head, "compilerType\"") && span_find(head, "initStats\"") && json_find_start(head);
}

static void on_open(void *context, unsigned depth, struct span key)
{
    static const struct {
        const char *key, *title;
    } stages[] = {{.key = "initStats", .title = "INIT"},
                  {.key = "analysisStats", .title = "ANALYZE"},
                  {.key = "translationToIrStats", .title = "TRANSLATION to IR"},
                  {.key = "irPreLoweringStats", .title = "IR PRE-LOWERING"},
                  {.key = "irSerializationStats", .title = "IR SERIALIZATION"},
                  {.key = "klibWritingStats", .title = "KLIB WRITING"},
                  {.key = "irLinkingStats", .title = "IR LINKING"},
                  {.key = "irLoweringStats", .title = "IR LOWERING"},
                  {.key = "backendStats", .title = "BACKEND"}};
    struct perf_json *perf = context;
    perf->title = NULL;
    perf->is_past_stages |= span_is(key, "dynamicStats");
    for (size_t i = 0; i < COUNT_OF(stages) && depth == 2; i++)
        if (span_is(key, stages[i].key))
            perf->title = stages[i].title;
}

static void on_scalar(void *context, unsigned depth, struct span key, struct span value)
{
    struct perf_json *perf = context;
    struct perf_row row = {0};
    if (depth == 1 && span_is(key, "name") && value.len) {
        perf->module = builder_text(perf->builder, value);
    } else if (depth == 1 && span_is(key, "hasErrors")) {
        perf->has_errors = span_is(value, "true");
    } else if (depth == 2 && perf->title && span_is(key, "nanos") && span_take_number(&value, &row.time)) {
        row.title = builder_string(perf->builder, perf->title);
        builder_allocated(perf->builder, vec_push(&perf->rows, row));
    }
}

static pk_error *read_stages(struct reading *reading, struct perf_json *perf)
{
    AUTO(json_free) struct json json = {.context = perf, .scalar = on_scalar, .open = on_open};
    TRY(json_read(&json, reading));
    if ((!json.finished && !(json.fault && perf->is_past_stages)) || !perf->rows.len)
        return errorf(PK_ERROR_INPUT, "%s: byte %" PRIu64 ": %s; compile again with -Xdump-perf", reading->path,
                      json.offset, json.fault ? json.fault : "the report is cut short");
    struct stage under = {.input = kotlin_input(reading, CONTENT_PHASES, MILLISECOND),
                          .task = task_of_module(reading->builder, perf->module)};
    if (perf->has_errors)
        builder_gap(reading->builder, under.input, GAP_FAILED);
    add_report(reading->builder, under, perf->rows.at, perf->rows.len);
    return error_at(builder_check(reading->builder), "%s", reading->path);
}

pk_error *perf_json_read(struct reading *reading)
{
    struct perf_json perf = {.builder = reading->builder};
    pk_error *error = read_stages(reading, &perf);
    vec_free(&perf.rows);
    return error;
}
