/* The records in Memcheck's text: a headline, then stacks and their captions. */
#include "formats/memcheck/speakers.h"

/* -s and -v list each error again with its count. A forked child also lists its parent's, which are not its own. */
static void end_record(struct log *log, struct memcheck *memcheck, struct speaker *speaker)
{
    struct records *records = &memcheck->records;
    if (speaker->state == IN_RECORD && process_of(log, memcheck, speaker)) {
        const char *known = error_kind(draft_headline(&speaker->draft));
        struct span kind = span_of(known ? known : UNKNOWN_KIND);
        uint32_t id = speaker->repeats ? records_find(records, speaker->process, &speaker->draft, kind)
                                       : records_add(records, speaker->process, &speaker->draft, kind);
        if (id && speaker->repeats)
            records->set.at[id].occurrences = speaker->repeats;
        speaker->repeats = 0;
    }
    speaker->state = IDLE;
}

static bool takes_frames(const struct speaker *speaker)
{
    return speaker->state == HEADLINE || speaker->state == IN_RECORD;
}

static void add_frame(struct log *log, struct speaker *speaker, struct frame frame)
{
    speaker->state = IN_RECORD;
    draft_frame(log->builder, &speaker->draft, frame);
}

/* A line that is no frame ends the record, unless it is one of its captions: the separator can be missing. Any other
 * line may be a headline, which a frame after it will show. */
static void text_line(struct log *log, struct memcheck *memcheck, struct speaker *speaker, struct span line,
                      bool indented)
{
    if (speaker->state == IN_RECORD && (is_caption(line) || (indented && speaker->indents && !is_headline(line)))) {
        draft_caption(log->builder, &speaker->draft, line);
        return;
    }
    bool in_aside = speaker->state == ASIDE;
    end_record(log, memcheck, speaker);
    if (speaker_line(log, memcheck, speaker, line))
        return;
    const char *tool = speaker->process ? NULL : other_tool(line);
    struct span rest = line;
    int64_t count;
    if (tool) {
        log->reading->hint = tool;
        speaker->state = OTHER_TOOL;
    } else if (is_digit(*line.at) && take_count(&rest, &count) && span_take_any_case(&rest, "errors in context")) {
        speaker->repeats = count;
    } else if (is_caption(line) || ((in_aside || (is_aside(line) && !span_ends(line, ":"))) && !is_headline(line))) {
        speaker->state = ASIDE;
        speaker_aside(log, speaker, line);
    } else {
        draft_start(log->builder, &speaker->draft, line);
        speaker->state = HEADLINE;
    }
}

static void release_held(struct log *log, struct memcheck *memcheck, struct span continuation)
{
    struct speaker *speaker = &memcheck->speakers.at[memcheck->speaker];
    struct frame_text frame;
    size_t before = memcheck->held.len;
    text_add(&memcheck->held, span_trim(continuation));
    if (!parse_frame(text_span(&memcheck->held), &frame))
        parse_frame((struct span){memcheck->held.at, before - 1}, &frame);
    if (builder_need(log->builder, !memcheck->held.failed) && takes_frames(speaker))
        add_frame(log, speaker, frame_intern(log->builder, frame));
    memcheck->held.len = 0;
}

static void hold(struct log *log, struct memcheck *memcheck, const struct speaker *speaker, struct span half)
{
    if (!log->lines.unterminated) {
        text_add(&memcheck->held, half);
        text_char(&memcheck->held, ' ');
        builder_need(log->builder, !memcheck->held.failed);
    } else if (!speaker->banner_line) {
        log_warn(log, log_input(log, FORMAT_MEMCHECK, 1), log->lines.number,
                 "the log is cut short in a stack, so later records are missing; save all of it");
    }
}

/* Frames are most of a log, and few are distinct; so each is parsed once, and then known by its text. */
static void frame_line(struct log *log, struct memcheck *memcheck, struct speaker *speaker, struct span line,
                       bool indented)
{
    text_id id = strings_find(&memcheck->frame_lines, line);
    struct frame_text text;
    if (!id && !parse_frame(line, &text)) {
        hold(log, memcheck, speaker, line);
        return;
    }
    speaker->indents = indented;
    if (!takes_frames(speaker))
        return;
    if (!id) {
        if (!builder_need(log->builder, vec_extend(&memcheck->frames, memcheck->frame_lines.texts.len + 2) &&
                                            (id = strings_add(&memcheck->frame_lines, line))))
            return;
        memcheck->frames.at[id] = frame_intern(log->builder, text);
    }
    add_frame(log, speaker, memcheck->frames.at[id]);
}

static void speak(struct log *log, struct memcheck *memcheck, struct speaker *speaker, struct span raw)
{
    struct span line = span_trim(raw);
    bool indented = line.at - raw.at > 1;
    if (speaker->state == OTHER_TOOL && !span_starts(line, "Memcheck,"))
        return;
    if (!line.len)
        end_record(log, memcheck, speaker);
    else if (take_frame_lead(&line))
        frame_line(log, memcheck, speaker, line, indented);
    else
        text_line(log, memcheck, speaker, line, indented);
}

/* Mail wraps a leak's headline too, which without its end would pass for an error of an unknown kind. */
static void join_headline(struct log *log, struct speaker *speaker, struct span continuation)
{
    AUTO(text_free) struct text joined = {0};
    struct span headline = draft_headline(&speaker->draft);
    struct leak before = parse_leak(headline);
    if (!headline.len || !is_digit(*headline.at) || (before.kind != NOT_A_LEAK && before.number != UNKNOWN))
        return;
    text_add(&joined, headline);
    text_char(&joined, ' ');
    text_add(&joined, span_trim(continuation));
    struct leak after = parse_leak(text_span(&joined));
    if (builder_need(log->builder, !joined.failed) && after.kind != NOT_A_LEAK &&
        (before.kind == NOT_A_LEAK || after.number != UNKNOWN))
        draft_start(log->builder, &speaker->draft, text_span(&joined));
}

static bool memcheck_line(struct log *log, void *state, struct span line)
{
    struct memcheck *memcheck = state;
    struct span rest = line;
    uint32_t pid;
    bool prefixed = take_pid_prefix(&rest, &pid);
    if (memcheck->held.len)
        release_held(log, memcheck, prefixed ? span_of("") : line);
    else if (!prefixed && memcheck->speaker && memcheck->speakers.at[memcheck->speaker].state == HEADLINE)
        join_headline(log, &memcheck->speakers.at[memcheck->speaker], line);
    if (!prefixed)
        return false;
    /* A writer that goes on past the end of a file which another has emptied leaves a hole. */
    if (!line.at[0] && !line.at[1] && !memcheck->hole_line)
        memcheck->hole_line = log->lines.number;
    struct speaker *speaker = speaker_of(log, memcheck, pid);
    if (speaker)
        speak(log, memcheck, speaker, rest);
    return true;
}

/* A fast path: lines that start with a prefix need not be offered to the other dialects first, and those that repeat
 * the one before need not have it parsed. */
static void memcheck_run(struct log *log, void *state, struct span *block)
{
    struct memcheck *memcheck = state;
    struct span prefix = {0};
    while (span_starts(*block, "==") && is_digit(block->at[2]) && !log->builder->failure) {
        struct span line = lines_take(&log->lines, block), rest = line;
        uint32_t pid;
        if (prefix.len && !memcheck->held.len && span_has_prefix(line, prefix))
            speak(log, memcheck, &memcheck->speakers.at[memcheck->speaker], span_from(line, prefix.len));
        else
            prefix = memcheck_line(log, state, line) && take_pid_prefix(&rest, &pid) ? span_between(line.at, rest.at)
                                                                                     : (struct span){0};
    }
}

static void memcheck_end(struct log *log, void *state)
{
    struct memcheck *memcheck = state;
    memcheck->records.builder = log->builder; /* a log that is cut in its first stack has no process yet */
    if (memcheck->held.len)
        release_held(log, memcheck, span_of(""));
    FOR_IDS (id, memcheck->speakers)
        end_record(log, memcheck, &memcheck->speakers.at[id]);
    /* With -q, a clean run prints nothing. */
    if (log->reading->formats == FORMAT_BIT(FORMAT_MEMCHECK) && log->reading->options->format && !log->lines.number)
        process_of(log, memcheck, &(struct speaker){0});
    if (!log->inputs[FORMAT_MEMCHECK])
        return;
    speakers_end(log, memcheck);
    records_finish(&memcheck->records, log->reading, log->inputs[FORMAT_MEMCHECK]);
}

static void memcheck_drop(void *state)
{
    struct memcheck *memcheck = state;
    FOR_IDS (id, memcheck->speakers)
        draft_free(&memcheck->speakers.at[id].draft);
    set_free(&memcheck->speakers);
    records_free(&memcheck->records);
    text_free(&memcheck->held);
    strings_free(&memcheck->frame_lines);
    vec_free(&memcheck->frames);
}

const struct dialect memcheck_dialect = {FORMAT_MEMCHECK,     sizeof(struct memcheck), memcheck_line,
                                         .end = memcheck_end, .drop = memcheck_drop,   .run = memcheck_run};
