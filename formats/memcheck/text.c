/* The records in Valgrind's text: a headline, then stacks and their captions. */
#include "formats/memcheck/processes.h"
#include "formats/valgrind_frame.h"

static const char *default_kind(enum tool tool)
{
    return tool == TOOL_HELGRIND ? "Misc" : tool == TOOL_DRD ? "GenericErr" : UNKNOWN_KIND;
}

/* -s and -v list each error again with its count. A forked child also lists its parent's, which are not its own. */
static void keep_record(struct log *log, struct memcheck *memcheck, struct log_writer *writer)
{
    struct records *records = &memcheck->records;
    const struct error_kind *known = error_kind(draft_headline(&writer->draft));
    if (known && known->tool != TOOL_MEMCHECK) /* under -q, nothing else names the tool */
        writer->tool = known->tool;
    if (!process_of(log, memcheck, writer))
        return;
    struct span kind = span_of(known ? known->name : default_kind(writer->tool));
    uint32_t id = writer->repeats ? records_find(records, writer->process, &writer->draft, kind)
                                  : records_add(records, writer->process, &writer->draft, kind);
    if (id && writer->repeats)
        records->set.at[id].defect.occurrences = writer->repeats;
    else if (id && writer->state == HEADLINE && span_starts(kind, "Fd"))
        records->set.at[id].is_inherited = span_is(kind, "FdNotClosed");
    else if (id && writer->state == HEADLINE)
        log_warn(log, log->inputs[FORMAT_MEMCHECK], log->lines.number,
                 "the record before this has no stack, so the log is cut short or has lost lines; save all of it");
    writer->repeats = 0;
}

static void end_record(struct log *log, struct memcheck *memcheck, struct log_writer *writer)
{
    if (writer->state == IN_RECORD || (writer->state == HEADLINE && is_headline(draft_headline(&writer->draft))))
        keep_record(log, memcheck, writer);
    writer->state = IDLE;
    writer->in_held_lock = false;
}

static bool takes_frames(const struct log_writer *writer)
{
    return writer->state == HEADLINE || writer->state == IN_RECORD;
}

static void add_frame(struct log *log, struct log_writer *writer, struct frame frame)
{
    writer->state = IN_RECORD;
    draft_frame(log->builder, &writer->draft, frame);
}

/* Helgrind puts lines between a headline and its stack. Of two locks in the wrong order, the XML has only the second.
 */
static bool take_helgrind_line(struct log *log, struct log_writer *writer, struct span line)
{
    if (writer->state == HEADLINE && span_starts(line, "with error code")) {
        draft_extend_headline(log->builder, &writer->draft, " ", line);
    } else if (writer->state == HEADLINE && span_starts(line, "Observed (incorrect) order")) {
        writer->in_held_lock = true;
    } else if (writer->in_held_lock && !writer->draft.past_first_stack && span_starts(line, "followed by a later")) {
        draft_drop_frames(&writer->draft);
        writer->in_held_lock = false;
    } else {
        return span_starts(line, "Locks held:") || (writer->in_held_lock && span_starts(line, "(stack unavailable)"));
    }
    return true;
}

/* A line that is no frame ends the record, unless it is one of its captions: the separator can be missing. Any other
 * line may be a headline, which a frame after it will show. */
static void text_line(struct log *log, struct memcheck *memcheck, struct log_writer *writer, struct span line,
                      bool indented)
{
    if (span_starts(line, "---Thread-Announcement"))
        writer->tool = TOOL_HELGRIND;
    if (writer->tool == TOOL_HELGRIND && take_helgrind_line(log, writer, line))
        return;
    if (writer->state == IN_RECORD && (is_caption(line) || (indented && writer->indents && !is_headline(line)))) {
        draft_caption(log->builder, &writer->draft, line);
        return;
    }
    bool in_aside = writer->state == ASIDE;
    end_record(log, memcheck, writer);
    if (process_line(log, memcheck, writer, line))
        return;
    const char *tool = writer->process ? NULL : other_tool(line);
    struct span rest = line;
    int64_t count;
    if (tool) {
        log->reading->hint = tool;
        writer->state = OTHER_TOOL;
    } else if (is_digit(*line.at) && take_count(&rest, &count) && span_take_any_case(&rest, "errors in context")) {
        writer->repeats = count;
    } else if (is_caption(line) || ((in_aside || (is_aside(line) && !span_ends(line, ":"))) && !is_headline(line))) {
        writer->state = ASIDE;
        process_other_line(log, writer, line);
    } else {
        draft_start(log->builder, &writer->draft, line);
        writer->state = HEADLINE;
    }
}

static void release_held(struct log *log, struct memcheck *memcheck, struct span continuation)
{
    struct log_writer *writer = &memcheck->writers.at[memcheck->latest];
    struct frame_text frame;
    size_t before = memcheck->held.len;
    text_add(&memcheck->held, span_trim(continuation));
    if (!valgrind_parse_frame(text_span(&memcheck->held), &frame))
        valgrind_parse_frame((struct span){.at = memcheck->held.at, .len = before - 1}, &frame);
    if (builder_allocated(log->builder, !memcheck->held.failed) && takes_frames(writer))
        add_frame(log, writer, frame_intern(log->builder, &frame));
    memcheck->held.len = 0;
}

static void hold(struct log *log, struct memcheck *memcheck, const struct log_writer *writer, struct span half)
{
    if (!log->lines.unterminated) {
        text_add(&memcheck->held, half);
        text_char(&memcheck->held, ' ');
        builder_allocated(log->builder, !memcheck->held.failed);
    } else if (!writer->banner_line) {
        log_warn(log, log_input(log, FORMAT_MEMCHECK, 1), log->lines.number,
                 "the log is cut short in a stack, so later records are missing; save all of it");
    }
}

/* Frames are most of a log, and few are distinct; so each is parsed once, and then known by its text. */
static void frame_line(struct log *log, struct memcheck *memcheck, struct log_writer *writer, struct span line,
                       bool indented)
{
    text_id id = strings_find(&memcheck->frame_lines, line);
    struct frame_text text;
    if (!id && !valgrind_parse_frame(line, &text)) {
        hold(log, memcheck, writer, line);
        return;
    }
    writer->indents = indented;
    if (!takes_frames(writer))
        return;
    if (!id) {
        if (!builder_allocated(log->builder, vec_extend(&memcheck->frames, memcheck->frame_lines.texts.len + 2) &&
                                                 (id = strings_add(&memcheck->frame_lines, line))))
            return;
        memcheck->frames.at[id] = frame_intern(log->builder, &text);
    }
    add_frame(log, writer, memcheck->frames.at[id]);
}

static void take_writers_line(struct log *log, struct memcheck *memcheck, struct log_writer *writer, struct span raw)
{
    struct span line = span_trim(raw);
    bool indented = line.at - raw.at > 1;
    if (writer->state == OTHER_TOOL && banner_tool(line) == TOOLS)
        return;
    if (!line.len && writer->tool == TOOL_HELGRIND && takes_frames(writer)) /* its records have blank lines in them */
        return;
    if (!line.len)
        end_record(log, memcheck, writer);
    else if (take_frame_lead(&line))
        frame_line(log, memcheck, writer, line, indented);
    else
        text_line(log, memcheck, writer, line, indented);
}

/* Mail wraps a leak's headline too, which without its end would pass for an error of an unknown kind. */
static void join_headline(struct log *log, struct log_writer *writer, struct span continuation)
{
    AUTO(text_free) struct text joined = {0};
    struct span headline = draft_headline(&writer->draft);
    struct leak before = parse_leak(headline);
    if (!headline.len || !is_digit(*headline.at) || (before.kind != NOT_A_LEAK && before.number != UNKNOWN))
        return;
    text_add(&joined, headline);
    text_char(&joined, ' ');
    text_add(&joined, span_trim(continuation));
    struct leak after = parse_leak(text_span(&joined));
    if (builder_allocated(log->builder, !joined.failed) && after.kind != NOT_A_LEAK &&
        (before.kind == NOT_A_LEAK || after.number != UNKNOWN))
        draft_start(log->builder, &writer->draft, text_span(&joined));
}

/* The sanitizers have the same prefix, with no space after it. A paste can have lost Valgrind's. */
static bool is_sanitizers(struct span rest)
{
    return rest.len && *rest.at != ' ' && (span_find(rest, "Sanitizer") || span_starts(rest, "ABORTING"));
}

static bool memcheck_line(struct log *log, void *state, struct span line)
{
    struct memcheck *memcheck = state;
    struct span rest = line;
    uint32_t pid;
    bool prefixed = take_pid_prefix(&rest, &pid);
    if (memcheck->held.len)
        release_held(log, memcheck, prefixed ? span_of("") : line);
    else if (!prefixed && memcheck->latest && memcheck->writers.at[memcheck->latest].state == HEADLINE)
        join_headline(log, &memcheck->writers.at[memcheck->latest], line);
    if (!prefixed || is_sanitizers(rest))
        return false;
    /* A writer that goes on past the end of a file which another has emptied leaves a hole. */
    if (!line.at[0] && !line.at[1] && !memcheck->hole_line)
        memcheck->hole_line = log->lines.number;
    struct log_writer *writer = writer_of(log, memcheck, pid);
    if (writer)
        take_writers_line(log, memcheck, writer, rest);
    return true;
}

static bool has_spaced_prefix(struct span block)
{
    struct span line = span_until(&block, '\n');
    uint32_t pid;
    return take_pid_prefix(&line, &pid) && (!line.len || *line.at == ' ');
}

/* A fast path: lines that start with a prefix need not be offered to the other dialects first, and those that repeat
 * the one before need not have it parsed. */
static void memcheck_run(struct log *log, void *state, struct span *block)
{
    struct memcheck *memcheck = state;
    struct span prefix = {0};
    while (span_starts(*block, "==") && is_digit(block->at[2]) && !builder_failed(log->builder)) {
        if (!(prefix.len && span_has_prefix(*block, prefix) && block->at[prefix.len] == ' ') &&
            !has_spaced_prefix(*block))
            return;
        struct span line = lines_take(&log->lines, block), rest = line;
        uint32_t pid;
        if (prefix.len && !memcheck->held.len && span_has_prefix(line, prefix))
            take_writers_line(log, memcheck, &memcheck->writers.at[memcheck->latest], span_from(line, prefix.len));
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
    FOR_IDS (id, memcheck->writers)
        end_record(log, memcheck, &memcheck->writers.at[id]);
    /* With -q, a clean run prints nothing. */
    if (log->reading->formats == FORMAT_BIT(FORMAT_MEMCHECK) && log->reading->options->format && !log->lines.number)
        process_of(log, memcheck, &(struct log_writer){0});
    if (!log->inputs[FORMAT_MEMCHECK])
        return;
    processes_end(log, memcheck);
    records_finish(&memcheck->records, log->reading, log->inputs[FORMAT_MEMCHECK]);
}

static void memcheck_drop(void *state)
{
    struct memcheck *memcheck = state;
    FOR_IDS (id, memcheck->writers)
        draft_free(&memcheck->writers.at[id].draft);
    set_free(&memcheck->writers);
    records_free(&memcheck->records);
    text_free(&memcheck->held);
    strings_free(&memcheck->frame_lines);
    vec_free(&memcheck->frames);
}

const struct dialect memcheck_dialect = {.format = FORMAT_MEMCHECK,
                                         .state_size = sizeof(struct memcheck),
                                         .line = memcheck_line,
                                         .end = memcheck_end,
                                         .drop = memcheck_drop,
                                         .run = memcheck_run};
