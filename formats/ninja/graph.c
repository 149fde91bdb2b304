#include "formats/ninja/graph.h"

#include "base/bounds.h"
#include "io/lines.h"

#define OPENING "digraph ninja {"

bool ninja_graph_recognise(struct span text)
{
    const char *opening = span_find(peek_opening(text), OPENING);
    struct span rest =
        span_trim_start(span_between(opening ? opening + strlen(OPENING) : span_end(text), span_end(text)));
    return span_starts(rest, "\n") || span_starts(rest, "\r");
}

/* "0x55cb392679a0", and on Windows the same without the 0x. */
static bool take_address(struct span *line, uint64_t *address)
{
    return (span_take(line, "\"0x") || span_take(line, "\"")) && span_take_hex(line, address) && span_take(line, "\"");
}

static uint32_t vertex_at(struct ninja_graph *graph, uint64_t address)
{
    struct ninja_vertex key = {.address = address};
    return set_add(&graph->vertices, &key);
}

static pk_error *name_file(struct ninja_graph *graph, uint32_t vertex, struct span path)
{
    text_id label = strings_add(&graph->labels, path);
    TRY_ALLOC(label && vec_extend(&graph->labelled, (size_t)label + 1));
    graph->labelled.at[label] = vertex;
    graph->vertices.at[vertex].label = label;
    return NULL;
}

/* An arrow without attributes goes from a step to its output. Any other comes from an input, order-only or not. */
static pk_error *take_statement(struct ninja_graph *graph, struct span line, bool *understood)
{
    uint64_t first, second;
    *understood = take_address(&line, &first);
    if (!*understood)
        return NULL;
    uint32_t from = vertex_at(graph, first);
    TRY_ALLOC(from);
    if (span_take(&line, " [label=\"")) {
        if (span_take_end(&line, "\"]"))
            return name_file(graph, from, line);
        *understood = span_ends(line, "\", shape=ellipse]");
        return NULL;
    }
    *understood = span_take(&line, " -> ") && take_address(&line, &second) && (!line.len || span_ends(line, "]"));
    if (!*understood)
        return NULL;
    uint32_t to = vertex_at(graph, second);
    TRY_ALLOC(to && (!line.len || vec_push(&graph->edges, (struct precedence){.before = from, .after = to})));
    if (!line.len)
        graph->vertices.at[to].step = from;
    return NULL;
}

static uint32_t step_of(const struct ninja_graph *graph, uint32_t vertex)
{
    return graph->vertices.at[vertex].step ? graph->vertices.at[vertex].step : vertex;
}

enum place { BEFORE_GRAPH, IN_GRAPH, AFTER_GRAPH };

static pk_error *take_line(struct ninja_graph *graph, struct span line, enum place *place)
{
    bool understood = true;
    if (*place == BEFORE_GRAPH)
        *place = span_ends(line, OPENING) ? IN_GRAPH : BEFORE_GRAPH;
    else if (span_is(line, "}"))
        *place = AFTER_GRAPH;
    else if (line.len && !span_starts(line, "rankdir=") && !span_starts(line, "node [") && !span_starts(line, "edge ["))
        TRY(take_statement(graph, line, &understood));
    if (!understood)
        graph->damage = "this is no line of ninja -t graph";
    if (graph->vertices.len > LIMIT_GRAPH || graph->edges.len > LIMIT_GRAPH)
        return errorf(PK_ERROR_INPUT,
                      "the graph has more files or arrows than the limit of %d; give ninja -t graph fewer targets",
                      LIMIT_GRAPH);
    return NULL;
}

pk_error *ninja_graph_read(struct reading *reading, struct ninja_graph *graph)
{
    AUTO(lines_free) struct lines lines = {.source = reading->source, .strip_prefixes = true};
    enum place place = BEFORE_GRAPH;
    for (struct span block = span_of("\n"); block.len && place != AFTER_GRAPH && !graph->damage;) {
        TRY(lines_block(&lines, &block));
        for (struct span rest = block; rest.len && place != AFTER_GRAPH && !graph->damage;) {
            pk_error *error = take_line(graph, span_trim(lines_take(&lines, &rest)), &place);
            if (error)
                return error_at(error, "%s:%" PRIu64, reading->path, lines.number);
        }
    }
    if (place != AFTER_GRAPH && (!graph->damage || lines.unterminated))
        graph->damage = place == IN_GRAPH ? "the graph is cut short" : "this is not the output of ninja -t graph";
    graph->damaged_line = lines.number;
    for (size_t i = 0; i < graph->edges.len; i++)
        graph->edges.at[i].before = step_of(graph, graph->edges.at[i].before);
    return NULL;
}

/* The graph has a slash for each backslash. */
uint32_t ninja_graph_step(const struct ninja_graph *graph, struct span output, struct text *scratch)
{
    if (memchr(output.at, '\\', output.len)) {
        scratch->len = 0;
        for (size_t i = 0; i < output.len; i++)
            text_char(scratch, (char)(output.at[i] == '\\' ? '/' : output.at[i]));
        output = text_span(scratch);
    }
    text_id label = strings_find(&graph->labels, output);
    return label ? step_of(graph, graph->labelled.at[label]) : 0;
}

struct span ninja_graph_name(const struct ninja_graph *graph, uint32_t vertex)
{
    FOR_IDS (id, graph->vertices)
        if (step_of(graph, id) == vertex && graph->vertices.at[id].label)
            return strings_get(&graph->labels, graph->vertices.at[id].label);
    return span_of("a step without a name");
}

void ninja_graph_free(struct ninja_graph *graph)
{
    set_free(&graph->vertices);
    strings_free(&graph->labels);
    vec_free(&graph->labelled);
    vec_free(&graph->edges);
}
