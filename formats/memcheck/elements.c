#include "formats/memcheck/elements.h"

const char xml_elements[] =
    "error status fatal_signal pid ppid protocoltool preamble errorcounts heap_summary leak_summary error_summary";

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

void xml_close_document(struct memcheck_xml *xml)
{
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
            records->processes.at[earlier].pid = 0; /* a fork: any of them may have the document's PID */
            records->processes.at[document->process].command = records->processes.at[earlier].command;
            records->processes.at[document->process].forked = true;
        }
    }
    return document && document->process ? &records->processes.at[document->process] : NULL;
}

/* Protocol 6 formats its summaries' numbers as the text does. */
static int64_t count_in(const xmlNode *parent, const char *name)
{
    struct span text = markup_text(markup_child(parent, name));
    int64_t count;
    return take_count(&text, &count) ? count : UNKNOWN;
}

static struct unique unique_in(struct memcheck_xml *xml, const xmlNode *parent)
{
    struct span text = markup_text(markup_child(parent, "unique"));
    struct unique unique = {.document = innermost(xml)->serial};
    for (size_t i = 2; i < text.len; i++)
        unique.number = unique.number << 4 |
                        (uint32_t)(is_digit(text.at[i]) ? text.at[i] - '0' : (to_lower(text.at[i]) - 'a' + 10) & 15);
    return unique;
}

static void take_stack(struct builder *builder, struct draft *draft, const xmlNode *stack)
{
    for (const xmlNode *frame = stack->children; frame; frame = frame->next) {
        if (!markup_is(frame, "frame"))
            continue;
        struct frame_text text = {markup_text(markup_child(frame, "ip")), markup_text(markup_child(frame, "fn")),
                                  markup_text(markup_child(frame, "file")), markup_text(markup_child(frame, "obj")),
                                  count_in(frame, "line")};
        draft_frame(builder, draft, frame_intern(builder, text));
    }
}

static void take_error(struct memcheck_xml *xml, const xmlNode *error)
{
    struct builder *builder = xml->reading->builder;
    const xmlNode *what = markup_child(error, "what");
    struct span kind = markup_text(markup_child(error, "kind"));
    draft_start(builder, &xml->draft, markup_text(what ? what : markup_child(markup_child(error, "xwhat"), "text")));
    bool after_stack = false;
    for (const xmlNode *part = error->children; part; part = part->next) {
        if (markup_is(part, "auxwhat") || markup_is(part, "xauxwhat"))
            draft_caption(builder, &xml->draft,
                          markup_text(markup_is(part, "auxwhat") ? part : markup_child(part, "text")));
        else if (markup_is(part, "stack") && after_stack)
            draft_caption(builder, &xml->draft, span_of(""));
        if (markup_is(part, "stack"))
            take_stack(builder, &xml->draft, part);
        after_stack = part->type == XML_ELEMENT_NODE ? markup_is(part, "stack") : after_stack;
    }
    uint32_t record =
        records_add(&xml->records, innermost(xml)->process, &xml->draft, kind.len ? kind : span_of(UNKNOWN_KIND));
    if (!record || xml->records.set.at[record].leak != NOT_A_LEAK)
        return;
    struct unique key = unique_in(xml, error);
    uint32_t id = set_add(&xml->uniques, &key);
    if (builder_allocated(builder, id != 0))
        xml->uniques.at[id].record = record;
}

static void take_counts(struct memcheck_xml *xml, struct process *process, const xmlNode *counts)
{
    process->listed_errors = process->listed_contexts = 0;
    for (const xmlNode *pair = counts->children; pair; pair = pair->next) {
        if (!markup_is(pair, "pair"))
            continue;
        struct unique key = unique_in(xml, pair);
        uint32_t id = set_find(&xml->uniques, &key);
        int64_t count = count_in(pair, "count");
        if (id)
            xml->records.set.at[xml->uniques.at[id].record].occurrences = count;
        process->listed_contexts++;
        process->listed_errors = amount_capped_sum(process->listed_errors, amount_or_zero(count));
    }
}

static void take_leak_summary(struct process *process, const xmlNode *summary)
{
    static const char *const names[LEAK_KINDS] = {"definitely_lost", "indirectly_lost", "possibly_lost",
                                                  "still_reachable"};
    process_start_summary(process);
    for (size_t kind = 0; kind < LEAK_KINDS; kind++) {
        FIGURE(process, METRIC_DEFINITE + kind) = count_in(markup_child(summary, names[kind]), "bytes");
        process->leaked_blocks[kind] = count_in(markup_child(summary, names[kind]), "blocks");
    }
}

static void take_heap_summary(struct process *process, const xmlNode *summary)
{
    const xmlNode *usage = markup_child(summary, "total_heap_usage");
    FIGURE(process, METRIC_IN_USE) = count_in(markup_child(summary, "memory_in_use_at_exit"), "bytes");
    FIGURE(process, METRIC_ALLOCS) = count_in(usage, "allocs");
    FIGURE(process, METRIC_FREES) = count_in(usage, "frees");
    FIGURE(process, METRIC_ALLOCATED) = count_in(usage, "bytes_allocated");
}

static void take_preamble(struct memcheck_xml *xml, struct process *process, const xmlNode *preamble)
{
    struct builder *builder = xml->reading->builder;
    for (const xmlNode *line = preamble->children; line; line = line->next) {
        struct span text = markup_is(line, "line") ? markup_text(line) : span_of("");
        if (span_take(&text, "Using "))
            builder_describe(builder, xml->input, (struct input){.producer = builder_text(builder, span_word(&text))});
        else if (span_take(&text, "Command: "))
            process->command = builder_text(builder, text);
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
    xml->documents.len--;
}

static const char *refusal_of(struct span tool)
{
#define NOT_MEMCHECK(name) "it is the XML of " name ", not of Memcheck; run valgrind --tool=memcheck"
    return span_is(tool, "memcheck")   ? NULL
           : span_is(tool, "helgrind") ? NOT_MEMCHECK("Helgrind")
           : span_is(tool, "drd")      ? NOT_MEMCHECK("DRD")
                                       : NOT_MEMCHECK("another tool");
}

void xml_take_element(struct memcheck_xml *xml, const xmlNode *element, uint64_t line)
{
    bool finishes = markup_is(element, "status") && span_is(markup_text(markup_child(element, "state")), "FINISHED");
    if (markup_is(element, "protocoltool") && (xml->other_tool = refusal_of(markup_text(element))))
        return;
    if (!xml->input)
        xml->input = reading_input(xml->reading, FORMAT_MEMCHECK, 1);
    struct process *process = writer(xml, finishes, line);
    if (!process)
        return;
    if (finishes) {
        innermost(xml)->finished = true;
        process_start_check(process); /* the one at exit, even if it has no records */
    } else if (markup_is(element, "error")) {
        take_error(xml, element);
    } else if (markup_is(element, "errorcounts")) {
        take_counts(xml, process, element);
    } else if (markup_is(element, "leak_summary")) {
        take_leak_summary(process, element);
    } else if (markup_is(element, "heap_summary")) {
        take_heap_summary(process, element);
    } else if (markup_is(element, "error_summary")) {
        FIGURE(process, METRIC_ERRORS) = count_in(element, "errors");
        FIGURE(process, METRIC_CONTEXTS) = count_in(element, "error_contexts");
    } else if (markup_is(element, "preamble")) {
        take_preamble(xml, process, element);
    } else if (markup_is(element, "pid")) {
        take_pid(xml, process, markup_text(element));
    } else if (markup_is(element, "ppid")) {
        process->parent = pid_in(markup_text(element));
    } else if (markup_is(element, "fatal_signal")) {
        report_signal(xml->reading, xml->input, line, markup_text(markup_child(element, "signame")), false);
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
