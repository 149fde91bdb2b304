/* The reports of ASan, HWASan, LSan, MSan, TSan and UBSan, in any log: where each starts and ends, which are copies,
 * and whether its process went on. A clean run prints nothing. */
#include "formats/sanitizer/logcat.h"
#include "formats/sanitizer/report.h"

static struct checked_process *process_of(struct sanitizer *sanitizer, const struct writer *writer)
{
    return writer->process ? &sanitizer->findings.processes.at[writer->process] : NULL;
}

static void set_stopped(struct sanitizer *sanitizer, const struct writer *writer, bool stopped)
{
    if (writer->process)
        process_of(sanitizer, writer)->stopped = stopped;
}

/* Android prints a fatal report again in its crash dump and its tombstone. A process reports no error twice. */
static bool was_counted(struct builder *builder, struct sanitizer *sanitizer, const struct marker *headline)
{
    struct text *key = &sanitizer->scratch;
    key->len = 0;
    text_integer(key, headline->pid);
    text_add(key, headline->text);
    if (!builder_allocated(builder, !key->failed) || strings_find(&sanitizer->headlines, text_span(key)))
        return true;
    builder_allocated(builder, strings_add(&sanitizer->headlines, text_span(key)) != 0);
    return false;
}

/* An error ends its process, unless that was built to recover; which shows in a second error, or at the legend. */
static void count_report(struct sanitizer *sanitizer, struct checked_process *process, const struct marker *headline)
{
    if (headline->kind == MARKER_ERROR) {
        process->stopped = !process->errors++;
    } else if (headline->kind == MARKER_LEAK_CHECK) {
        process->leak_checks++;
    } else if (headline->kind == MARKER_WARNING) {
        sanitizer->thread_warnings++;
        sanitizer->thread_processes += !process->warned_of_threads;
        process->warned_of_threads = true;
    }
}

static void take_headline(struct log *log, struct sanitizer *sanitizer, struct writer *writer,
                          const struct marker *headline)
{
    struct builder *builder = log->builder;
    bool in_crash_dump = writer->in_crash_dump || headline->in_crash_dump;
    report_break_off(log, sanitizer, writer, false);
    log_input(log, FORMAT_SANITIZER, 1);
    bool was_seen = was_counted(builder, sanitizer, headline);
    writer->is_copy = was_seen && (in_crash_dump || (headline->kind == MARKER_ERROR && headline->pid));
    writer->in_crash_dump = false;
    writer->signal_line = 0;
    writer->process = findings_process(&sanitizer->findings, builder,
                                       headline->pid || in_crash_dump ? headline->pid : writer->pid, headline->tool);
    if (writer->process && !writer->is_copy)
        count_report(sanitizer, process_of(sanitizer, writer), headline);
    if (in_crash_dump)
        set_stopped(sanitizer, writer, true);
    sanitizer_report_start(log, sanitizer, writer, headline);
    if (headline->kind == MARKER_MINIMAL)
        report_end(log, sanitizer, writer, NULL);
}

/* A summary whose report is missing still tells of a defect, of which it gives the kind. */
static void take_summary(struct log *log, struct sanitizer *sanitizer, struct writer *writer,
                         const struct marker *summary)
{
    int64_t bytes, blocks;
    bool of_leaks = parse_leak_total(summary->text, &bytes, &blocks);
    bool fits = writer->report == MARKER_LEAK_CHECK
                    ? of_leaks || log->lines.unterminated
                    : writer->report && !of_leaks && (writer->is_copy || summary->tool == writer->defect.tool);
    if (!fits) {
        struct marker headline = *summary;
        headline.kind = of_leaks ? MARKER_LEAK_CHECK : summary->tool == TOOL_TSAN ? MARKER_WARNING : MARKER_ERROR;
        take_headline(log, sanitizer, writer, &headline);
        writer->omits_leaks = true;
        log_warn(log, log_input(log, FORMAT_SANITIZER, 1), log->lines.number,
                 "the report that this summary ends is missing, so it has no place and others may be lost; save all of "
                 "the log");
    }
    report_end(log, sanitizer, writer, summary);
}

static void take_abort(struct log *log, struct sanitizer *sanitizer, struct writer *writer, uint32_t pid)
{
    struct checked_process key = {.pid = pid};
    uint32_t process = set_find(&sanitizer->findings.processes, &key);
    if (writer->report == MARKER_ERROR && writer->process == process && writer->has_stack)
        report_end(log, sanitizer, writer, NULL);
    if (process)
        sanitizer->findings.processes.at[process].stopped = true;
    else
        log_warn(log, log_input(log, FORMAT_SANITIZER, 1), log->lines.number,
                 "a sanitizer ended a process here, but its report is missing; save all of the log");
}

static void take_count(struct log *log, struct sanitizer *sanitizer, struct span text)
{
    int64_t count;
    if (!span_take_number(&text, &count))
        return;
    log_input(log, FORMAT_SANITIZER, 1);
    sanitizer->stated_warnings = amount_capped_sum(sanitizer->stated_warnings, count);
    sanitizer->thread_counts++;
}

static void take_marker(struct log *log, struct sanitizer *sanitizer, struct writer *writer,
                        const struct marker *marker)
{
    switch (marker->kind) {
    case MARKER_SUMMARY:
        take_summary(log, sanitizer, writer, marker);
        break;
    case MARKER_COUNT:
        take_count(log, sanitizer, marker->text);
        break;
    case MARKER_SIGNAL:
        writer->signal_line = log->lines.number;
        break;
    case MARKER_ABORTING:
        take_abort(log, sanitizer, writer, marker->pid);
        break;
    case MARKER_CRASH_DUMP:
        writer->in_crash_dump = true;
        break;
    case MARKER_FAILURE:
        builder_warn(log->builder, log_input(log, FORMAT_SANITIZER, 1),
                     "%s:%" PRIu64 ": a sanitizer failed (%.*s), so a process was not checked to its end; mend that, "
                     "and run it again",
                     log->reading->path, log->lines.number, SPAN_SHOWN(marker->text));
        break;
    default:
        take_headline(log, sanitizer, writer, marker);
    }
}

/* After ASan's legend comes ABORTING, if the process is to end. MSan has a word of its own for that. */
static bool take_line_after_report(struct sanitizer *sanitizer, struct writer *writer, struct span line)
{
    bool exits = span_ends(line, "Exiting");
    if (!exits && !(span_ends(line, " cb") && span_find(line, "Right alloca redzone:")))
        return false;
    set_stopped(sanitizer, writer, exits);
    writer->awaits_legend = false;
    return true;
}

static struct writer *find_writer(struct sanitizer *sanitizer, uint32_t pid)
{
    if (!sanitizer->writer || sanitizer->writers.at[sanitizer->writer].pid != pid) {
        struct writer key = {.pid = pid};
        uint32_t id = set_find(&sanitizer->writers, &key);
        if (!id)
            return NULL;
        sanitizer->writer = id;
    }
    return &sanitizer->writers.at[sanitizer->writer];
}

static struct writer *add_writer(struct builder *builder, struct sanitizer *sanitizer, uint32_t pid)
{
    struct writer key = {.pid = pid};
    sanitizer->writer = set_add(&sanitizer->writers, &key);
    return builder_allocated(builder, sanitizer->writer != 0) ? &sanitizer->writers.at[sanitizer->writer] : NULL;
}

static bool take_frame_or_shadow(struct log *log, struct sanitizer *sanitizer, struct writer *writer, struct span line)
{
    struct frame_line frame;
    if (!writer->report || !find_frame_line(line, &frame))
        return (writer->report || writer->awaits_legend) && is_shadow_row(line);
    report_frame(log, sanitizer, writer, &frame);
    return true;
}

static bool sanitizer_line(struct log *log, void *state, struct span line)
{
    struct sanitizer *sanitizer = state;
    uint32_t pid = take_logcat_prefix(&line);
    struct writer *writer = sanitizer->writers.len ? find_writer(sanitizer, pid) : NULL;
    if (writer && take_frame_or_shadow(log, sanitizer, writer, line))
        return true;
    struct marker marker = find_marker(line);
    if (marker.kind) {
        writer = writer ? writer : add_writer(log->builder, sanitizer, pid);
        if (writer)
            take_marker(log, sanitizer, writer, &marker);
        return true;
    }
    if (writer && writer->report)
        return report_text(log, sanitizer, writer, line);
    return writer && writer->awaits_legend && take_line_after_report(sanitizer, writer, span_trim_end(line));
}

/* A fast path: the frames and shadow bytes that follow a line of a report need not be offered to the other dialects. */
static void sanitizer_run(struct log *log, void *state, struct span *block)
{
    struct writer *writer = find_writer(state, 0);
    while (writer && (span_starts(*block, "    #") || span_starts(*block, "  0x")) && !builder_failed(log->builder)) {
        struct span rest = *block, line = lines_take(&log->lines, &rest);
        if (!take_frame_or_shadow(log, state, writer, line)) {
            log->lines.number--;
            return;
        }
        *block = rest;
    }
}

/* ThreadSanitizer counts a process's reports as it exits. A forked child's count includes its parent's. */
static void check_thread_counts(struct log *log, const struct sanitizer *sanitizer, uint32_t input)
{
    if (sanitizer->thread_counts < sanitizer->thread_processes)
        builder_gap(log->builder, input, GAP_STOPPED);
    if (sanitizer->stated_warnings > sanitizer->thread_warnings &&
        (sanitizer->thread_counts == 1 || !sanitizer->thread_warnings))
        builder_contradiction(log->builder, input,
                              "%s: ThreadSanitizer counts %" PRId64 " warnings and the log has %" PRId64
                              ", so reports are missing; save all of it",
                              log->reading->path, sanitizer->stated_warnings, sanitizer->thread_warnings);
}

/* log_path=NAME gives each process the file NAME.PID. Those are pieces of one run, and no repetitions of it. */
static void describe_own_file(struct log *log, const struct sanitizer *sanitizer, uint32_t input)
{
    struct span name = span_of(log->reading->path);
    int64_t pid;
    if (!span_take_last_number(&name, &pid) || !span_ends(name, ".") || pid > UINT32_MAX)
        return;
    FOR_IDS (id, sanitizer->findings.processes)
        if (sanitizer->findings.processes.at[id].pid && sanitizer->findings.processes.at[id].pid != pid)
            return;
    builder_describe(log->builder, input,
                     (struct input){.pid = hash_bytes(name.at, name.len) | 1, .piece = (uint64_t)pid});
}

static void sanitizer_end(struct log *log, void *state)
{
    struct sanitizer *sanitizer = state;
    FOR_IDS (id, sanitizer->writers) {
        struct writer *writer = &sanitizer->writers.at[id];
        report_break_off(log, sanitizer, writer, true);
        if (writer->signal_line)
            log_warn(log, log_input(log, FORMAT_SANITIZER, 1), writer->signal_line,
                     "a signal ended a process here, but its report is missing; save all of the log");
    }
    if (log->reading->options->format && log->reading->formats == FORMAT_BIT(FORMAT_SANITIZER))
        log_input(log, FORMAT_SANITIZER, 1);
    uint32_t input = log->inputs[FORMAT_SANITIZER];
    if (!input)
        return;
    check_thread_counts(log, sanitizer, input);
    describe_own_file(log, sanitizer, input);
    frame_cache_report(&sanitizer->frames, log->reading, input);
    findings_finish(&sanitizer->findings, log->builder, input);
}

static void sanitizer_drop(void *state)
{
    struct sanitizer *sanitizer = state;
    FOR_IDS (id, sanitizer->writers) {
        draft_free(&sanitizer->writers.at[id].draft);
        text_free(&sanitizer->writers.at[id].last_line);
    }
    set_free(&sanitizer->writers);
    findings_free(&sanitizer->findings);
    frame_cache_free(&sanitizer->frames);
    strings_free(&sanitizer->headlines);
    text_free(&sanitizer->scratch);
}

const struct dialect sanitizer_dialect = {.format = FORMAT_SANITIZER,
                                          .state_size = sizeof(struct sanitizer),
                                          .line = sanitizer_line,
                                          .end = sanitizer_end,
                                          .drop = sanitizer_drop,
                                          .run = sanitizer_run};
