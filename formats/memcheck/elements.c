#include "formats/memcheck/elements.h"

const char xml_elements[] =
    "error status fatal_signal pid ppid protocoltool preamble args errorcounts heap_summary leak_summary error_summary";

static struct document *innermost(struct memcheck_xml *xml)
{
    return xml->documents.len ? &xml->documents.at[xml->documents.len - 1] : NULL;
}

void xml_open_document(struct memcheck_xml *xml, uint64_t line)
{
    if (xml->documents.len && innermost(xml)->closed)
        xml->documents.len--;
    builder_allocated(xml->reading->builder,
                      vec_push(&xml->documents, (struct document){.serial = ++xml->serial, .line = line}));
}

void xml_close_document(struct memcheck_xml *xml, uint64_t line)
{
    const struct document *document = innermost(xml);
    if (document && document->process && !document->finished && !document->closed) {
        const struct records *records = &xml->records;
        if (document->exits_at_error && records->set.len > 1)
            report_early_exit(xml->reading, xml->input, line);
        else
            builder_warn(xml->reading->builder, xml->input,
                         "%s:%" PRIu64
                         ": the document ends before its process has, so later errors and the leaks may be "
                         "missing; save all of it, from a run without --exit-on-first-error=yes",
                         xml->reading->path, line);
    }
    if (xml->documents.len > 1)
        xml->documents.len--;
    else if (xml->documents.len)
        innermost(xml)->closed = true;
}

/* Gives NULL after a failure. */
static struct process *writer(struct memcheck_xml *xml, bool finishes, uint64_t line)
{
    struct records *records = &xml->records;
    if (!xml->documents.len)
        xml_open_document(xml, line);
    struct document *document = innermost(xml);
    if (document && (!document->process || document->closed || (finishes && document->finished))) {
        uint32_t earlier = document->process;
        document->process = records_process(records, 0);
        document->closed = document->finished = false;
        if (earlier && document->process) {
            struct process *parent = &records->processes.at[earlier],
                           *child = &records->processes.at[document->process];
            parent->pid = 0; /* a fork: any of them may have the document's PID, or have written any record */
            child->command = parent->command;
            child->tool = parent->tool;
            child->gaps = parent->gaps;
            child->forked = child->may_inherit = parent->may_inherit = true;
        }
    }
    return document && document->process ? &records->processes.at[document->process] : NULL;
}

static inline struct span text_in(const struct xml_tree *tree, uint32_t parent, const char *name)
{
    return xml_text(tree, xml_child(tree, parent, name));
}

/* Protocol 6 formats its summaries' numbers as the text does. */
static inline int64_t count_in(const struct xml_tree *tree, uint32_t parent, const char *name)
{
    struct span text = text_in(tree, parent, name);
    int64_t count;
    return take_count(&text, &count) ? count : UNKNOWN;
}

static struct unique unique_in(struct memcheck_xml *xml, uint32_t parent)
{
    const struct xml_tree *tree = &xml->tree;
    struct span text = text_in(tree, parent, "unique");
    struct unique unique = {.document = innermost(xml)->serial};
    uint64_t number = 0;
    span_take(&text, "0x");
    span_take_hex(&text, &number);
    unique.number = (uint32_t)number;
    return unique;
}

static void take_stack(struct memcheck_xml *xml, uint32_t stack)
{
    const struct xml_tree *tree = &xml->tree;
    struct builder *builder = xml->reading->builder;
    FOR_CHILDREN (frame, tree, stack) {
        if (!xml_is(tree, frame, "frame"))
            continue;
        struct frame_text text = {.address = text_in(tree, frame, "ip"),
                                  .function = text_in(tree, frame, "fn"),
                                  .file = text_in(tree, frame, "file"),
                                  .object = text_in(tree, frame, "obj"),
                                  .line = count_in(tree, frame, "line")};
        struct span directory = text_in(tree, frame, "dir");
        if (directory.len && text.file.len) {
            xml->path.len = 0;
            text_add(&xml->path, directory);
            text_char(&xml->path, '/');
            text_add(&xml->path, text.file);
            builder_allocated(builder, !xml->path.failed);
            text.path = text_span(&xml->path);
        }
        draft_frame(builder, &xml->draft, frame_intern(builder, &text));
    }
}

/* DRD puts each further stack in an element whose name says what it is. */
static void take_wrapped_stack(struct memcheck_xml *xml, uint32_t part)
{
    const struct xml_tree *tree = &xml->tree;
    static const char *const captions[][2] = {{"allocation_context", "Allocation context:"},
                                              {"other_segment_start", "Other segment start"},
                                              {"other_segment_end", "Other segment end"},
                                              {"first_observed_at", "First observed at:"},
                                              {"acquired_at", "Acquired at:"}};
    uint32_t stack = xml_child(tree, part, "stack");
    for (size_t i = 0; stack && i < COUNT_OF(captions); i++)
        if (xml_is(tree, part, captions[i][0])) {
            draft_caption(xml->reading->builder, &xml->draft, span_of(captions[i][1]));
            take_stack(xml, stack);
        }
}

static void take_stacks(struct memcheck_xml *xml, uint32_t error)
{
    const struct xml_tree *tree = &xml->tree;
    uint32_t first = xml_child(tree, error, "stack");
    bool has_caption = false;
    if (first)
        take_stack(xml, first);
    FOR_CHILDREN (part, tree, error) {
        if (xml_is(tree, part, "auxwhat") || xml_is(tree, part, "xauxwhat")) {
            draft_caption(xml->reading->builder, &xml->draft,
                          xml_is(tree, part, "auxwhat") ? xml_text(tree, part) : text_in(tree, part, "text"));
            has_caption = true;
        } else if (xml_is(tree, part, "stack")) {
            if (part != first && !has_caption)
                draft_caption(xml->reading->builder, &xml->draft, span_of(""));
            if (part != first)
                take_stack(xml, part);
            has_caption = false;
        } else {
            take_wrapped_stack(xml, part);
        }
    }
}

static void take_error(struct memcheck_xml *xml, uint32_t error)
{
    const struct xml_tree *tree = &xml->tree;
    struct builder *builder = xml->reading->builder;
    uint32_t what = xml_child(tree, error, "what");
    struct span kind = text_in(tree, error, "kind");
    draft_start(builder, &xml->draft,
                xml_text(tree, what ? what : xml_child(tree, xml_child(tree, error, "xwhat"), "text")));
    take_stacks(xml, error);
    uint32_t record =
        records_add(&xml->records, innermost(xml)->process, &xml->draft, kind.len ? kind : span_of(UNKNOWN_KIND));
    if (!record || xml->records.set.at[record].defect.leak != NOT_A_LEAK)
        return;
    struct unique key = unique_in(xml, error);
    uint32_t id = set_add(&xml->uniques, &key);
    if (builder_allocated(builder, id != 0))
        xml->uniques.at[id].record = record;
}

static void take_counts(struct memcheck_xml *xml, struct process *process, uint32_t counts, uint64_t line)
{
    const struct xml_tree *tree = &xml->tree;
    enum { MOST_CONTEXTS = 1000, MOST_ERRORS = 10000000 };
    process->listed_errors = process->listed_contexts = process->unmatched_contexts = 0;
    FOR_CHILDREN (pair, tree, counts) {
        if (!xml_is(tree, pair, "pair"))
            continue;
        struct unique key = unique_in(xml, pair);
        uint32_t id = set_find(&xml->uniques, &key);
        int64_t count = count_in(tree, pair, "count");
        if (id)
            xml->records.set.at[xml->uniques.at[id].record].defect.occurrences = count;
        process->unmatched_contexts += !id;
        process->listed_contexts++;
        process->listed_errors = amount_capped_sum(process->listed_errors, amount_or_zero(count));
    }
    process->may_inherit |= !innermost(xml)->has_started && process->parent;
    /* Valgrind says so only in its text. */
    if (!innermost(xml)->has_no_limit &&
        (process->listed_contexts == MOST_CONTEXTS || process->listed_errors >= MOST_ERRORS))
        builder_warn(xml->reading->builder, xml->input,
                     "%s:%" PRIu64 ": Valgrind reached its limit of errors, " STOPPED_REPORTING, xml->reading->path,
                     line);
}

static void take_leak_summary(const struct xml_tree *tree, struct process *process, uint32_t summary)
{
    static const char *const names[LEAK_KINDS] = {"definitely_lost", "indirectly_lost", "possibly_lost",
                                                  "still_reachable"};
    process_start_summary(process);
    for (size_t kind = 0; kind < LEAK_KINDS; kind++) {
        FIGURE(process, METRIC_DEFINITE + kind) = count_in(tree, xml_child(tree, summary, names[kind]), "bytes");
        process->leaked_blocks[kind] = count_in(tree, xml_child(tree, summary, names[kind]), "blocks");
    }
}

static void take_heap_summary(const struct xml_tree *tree, struct process *process, uint32_t summary)
{
    uint32_t usage = xml_child(tree, summary, "total_heap_usage");
    process->has_heap_summary = true;
    FIGURE(process, METRIC_IN_USE) = count_in(tree, xml_child(tree, summary, "memory_in_use_at_exit"), "bytes");
    FIGURE(process, METRIC_ALLOCS) = count_in(tree, usage, "allocs");
    FIGURE(process, METRIC_FREES) = count_in(tree, usage, "frees");
    FIGURE(process, METRIC_ALLOCATED) = count_in(tree, usage, "bytes_allocated");
}

static void take_preamble(struct memcheck_xml *xml, struct process *process, uint32_t preamble)
{
    const struct xml_tree *tree = &xml->tree;
    struct builder *builder = xml->reading->builder;
    FOR_CHILDREN (line, tree, preamble) {
        struct span text = xml_is(tree, line, "line") ? xml_text(tree, line) : span_of("");
        if (span_take(&text, "Using "))
            builder_describe(builder, xml->input, (struct input){.producer = builder_text(builder, span_word(&text))});
        else if (span_take(&text, "Command: "))
            process->command = builder_text(builder, text);
    }
}

static void set_gap(struct process *process, enum gap gap, bool is_open)
{
    process->gaps = is_open ? process->gaps | gap : process->gaps & ~(uint32_t)gap;
}

/* Of Valgrind's own options, the last of a kind counts. */
static void take_options(const struct xml_tree *tree, struct document *document, struct process *process,
                         uint32_t options)
{
    set_gap(process, GAP_NO_REACHABLE_BLOCKS, process->tool == TOOL_MEMCHECK);
    FOR_CHILDREN (argument, tree, options) {
        struct span value = xml_is(tree, argument, "arg") ? xml_text(tree, argument) : span_of("");
        struct span name = span_until(&value, '=');
        bool is_on = span_is(value, "yes"), has_all = span_is(value, "all");
        if (span_is(name, "--show-leak-kinds")) {
            set_gap(process, GAP_NO_LEAK_CHECK, !has_all && !span_find(value, "definite"));
            set_gap(process, GAP_NO_POSSIBLE_LEAKS, !has_all && !span_find(value, "possible"));
            set_gap(process, GAP_NO_REACHABLE_BLOCKS, !has_all && !span_find(value, "reachable"));
        } else if (span_is(name, "--show-possibly-lost")) {
            set_gap(process, GAP_NO_POSSIBLE_LEAKS, !is_on);
        } else if (span_is(name, "--show-reachable")) {
            set_gap(process, GAP_NO_REACHABLE_BLOCKS, !is_on);
        } else if (span_is(name, "--undef-value-errors")) {
            set_gap(process, GAP_NO_UNINITIALISED, !is_on);
        } else if (span_is(name, "--errors-for-leak-kinds")) {
            process->counts_other_leaks = true;
        } else if (span_is(name, "--error-limit")) {
            document->has_no_limit = !is_on;
        } else if (span_is(name, "--exit-on-first-error")) {
            document->exits_at_error = is_on;
        }
    }
}

/* After an exec, the inner document goes on with the outer one's process, and the outer one never ends. */
static void take_pid(struct memcheck_xml *xml, struct process *process, struct span text)
{
    struct records *records = &xml->records;
    struct document *inner = innermost(xml), *outer = xml->documents.len > 1 ? inner - 1 : NULL;
    process->pid = pid_in(text);
    if (!outer || !process->pid || records->processes.at[outer->process].pid != process->pid ||
        inner->process + 1 != records->processes.len || records->set.at[records->set.len - 1].process == inner->process)
        return;
    records->processes.at[outer->process].command = process->command;
    records->processes.at[outer->process].since_exec = (uint32_t)records->set.len;
    records->processes.len--;
    outer->serial = inner->serial;
    outer->has_started = false;
    xml->documents.len--;
}

void xml_take_element(struct memcheck_xml *xml, uint64_t line)
{
    const struct xml_tree *tree = &xml->tree;
    const uint32_t element = XML_ROOT;
    bool finishes = xml_is(tree, element, "status") && span_is(text_in(tree, element, "state"), "FINISHED");
    bool names_tool = xml_is(tree, element, "protocoltool");
    enum tool tool = names_tool ? tool_named(xml_text(tree, element)) : TOOL_MEMCHECK;
    if (tool > TOOL_DRD) {
        xml->other_tool =
            "it is the XML of another tool than Memcheck, Helgrind or DRD; run valgrind with one of those";
        return;
    }
    if (!xml->input)
        xml->input = reading_input(xml->reading, FORMAT_MEMCHECK, 1);
    struct process *process = writer(xml, finishes, line);
    if (!process)
        return;
    if (finishes) {
        innermost(xml)->finished = true;
        process_start_check(process); /* the one at exit, even if it has no records */
    } else if (names_tool) {
        process->tool = tool;
    } else if (xml_is(tree, element, "status")) {
        innermost(xml)->has_started = true;
    } else if (xml_is(tree, element, "args")) {
        take_options(tree, innermost(xml), process, xml_child(tree, element, "vargv"));
    } else if (xml_is(tree, element, "error")) {
        take_error(xml, element);
    } else if (xml_is(tree, element, "errorcounts")) {
        take_counts(xml, process, element, line);
    } else if (xml_is(tree, element, "leak_summary")) {
        take_leak_summary(tree, process, element);
    } else if (xml_is(tree, element, "heap_summary")) {
        take_heap_summary(tree, process, element);
    } else if (xml_is(tree, element, "error_summary")) {
        FIGURE(process, METRIC_ERRORS) = count_in(tree, element, "errors");
        FIGURE(process, METRIC_CONTEXTS) = count_in(tree, element, "error_contexts");
    } else if (xml_is(tree, element, "preamble")) {
        take_preamble(xml, process, element);
    } else if (xml_is(tree, element, "pid")) {
        take_pid(xml, process, xml_text(tree, element));
    } else if (xml_is(tree, element, "ppid")) {
        process->parent = pid_in(xml_text(tree, element));
    } else if (xml_is(tree, element, "fatal_signal")) {
        report_signal(xml->reading, xml->input, line, text_in(tree, element, "signame"), false);
    }
}

void xml_end(struct memcheck_xml *xml)
{
    for (size_t i = 0; i < xml->documents.len; i++)
        if (!xml->documents.at[i].closed)
            builder_warn(xml->reading->builder, xml->input,
                         "%s:%" PRIu64 ": the document that starts here has no end, so " UNFINISHED, xml->reading->path,
                         xml->documents.at[i].line);
    records_finish(&xml->records, xml->reading, xml->input);
}
