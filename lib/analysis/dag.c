#include "analysis/dag.h"

#include "base/amount.h"
#include "base/error.h"

static void list_successors(struct dag *dag, const precedence_vec *edges)
{
    for (size_t i = 0; i < edges->len; i++) {
        dag->first[edges->at[i].before]++;
        dag->unmet[edges->at[i].after]++;
    }
    for (uint32_t vertex = 0; vertex < dag->count; vertex++)
        dag->first[vertex + 1] += dag->first[vertex];
    for (size_t i = edges->len; i--;)
        dag->successors[--dag->first[edges->at[i].before]] = edges->at[i].after;
}

/* Kahn's algorithm, with the order as its queue. */
static void sort_vertices(struct dag *dag)
{
    for (uint32_t vertex = 0; vertex < dag->count; vertex++)
        if (!dag->unmet[vertex])
            dag->order[dag->ordered++] = vertex;
    for (uint32_t done = 0; done < dag->ordered; done++)
        FOR_SUCCESSORS (next, dag, dag->order[done])
            if (--dag->unmet[*next] == 0)
                dag->order[dag->ordered++] = *next;
}

bool dag_build(struct dag *dag, uint32_t count, const precedence_vec *edges, struct arena *arena)
{
    *dag = (struct dag){.count = count,
                        .first = arena_array(arena, (size_t)count + 1, uint32_t),
                        .successors = arena_array(arena, edges->len + 1, uint32_t),
                        .order = arena_array(arena, (size_t)count + 1, uint32_t),
                        .unmet = arena_array(arena, (size_t)count + 1, uint32_t)};
    if (!dag->first || !dag->successors || !dag->order || !dag->unmet)
        return false;
    list_successors(dag, edges);
    sort_vertices(dag);
    return true;
}

/* Each vertex that could not be ordered waits for another such, so a long enough walk backwards ends on a cycle. */
uint32_t dag_find_cycle(struct dag *dag)
{
    uint32_t *waits_for = dag->order, at = 0;
    for (uint32_t vertex = 0; vertex < dag->count; vertex++)
        FOR_SUCCESSORS (next, dag, vertex)
            if (dag->unmet[vertex])
                waits_for[at = *next] = vertex;
    for (uint32_t step = 0; step < dag->count; step++)
        at = waits_for[at];
    return at;
}

void dag_longest_before(const struct dag *dag, const int64_t *weights, int64_t *sums)
{
    for (uint32_t i = 0; i < dag->count; i++) {
        uint32_t vertex = dag->order[i];
        int64_t through = amount_capped_sum(sums[vertex], weights[vertex]);
        FOR_SUCCESSORS (next, dag, vertex)
            sums[*next] = amount_max(sums[*next], through);
    }
}

void dag_longest_from(const struct dag *dag, const int64_t *weights, int64_t *sums)
{
    for (uint32_t i = dag->count; i--;) {
        uint32_t vertex = dag->order[i];
        int64_t after = 0;
        FOR_SUCCESSORS (next, dag, vertex)
            after = amount_max(after, sums[*next]);
        sums[vertex] = amount_capped_sum(after, weights[vertex]);
    }
}

int64_t dag_mark_longest(const struct dag *dag, const int64_t *sums, bool *on_chain)
{
    if (!dag->count)
        return 0;
    uint32_t start = dag->order[0];
    for (uint32_t i = 1; i < dag->count; i++)
        start = sums[dag->order[i]] > sums[start] ? dag->order[i] : start;
    for (uint32_t vertex = start; !on_chain[vertex];) {
        uint32_t best = vertex;
        on_chain[vertex] = true;
        FOR_SUCCESSORS (next, dag, vertex)
            best = best == vertex || sums[*next] > sums[best] ? *next : best;
        vertex = best;
    }
    return sums[start];
}

/* Which of a batch of kept vertices lead to a vertex, as a bit for each. */
struct reached {
    uint64_t at_all, through_kept, directly;
};

static void reach_from_batch(const struct dag *dag, const uint32_t *positions, uint32_t first, uint32_t significant,
                             struct reached *reached)
{
    memset(reached, 0, dag->count * sizeof *reached);
    for (uint32_t i = 0; i < dag->count; i++) {
        uint32_t vertex = dag->order[i], position = positions[vertex];
        uint64_t own = position > first && position - first <= 64 ? UINT64_C(1) << (position - first - 1) : 0;
        struct reached here = reached[vertex];
        FOR_SUCCESSORS (next, dag, vertex) {
            reached[*next].at_all |= here.at_all | own;
            reached[*next].through_kept |= position ? here.at_all : here.through_kept;
            reached[*next].directly |= vertex < significant ? own : here.directly | own;
        }
    }
}

bool dag_reduce(const struct dag *dag, const id_vec *kept, uint32_t significant, reduced_edge_vec *edges)
{
    AUTO(arena_free) struct arena arena = {0};
    uint32_t *positions = arena_array(&arena, (size_t)dag->count + 1, uint32_t); /* plus one */
    struct reached *reached = arena_array(&arena, (size_t)dag->count + 1, struct reached);
    if (!positions || !reached)
        return false;
    for (uint32_t i = 0; i < kept->len; i++)
        positions[kept->at[i]] = i + 1;
    for (uint32_t first = 0; first < kept->len; first += 64) {
        reach_from_batch(dag, positions, first, significant, reached);
        for (uint32_t to = 0; to < kept->len; to++) {
            struct reached here = reached[kept->at[to]];
            for (uint64_t left = here.at_all & ~here.through_kept; left; left &= left - 1) {
                unsigned bit = (unsigned)__builtin_ctzll(left);
                struct reduced_edge edge = {.from = first + bit, .to = to, .is_direct = here.directly >> bit & 1};
                if (!vec_push(edges, edge))
                    return false;
            }
        }
    }
    return true;
}
