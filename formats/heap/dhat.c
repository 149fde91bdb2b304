/* Valgrind's DHAT, and Rust's dhat crate, which writes the same JSON. The table of frames comes last, so each stack
 * waits for it as a list of indexes. */
#include "formats/heap/frames.h"
#include "formats/json.h"
#include "io/lines.h"

#define SIGNATURE "\"dhatFileVersion\""

enum figure { BYTES, BLOCKS, BYTES_AT_PEAK, BYTES_AT_END, FIGURES };
static const char *const figure_keys[FIGURES] = {"tb", "tbk", "gb", "eb"};

/* What each mode calls its figures. A stack's own maximum, `mb`, adds up to nothing and is left out. */
static const struct mode {
    const char *name;
    const char *metrics[FIGURES], *units[FIGURES];
} modes[] = {
    {.name = "heap",
     .metrics = {"allocated", "allocations", PEAK_METRIC, "at_end"},
     .units = {"bytes", "blocks", "bytes", "bytes"}},
    {.name = "copy", .metrics = {"copied", "copies"}, .units = {"bytes", "copies"}},
    {.name = "ad-hoc", .metrics = {"units", "events"}, .units = {"units", "events"}},
};

/* A "program point": one stack. */
struct point {
    int64_t figures[FIGURES];
    unsigned given; /* a bit for each figure */
    size_t end;     /* of its indexes, which start where those of the point before end */
};

struct dhat {
    struct builder *builder;
    uint32_t input;
    int64_t version, pid;
    const struct mode *mode;
    const char *fault;
    struct point current;
    VEC(struct point) points;
    id_vec indexes, frame_table;
    struct heap_frames frames;
};

static void dhat_free(struct dhat *dhat)
{
    vec_free(&dhat->points);
    vec_free(&dhat->indexes);
    vec_free(&dhat->frame_table);
    heap_frames_free(&dhat->frames);
}

static int64_t count_of(struct dhat *dhat, struct span value, int64_t most)
{
    int64_t count;
    if (span_take_number(&value, &count) && !value.len && count <= most)
        return count;
    dhat->fault = "a figure in it is not a count";
    return 0;
}

static void read_header_field(struct dhat *dhat, struct span key, struct span value)
{
    if (span_is(key, "dhatFileVersion")) {
        dhat->version = count_of(dhat, value, INT64_MAX);
    } else if (span_is(key, "pid")) {
        dhat->pid = count_of(dhat, value, UINT32_MAX);
    } else if (span_is(key, "cmd")) {
        builder_describe(dhat->builder, dhat->input, (struct input){.subject = builder_text(dhat->builder, value)});
    } else if (span_is(key, "mode")) {
        span_take(&value, "rust-");
        for (size_t i = 0; i < COUNT_OF(modes); i++)
            dhat->mode = span_is(value, modes[i].name) ? &modes[i] : dhat->mode;
    }
}

enum { IN_FILE = 1, IN_LIST, IN_POINT, IN_STACK };

static void on_scalar(void *context, unsigned depth, struct span key, struct span value)
{
    struct dhat *dhat = context;
    if (depth == IN_STACK && span_is(key, "fs")) {
        builder_allocated(dhat->builder, vec_push(&dhat->indexes, (uint32_t)count_of(dhat, value, UINT32_MAX)));
    } else if (depth == IN_POINT) {
        for (unsigned i = 0; i < FIGURES; i++)
            if (span_is(key, figure_keys[i])) {
                dhat->current.figures[i] = count_of(dhat, value, INT64_MAX);
                dhat->current.given |= 1U << i;
            }
    } else if (depth == IN_LIST && span_is(key, "ftbl")) {
        uint32_t frame = heap_frame(&dhat->frames, value);
        builder_allocated(dhat->builder, vec_push(&dhat->frame_table, frame));
    } else if (depth == IN_FILE) {
        read_header_field(dhat, key, value);
    }
}

static void on_object_end(void *context, unsigned depth)
{
    struct dhat *dhat = context;
    if (depth != IN_POINT)
        return;
    dhat->current.end = dhat->indexes.len;
    builder_allocated(dhat->builder, vec_push(&dhat->points, dhat->current));
    dhat->current = (struct point){0};
}

/* Turns the indexes into frames, and says what is wrong with the points, if anything is. */
static const char *resolve_points(struct dhat *dhat)
{
    unsigned needed = dhat->mode->metrics[BYTES_AT_END] ? (1U << FIGURES) - 1 : 1U << BYTES | 1U << BLOCKS;
    for (size_t i = 0; i < dhat->indexes.len; i++) {
        if (dhat->indexes.at[i] >= dhat->frame_table.len)
            return "a stack has a frame that is not in the table of frames";
        dhat->indexes.at[i] = dhat->frame_table.at[dhat->indexes.at[i]];
    }
    for (size_t i = 0; i < dhat->points.len; i++) {
        if (needed & ~dhat->points.at[i].given)
            return "a stack lacks some of its figures";
        if (dhat->points.at[i].end - (i ? dhat->points.at[i - 1].end : 0) > LIMIT_HEAP_DEPTH)
            return "a stack is deeper than the limit of 1000 frames";
    }
    return dhat->frame_table.len ? NULL : "it has no table of frames";
}

static void add_points(struct dhat *dhat)
{
    struct builder *builder = dhat->builder;
    struct stack_cost cost = {.thread = heap_thread(builder, dhat->input, (uint32_t)dhat->pid), .samples = UNKNOWN};
    uint32_t metrics[FIGURES] = {0};
    for (size_t i = 0; i < FIGURES && dhat->mode->metrics[i]; i++)
        metrics[i] = heap_metric(builder, dhat->input, dhat->mode->metrics[i], dhat->mode->units[i], 0);
    for (size_t at = 0, start = 0; at < dhat->points.len && !builder_failed(builder);
         start = dhat->points.at[at++].end) {
        const struct point *point = &dhat->points.at[at];
        cost.stack =
            heap_stack(&dhat->frames, point->end ? dhat->indexes.at + start : NULL, point->end - start, STACK_WHOLE);
        for (size_t i = 0; i < FIGURES; i++) {
            cost.metric = metrics[i];
            cost.total = point->figures[i];
            if (!cost.metric || !cost.total)
                continue;
            builder_stack_cost(builder, cost);
            builder_whole(builder, dhat->input, cost.metric, cost.total);
        }
    }
}

static size_t count_signatures(struct span text)
{
    size_t count = 0;
    for (const char *found; text.len && (found = span_find(text, SIGNATURE)); count++)
        text = span_between(found + 1, span_end(text));
    return count;
}

/* Valgrind writes many short lines, which a log may have stamped or coloured. */
static pk_error *read_as_lines(struct json *json, struct reading *reading)
{
    AUTO(lines_free) struct lines lines = {.source = reading->source, .strip_prefixes = true, .pasted = true};
    struct span block;
    size_t runs = 0;
    do {
        TRY(lines_block(&lines, &block));
        if ((runs += count_signatures(block)) > 1)
            return errorf(PK_ERROR_INPUT, "%s: it is several of DHAT's files joined; name each of them", reading->path);
        const char *start = json->offset ? block.at : block.len ? json_find_start(block) : NULL;
        TRY_ALLOC(!start || !block.len || json_feed(json, span_between(start, span_end(block) - lines.unterminated)));
    } while (block.len && !json->fault && !builder_failed(reading->builder));
    return NULL;
}

static pk_error *dhat_read(struct reading *reading)
{
    struct builder *builder = reading->builder;
    AUTO(dhat_free)
    struct dhat dhat = {.builder = builder,
                        .input = reading_input(reading, FORMAT_DHAT, 1),
                        .pid = NO_THREAD_ID,
                        .frames = {.builder = builder, .keeps_lines = reading->details & DETAIL_LINES}};
    AUTO(json_free) struct json json = {.context = &dhat, .scalar = on_scalar, .object_end = on_object_end};
    struct span head = reading->peek->text;
    bool has_lines = span_until(&head, '\n').len < reading->peek->text.len / 2;
    TRY(has_lines ? read_as_lines(&json, reading) : json_read(&json, reading));
    TRY(error_at(builder_check(builder), "%s", reading->path));
    if (json.fault || !json.finished)
        return errorf(PK_ERROR_INPUT,
                      "%s: %s at byte %" PRIu64 ", and DHAT writes the names of its frames last; copy the file again",
                      reading->path, json.fault ? json.fault : "truncated: the JSON ends", json.offset);
    if (dhat.version != 2 || !dhat.mode)
        return errorf(PK_ERROR_INPUT,
                      "%s: not version 2 of DHAT's format, in a mode that profkit knows; record it with Valgrind 3.17 "
                      "or later",
                      reading->path);
    const char *fault = dhat.fault ? dhat.fault : resolve_points(&dhat);
    if (fault)
        return errorf(PK_ERROR_INPUT, "%s: %s; copy the file again", reading->path, fault);
    add_points(&dhat);
    return error_at(builder_check(builder), "%s", reading->path);
}

/* The signature is the first key, unless a tool has reordered them. */
static enum bid dhat_bid(const struct peek *peek)
{
    const char *start = json_find_start(peek->text), *key = span_find(peek->text, SIGNATURE);
    if (start && key && key > start && !span_find(span_between(start, key), "}"))
        return BID_CERTAIN;
    return start == peek->text.at && (key || span_find(peek->text, "\"tbk\"")) ? BID_LIKELY : BID_NONE;
}

const struct reader dhat_reader = {.formats = FORMAT_BIT(FORMAT_DHAT), .bid = dhat_bid, .read = dhat_read};
