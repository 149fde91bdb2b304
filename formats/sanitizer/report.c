#include "formats/sanitizer/report.h"

#define CUT_SHORT "the log is cut short in the report that starts here, so later ones are missing; save all of it"
#define OWN_FILES "give each process a file of its own, with log_path=NAME in ASAN_OPTIONS or the like"

/* UBSan's stack comes within this many lines of its headline, after a note and a dump of memory. */
enum { LINES_BEFORE_STACK = 8 };

static void warn_once(struct log *log, struct writer *writer, uint64_t line, const char *text)
{
    if (!writer->damaged && !writer->is_copy)
        log_warn(log, log_input(log, FORMAT_SANITIZER, 1), line, text);
    writer->damaged = true;
}

static text_id kind_of(struct builder *builder, struct sanitizer *sanitizer, const struct marker *marker)
{
    sanitizer->scratch.len = 0;
    add_kind(&sanitizer->scratch, marker);
    builder_allocated(builder, !sanitizer->scratch.failed);
    return builder_text(builder, sanitizer->scratch.len ? text_span(&sanitizer->scratch) : span_of(UNKNOWN_KIND));
}

static void start_record(struct builder *builder, struct writer *writer, struct span headline, struct defect defect)
{
    draft_start(builder, &writer->draft, headline);
    writer->defect = defect;
    writer->has_record = true;
    writer->has_stack = writer->has_caption = writer->only_place = false;
    writer->next_frame = 0;
}

static void end_record(struct builder *builder, struct sanitizer *sanitizer, struct writer *writer)
{
    if (writer->has_record)
        findings_add(&sanitizer->findings, builder, writer->process, &writer->draft, writer->defect);
    writer->has_record = false;
}

void sanitizer_report_start(struct log *log, struct sanitizer *sanitizer, struct writer *writer,
                            const struct marker *headline)
{
    struct builder *builder = log->builder;
    writer->report = headline->kind;
    writer->first_line = log->lines.number;
    writer->damaged = writer->omits_leaks = writer->awaits_legend = false;
    writer->lines = 0;
    writer->bytes = writer->blocks = 0;
    if (writer->is_copy || headline->kind == MARKER_LEAK_CHECK)
        return;
    start_record(
        builder, writer, headline->kind == MARKER_ERROR ? brief_headline(headline->text) : headline->text,
        (struct defect){.kind = kind_of(builder, sanitizer, headline), .tool = headline->tool, .leak = NOT_A_LEAK});
    writer->only_place = headline->kind == MARKER_UNDEFINED && !span_is(headline->place, "<unknown>");
    if (writer->only_place) {
        struct frame place = frame_of_place(builder, headline->place);
        place.address = place.step.line;
        draft_frame(builder, &writer->draft, place);
    }
}

/* A stack's frames are numbered from 0, and some words come before each stack but the first. */
static bool is_expected(const struct writer *writer, int64_t number)
{
    return writer->has_record && (number == writer->next_frame || (!number && writer->last_line.len));
}

static void start_stack(struct log *log, struct writer *writer)
{
    if (writer->has_stack && !writer->has_caption)
        draft_caption(log->builder, &writer->draft, text_span(&writer->last_line));
    writer->has_stack = true;
    writer->has_caption = false;
    writer->last_line.len = 0;
}

/* clang links its runtime into the program, where an interceptor such as strcpy() differs from the user's functions
 * only in having no source. */
static void notice_interceptor(struct builder *builder, struct writer *writer, int64_t number, struct frame_run run,
                               uint32_t item)
{
    const struct facts *facts = builder_facts(builder);
    if (number == 1 && writer->plain_top && run.has_source)
        builder_mark_item(builder, writer->plain_top, ITEM_LIBRARY, 0);
    writer->plain_top = 0;
    if (number || !run.has_symbol || run.has_source)
        return;
    struct span object = span_base_name(facts_text(facts, facts->items.at[item].object));
    if (!span_find(object, ".so") && !span_ends(object, ".dylib"))
        writer->plain_top = item;
}

void report_frame(struct log *log, struct sanitizer *sanitizer, struct writer *writer, const struct frame_line *line)
{
    if (log->lines.unterminated) /* half a frame would be a wrong one */
        warn_once(log, writer, writer->first_line, CUT_SHORT);
    if (writer->is_copy || log->lines.unterminated)
        return;
    bool starts = !line->number, continues = writer->has_stack && line->number >= writer->next_frame;
    /* UBSan's report has one stack or none, and may have no end; so any other is the program's own. */
    if (writer->report == MARKER_UNDEFINED &&
        (writer->has_stack ? line->number != writer->next_frame : !starts || writer->lines > LINES_BEFORE_STACK)) {
        writer->next_frame = UNKNOWN;
        return;
    }
    if (!is_expected(writer, line->number))
        warn_once(log, writer, log->lines.number,
                  "the report has lost lines here, or is torn by another process's output, so its place may be "
                  "wrong; " OWN_FILES);
    if (!writer->has_record || !(starts || continues))
        return;
    if (starts)
        start_stack(log, writer);
    struct frame_run run = frame_cache_get(&sanitizer->frames, log->reading, line);
    const struct step *steps = sanitizer->frames.steps.at;
    if (!run.count)
        return;
    if (writer->only_place && run.has_source)
        draft_drop_frames(&writer->draft);
    writer->only_place = false;
    notice_interceptor(log->builder, writer, line->number, run, steps[run.first].item);
    for (uint32_t i = run.first; i < run.first + run.count; i++)
        draft_frame(log->builder, &writer->draft, (struct frame){.step = steps[i], .address = steps[i].line});
    writer->next_frame = amount_capped_sum(line->number, 1);
}

static bool leak_text(struct log *log, struct sanitizer *sanitizer, struct writer *writer, struct span line)
{
    struct builder *builder = log->builder;
    struct leak_headline leak;
    writer->omits_leaks |= span_find(line, "more leak(s)") != NULL;
    if (!find_leak_headline(line, &leak))
        return false;
    end_record(builder, sanitizer, writer);
    start_record(builder, writer, leak.text,
                 (struct defect){.kind = builder_string(builder, leak_kinds[leak.kind]),
                                 .tool = TOOL_LSAN,
                                 .leak = leak.kind,
                                 .bytes = leak.bytes,
                                 .blocks = leak.blocks});
    builder_fits(builder, amount_add(&writer->bytes, leak.bytes) && amount_add(&writer->blocks, leak.blocks));
    return true;
}

/* What comes before the first stack says more of the error itself, as "READ of size 4" does. */
static void explain(struct builder *builder, struct writer *writer, struct span explanation)
{
    if (writer->has_stack) {
        draft_caption(builder, &writer->draft, explanation);
        writer->has_caption = true;
        writer->next_frame = 0;
    } else if (writer->lines <= LINES_BEFORE_STACK) {
        const char *address = span_find(explanation, " at 0x");
        if (address && writer->report == MARKER_ERROR) /* the headline has it */
            explanation = span_between(explanation.at, address);
        span_take_end(&explanation, ":");
        draft_extend_headline(builder, &writer->draft, "; ", explanation);
    }
}

bool report_text(struct log *log, struct sanitizer *sanitizer, struct writer *writer, struct span line)
{
    line = span_trim(line);
    writer->lines += writer->lines < UINT32_MAX;
    if (writer->is_copy || !line.len)
        return false;
    if (writer->report == MARKER_LEAK_CHECK)
        return leak_text(log, sanitizer, writer, line);
    if (writer->report == MARKER_UNDEFINED &&
        (writer->has_stack || writer->lines > 1 || span_ends(line, "points here")))
        return false;
    /* Under print_summary=0, these are what ends a report. */
    if (writer->report == MARKER_WARNING ? writer->has_stack && span_ends(line, "==================")
                                         : span_ends(line, "Shadow bytes around the buggy address:")) {
        report_end(log, sanitizer, writer, NULL);
        return true;
    }
    struct span explanation = find_explanation(line);
    if (explanation.len) {
        explain(log->builder, writer, explanation);
        return true;
    }
    writer->last_line.len = 0;
    text_add(&writer->last_line, line);
    builder_allocated(log->builder, !writer->last_line.failed);
    return false;
}

static void check_leak_total(struct log *log, struct sanitizer *sanitizer, struct writer *writer, struct span text)
{
    int64_t bytes, blocks;
    if (!writer->process || !parse_leak_total(text, &bytes, &blocks))
        return;
    struct checked_process *process = &sanitizer->findings.processes.at[writer->process];
    process->unlisted_bytes = amount_max(bytes - writer->bytes, 0);
    process->unlisted_blocks = amount_max(blocks - writer->blocks, 0);
    if (bytes < writer->bytes || (bytes > writer->bytes && !writer->omits_leaks))
        builder_contradiction(
            log->builder, log_input(log, FORMAT_SANITIZER, 1),
            "%s:%" PRIu64 ": the summary counts %" PRId64 " leaked bytes and its records %" PRId64
            ", so the report has lost lines or is mixed with another; save all of the log, or " OWN_FILES,
            log->reading->path, log->lines.number, bytes, writer->bytes);
}

void report_end(struct log *log, struct sanitizer *sanitizer, struct writer *writer, const struct marker *summary)
{
    bool names_kind = summary && summary->tool != TOOL_TSAN && !log->lines.unterminated;
    if (summary && !writer->is_copy && writer->report == MARKER_LEAK_CHECK)
        check_leak_total(log, sanitizer, writer, summary->text);
    else if (names_kind && writer->has_record)
        writer->defect.kind = kind_of(log->builder, sanitizer, summary);
    end_record(log->builder, sanitizer, writer);
    writer->awaits_legend = writer->report == MARKER_ERROR && !writer->is_copy;
    writer->report = MARKER_NONE;
}

void report_break_off(struct log *log, struct sanitizer *sanitizer, struct writer *writer, bool at_end_of_log)
{
    /* GCC's UBSan prints nothing at the end of a report. */
    bool is_cut = writer->report != MARKER_NONE && writer->report != MARKER_UNDEFINED;
    if (is_cut && at_end_of_log)
        warn_once(log, writer, writer->first_line, CUT_SHORT);
    else if (is_cut)
        warn_once(
            log, writer, writer->first_line,
            "the report that starts here is cut short or torn by another's, so its stacks may be wrong; " OWN_FILES);
    if (writer->report)
        report_end(log, sanitizer, writer, NULL);
}
