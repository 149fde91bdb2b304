/* LLVM's timers as JSON: one flat object of "time.GROUP.TIMER.wall": SECONDS, in a file or among a compiler's other
 * output. Keys repeat, once for each instance. */
#include "formats/json.h"
#include "formats/timers/timers.h"

#include <math.h>
#include <stdlib.h>

struct json_timers {
    struct log *log;
    struct json json;
    uint64_t first_line; /* 0 outside an object */
    struct text number;
};

static void on_value(void *context, unsigned depth, struct span key, struct span value)
{
    struct json_timers *timers = context;
    struct builder *builder = timers->log->builder;
    if (depth != 1 || !span_take(&key, "time."))
        return;
    struct times times = no_times;
    int64_t *time = span_take_end(&key, ".wall")   ? &times.wall
                    : span_take_end(&key, ".user") ? &times.user
                    : span_take_end(&key, ".sys")  ? &times.system
                                                   : NULL;
    struct span group = span_until(&key, '.');
    timers->number.len = 0;
    text_add(&timers->number, value);
    double seconds = strtod(text_string(&timers->number), NULL);
    if (!time || !key.len || !builder_allocated(builder, !timers->number.failed) ||
        !builder_fits(builder, seconds < 9e9))
        return;
    *time = seconds > 0 ? llround(seconds * SECOND) : 0;
    struct item item = {.kind = ITEM_PASS,
                        .name = builder_text(builder, key),
                        .group = builder_text(builder, group),
                        .flags = span_is(group, "pass") ? timers_pass_flags(key) : 0};
    uint32_t input = log_input(timers->log, FORMAT_LLVM, MICROSECOND);
    pending_table_row(&timers->log->pending,
                      (struct table_row){.input = input, .item = builder_item(builder, item), .times = times});
    timers_total(timers->log, input, item.group, item.flags & ITEM_WRAPPER ? no_times : times);
}

static void json_timers_end(struct log *log, void *state)
{
    struct json_timers *timers = state;
    if (timers->first_line && !timers->json.finished && log->inputs[FORMAT_LLVM])
        log_warn(log, log->inputs[FORMAT_LLVM], timers->json.fault ? log->lines.number : timers->first_line,
                 "the JSON timers are cut short or damaged, so the later ones are missing; save them again");
    json_free(&timers->json);
    timers->first_line = 0;
}

static bool json_timers_line(struct log *log, void *state, struct span line)
{
    struct json_timers *timers = state;
    line = span_trim(line);
    if (!timers->first_line) {
        if (!line.len || (*line.at != '"' && *line.at != '{') || !span_find(line, "\"time."))
            return false;
        timers->log = log;
        timers->json = (struct json){.context = timers, .scalar = on_value};
        timers->first_line = log->lines.number;
        if (*line.at != '{') /* the object opened on an earlier line */
            builder_allocated(log->builder, json_feed(&timers->json, span_of("{")));
    }
    /* Without its line end, a number that was cut is never taken for whole. */
    builder_allocated(log->builder, json_feed(&timers->json, line) &&
                                        (log->lines.unterminated || json_feed(&timers->json, span_of("\n"))));
    if (timers->json.fault || timers->json.finished)
        json_timers_end(log, timers);
    return true;
}

static void json_timers_drop(void *state)
{
    struct json_timers *timers = state;
    json_free(&timers->json);
    text_free(&timers->number);
}

const struct dialect json_timers_dialect = {.format = FORMAT_LLVM,
                                            .state_size = sizeof(struct json_timers),
                                            .line = json_timers_line,
                                            .end = json_timers_end,
                                            .drop = json_timers_drop};
