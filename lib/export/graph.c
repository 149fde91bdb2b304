/* The call graph of a flow: which nodes to draw, and what to write on them. */
#include "base/utf8.h"
#include "export/picture_text.h"
#include "export/pictures.h"
#include "render/render.h"
#include "table/figures.h"
#include "table/names.h"

/* As much as can be read on a laptop. A tree is drawn sideways, where more nodes only make it longer. */
enum { USUAL_NODES = 40, USUAL_SIDE_EDGES = 20, USUAL_TREE_NODES = 80, LINE_WIDTH = 28 };

#define LEAST_SHOWN 0.0005 /* a smaller share rounds to nothing */

/* How many of the drawn nodes would have this label. */
struct brief_name {
    text_id text;
    uint32_t count;
};

struct painter {
    struct flow *flow;
    const pk_options *options;
    struct picture picture;
    SET(struct brief_name, 1) briefs;
    struct strings brief_texts;
    struct text text, name, scratch;
    bool has_bounds;
};

/* What lies between the loader and main() is the same in every program. It goes, unless it has a cost of its own. */
static void skip_start_up(struct flow *flow, double least_share)
{
    const struct callgraph *graph = &flow->graph;
    int64_t main_cost = 0;
    for (size_t i = 0; i < graph->nodes.len; i++)
        if (span_is(flow_text(flow, flow->labels.at[i].name), "main"))
            main_cost = amount_max(main_cost, graph->nodes.at[i].inclusive);
    bool main_is_all = main_cost > graph->total / 10 * 9; /* or else the root must stay, to join it to the rest */
    for (size_t i = 0; main_cost && i < graph->nodes.len; i++) {
        struct span name = flow_text(flow, flow->labels.at[i].name);
        struct graph_node *node = &graph->nodes.at[i];
        bool is_root = span_starts(name, "0x") || span_is(name, "_start");
        if (node->inclusive >= main_cost && (double)node->self <= least_share * (double)graph->total &&
            (span_starts(name, "(below main)") || span_starts(name, "__libc_start") || (is_root && main_is_all)))
            node->flags |= NODE_SKIPPED;
    }
}

/* Breaks after "::", a space or a separator, once a line is long enough. */
static void add_wrapped(struct text *text, struct span name)
{
    size_t lines = (name.len + LINE_WIDTH - 1) / LINE_WIDTH, width = lines > 1 ? name.len / lines : SIZE_MAX,
           column = 0;
    for (size_t i = 0; i < name.len; i++, column++) {
        char before = (char)(i ? name.at[i - 1] : 0);
        bool starts_word = name.at[i] >= 'A' && name.at[i] <= 'Z' && before >= 'a' && before <= 'z';
        bool may_break =
            name.at[i] != ':' && (before == ':' || before == ' ' || before == '/' ||
                                  span_ends((struct span){.at = name.at, .len = i}, "->") || before == ',' ||
                                  (column > LINE_WIDTH && (before == '_' || starts_word)));
        if (may_break && column * 4 >= width * 3 && width != SIZE_MAX && name.len - i > 3) {
            text_char(text, '\n');
            column = 0;
        }
        text_char(text, name.at[i]);
    }
}

/* Leaves the printable name in `name`, and its brief form in `scratch`. */
static struct brief_name *brief_of(struct painter *painter, size_t node)
{
    painter->name.len = painter->scratch.len = 0;
    text_printable(&painter->name, flow_text(painter->flow, painter->flow->labels.at[node].name));
    if (!painter->flow->style.names_code)
        text_add(&painter->scratch, text_span(&painter->name));
    else
        name_brief(&painter->scratch, text_span(&painter->name));
    struct brief_name key = {.text = strings_add(&painter->brief_texts, text_span(&painter->scratch))};
    uint32_t id = key.text ? set_add(&painter->briefs, &key) : 0;
    return id ? &painter->briefs.at[id] : NULL;
}

static void add_cost(struct painter *painter, int64_t cost, const char *mark)
{
    const struct flow *flow = painter->flow;
    text_put(&painter->text, mark);
    if (flow->style.shows_amounts) {
        figure_cost(&painter->text, (double)cost / (double)flow->basis.scale, flow_text(flow, flow->basis.unit).at);
        text_put(&painter->text, ", ");
    }
    figure_percent(&painter->text, 100 * flow_share(painter->flow, cost));
}

static void add_count(struct painter *painter, int64_t count, const char *separator)
{
    const char *counted = painter->flow->style.counted;
    if (count <= 0 || (count == 1 && !counted))
        return;
    text_put(&painter->text, separator);
    figure_cost(&painter->text, (double)count, "");
    if (counted)
        text_printf(&painter->text, " %s%s", counted, count == 1 ? "" : "s");
    else
        text_put(&painter->text, "×");
}

static const char *keep_text(struct painter *painter)
{
    const char *kept = arena_copy(&painter->picture.text, text_span(&painter->text));
    painter->text.len = 0;
    return kept;
}

static void add_figures(struct painter *painter, const struct graph_node *node)
{
    if (painter->flow->graph.total <= 0)
        return;
    int64_t inclusive = amount_max(node->inclusive, node->self);
    bool shows_self = painter->flow->style.shows_self && flow_share(painter->flow, node->self) >= LEAST_SHOWN;
    text_char(&painter->text, '\n');
    if (!shows_self || flow_share(painter->flow, inclusive - node->self) >= LEAST_SHOWN) {
        add_cost(painter, inclusive, node->flags & COST_ESTIMATED ? "~" : "");
        text_put(&painter->text, shows_self ? ", " : "");
    }
    if (shows_self) {
        text_put(&painter->text, "self ");
        add_cost(painter, node->self, "");
    }
}

/* Functions that would have one label get more of their names, and their file. */
static pk_error *paint_node(struct painter *painter, size_t at)
{
    AUTO(text_free) struct text label = {0};
    const struct graph_node *node = &painter->flow->graph.nodes.at[at];
    const struct flow_label *described = &painter->flow->labels.at[at];
    const struct brief_name *brief = brief_of(painter, at);
    TRY_ALLOC(brief);
    bool ambiguous = brief->count > 1 && painter->flow->style.names_code;
    bool in_full = painter->options->full_names;
    name_shorten(&label, text_span(ambiguous || in_full ? &painter->name : &painter->scratch),
                 in_full ? TOOLTIP_WIDTH : LABEL_WIDTH);
    add_wrapped(&painter->text, text_span(&label));
    text_id place = described->file ? described->file : described->object;
    if (place && ((ambiguous && painter->name.len == painter->scratch.len) || span_starts(text_span(&label), "0x") ||
                  span_is(text_span(&label), "???"))) {
        text_put(&painter->text, "\nin ");
        text_printable(&painter->text, utf8_fit(span_base_name(flow_text(painter->flow, place)), LINE_WIDTH));
    }
    add_figures(painter, node);
    add_count(painter, painter->flow->style.is_tree ? node->calls : 0, ", ");
    struct picture_node drawn = {
        .id = node->item,
        .label = keep_text(painter),
        .full_name = arena_copy(&painter->picture.text, picture_tooltip(text_span(&painter->name))),
        .share = flow_share(painter->flow, amount_max(node->inclusive, node->self)),
        .self_share = flow_share(painter->flow, node->self),
    };
    TRY_ALLOC(!label.failed && vec_push(&painter->picture.nodes, drawn));
    return NULL;
}

/* An edge that brings all of its callee's cost does not repeat the figure. */
static pk_error *paint_edge(struct painter *painter, const struct graph_arc *arc, const uint32_t *positions)
{
    const struct flow *flow = painter->flow;
    const struct graph_node *callee = &flow->graph.nodes.at[arc->callee];
    bool is_bound = arc->cost == UNKNOWN && arc->at_most;
    bool is_part =
        arc->cost != UNKNOWN && flow_share(flow, amount_or_zero(callee->inclusive) - arc->cost) >= LEAST_SHOWN;
    bool says_more = (is_bound || is_part) && flow->graph.total > 0 && !flow->style.is_tree;
    text_put(&painter->text, "  "); /* dot sets a label right against its edge */
    if (says_more)
        add_cost(painter, arc_weight(arc), arc->flags & COST_ESTIMATED ? "~" : is_bound ? "≤" : "");
    painter->has_bounds |= says_more && is_bound && !(arc->flags & COST_ESTIMATED);
    add_count(painter, flow->style.is_tree ? 0 : arc->calls, says_more ? "\n  " : "");
    painter->text.len = span_trim_end(text_span(&painter->text)).len;
    struct picture_edge edge = {
        .from = positions[arc->caller],
        .to = positions[arc->callee],
        .label = keep_text(painter),
        .share = flow_share(flow, arc_weight(arc)),
        .dashed = arc->flags & ARC_BRIDGE,
    };
    TRY_ALLOC(vec_push(&painter->picture.edges, edge));
    return NULL;
}

static void paint_title(struct painter *painter)
{
    const struct flow *flow = painter->flow;
    bool estimates = false, bridges = false;
    for (size_t i = 0; i < flow->graph.nodes.len; i++)
        estimates |= (flow->graph.nodes.at[i].flags & NODE_KEPT) && (flow->graph.nodes.at[i].flags & COST_ESTIMATED);
    for (size_t i = 0; i < flow->graph.arcs.len; i++)
        bridges |= (flow->graph.arcs.at[i].flags & ARC_BRIDGE) != 0;
    picture_title(&painter->text, flow);
    text_printf(&painter->text, "; %s of %s %s\nfill: own cost; lines: cost with all below%s%s%s\n ",
                count_text((int64_t)painter->picture.nodes.len).at, count_text((int64_t)flow->graph.nodes.len).at,
                flow->style.nodes, estimates ? "; ~ estimated" : "",
                painter->has_bounds ? "; ≤ at most, in a cycle" : "",
                bridges ? "; dashed: roughly, through others" : "");
    painter->picture.title = keep_text(painter);
}

static pk_error *paint(struct painter *painter)
{
    struct callgraph *graph = &painter->flow->graph;
    uint32_t *positions = arena_array(&graph->scratch, graph->nodes.len, uint32_t);
    TRY_ALLOC(positions);
    for (size_t i = 0; i < graph->nodes.len; i++)
        if (graph->nodes.at[i].flags & NODE_KEPT) {
            struct brief_name *brief = brief_of(painter, i);
            TRY_ALLOC(brief);
            brief->count++;
        }
    for (size_t i = 0; i < graph->nodes.len; i++)
        if (graph->nodes.at[i].flags & NODE_KEPT) {
            positions[i] = (uint32_t)painter->picture.nodes.len;
            TRY(paint_node(painter, i));
        }
    if (!painter->picture.nodes.len)
        return errorf(PK_ERROR_INPUT, "%s: nothing is left to draw; lower --min-node, or loosen --ignore and --top",
                      painter->flow->inputs.at);
    for (size_t i = 0; i < graph->arcs.len; i++)
        TRY(paint_edge(painter, &graph->arcs.at[i], positions));
    paint_title(painter);
    TRY_ALLOC(!painter->picture.text.failed && !painter->text.failed && !painter->name.failed &&
              !painter->scratch.failed);
    return NULL;
}

static pk_error *compose(struct painter *painter)
{
    const pk_options *options = painter->options;
    struct flow *flow = painter->flow;
    bool usual_size = options->top == NOT_GIVEN && !options->all;
    bool usual_edges = usual_size && options->min_edge == options_or_defaults(NULL)->min_edge;
    struct pruning pruning = {
        .min_node = options->min_node / 100,
        .min_edge = options->min_edge / 100,
        .most_nodes = options->top != NOT_GIVEN ? (size_t)options->top : SIZE_MAX,
        .most_side_arcs = usual_edges ? USUAL_SIDE_EDGES : SIZE_MAX,
        .depth = options->depth,
        .never_bare = picture_has_usual_threshold(options),
    };
    if (usual_size)
        pruning.most_nodes = flow->style.is_tree ? USUAL_TREE_NODES : USUAL_NODES;
    painter->picture.sideways = flow->style.is_tree;
    painter->picture.fits_a_page = usual_edges && !flow->style.is_tree;
    if (options->min_node > 0)
        skip_start_up(flow, pruning.min_node);
    TRY(callgraph_prune(&flow->graph, pruning));
    return paint(painter);
}

pk_error *write_graph(struct flow *flow, const pk_options *options, struct sink *sink)
{
    struct painter painter = {.flow = flow, .options = options};
    pk_error *error = compose(&painter);
    if (!error)
        error = render_dot(&painter.picture, sink);
    picture_free(&painter.picture);
    set_free(&painter.briefs);
    strings_free(&painter.brief_texts);
    text_free(&painter.text);
    text_free(&painter.name);
    text_free(&painter.scratch);
    return error;
}
