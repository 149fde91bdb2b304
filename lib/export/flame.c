/* The flame graph of a flow: which frames to draw, where, and what to write on them. */
#include "base/utf8.h"
#include "export/picture_text.h"
#include "export/pictures.h"
#include "render/render.h"
#include "table/figures.h"
#include "table/names.h"

#define NARROWEST_BAR 0.0005 /* of the width: about a pixel */

struct flame_painter {
    struct flow *flow;
    const pk_options *options;
    struct flame flame;
    struct arena arena;
    int64_t *widths;         /* by frame: the cost that is drawn in it */
    int64_t drawn;           /* in all */
    struct flame_bar *named; /* by node: its texts, once it has been drawn */
    struct text text, name;
};

/* A frame that is wide enough to draw. */
struct child {
    uint32_t parent, frame;
    int64_t width;
};

/* Keeps the stacks that hold a match of --focus and none of --ignore. */
static pk_error *measure_frames(struct flame_painter *painter)
{
    const struct flow *flow = painter->flow;
    const struct frame *frames = flow->frames.at;
    uint32_t *matches = arena_array(&painter->arena, flow->frames.len, uint32_t);
    painter->widths = arena_array(&painter->arena, flow->frames.len, int64_t);
    TRY_ALLOC(matches && painter->widths);
    uint32_t wanted = painter->options->focus && !flow->measured_stacks ? NODE_FOCUS : 0;
    for (size_t i = 0; i < flow->frames.len; i++) {
        matches[i] = flow->graph.nodes.at[frames[i].node].flags & (wanted | NODE_IGNORED);
        matches[i] |= frames[i].parent == NO_NODE ? 0 : matches[frames[i].parent];
        painter->widths[i] = matches[i] == wanted ? frames[i].self : 0;
    }
    for (size_t i = flow->frames.len; i--;) {
        int64_t *sum = frames[i].parent == NO_NODE ? &painter->drawn : &painter->widths[frames[i].parent];
        *sum = amount_capped_sum(*sum, painter->widths[i]);
    }
    if (painter->drawn <= 0)
        return errorf(PK_ERROR_INPUT,
                      "%s: no cost is left to draw; pick another --metric, or loosen --focus and --ignore",
                      flow->inputs.at);
    return NULL;
}

static const char *keep_text(struct flame_painter *painter)
{
    const char *kept = arena_copy(&painter->flame.text, text_span(&painter->text));
    painter->text.len = 0;
    return kept;
}

static void add_cost(struct flame_painter *painter, int64_t cost)
{
    const struct flow *flow = painter->flow;
    painter->name.len = 0;
    text_printable(&painter->name, utf8_fit(flow_text(flow, flow->basis.unit), LABEL_WIDTH));
    figure_amount(&painter->text, (double)cost / (double)flow->basis.scale, text_string(&painter->name));
}

/* Shares are of the whole profile, also where only a part of it is drawn. */
static const char *figures_of(struct flame_painter *painter, int64_t cost, bool estimated)
{
    text_put(&painter->text, estimated ? "~" : "");
    add_cost(painter, cost);
    text_put(&painter->text, estimated ? ", ~" : ", ");
    figure_percent(&painter->text, 100 * flow_share(painter->flow, cost));
    return keep_text(painter);
}

static struct flame_bar named_bar(struct flame_painter *painter, uint32_t node)
{
    struct flame_bar *bar = &painter->named[node];
    if (bar->label)
        return *bar;
    painter->name.len = 0;
    text_printable(&painter->name, flow_name(painter->flow, node));
    struct span name = picture_tooltip(text_span(&painter->name));
    if (painter->options->full_names || !painter->flow->style.names_code)
        text_add(&painter->text, name);
    else
        name_brief(&painter->text, text_span(&painter->name));
    painter->text.len = picture_tooltip(text_span(&painter->text)).len;
    bar->label = keep_text(painter);
    bar->full_name = arena_copy(&painter->flame.text, name);
    bar->is_stand_in = span_starts(name, "[") && span_ends(name, "]");
    return *bar;
}

/* By parent, and then from the narrowest, so that the widest is taken off a stack first. */
static int by_parent_and_width(const void *a, const void *b)
{
    const struct child *left = a, *right = b;
    if (left->parent != right->parent)
        return ORDER(left->parent, right->parent);
    return left->width != right->width ? ORDER(left->width, right->width) : ORDER(right->frame, left->frame);
}

typedef VEC(struct child) child_vec;

/* `parent` is a frame's position plus 1, or 0 for the whole. */
static pk_error *find_children(const struct flame_painter *painter, child_vec *children)
{
    const pk_options *options = painter->options;
    const struct frame *frames = painter->flow->frames.at;
    double least =
        (double)painter->drawn * (picture_has_usual_threshold(options) ? NARROWEST_BAR : options->min_node / 100);
    for (uint32_t i = 0; i < painter->flow->frames.len; i++) {
        int64_t width = painter->widths[i];
        if (width > 0 && (double)width >= least && (options->depth < 0 || frames[i].depth <= options->depth))
            TRY_ALLOC(vec_push(children, (struct child){.parent = frames[i].parent + 1, .frame = i, .width = width}));
    }
    array_sort(children->at, children->len, sizeof(struct child), by_parent_and_width);
    return NULL;
}

static pk_error *paint_bars(struct flame_painter *painter, const child_vec *children)
{
    const struct flow *flow = painter->flow;
    AUTO(vec_free) child_vec waiting = {0};
    AUTO(vec_free) amount_vec edges = {0}; /* by depth: where the next bar starts */
    uint32_t *first = arena_array(&painter->arena, flow->frames.len + 1, uint32_t);
    TRY_ALLOC(first);
    for (size_t i = children->len; i--;)
        first[children->at[i].parent] = (uint32_t)i;
    for (uint32_t parent = 0;;) {
        for (size_t i = first[parent]; i < children->len && children->at[i].parent == parent; i++)
            TRY_ALLOC(vec_push(&waiting, children->at[i]));
        if (!waiting.len)
            return NULL;
        struct child child = waiting.at[--waiting.len];
        const struct frame *frame = &flow->frames.at[child.frame];
        struct flame_bar bar = named_bar(painter, frame->node);
        TRY_ALLOC(vec_extend(&edges, (size_t)frame->depth + 2));
        edges.at[frame->depth + 1] = edges.at[frame->depth];
        bar.figures = figures_of(painter, child.width, flow->infers_stacks);
        bar.depth = frame->depth + 1;
        bar.left = (double)edges.at[frame->depth] / (double)painter->drawn;
        bar.width = (double)child.width / (double)painter->drawn;
        edges.at[frame->depth] += child.width;
        TRY_ALLOC(vec_push(&painter->flame.bars, bar));
        parent = child.frame + 1;
    }
}

static pk_error *paint(struct flame_painter *painter)
{
    struct flow *flow = painter->flow;
    AUTO(vec_free) child_vec children = {0};
    TRY(flow_stacks(flow, painter->options, LEAST_BRANCH));
    TRY(measure_frames(painter));
    picture_title(&painter->text, flow);
    painter->flame.title = keep_text(painter);
    painter->flame.subtitle =
        flow->infers_stacks
            ? "Estimated: the stacks are inferred from caller and callee pairs, so a path may not have run as shown."
            : "A bar's width is its cost with all that lies below it. The order from left to right is by cost, not by "
              "time.";
    struct flame_bar all = {
        .label = "all",
        .full_name = "all",
        .figures = figures_of(painter, painter->drawn, false),
        .width = 1,
        .is_stand_in = true,
    };
    painter->named = arena_array(&painter->arena, flow->graph.nodes.len, struct flame_bar);
    TRY_ALLOC(painter->named && vec_push(&painter->flame.bars, all));
    TRY(find_children(painter, &children));
    TRY(paint_bars(painter, &children));
    TRY_ALLOC(!painter->flame.text.failed && !painter->text.failed && !painter->name.failed);
    return NULL;
}

pk_error *write_flame(struct flow *flow, const pk_options *options, struct sink *sink)
{
    struct flame_painter painter = {.flow = flow, .options = options};
    pk_error *error = paint(&painter);
    if (!error)
        error = render_flame(&painter.flame, sink);
    flame_free(&painter.flame);
    arena_free(&painter.arena);
    text_free(&painter.text);
    text_free(&painter.name);
    return error;
}
