/* DOT, through libcgraph. It keeps global state, so every call to it is in this file and behind one lock. Only calls
 * that versions 2.42 to 14 share are used. */
#include "base/utf8.h"
#include "render/render.h"
#include "render/rows.h"

#include <cgraph.h>
#include <math.h>
#include <pthread.h>

#define PAGE_INCHES "15,1000" /* 1,440 pixels in a browser, and any height */

struct drawing {
    Agraph_t *graph;
    struct text value;
    const uint32_t *rows; /* by node; NULL leaves them to dot */
    bool failed;
};

/* libcgraph escapes quotes but leaves backslashes and entities for dot to interpret. dot undoes backslashes once in a
 * label, and twice in a tooltip. */
static void set_text(struct drawing *drawing, void *object, const char *name, const char *text)
{
    struct text *value = &drawing->value;
    value->len = 0;
    for (struct span rest = span_of(text); rest.len;) {
        const char *start = rest.at;
        uint32_t code = utf8_next(&rest);
        if (code == '\\')
            text_repeat(value, "\\\\", strcmp(name, "tooltip") == 0 ? 2 : 1);
        else if (code == '&' || code == '"' || code == '\n')
            text_put(value, code == '&' ? "&amp;" : code == '"' ? "&quot;" : "\\n");
        else
            text_add(value, xml_allows(code) ? span_between(start, rest.at) : span_of(UTF8_REPLACEMENT));
    }
    drawing->failed |= agset(object, (char *)name, (char *)text_string(value)) != 0;
}

/* Graphviz 14's header undefines PRINTF_LIKE. */
__attribute__((format(printf, 4, 5))) static void set(struct drawing *drawing, void *object, const char *name,
                                                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    drawing->value.len = 0;
    text_vprintf(&drawing->value, format, arguments);
    va_end(arguments);
    drawing->failed |= agset(object, (char *)name, (char *)text_string(&drawing->value)) != 0;
}

/* From `cold` through `warm` to `hot`, which differ in lightness as well as in hue. */
static unsigned blend(double heat, unsigned cold, unsigned warm, unsigned hot)
{
    unsigned from = heat < 0.5 ? cold : warm, to = heat < 0.5 ? warm : hot, colour = 0;
    double part = heat < 0.5 ? 2 * heat : 2 * heat - 1;
    for (unsigned shift = 0; shift < 24; shift += 8)
        colour |= (unsigned)lround((from >> shift & 0xFF) * (1 - part) + (to >> shift & 0xFF) * part) << shift;
    return colour;
}

static void declare(struct drawing *drawing, const struct picture *picture)
{
    static const struct {
        int kind;
        const char *name, *value;
    } defaults[] = {
        {AGRAPH, "fontname", "Helvetica"},
        {AGRAPH, "fontsize", "13"},
        {AGRAPH, "labelloc", "t"},
        {AGRAPH, "nodesep", "0.22"},
        {AGRAPH, "ranksep", "0.32"},
        {AGRAPH, "pad", "0.2"},
        {AGRAPH, "rankdir", "TB"},
        {AGRAPH, "ratio", ""},
        {AGRAPH, "size", ""},
        {AGRAPH, "label", ""},
        {AGRAPH, "tooltip", " "},
        {AGNODE, "fontname", "Helvetica"},
        {AGNODE, "shape", "box"},
        {AGNODE, "style", "filled,rounded"},
        {AGNODE, "margin", "0.12,0.06"},
        {AGNODE, "height", "0"},
        {AGNODE, "width", "0"},
        {AGNODE, "label", ""},
        {AGNODE, "tooltip", ""},
        {AGNODE, "id", ""},
        {AGNODE, "fontsize", "11"},
        {AGNODE, "fillcolor", "white"},
        {AGNODE, "color", "black"},
        {AGNODE, "penwidth", "1"},
        {AGEDGE, "fontname", "Helvetica"},
        {AGEDGE, "fontsize", "10"},
        {AGEDGE, "fontcolor", "#444444"},
        {AGEDGE, "label", ""},
        {AGEDGE, "color", "black"},
        {AGEDGE, "penwidth", "1"},
        {AGEDGE, "weight", "1"},
        {AGEDGE, "style", "solid"},
        {AGEDGE, "minlen", "1"},
        {AGEDGE, "arrowsize", "0.7"},
    };
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        drawing->failed |=
            !agattr(drawing->graph, defaults[i].kind, (char *)defaults[i].name, (char *)defaults[i].value);
    set_text(drawing, drawing->graph, "label", picture->title);
    set_text(drawing, drawing->graph, "rankdir", picture->sideways ? "LR" : "TB");
    set_text(drawing, drawing->graph, "ratio", drawing->rows ? "compress" : "");
    set_text(drawing, drawing->graph, "size", drawing->rows ? PAGE_INCHES : "");
}

static Agnode_t *node_at(struct drawing *drawing, size_t position)
{
    drawing->value.len = 0;
    text_printf(&drawing->value, "n%zu", position);
    Agnode_t *node = agnode(drawing->graph, (char *)text_string(&drawing->value), 1);
    drawing->failed |= !node;
    return node;
}

/* The fill and the type say where the work is done; the outline and the edges, how the cost gets there. */
static void draw_node(struct drawing *drawing, Agnode_t *node, const struct picture_node *described)
{
    set_text(drawing, node, "label", described->label);
    set_text(drawing, node, "tooltip", described->full_name);
    set(drawing, node, "id", "item%u", described->id);
    set(drawing, node, "fontsize", "%.0f", node_font_size(described));
    set(drawing, node, "fillcolor", "#%06x",
        blend(fmin(1.25 * sqrt(described->self_share), 1), 0xF6F7F9, 0xFFD98A, 0xFF8A5C));
    set(drawing, node, "color", "#%06x", blend(sqrt(described->share), 0xB4BAC4, 0xC98A2B, 0xB0301A));
    set(drawing, node, "penwidth", "%.1f", 0.8 + 1.7 * described->share);
}

static void draw_edge(struct drawing *drawing, Agedge_t *edge, const struct picture_edge *described)
{
    set_text(drawing, edge, "label", described->label);
    set(drawing, edge, "color", "#%06x", blend(sqrt(described->share), 0xA6ADB8, 0xC98A2B, 0xB0301A));
    set(drawing, edge, "penwidth", "%.1f", 0.8 + 5 * described->share);
    set(drawing, edge, "weight", "%.0f", 1 + 30 * described->share);
    set(drawing, edge, "style", "%s", described->dashed ? "dashed" : "solid");
    if (!drawing->rows || described->from == described->to)
        return;
    uint32_t from = drawing->rows[described->from], to = drawing->rows[described->to];
    set(drawing, edge, "minlen", "%u", to > from ? to - from : from > to ? from - to : 1);
}

/* dot would lift a node that nothing calls to the top, so one that is lower hangs by an unseen edge from the row above,
 * where the nodes take turns to hold them. */
static void hold_down_roots(struct drawing *drawing, const struct picture *picture, struct arena *arena)
{
    size_t count = picture->nodes.len;
    bool *is_held = arena_array(arena, count, bool);
    size_t *turns = arena_array(arena, count, size_t); /* by row: the next node to try */
    drawing->failed |= arena->failed;
    for (size_t i = 0; i < picture->edges.len && !drawing->failed; i++)
        is_held[picture->edges.at[i].to] |=
            drawing->rows[picture->edges.at[i].to] > drawing->rows[picture->edges.at[i].from];
    for (size_t node = 0; node < count && !drawing->failed; node++) {
        uint32_t row = drawing->rows[node];
        if (is_held[node] || !row)
            continue;
        while (drawing->rows[turns[row] % count] != row - 1)
            turns[row]++;
        Agnode_t *from = node_at(drawing, turns[row]++ % count), *to = node_at(drawing, node);
        Agedge_t *edge = from && to ? agedge(drawing->graph, from, to, NULL, 1) : NULL;
        drawing->failed |= !edge;
        if (edge)
            set(drawing, edge, "style", "invis");
    }
}

static int put_text(void *text, const char *string)
{
    text_put(text, string);
    return 0;
}

static int flush_nothing(void *text)
{
    (void)text;
    return 0;
}

/* dot opens cycles in the order of the nodes, so they are written from the top down. */
static void draw_nodes(struct drawing *drawing, const struct picture *picture)
{
    for (size_t row = 0, drawn = 0; drawn < picture->nodes.len && !drawing->failed; row++)
        for (size_t i = 0; i < picture->nodes.len && !drawing->failed; i++) {
            Agnode_t *node = !drawing->rows || drawing->rows[i] == row ? node_at(drawing, i) : NULL;
            if (node)
                draw_node(drawing, node, &picture->nodes.at[i]);
            drawn += node != NULL;
        }
}

static void draw(struct drawing *drawing, const struct picture *picture, struct text *out)
{
    AUTO(arena_free) struct arena arena = {0};
    if (picture->fits_a_page) {
        drawing->rows = picture_rows(picture, &arena);
        drawing->failed |= !drawing->rows;
    }
    declare(drawing, picture);
    draw_nodes(drawing, picture);
    for (size_t i = 0; i < picture->edges.len && !drawing->failed; i++) {
        Agnode_t *from = node_at(drawing, picture->edges.at[i].from), *to = node_at(drawing, picture->edges.at[i].to);
        Agedge_t *edge = from && to ? agedge(drawing->graph, from, to, NULL, 1) : NULL;
        drawing->failed |= !edge;
        if (edge)
            draw_edge(drawing, edge, &picture->edges.at[i]);
    }
    if (drawing->rows)
        hold_down_roots(drawing, picture, &arena);
    drawing->failed |= drawing->value.failed || agwrite(drawing->graph, out) != 0;
}

pk_error *render_dot(const struct picture *picture, struct sink *sink)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    Agiodisc_t output = {.afread = AgIoDisc.afread, .putstr = put_text, .flush = flush_nothing};
    Agdisc_t discipline = AgDefaultDisc;
    discipline.io = &output;
    pthread_mutex_lock(&lock);
    struct drawing drawing = {.graph = agopen((char *)"profile", Agdirected, &discipline)};
    if (drawing.graph) {
        draw(&drawing, picture, &sink->out);
        agclose(drawing.graph);
    }
    pthread_mutex_unlock(&lock);
    text_free(&drawing.value);
    sink->out.failed |= drawing.failed || !drawing.graph;
    return sink_finish(sink);
}
