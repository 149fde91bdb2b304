/* The text of `perf script`, which simpleperf's report_sample.py imitates: for each sample a heading, its frames from
 * the innermost, and a blank line. Where there are no stacks, a sample is its heading alone. */
#include "formats/stacks/known_frames.h"
#include "formats/stacks/report_sample.h"
#include "formats/stacks/script_layout.h"
#include "formats/stacks/script_lines.h"

/* An inlined frame has no object, and may be marked only by the next line; so a stack is resolved at its end. */
struct pending_frame {
    uint32_t name;
    text_id object, file;
    uint32_t line;
    uint32_t location; /* with no line and not inlined, if it is known yet */
    bool inlined;
    bool same_address; /* as the frame before, which has no object */
};

enum place { BETWEEN_SAMPLES, AFTER_HEADING, IN_STACK, IN_OTHER_RECORD };

struct script {
    struct sampler *sampler;
    enum place place;
    struct sample sample;
    VEC(struct pending_frame) frames;
    struct known_frames known;
    char open_address[17]; /* that of the last frame if it has no object, else empty */
    bool has_stacks, has_objects, has_bare_headings;
    bool last_line_is_whole;
    int64_t lost_records, lost_samples;
};

/* An inlined function lies in the object of the next frame outwards at its address. perf omits that frame if it has the
 * name of the last inlined one, which then is not inlined at all. */
static size_t resolve_frames(struct script *script)
{
    struct sampler *sampler = script->sampler;
    size_t recorded = 0;
    sampler->stack.len = 0;
    if (!builder_allocated(sampler->builder, vec_reserve(&sampler->stack, script->frames.len)))
        return 0;
    sampler->stack.len = script->frames.len;
    for (size_t i = script->frames.len; i--;) {
        struct pending_frame *frame = &script->frames.at[i];
        frame->inlined = frame->inlined && i + 1 < script->frames.len && frame[1].same_address;
        frame->object = frame->inlined ? frame[1].object : frame->object;
        recorded += !frame->inlined;
        sampler->stack.at[i] = frame->location;
        if (frame->location && !frame->line && !frame->inlined)
            continue;
        struct known_function function = function_find(&sampler->functions, frame->name, frame->object);
        struct location location = {
            .function = function.item,
            .file = frame->file,
            .line = frame->line,
            .inlined = frame->inlined,
        };
        sampler->stack.at[i] =
            frame->line || frame->inlined ? builder_location(sampler->builder, location) : function.location;
    }
    return recorded;
}

static void end_sample(struct script *script, enum place next)
{
    struct sampler *sampler = script->sampler;
    const struct sample *sample = &script->sample;
    if ((script->place == AFTER_HEADING || script->place == IN_STACK) && sampler_keeps(sampler, sample)) {
        bool has_callers = script->place == IN_STACK || (script->has_stacks && !script->frames.len);
        sampler->flaws.cut += resolve_frames(script) == KERNEL_STACK_LIMIT && !sampler->flaws.is_simpleperf;
        sampler_add(sampler, sample->event, sample->period != UNKNOWN,
                    sampler_cost(sampler, sample, has_callers ? STACK_WHOLE : STACK_NO_CALLERS));
    }
    script->place = next;
    script->frames.len = 0;
    script->open_address[0] = '\0';
}

static void add_frame(struct script *script, const struct script_frame *parsed)
{
    struct sampler *sampler = script->sampler;
    struct pending_frame frame = {
        .name = function_name(&sampler->functions, parsed->name),
        .object = function_object(&sampler->functions, parsed->object),
        .inlined = parsed->inlined,
        .same_address = script->open_address[0] && span_is(parsed->address, script->open_address),
    };
    script->open_address[0] = '\0';
    if (!frame.object) {
        memcpy(script->open_address, parsed->address.at, parsed->address.len);
        script->open_address[parsed->address.len] = '\0';
    }
    script->last_line_is_whole = parsed->has_object || !script->has_objects;
    script->has_objects |= parsed->has_object;
    if (script->frames.len <= LIMIT_STACK_DEPTH)
        builder_allocated(sampler->builder, vec_push(&script->frames, frame));
}

static void remember_frame(struct script *script, struct span line)
{
    struct sampler *sampler = script->sampler;
    if (builder_failed(sampler->builder) || script->frames.len > LIMIT_STACK_DEPTH)
        return;
    struct pending_frame *frame = &script->frames.at[script->frames.len - 1];
    if (!frame->object)
        return;
    frame->location = function_find(&sampler->functions, frame->name, frame->object).location;
    struct known_frame known = {.name = frame->name, .object = frame->object, .location = frame->location};
    builder_allocated(sampler->builder, known_frames_add(&script->known, line, known));
}

static void read_frame(struct script *script, const struct script_frame *frame)
{
    struct sampler *sampler = script->sampler;
    if (script->place == AFTER_HEADING) { /* what looked like a frame in the heading was a tracepoint's text */
        script->frames.len = 0;
        script->place = IN_STACK;
        script->has_stacks = true;
    }
    if (script->place == IN_STACK) {
        add_frame(script, frame);
    } else if (script->place == BETWEEN_SAMPLES) {
        builder_warn(sampler->builder, sampler->input,
                     "%s:%" PRIu64 ": these frames have no heading, and are left out; the file is cut or damaged, so "
                     "print the recording again",
                     sampler->reading->path, sampler->lines.number);
        script->place = IN_OTHER_RECORD;
    }
}

static void read_source(struct script *script, const struct script_source *source)
{
    struct pending_frame *frame = &script->frames.at[script->frames.len - 1];
    frame->inlined |= source->inlined;
    script->last_line_is_whole = true;
    if (source->line && (script->sampler->reading->details & DETAIL_LINES)) {
        frame->file = builder_text(script->sampler->builder, source->file);
        frame->line = source->line;
    }
}

/* With --show-lost-events. */
static void read_other_record(struct script *script, struct span line)
{
    const char *record = span_find(line, "PERF_RECORD_LOST");
    int64_t lost;
    line = span_trim_end(line);
    if (!record || !span_take_last_number(&line, &lost))
        return;
    int64_t *sum = span_find(line, "_SAMPLES") ? &script->lost_samples : &script->lost_records;
    *sum = amount_capped_sum(*sum, lost);
}

static text_id text_like(struct builder *builder, text_id last, struct span text)
{
    return !text.len                                                    ? 0
           : span_equal(text, facts_text(builder_facts(builder), last)) ? last
                                                                        : builder_text(builder, text);
}

static void read_heading(struct script *script, struct span line, const struct script_heading *heading)
{
    struct sampler *sampler = script->sampler;
    struct script_frame frame;
    end_sample(script, is_sample(heading) ? AFTER_HEADING : IN_OTHER_RECORD);
    if (script->place == IN_OTHER_RECORD) {
        if (heading->time == UNKNOWN || time_window_holds(&sampler->window, (uint64_t)heading->time))
            read_other_record(script, line);
        return;
    }
    script->sample = (struct sample){
        .event = text_like(sampler->builder, script->sample.event, heading->event),
        .thread_name = text_like(sampler->builder, script->sample.thread_name, heading->thread),
        .pid = heading->pid,
        .tid = heading->tid,
        .time = heading->time,
        .period = heading->period,
    };
    sampler->flaws.is_simpleperf = heading->thread.len && *span_end(heading->thread) == '\t';
    if (script_last_frame(heading->rest, &frame))
        add_frame(script, &frame);
}

/* Where headings have neither a time nor an event, whatever follows a blank line is one, and it may be empty. */
static void read_bare_heading(struct script *script, struct span line)
{
    struct script_heading heading;
    struct script_frame frame;
    bool is_frame = script_frame_is_exact(line) && script_frame(line, &frame);
    script_heading(is_frame ? span_of("") : line, &heading);
    read_heading(script, line, &heading);
    if (is_frame)
        read_frame(script, &frame);
}

/* Pasting turns tabs into blanks, so a frame that starts with a tab is only the fast path. Other lines are perf's
 * messages, or fields such as registers. */
static void read_line(struct script *script, struct span line)
{
    struct script_heading heading;
    struct script_frame frame;
    struct script_source source;
    script->last_line_is_whole = false;
    if (script->place == IN_STACK && span_starts(line, "\t") && script_frame(line, &frame)) {
        add_frame(script, &frame);
        remember_frame(script, line);
        return;
    }
    struct span trimmed = span_trim(line);
    if (!trimmed.len)
        end_sample(script, BETWEEN_SAMPLES);
    else if (span_starts(trimmed, "# ") || span_is(trimmed, "#"))
        script->last_line_is_whole = true;
    else if (script->has_bare_headings && script->place == BETWEEN_SAMPLES)
        read_bare_heading(script, line);
    else if (script_heading(line, &heading))
        read_heading(script, line, &heading);
    else if (script_frame(line, &frame) && (script->place != BETWEEN_SAMPLES || frame.has_object))
        read_frame(script, &frame);
    else if (script->frames.len && script_source(line, &source))
        read_source(script, &source);
}

/* A stack ends with a blank line, but an editor may take that away. So the file is cut only if its last line is. */
static void end_file(struct script *script)
{
    struct sampler *sampler = script->sampler;
    bool lacks_stack = script->place == AFTER_HEADING && script->has_stacks && !script->frames.len;
    if (lacks_stack ||
        (sampler->lines.unterminated && !script->last_line_is_whole && script->place != IN_OTHER_RECORD)) {
        sampler_warn_of_cut(sampler);
        script->place = BETWEEN_SAMPLES;
    }
    end_sample(script, BETWEEN_SAMPLES);
    sampler->flaws.lost = amount_max(script->lost_records, script->lost_samples); /* perf states one loss as both */
    sampler->flaws.depth_limit = KERNEL_STACK_LIMIT;
    sampler->flaws.is_unwound = sampler->flaws.is_simpleperf;
}

static void read_batch(struct script *script, struct span *block)
{
    struct sampler *sampler = script->sampler;
    struct line_batch batch;
    known_frames_batch(&script->known, block, &batch);
    for (size_t i = 0; i < batch.count && !builder_failed(sampler->builder); i++) {
        sampler->lines.number++;
        if (!batch.known[i] || script->place != IN_STACK || script->open_address[0] ||
            script->frames.len > LIMIT_STACK_DEPTH) {
            read_line(script, batch.lines[i]);
            continue;
        }
        const struct known_frame *known = &script->known.frames.at[batch.known[i]];
        struct pending_frame frame = {.name = known->name, .object = known->object, .location = known->location};
        builder_allocated(sampler->builder, vec_push(&script->frames, frame));
        script->last_line_is_whole = true;
    }
}

static pk_error *read_lines(struct script *script)
{
    struct sampler *sampler = script->sampler;
    for (struct span block;;) {
        TRY(lines_block(&sampler->lines, &block));
        if (!block.len)
            break;
        while (block.len && !builder_failed(sampler->builder))
            read_batch(script, &block);
        TRY(reading_check(sampler->reading, sampler->lines.number));
    }
    end_file(script);
    return NULL;
}

static enum bid script_bid(const struct peek *peek)
{
    bool prefixed;
    return is_report_sample(peek->text, &prefixed) || script_layout(peek->text).is_script ? BID_LIKELY : BID_NONE;
}

static pk_error *script_read(struct reading *reading)
{
    AUTO(sampler_free) struct sampler sampler = {0};
    TRY(sampler_start(&sampler, reading));
    if (is_report_sample(reading->peek->text, &sampler.lines.strip_prefixes)) {
        TRY(read_report_sample(&sampler));
        return sampler_finish(&sampler);
    }
    struct script_layout layout = script_layout(reading->peek->text);
    struct script script = {.sampler = &sampler, .has_bare_headings = layout.has_bare_headings};
    sampler.lines.strip_prefixes = layout.prefixed;
    pk_error *error = read_lines(&script);
    vec_free(&script.frames);
    known_frames_free(&script.known);
    return error ? error : sampler_finish(&sampler);
}

const struct reader script_reader = {.formats = FORMAT_BIT(FORMAT_PERF_SCRIPT), .bid = script_bid, .read = script_read};
