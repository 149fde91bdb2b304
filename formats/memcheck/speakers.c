#include "formats/memcheck/speakers.h"

static void forget_process(struct speaker *speaker)
{
    speaker->process = 0;
    speaker->finished = false;
}

struct speaker *speaker_of(struct log *log, struct memcheck *memcheck, uint32_t pid)
{
    if (!memcheck->speaker || memcheck->speakers.at[memcheck->speaker].pid != pid)
        memcheck->speaker = set_add(&memcheck->speakers, &(struct speaker){.pid = pid});
    if (!builder_need(log->builder, memcheck->speaker != 0))
        return NULL;
    struct speaker *speaker = &memcheck->speakers.at[memcheck->speaker];
    if (speaker->finished && speaker->finished_in != memcheck->run) /* a child, which has no banner to say so */
        forget_process(speaker);
    return speaker;
}

struct process *process_of(struct log *log, struct memcheck *memcheck, struct speaker *speaker)
{
    memcheck->records.builder = log->builder;
    log_input(log, FORMAT_MEMCHECK, 1);
    if (!speaker->process)
        speaker->process = records_process(&memcheck->records, speaker->pid);
    return speaker->process ? &memcheck->records.processes.at[speaker->process] : NULL;
}

/* After an exec the process goes on. After an exit the PID is another run's. */
static void take_banner(struct log *log, struct memcheck *memcheck, struct speaker *speaker)
{
    if (speaker->finished) {
        forget_process(speaker);
        memcheck->run++;
    }
    memcheck->has_exec |= speaker->banner_line != 0;
    speaker->banner_line = log->lines.number;
    struct process *process = process_of(log, memcheck, speaker);
    if (process)
        process->since_exec = (uint32_t)memcheck->records.set.len;
}

static bool take_preamble(struct log *log, struct process *process, struct span line)
{
    struct builder *builder = log->builder;
    if (span_take_any_case(&line, "Using "))
        builder->facts.inputs.at[log->inputs[FORMAT_MEMCHECK]].producer = builder_text(builder, span_word(&line));
    else if (span_take_any_case(&line, "Command: "))
        process->command = builder_text(builder, span_trim(line));
    else if (span_take_any_case(&line, "Parent PID: "))
        process->parent = pid_in(line);
    else
        return false;
    return true;
}

static bool take_summary(struct log *log, struct memcheck *memcheck, struct speaker *speaker, struct span line)
{
    if (!speaker->process && !parse_summary(line, &(struct process){0}))
        return false;
    struct process *process = process_of(log, memcheck, speaker);
    if (!process || !parse_summary(line, process))
        return false;
    if (span_take_any_case(&line, "ERROR SUMMARY")) {
        speaker->finished = true;
        speaker->finished_in = memcheck->run;
        speaker->banner_line = 0;
        draft_free(&speaker->draft);
    }
    return true;
}

bool speaker_line(struct log *log, struct memcheck *memcheck, struct speaker *speaker, struct span line)
{
    struct span rest = line;
    if (span_take_any_case(&rest, "Memcheck,")) {
        take_banner(log, memcheck, speaker);
        return true;
    }
    if (speaker->process && span_starts(line, "More than") && span_find(line, "not reporting any more")) {
        log_warn(
            log, log->inputs[FORMAT_MEMCHECK], log->lines.number,
            "Valgrind stopped reporting here, so later errors are missing; fix some, or run with --error-limit=no");
        return true;
    }
    return (speaker->process && take_preamble(log, &memcheck->records.processes.at[speaker->process], line)) ||
           take_summary(log, memcheck, speaker, line);
}

/* "Process terminating with default action of signal 11 (SIGSEGV): dumping core". Every tool says that, so the warning
 * waits until the log is known to be Memcheck's. */
void speaker_aside(struct log *log, struct speaker *speaker, struct span line)
{
    if (speaker->signal_line || !span_take_any_case(&line, "Process terminating"))
        return;
    span_until(&line, '(');
    speaker->signal = builder_text(log->builder, span_until(&line, ')'));
    speaker->signal_line = log->lines.number;
}

/* A traced exec opens the --log-file afresh. The log then starts with that child's banner, and its parent writes on
 * with none. */
static void warn_if_overwritten(struct log *log, const struct memcheck *memcheck)
{
    const struct process *processes = memcheck->records.processes.at;
    struct speaker key = {.pid = processes[1].parent};
    uint32_t id = set_find(&memcheck->speakers, &key), parent = id ? memcheck->speakers.at[id].process : 0;
    /* Only a --log-file names a parent. Any other log has the program's output too, whose NUL bytes mean nothing. */
    if ((memcheck->hole_line && key.pid) || (parent && !processes[parent].command))
        log_warn(log, log->inputs[FORMAT_MEMCHECK], memcheck->hole_line ? memcheck->hole_line : 1,
                 "one process wrote over another's log, so records are lost; give each a file of its own, with "
                 "--log-file=NAME.%p.log");
}

/* A forked child has no banner. Where one program ran, it is a copy of that. */
static void mark_children(struct memcheck *memcheck)
{
    struct records *records = &memcheck->records;
    text_id command = memcheck->has_exec ? 0 : records->processes.at[1].command;
    FOR_IDS (id, records->processes)
        if (records->processes.at[id].command && records->processes.at[id].command != command)
            command = 0;
    for (size_t id = 2; id < records->processes.len; id++) {
        struct process *process = &records->processes.at[id];
        process->forked = !process->command;
        process->command = process->command ? process->command : command;
    }
}

void speakers_end(struct log *log, struct memcheck *memcheck)
{
    uint32_t input = log->inputs[FORMAT_MEMCHECK];
    if (memcheck->records.processes.len < 2)
        return;
    warn_if_overwritten(log, memcheck);
    mark_children(memcheck);
    FOR_IDS (id, memcheck->speakers) {
        const struct speaker *speaker = &memcheck->speakers.at[id];
        /* If its parent did not run to its end, that has a warning of its own. Under -q, neither can be told. */
        bool is_worker = speaker->finished && memcheck->records.processes.at[speaker->process].forked;
        if (speaker->signal_line)
            report_signal(log->reading, input, speaker->signal_line, facts_text(&log->builder->facts, speaker->signal),
                          is_worker);
        if (speaker->banner_line)
            builder_warn(log->builder, input,
                         "%s:%" PRIu64 ": process %" PRIu32 " has no ERROR SUMMARY, so " UNFINISHED, log->reading->path,
                         speaker->banner_line, speaker->pid);
    }
}
