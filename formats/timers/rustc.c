/* rustc's -Z time-passes: a line for each pass as it ends, and "total" last. Passes contain each other, and nothing in
 * the lines says which. */
#include "formats/timers/timers.h"

#include <math.h>
#include <stdlib.h>

#define RUSTC_REPORT "rustc passes"

/* These follow one another on the main thread, so they make the build's tree. */
#define STAGES                                                                                                         \
    "parse_crate macro_expand_crate resolve_crate misc_checking_1 type_check_crate MIR_borrow_checking "               \
    "misc_checking_3 generate_crate_metadata codegen_crate finish_ongoing_codegen link_binary"

struct rustc_pass {
    text_id name;
    struct tally time;
};

struct rustc {
    SET(struct rustc_pass, 1) passes;
    uint64_t first_line; /* of the passes that no total has followed yet, or 0 */
    int64_t in_stages, longest;
};

/* "0.490; rss:   40MB ->   50MB (  +10MB)<TAB>expand_crate". Before 2021 the rss was one figure. */
static bool parse_text(struct span line, struct span *name, int64_t *time)
{
    if (!span_take_fixed(&line, 9, time) || !span_take(&line, "; rss:"))
        return false;
    const char *memory = span_find(line, " -> ") ? span_find(line, "MB)") : span_find(line, "MB");
    if (!memory)
        return false;
    line = span_between(memory + strlen("MB"), span_end(line));
    span_take(&line, ")");
    *name = span_trim(line);
    return name->len > 0;
}

/* With -Z time-passes-format=json: {"pass":"parse_crate","time":3.6e-4,"rss_start":... */
static bool parse_json(struct span line, struct span *name, int64_t *time)
{
    char digits[32] = "";
    if (!span_take(&line, "{\"pass\":\""))
        return false;
    *name = span_until(&line, '"');
    struct span number = span_take(&line, ",\"time\":") ? span_until(&line, ',') : span_of("");
    if (!name->len || !number.len || number.len >= sizeof digits)
        return false;
    memcpy(digits, number.at, number.len);
    double seconds = strtod(digits, NULL);
    *time = seconds >= 0 && seconds < 9e9 ? llround(seconds * SECOND) : UNKNOWN;
    return *time != UNKNOWN;
}

static void add_pass(struct builder *builder, struct rustc *rustc, struct span name, int64_t time)
{
    struct rustc_pass blank = {.name = builder_text(builder, name), .time = {.min = UNKNOWN, .max = UNKNOWN}};
    uint32_t id = set_add(&rustc->passes, &blank);
    if (builder_allocated(builder, id != 0))
        builder_fits(builder, tally_add(&rustc->passes.at[id].time,
                                        (struct tally){.count = 1, .total = time, .min = time, .max = time}));
}

static bool rustc_line(struct log *log, void *state, struct span line)
{
    struct rustc *rustc = state;
    struct span name;
    int64_t time;
    line = span_trim_start(line);
    if (!span_take(&line, "time:"))
        return false;
    line = span_trim_start(line);
    if (!parse_text(line, &name, &time) && !parse_json(line, &name, &time))
        return false;
    if (span_is(name, "total")) {
        rustc->first_line = 0;
        rustc->in_stages = rustc->longest = 0;
    } else {
        rustc->first_line = rustc->first_line ? rustc->first_line : log->lines.number;
        rustc->longest = amount_max(rustc->longest, time);
        rustc->in_stages = amount_capped_sum(rustc->in_stages, span_among(name, STAGES) ? time : 0);
    }
    if (!rustc->first_line || !log->lines.unterminated) /* or it may hold half a name */
        add_pass(log->builder, rustc, name, time);
    return true;
}

static uint32_t pass_node(struct log *log, struct span name)
{
    struct builder *builder = log->builder;
    bool is_stage = span_among(name, STAGES);
    struct item item = {.kind = ITEM_PASS,
                        .name = builder_text(builder, name),
                        .group = builder_string(builder, RUSTC_REPORT),
                        .flags = ITEM_MAIN | ITEM_NESTED | (is_stage || span_is(name, "total") ? ITEM_IN_TREE : 0U)};
    struct node node = {.input = timers_keep_files(log->reading) ? log->inputs[FORMAT_RUSTC] : 0,
                        .parent = is_stage ? pass_node(log, span_of("total")) : 0};
    node.item = builder_item(builder, item);
    return builder_node(builder, node);
}

/* LLVM's tables are of time inside these passes. A log that has both is taken to be about the tables. */
static void rustc_end(struct log *log, void *state)
{
    struct builder *builder = log->builder;
    struct rustc *rustc = state;
    if (!rustc->passes.len)
        return;
    if (log->inputs[FORMAT_LLVM]) {
        note(log->reading->options, "%s also has rustc's own passes, which --format rustc shows", log->reading->path);
        return;
    }
    uint32_t input = log_input(log, FORMAT_RUSTC, MILLISECOND);
    if (rustc->first_line) {
        log_warn(log, input, rustc->first_line,
                 "rustc's passes are cut short: they have no total, so the later ones are missing; save all of its "
                 "standard error");
        add_pass(builder, rustc, span_of("total"), amount_max(rustc->in_stages, rustc->longest));
    }
    FOR_IDS (id, rustc->passes) {
        struct span name = facts_text(builder_facts(builder), rustc->passes.at[id].name);
        builder_cost(builder, pass_node(log, name), METRIC_TIME, rustc->passes.at[id].time);
        if (span_is(name, "total"))
            timers_whole(builder, input, builder_string(builder, RUSTC_REPORT), rustc->passes.at[id].time.total);
    }
}

static void rustc_drop(void *state)
{
    set_free(&((struct rustc *)state)->passes);
}

const struct dialect rustc_dialect = {.format = FORMAT_RUSTC,
                                      .state_size = sizeof(struct rustc),
                                      .line = rustc_line,
                                      .end = rustc_end,
                                      .drop = rustc_drop};
