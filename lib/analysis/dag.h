/* A graph of things that wait for each other, and its longest chains. Every function takes time in proportion to the
 * vertices and edges. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"

struct precedence {
    uint32_t before, after;
};

typedef VEC(struct precedence) precedence_vec;

struct dag {
    uint32_t count;
    uint32_t *first; /* the successors of v are successors[first[v]] up to successors[first[v + 1]] */
    uint32_t *successors;
    uint32_t *order;  /* each vertex comes after all that it waits for */
    uint32_t ordered; /* less than `count` if there is a cycle */
    uint32_t *unmet;  /* by vertex: how many of its predecessors are not in the order */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `next` is being declared */
#define FOR_SUCCESSORS(next, dag, vertex)                                                                              \
    for (const uint32_t *next = (dag)->successors + (dag)->first[vertex];                                              \
         (next) != (dag)->successors + (dag)->first[(vertex) + 1]; (next)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Every vertex of the edges is below `count`. The arrays come from the arena; false means out of memory. */
bool dag_build(struct dag *dag, uint32_t count, const precedence_vec *edges, struct arena *arena);

static inline bool dag_has_cycle(const struct dag *dag)
{
    return dag->ordered < dag->count;
}

/* A vertex on a cycle, which there must be. The graph is of no use afterwards. */
uint32_t dag_find_cycle(struct dag *dag);

/* The functions below need a graph without a cycle. Their arrays are by vertex, and the results start as zero. */

/* Sets `sums` to the greatest sum of weights on a chain that leads to the vertex, without its own. */
void dag_longest_before(const struct dag *dag, const int64_t *weights, int64_t *sums);

/* Sets `sums` to the greatest sum of weights on a chain that starts with the vertex. */
void dag_longest_from(const struct dag *dag, const int64_t *weights, int64_t *sums);

/* Marks a chain with the greatest sum, given the sums of dag_longest_from(), and returns that sum. */
int64_t dag_mark_longest(const struct dag *dag, const int64_t *sums, bool *on_chain);

/* An edge between two of the vertices that are kept, as their positions in that list. */
struct reduced_edge {
    uint32_t from, to;
    bool is_direct; /* some chain between them passes no vertex below `significant` */
};

typedef VEC(struct reduced_edge) reduced_edge_vec;

/* Adds an edge wherever one kept vertex waits for another, unless a third lies between them. It goes over the graph
 * once for every 64 of them. False means out of memory. */
bool dag_reduce(const struct dag *dag, const id_vec *kept, uint32_t significant, reduced_edge_vec *edges);
