/* DOT, through libcgraph. It keeps global state, so every call to it is in this file and behind one lock. Only calls
 * that versions 2.42 to 14 share are used. */
#include "render/render.h"

#include <cgraph.h>
#include <math.h>
#include <pthread.h>

struct drawing {
    Agraph_t *graph;
    struct text value;
    bool failed;
};

/* libcgraph escapes quotes but leaves backslashes and entities for dot to interpret. */
static char *escaped(struct drawing *drawing, const char *text)
{
    drawing->value.len = 0;
    for (; *text; text++)
        if (*text == '\\' || *text == '&' || *text == '"' || *text == '\n')
            text_put(&drawing->value, *text == '\\'  ? "\\\\"
                                      : *text == '&' ? "&amp;"
                                      : *text == '"' ? "&quot;"
                                                     : "\\n");
        else
            text_char(&drawing->value, *text);
    return (char *)text_string(&drawing->value);
}

static void set_text(struct drawing *drawing, void *object, const char *name, const char *text)
{
    drawing->failed |= agset(object, (char *)name, escaped(drawing, text)) != 0;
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
        {AGEDGE, "arrowsize", "0.7"},
    };
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        drawing->failed |=
            !agattr(drawing->graph, defaults[i].kind, (char *)defaults[i].name, (char *)defaults[i].value);
    set_text(drawing, drawing->graph, "label", picture->title);
    set_text(drawing, drawing->graph, "rankdir", picture->sideways ? "LR" : "TB");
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
    set(drawing, node, "fontsize", "%.0f", 11 + 12 * sqrt(described->self_share));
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

static void draw(struct drawing *drawing, const struct picture *picture, struct text *out)
{
    declare(drawing, picture);
    for (size_t i = 0; i < picture->nodes.len && !drawing->failed; i++) {
        Agnode_t *node = node_at(drawing, i);
        if (node)
            draw_node(drawing, node, &picture->nodes.at[i]);
    }
    for (size_t i = 0; i < picture->edges.len && !drawing->failed; i++) {
        Agnode_t *from = node_at(drawing, picture->edges.at[i].from), *to = node_at(drawing, picture->edges.at[i].to);
        Agedge_t *edge = from && to ? agedge(drawing->graph, from, to, NULL, 1) : NULL;
        drawing->failed |= !edge;
        if (edge)
            draw_edge(drawing, edge, &picture->edges.at[i]);
    }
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
