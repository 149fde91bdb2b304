/* Callgrind's format, for KCachegrind and callgrind_annotate. */
#include "export/export.h"

#include <inttypes.h>

enum space { OBJECT, SOURCE, FUNCTION };

struct writer {
    const struct flow *flow;
    struct text *out;
    uint8_t *defined; /* by text id: a bit for each space in which it has been spelt out */
};

/* A string's id serves as its number in the file. 0 is never one, so unknown takes the one after the last. */
static void add_name(struct writer *writer, const char *key, enum space space, text_id id)
{
    text_printf(writer->out, "%s=(%zu)", key, id ? id : writer->flow->facts->strings.texts.len);
    if (!(writer->defined[id] & 1U << space)) {
        struct span name = flow_text(writer->flow, id);
        text_char(writer->out, ' ');
        text_printable(writer->out, span_trim(name).len ? name : span_of("???"));
    }
    writer->defined[id] |= (uint8_t)(1U << space);
    text_char(writer->out, '\n');
}

static void add_header(struct writer *writer)
{
    const struct flow *flow = writer->flow;
    bool uncounted = false, estimated = false;
    for (size_t i = 0; i < flow->graph.arcs.len; i++) {
        uncounted |= flow->graph.arcs.at[i].calls == UNKNOWN;
        estimated |= (flow->graph.arcs.at[i].flags & COST_ESTIMATED) != 0;
    }
    text_put(writer->out, "# callgrind format\nversion: 1\ncreator: profkit-" PROFKIT_VERSION "\ncmd: ");
    text_printable(writer->out, text_span(&flow->inputs));
    text_put(writer->out, uncounted ? "\ndesc: Calls: not counted, so each is given as 1" : "");
    text_put(writer->out, estimated ? "\ndesc: Call costs: estimated from call counts" : "");
    text_put(writer->out, "\npositions: line\nevents: ");
    text_printable(writer->out,
                   flow->basis.scale > 1 ? span_of(flow_raw_unit(flow)) : flow_text(flow, flow->basis.metric));
    text_char(writer->out, '\n');
}

/* callgrind_annotate takes the cost after calls=0 for the caller's own, so a count is at least 1. */
static void add_call(struct writer *writer, const struct graph_arc *arc, uint32_t line)
{
    const struct flow_label *callee = &writer->flow->labels.at[arc->callee];
    add_name(writer, "cob", OBJECT, callee->object);
    add_name(writer, "cfi", SOURCE, callee->file);
    add_name(writer, "cfn", FUNCTION, callee->name);
    text_printf(writer->out, "calls=%" PRId64 " %" PRIu32 "\n%" PRIu32 " %" PRId64 "\n", amount_max(arc->calls, 1),
                callee->line, line, flow_raw(writer->flow, amount_or_zero(arc->cost)));
}

pk_error *export_callgrind(struct flow *flow, const pk_options *options, struct sink *sink)
{
    (void)options;
    struct callgraph *graph = &flow->graph;
    struct writer writer = {flow, &sink->out, arena_array(&graph->scratch, flow->facts->strings.texts.len, uint8_t)};
    struct adjacency out;
    int64_t total = 0;
    TRY_ALLOC(writer.defined);
    TRY(callgraph_adjacency(graph, OUTGOING, &out));
    add_header(&writer);
    for (uint32_t node = 0; node < graph->nodes.len && sink_drain(sink); node++) {
        const struct flow_label *label = &flow->labels.at[node];
        int64_t self = flow_raw(flow, graph->nodes.at[node].self);
        total = amount_capped_sum(total, self);
        text_char(writer.out, '\n');
        add_name(&writer, "ob", OBJECT, label->object);
        add_name(&writer, "fl", SOURCE, label->file);
        add_name(&writer, "fn", FUNCTION, label->name);
        text_printf(writer.out, "%" PRIu32 " %" PRId64 "\n", label->line, self);
        FOR_ARCS (arc, graph, &out, node)
            add_call(&writer, arc, label->line);
    }
    text_printf(writer.out, "\ntotals: %" PRId64 "\n", total);
    return NULL;
}
