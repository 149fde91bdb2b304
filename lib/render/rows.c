#include "render/rows.h"

#include "base/utf8.h"

#include <math.h>

enum { ROW_WIDTH = 740, NODE_PADDING = 34 }; /* in points; the edges that pass a row take the rest of the page */

struct node_order {
    uint32_t node;
    double share;
};

struct layering {
    const struct picture *picture;
    struct picture_edge *edges; /* by caller, the heaviest first */
    uint32_t *first, *next;     /* by node: its run of those, and the next one to follow */
    uint32_t *path, *position;  /* `position` is the order in which the search finished them */
    uint32_t finished_count;
    bool *visited;
};

double node_font_size(const struct picture_node *node)
{
    return round(11 + 12 * sqrt(node->self_share));
}

static double node_width(const struct picture_node *node)
{
    const double letter = 0.58; /* of the type's size, on average */
    size_t longest = 0;
    for (struct span lines = span_of(node->label); lines.len;) {
        size_t width = utf8_width(span_until(&lines, '\n'));
        longest = width > longest ? width : longest;
    }
    return (double)longest * letter * node_font_size(node) + NODE_PADDING;
}

static int by_caller_and_weight(const void *a, const void *b)
{
    const struct picture_edge *left = a, *right = b;
    if (left->from != right->from)
        return ORDER(left->from, right->from);
    return left->share != right->share ? ORDER(right->share, left->share) : ORDER(left->to, right->to);
}

static int by_falling_share(const void *a, const void *b)
{
    const struct node_order *left = a, *right = b;
    return left->share != right->share ? ORDER(right->share, left->share) : ORDER(left->node, right->node);
}

/* Depth first along the heaviest edges. An edge to a node that finishes later leads back. */
static void search_from(struct layering *layering, uint32_t root)
{
    size_t depth = 0;
    layering->visited[root] = true;
    layering->path[depth++] = root;
    while (depth) {
        uint32_t node = layering->path[depth - 1], at = layering->first[node] + layering->next[node]++;
        if (at == layering->first[node + 1]) {
            layering->position[node] = layering->finished_count++;
            depth--;
        } else if (!layering->visited[layering->edges[at].to]) {
            layering->visited[layering->edges[at].to] = true;
            layering->path[depth++] = layering->edges[at].to;
        }
    }
}

/* Starts from the nodes that nothing calls, the costliest first. */
static bool order_nodes(struct layering *layering, struct arena *arena)
{
    const struct picture *picture = layering->picture;
    struct node_order *starts = arena_array(arena, picture->nodes.len, struct node_order);
    if (!starts)
        return false;
    for (uint32_t node = 0; node < picture->nodes.len; node++)
        starts[node] = (struct node_order){.node = node, .share = 2 + picture->nodes.at[node].share};
    for (size_t i = 0; i < picture->edges.len; i++) {
        struct picture_edge edge = layering->edges[i] = picture->edges.at[i];
        layering->first[edge.from + 1]++;
        if (edge.from != edge.to)
            starts[edge.to].share = picture->nodes.at[edge.to].share;
    }
    for (size_t node = 0; node < picture->nodes.len; node++)
        layering->first[node + 1] += layering->first[node];
    array_sort(layering->edges, picture->edges.len, sizeof *layering->edges, by_caller_and_weight);
    array_sort(starts, picture->nodes.len, sizeof *starts, by_falling_share);
    for (size_t i = 0; i < picture->nodes.len; i++)
        if (!layering->visited[starts[i].node])
            search_from(layering, starts[i].node);
    return true;
}

static bool leads_down(const struct layering *layering, const struct picture_edge *edge)
{
    return layering->position[edge->to] < layering->position[edge->from];
}

/* Fills the rows from the top. Of the nodes whose callers are all placed, the costliest go first. */
static const uint32_t *fill_rows(const struct layering *layering, struct arena *arena)
{
    const struct picture *picture = layering->picture;
    uint32_t *rows = arena_array(arena, picture->nodes.len, uint32_t);
    uint32_t *waiting = arena_array(arena, picture->nodes.len, uint32_t);
    struct node_order *ready = arena_array(arena, picture->nodes.len, struct node_order);
    if (arena->failed)
        return NULL;
    size_t placed = 0, count = 0;
    for (size_t i = 0; i < picture->edges.len; i++)
        waiting[layering->edges[i].to] += leads_down(layering, &layering->edges[i]);
    for (uint32_t node = 0; node < picture->nodes.len; node++)
        if (!waiting[node])
            ready[count++] = (struct node_order){.node = node, .share = picture->nodes.at[node].share};
    for (uint32_t row = 0; placed < count; row++) {
        array_sort(ready + placed, count - placed, sizeof *ready, by_falling_share);
        double used = 0;
        for (size_t start = placed, end = count; placed < end; placed++) {
            uint32_t node = ready[placed].node;
            used += node_width(&picture->nodes.at[node]);
            if (used > ROW_WIDTH && placed > start)
                break;
            rows[node] = row;
            for (uint32_t at = layering->first[node]; at < layering->first[node + 1]; at++) {
                uint32_t callee = layering->edges[at].to;
                if (leads_down(layering, &layering->edges[at]) && !--waiting[callee])
                    ready[count++] = (struct node_order){.node = callee, .share = picture->nodes.at[callee].share};
            }
        }
    }
    return rows;
}

const uint32_t *picture_rows(const struct picture *picture, struct arena *arena)
{
    size_t count = picture->nodes.len;
    struct layering layering = {
        .picture = picture,
        .edges = arena_array(arena, picture->edges.len, struct picture_edge),
        .first = arena_array(arena, count + 1, uint32_t),
        .next = arena_array(arena, count, uint32_t),
        .path = arena_array(arena, count, uint32_t),
        .position = arena_array(arena, count, uint32_t),
        .visited = arena_array(arena, count, bool),
    };
    return !arena->failed && order_nodes(&layering, arena) ? fill_rows(&layering, arena) : NULL;
}
