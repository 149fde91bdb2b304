#include "formats/heap/massif_tree.h"

#include "formats/valgrind_frame.h"

bool massif_parse_node(struct span line, struct massif_node *node)
{
    bool parsed = span_take(&line, "n") && span_take_number(&line, &node->children) && span_take(&line, ": ") &&
                  span_take_number(&line, &node->bytes) && span_take(&line, " ");
    node->text = line;
    return parsed;
}

/* "in 3 places, all below massif's threshold (1.00%)" */
static bool is_below_threshold(const struct massif_node *node)
{
    return span_starts(node->text, "in ");
}

bool massif_node_is_whole(const struct massif_node *node)
{
    struct frame_text frame;
    return span_ends(node->text, "%)") || span_ends(node->text, ", etc.") ||
           (span_starts(node->text, "0x") && span_ends(node->text, ")") && valgrind_parse_frame(node->text, &frame));
}

static void charge_stack(const struct massif_charge *charge, const uint32_t *frames, size_t depth,
                         enum stack_extent extent, int64_t bytes)
{
    if (bytes > 0)
        builder_stack_cost(charge->frames->builder,
                           (struct stack_cost){.thread = charge->thread,
                                               .metric = charge->metric,
                                               .stack = heap_stack(charge->frames, frames, depth, extent),
                                               .samples = UNKNOWN,
                                               .total = bytes});
}

void massif_charge_unknown(const struct massif_charge *charge, const char *name, int64_t bytes)
{
    uint32_t frame = bytes > 0 ? heap_frame(charge->frames, span_of(name)) : 0;
    charge_stack(charge, &frame, 1, STACK_CALLERS_OMITTED, bytes);
}

/* A node whose children are being read. */
struct open_node {
    int64_t children;   /* still to come */
    int64_t unassigned; /* its bytes that no child has had yet */
    int64_t omitted;    /* those below the threshold */
    bool is_leaf;
};

/* Level 0 is the root, which has no frame. */
struct walk {
    const struct massif_charge *charge;
    struct open_node path[LIMIT_HEAP_DEPTH + 1];
    uint32_t frames[LIMIT_HEAP_DEPTH];
    size_t depth;
    bool adds_up;
};

/* Bytes whose further callers are not known stay with the frames that are. */
static void close_node(struct walk *walk)
{
    const struct open_node *node = &walk->path[--walk->depth];
    walk->adds_up &= node->is_leaf || node->children || !node->unassigned;
    if (walk->depth) {
        charge_stack(walk->charge, walk->frames, walk->depth, node->is_leaf ? STACK_WHOLE : STACK_CALLERS_OMITTED,
                     node->unassigned + node->omitted);
        return;
    }
    massif_charge_unknown(walk->charge, "[below threshold]", node->omitted);
    massif_charge_unknown(walk->charge, "[cut off]", node->unassigned);
}

static void visit_node(struct walk *walk, struct parsed_node node)
{
    struct open_node *parent = &walk->path[walk->depth - 1];
    int64_t bytes = amount_min(node.bytes, parent->unassigned);
    walk->adds_up &= bytes == node.bytes;
    parent->unassigned -= bytes;
    parent->children--;
    if (!node.frame) {
        parent->omitted += bytes;
    } else if (walk->depth > LIMIT_HEAP_DEPTH) {
        builder_fail(walk->charge->frames->builder,
                     errorf(PK_ERROR_INPUT, "a tree is deeper than the limit of %d frames; record with a lower --depth",
                            LIMIT_HEAP_DEPTH));
    } else {
        walk->frames[walk->depth - 1] = node.frame;
        walk->path[walk->depth++] =
            (struct open_node){.children = node.children, .unassigned = bytes, .is_leaf = !node.children};
    }
}

void massif_parse_lines(struct massif_tree *tree, struct heap_frames *frames)
{
    struct span lines = text_span(&tree->lines);
    tree->lines.len = 0;
    struct massif_node node;
    while (lines.len && !builder_failed(frames->builder) && massif_parse_node(span_until(&lines, '\n'), &node)) {
        uint32_t frame =
            !tree->nodes.len || (is_below_threshold(&node) && !node.children) ? 0 : heap_frame(frames, node.text);
        builder_allocated(frames->builder,
                          vec_push(&tree->nodes, (struct parsed_node){
                                                     .children = node.children, .bytes = node.bytes, .frame = frame}));
    }
}

bool massif_charge_tree(const struct massif_charge *charge, struct massif_tree *tree)
{
    const struct builder *builder = charge->frames->builder;
    massif_parse_lines(tree, charge->frames);
    const struct parsed_node *nodes = tree->nodes.at;
    size_t count = tree->nodes.len;
    struct walk walk = {.charge = charge, .depth = 1, .adds_up = !count || nodes[0].bytes == tree->heap};
    walk.path[0] = (struct open_node){.children = count ? nodes[0].children : 1, .unassigned = tree->heap};
    for (size_t i = 1; walk.depth && !builder_failed(builder);)
        if (i < count && walk.path[walk.depth - 1].children)
            visit_node(&walk, nodes[i++]);
        else
            close_node(&walk);
    return walk.adds_up;
}
