#include "formats/memcheck/processes.h"

static void forget_process(struct log_writer *writer)
{
    writer->process = 0;
    writer->finished = false;
}

struct log_writer *writer_of(struct log *log, struct memcheck *memcheck, uint32_t pid)
{
    if (!memcheck->latest || memcheck->writers.at[memcheck->latest].pid != pid)
        memcheck->latest = set_add(&memcheck->writers, (&(struct log_writer){.pid = pid, .tool = memcheck->tool}));
    if (!builder_allocated(log->builder, memcheck->latest != 0))
        return NULL;
    struct log_writer *writer = &memcheck->writers.at[memcheck->latest];
    if (writer->finished && writer->finished_in != memcheck->run) /* a child, which has no banner to say so */
        forget_process(writer);
    return writer;
}

struct process *process_of(struct log *log, struct memcheck *memcheck, struct log_writer *writer)
{
    memcheck->records.builder = log->builder;
    log_input(log, FORMAT_MEMCHECK, 1);
    if (!writer->process)
        writer->process = records_process(&memcheck->records, writer->pid);
    if (!writer->process)
        return NULL;
    struct process *process = &memcheck->records.processes.at[writer->process];
    process->tool = writer->tool;
    return process;
}

/* After an exec the process goes on. After an exit the PID is another run's. */
static void take_banner(struct log *log, struct memcheck *memcheck, struct log_writer *writer)
{
    if (writer->finished) {
        forget_process(writer);
        memcheck->run++;
    }
    memcheck->has_exec |= writer->banner_line != 0;
    writer->banner_line = log->lines.number;
    struct process *process = process_of(log, memcheck, writer);
    if (process)
        process->since_exec = (uint32_t)memcheck->records.set.len;
}

static bool take_preamble(struct log *log, struct process *process, struct span line)
{
    struct builder *builder = log->builder;
    if (span_take_any_case(&line, "Using "))
        builder_describe(builder, log->inputs[FORMAT_MEMCHECK],
                         (struct input){.producer = builder_text(builder, span_word(&line))});
    else if (span_take_any_case(&line, "Command: "))
        process->command = builder_text(builder, span_trim(line));
    else if (span_take_any_case(&line, "Parent PID: "))
        process->parent = pid_in(line);
    else
        return false;
    return true;
}

static bool take_summary(struct log *log, struct memcheck *memcheck, struct log_writer *writer, struct span line)
{
    if (!writer->process && !parse_summary(line, &(struct process){0}))
        return false;
    struct process *process = process_of(log, memcheck, writer);
    if (!process || !parse_summary(line, process))
        return false;
    if (span_take_any_case(&line, "ERROR SUMMARY")) {
        writer->finished = true;
        writer->finished_in = memcheck->run;
        writer->banner_line = 0;
        draft_free(&writer->draft);
    }
    return true;
}

/* The lines with which Valgrind gives up before the program's end. */
static bool take_stop(struct log *log, struct memcheck *memcheck, struct log_writer *writer, struct span line)
{
    if (span_starts(line, "Exit program on first error")) {
        process_of(log, memcheck, writer);
        report_early_exit(log->reading, log->inputs[FORMAT_MEMCHECK], log->lines.number);
        writer->banner_line = 0;
        writer->finished = true;
        writer->finished_in = memcheck->run;
    } else if (writer->process && span_starts(line, "More than") && span_find(line, "not reporting any more")) {
        log_warn(log, log->inputs[FORMAT_MEMCHECK], log->lines.number,
                 "Valgrind stopped reporting here, " STOPPED_REPORTING);
    } else if (span_starts(line, "Valgrind's memory management: out of memory")) {
        log_warn(log, log_input(log, FORMAT_MEMCHECK, 1), log->lines.number,
                 "Valgrind ran out of memory here, so later errors and the leaks are missing; give it more");
        writer->banner_line = 0;
    } else {
        return false;
    }
    return true;
}

bool process_line(struct log *log, struct memcheck *memcheck, struct log_writer *writer, struct span line)
{
    enum tool tool = banner_tool(line);
    if (tool != TOOLS) {
        memcheck->tool = writer->tool = tool;
        take_banner(log, memcheck, writer);
        return true;
    }
    if (take_stop(log, memcheck, writer, line))
        return true;
    return (writer->process && take_preamble(log, &memcheck->records.processes.at[writer->process], line)) ||
           take_summary(log, memcheck, writer, line);
}

/* "Process terminating with default action of signal 11 (SIGSEGV): dumping core". Every tool says that, so the warning
 * waits until the log is known to hold defects. */
void process_other_line(struct log *log, struct log_writer *writer, struct span line)
{
    if (writer->signal_line || !span_take_any_case(&line, "Process terminating"))
        return;
    span_until(&line, '(');
    writer->signal = builder_text(log->builder, span_until(&line, ')'));
    writer->signal_line = log->lines.number;
}

/* A traced exec opens the --log-file afresh. The log then starts with that child's banner, and its parent writes on
 * with none. */
static void warn_if_overwritten(struct log *log, const struct memcheck *memcheck)
{
    const struct process *processes = memcheck->records.processes.at;
    struct log_writer key = {.pid = processes[1].parent};
    uint32_t id = set_find(&memcheck->writers, &key), parent = id ? memcheck->writers.at[id].process : 0;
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

void processes_end(struct log *log, struct memcheck *memcheck)
{
    uint32_t input = log->inputs[FORMAT_MEMCHECK];
    if (memcheck->records.processes.len < 2)
        return;
    warn_if_overwritten(log, memcheck);
    mark_children(memcheck);
    FOR_IDS (id, memcheck->writers) {
        const struct log_writer *writer = &memcheck->writers.at[id];
        /* If its parent did not run to its end, that has a warning of its own. Under -q, neither can be told. */
        bool is_worker = writer->finished && memcheck->records.processes.at[writer->process].forked;
        if (writer->signal_line)
            report_signal(log->reading, input, writer->signal_line,
                          facts_text(builder_facts(log->builder), writer->signal), is_worker);
        if (writer->banner_line)
            builder_warn(log->builder, input,
                         "%s:%" PRIu64 ": process %" PRIu32 " has no ERROR SUMMARY, so " UNFINISHED, log->reading->path,
                         writer->banner_line, writer->pid);
    }
}
