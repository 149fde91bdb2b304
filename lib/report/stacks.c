/* The trees that the page's flame graphs are drawn from. Each is made from all the stacks, since one that has lost its
 * light branches could not be inverted or parted by thread. */
#include "model/stacks.h"
#include "analysis/weighted_stacks.h"
#include "export/flow.h"
#include "query/query.h"
#include "report/report.h"

enum { MOST_THREADS = 12, TREE_ROOM = 250 * KILOBYTE, LIGHTEST_BRANCH = 10000 /* one part in so many */ };

struct forest {
    struct page *page;
    struct flow flow;
    struct arena arena;
    stack_vec stacks; /* if they were measured, in the order of the flow's */
    struct frame_keys keys;
};

static void forest_free(struct forest *forest)
{
    flow_free(&forest->flow);
    arena_free(&forest->arena);
    vec_free(&forest->stacks);
}

static pk_error *gather_stacks(struct forest *forest)
{
    const struct flow *flow = &forest->flow;
    size_t count = flow->measured_stacks ? flow->places.len : flow->labels.len;
    uint32_t *nodes = arena_array(&forest->arena, count + 1, uint32_t);
    TRY_ALLOC(nodes);
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = flow->measured_stacks ? flow->places.at[i].node : i;
    forest->keys = (struct frame_keys){.of = nodes, .count = flow->labels.len};
    if (!flow->measured_stacks)
        return tree_stacks(&flow->frames, &forest->arena, &forest->stacks);
    for (size_t i = 0; i < flow->stacks.len; i++) {
        const struct flow_stack *stack = &flow->stacks.at[i];
        TRY_ALLOC(vec_push(&forest->stacks, (struct weighted_stack){.frames = flow->stack_places.at + stack->first,
                                                                    .depth = stack->depth,
                                                                    .cost = stack->total}));
    }
    return NULL;
}

static pk_error *add_tree(const struct forest *forest, const stack_vec *stacks, enum tree_root root, size_t room)
{
    static const struct column columns[] = {{.name = "depth", .unit = UNIT_ID},
                                            {.name = "id", .unit = UNIT_ID},
                                            {.name = "name", .flags = COLUMN_NAME},
                                            {.name = "total", .unit = UNIT_COST},
                                            {0}};
    const struct flow *flow = &forest->flow;
    AUTO(vec_free) frame_vec frames = {0};
    AUTO(table_release) pk_table *table = NULL;
    int64_t whole = 0;
    for (size_t i = 0; i < stacks->len; i++)
        whole += stacks->at[i].cost;
    TRY(stack_tree(stacks, forest->keys, root, whole / LIGHTEST_BRANCH, &frames));
    TRY(page_new_table(columns, &table));
    table->unit = flow_text(flow, flow->basis.unit).at;
    for (size_t i = 0; i < frames.len; i++) {
        const struct frame *frame = &frames.at[i];
        if (frame->total < whole / LIGHTEST_BRANCH)
            continue;
        struct row *row = table_new_row(table, &table->rows, ROW_DATA);
        TRY_ALLOC(row);
        table_set(table, row, "depth", cell_integer(frame->depth));
        table_set(table, row, "id", cell_integer(flow->graph.nodes.at[frame->node].item));
        table_set(table, row, "name", cell_text(flow_name(flow, frame->node)));
        table_set(table, row, "total", cell_in_units(frame->total, flow->basis));
    }
    if (table->rows.len < frames.len)
        text_printf(&table->footer, "Branches under %g%% are not drawn; profkit tree has them.",
                    100.0 / LIGHTEST_BRANCH);
    TRY(table_check(table));
    const struct page_table described = {.key = root == FROM_OUTERMOST ? "stacks" : "inverted",
                                         .columns = "depth id name total",
                                         .room = room,
                                         .weights = "total",
                                         .view = flow->infers_stacks ? "inferred" : "measured"};
    return page_add(forest->page, &described, table, cell_in_units(whole, flow->basis));
}

static pk_error *add_trees(const struct forest *forest, const stack_vec *stacks, size_t room)
{
    TRY(add_tree(forest, stacks, FROM_OUTERMOST, room));
    return add_tree(forest, stacks, FROM_INNERMOST, room);
}

struct thread_cost {
    uint32_t thread;
    int64_t total;
};

typedef SET(struct thread_cost, 1) thread_set;

static int by_falling_cost(const void *a, const void *b)
{
    const struct thread_cost *left = a, *right = b;
    return left->total != right->total ? ORDER(right->total, left->total) : ORDER(left->thread, right->thread);
}

static pk_error *add_thread_trees(const struct forest *forest, uint32_t thread, size_t room)
{
    AUTO(vec_free) stack_vec stacks = {0};
    for (size_t i = 0; i < forest->stacks.len; i++)
        if (forest->flow.stacks.at[i].thread == thread)
            TRY_ALLOC(vec_push(&stacks, forest->stacks.at[i]));
    forest->page->thread = thread;
    pk_error *error = add_trees(forest, &stacks, room);
    forest->page->thread = 0;
    return error;
}

/* Every thread is listed, and the costliest have trees. */
static pk_error *add_threads(const struct forest *forest)
{
    static const struct column columns[] = {{.name = "id", .unit = UNIT_ID},
                                            {.name = "name"},
                                            {.name = "tid", .unit = UNIT_ID},
                                            {.name = "total", .unit = UNIT_COST},
                                            {0}};
    static const struct page_table described = {
        .key = "threads", .columns = "id name tid total", .room = 50 * KILOBYTE, .adds = "total"};
    const struct flow *flow = &forest->flow;
    AUTO(set_free) thread_set costs = {0};
    AUTO(table_release) pk_table *table = NULL;
    for (size_t i = 0; i < flow->stacks.len; i++) {
        uint32_t id = set_add(&costs, &(struct thread_cost){.thread = flow->stacks.at[i].thread});
        TRY_ALLOC(id && costs.at);
        costs.at[id].total += flow->stacks.at[i].total;
    }
    if (costs.len <= 2)
        return NULL;
    size_t count = costs.len - 1, with_trees = count < MOST_THREADS ? count : MOST_THREADS;
    array_sort(costs.at + 1, count, sizeof *costs.at, by_falling_cost);
    TRY(page_new_table(columns, &table));
    table->unit = flow_text(flow, flow->basis.unit).at;
    FOR_IDS (id, costs) {
        const struct thread *thread = &facts_measured_stacks(flow->facts).threads.at[costs.at[id].thread];
        struct row *row = table_new_row(table, &table->rows, ROW_DATA);
        table_set(table, row, "id", cell_integer(costs.at[id].thread));
        table_set(table, row, "name", cell_text(flow_text(flow, thread->name)));
        table_set(table, row, "tid", thread->tid == NO_THREAD_ID ? (struct cell){0} : cell_integer(thread->tid));
        table_set(table, row, "total", cell_in_units(costs.at[id].total, flow->basis));
        if (id <= with_trees)
            TRY(add_thread_trees(forest, costs.at[id].thread, TREE_ROOM / with_trees));
    }
    TRY(table_check(table));
    return page_add(forest->page, &described, table, (struct cell){0});
}

static pk_error *add_stacks(struct page *page, pk_profile *profile)
{
    AUTO(forest_free)
    struct forest forest = {.page = page, .flow = {.nodes = NODE_FOR_EACH_ITEM, .wanted = FLOW_STACKS}};
    pk_options silent = page->options; /* an earlier table has the notes on these figures */
    silent.on_message = NULL;
    TRY(flow_load(profile, &silent, &forest.flow));
    if (!forest.flow.basis.total)
        return errorf(PK_ERROR_INPUT, "the total of %s is 0, so there are no stacks to draw",
                      flow_text(&forest.flow, forest.flow.basis.metric).at);
    TRY(flow_stacks(&forest.flow, &page->options, LEAST_BRANCH));
    TRY(gather_stacks(&forest));
    TRY(add_trees(&forest, &forest.stacks, TREE_ROOM));
    return add_threads(&forest);
}

pk_error *page_offer_stacks(struct page *page, pk_profile *profile)
{
    return page_note_missing(page, "stacks", add_stacks(page, profile));
}
