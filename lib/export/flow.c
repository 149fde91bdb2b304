#include "export/flow.h"

/* The whole graph is wanted, so it is taken as it is solved: a trip through the tables would select nothing, and take
 * as long as reading the profile. */
static pk_error *load_calls(pk_profile *profile, const pk_options *options, struct flow *flow)
{
    const struct deriving deriving = {&profile->builder, flow->facts, .options = options};
    struct callgraph *graph = &flow->graph;
    TRY(derive_callgraph(&deriving, graph, &flow->basis));
    uint32_t *kept_as = arena_array(&graph->scratch, graph->nodes.len, uint32_t);
    NEED(kept_as && vec_reserve(&flow->labels, graph->nodes.len));
    for (size_t i = 0; i < graph->nodes.len; i++) {
        struct graph_node node = graph->nodes.at[i];
        const struct item *item = &flow->facts->items.at[node.item];
        if (node.flags & NODE_HIDDEN)
            continue;
        node.flags &= COST_ESTIMATED;
        kept_as[i] = (uint32_t)flow->labels.len;
        graph->nodes.at[flow->labels.len] = node;
        flow->labels.at[flow->labels.len++] =
            (struct flow_label){node_name(&deriving, &node), item->file, item->object, .line = item->line};
    }
    graph->nodes.len = flow->labels.len;
    for (struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++)
        *arc =
            (struct graph_arc){kept_as[arc->caller], kept_as[arc->callee], arc->calls, arc->cost, UNKNOWN, arc->flags};
    return builder_check(&profile->builder);
}

struct tree_node {
    text_id kind, name;
    uint32_t branch; /* 0 where the branches of an item are one node */
    uint32_t open;   /* how often it is on the present stack */
};

struct tree_loader {
    struct flow *flow;
    SET(struct tree_node, 3) nodes;
    id_vec stack; /* frames */
};

/* Cost that is already inside an outer activation of the node is not added again. */
static pk_error *add_frame(struct tree_loader *loader, struct frame frame, int64_t count)
{
    struct flow *flow = loader->flow;
    while (loader->stack.len > frame.depth)
        loader->nodes.at[flow->frames.at[loader->stack.at[--loader->stack.len]].node + 1].open--;
    frame.parent = frame.depth ? loader->stack.at[frame.depth - 1] : NO_NODE;
    struct graph_node *node = &flow->graph.nodes.at[frame.node];
    bool outermost = loader->nodes.at[frame.node + 1].open++ == 0;
    node->inclusive = amount_capped_sum(node->inclusive, outermost ? frame.total : 0);
    node->calls = count == UNKNOWN || !outermost ? node->calls : amount_capped_sum(amount_or_zero(node->calls), count);
    if (frame.depth)
        NEED(vec_push(&flow->graph.arcs, (struct graph_arc){flow->frames.at[frame.parent].node, frame.node, count,
                                                            outermost ? frame.total : UNKNOWN, .outermost = UNKNOWN}));
    NEED(vec_push(&loader->stack, (uint32_t)flow->frames.len) && vec_push(&flow->frames, frame));
    return NULL;
}

static pk_error *load_branches(pk_profile *profile, struct tree_loader *loader, enum tree_nodes nodes)
{
    struct flow *flow = loader->flow;
    AUTO(db_finalize) sqlite3_stmt *row = NULL;
    /* The time in no child is the parent's own here. */
    pk_error *error =
        db_prepare(profile->db, &row,
                   "SELECT id, kind, name, depth, total, count, item FROM branch WHERE part = %d AND kind != %u",
                   flow->part, strings_find(&flow->facts->strings, span_of("other")));
    while (db_next(row, &error)) {
        struct tree_node key = {db_id(row, 1), db_id(row, 2),
                                .branch = nodes == NODE_FOR_EACH_BRANCH ? db_id(row, 0) : 0};
        uint32_t id = set_add(&loader->nodes, &key);
        const struct item *item = &flow->facts->items.at[flow->part == PART_LEAK_TREE ? db_id(row, 6) : 0];
        NEED(id);
        if (id > flow->graph.nodes.len)
            NEED(vec_push(&flow->graph.nodes, (struct graph_node){.calls = UNKNOWN, .item = db_id(row, 0)}) &&
                 vec_push(&flow->labels, (struct flow_label){key.name, item->file, item->object, .kind = key.kind}));
        TRY(add_frame(loader, (struct frame){.node = id - 1, .depth = db_id(row, 3), .total = db_amount(row, 4)},
                      db_amount(row, 5)));
    }
    return error;
}

/* With threads, children can exceed their parent. They are scaled down to it, so that totals survive. */
static pk_error *share_out(struct flow *flow)
{
    struct frame *frames = flow->frames.at;
    struct dealer *dealers = arena_array(&flow->graph.scratch, flow->frames.len, struct dealer);
    NEED(dealers);
    for (size_t i = 0; i < flow->frames.len; i++)
        if (frames[i].parent != NO_NODE)
            dealers[frames[i].parent].weight = amount_capped_sum(dealers[frames[i].parent].weight, frames[i].total);
    for (size_t i = 0; i < flow->frames.len; i++) {
        int64_t stated = frames[i].total;
        if (frames[i].parent != NO_NODE)
            frames[i].total = deal(&dealers[frames[i].parent], stated);
        dealers[i] = (struct dealer){frames[i].total, amount_max(dealers[i].weight, stated)};
    }
    for (size_t i = 0; i < flow->frames.len; i++)
        flow->graph.nodes.at[frames[i].node].self += frames[i].self = dealers[i].amount;
    return NULL;
}

static pk_error *load_tree(pk_profile *profile, const pk_options *options, struct flow *flow, enum tree_nodes nodes)
{
    struct tree_loader loader = {.flow = flow};
    TRY(profile_derive(profile, flow->part, options));
    TRY(profile_basis_of(profile, flow->part, &flow->basis));
    flow->graph.total = flow->basis.total;
    pk_error *error = load_branches(profile, &loader, nodes);
    set_free(&loader.nodes);
    vec_free(&loader.stack);
    TRY(error);
    TRY(share_out(flow));
    return callgraph_merge_arcs(&flow->graph);
}

static pk_error *explain_stackless(pk_profile *profile, const pk_options *options)
{
    int64_t branch;
    TRY(db_value(profile->db, &branch, "SELECT id FROM branch WHERE part = %d AND item = 0", PART_LEAK_TREE));
    if (branch != UNKNOWN)
        note(options, NO_STACK " holds bytes that only the leak summary reports; run Valgrind with --leak-check=full "
                               "--show-leak-kinds=definite,indirect,possible to see where they come from");
    return NULL;
}

pk_error *flow_load(pk_profile *profile, const char *command, const pk_options *options, enum tree_nodes nodes,
                    struct flow *flow)
{
    const struct need *need;
    flow->facts = &profile->builder.facts;
    unsigned families = flow->facts->families;
    families = families & FAMILY_PROFILE ? FAMILY_PROFILE : families & FAMILY_BUILD ? FAMILY_BUILD : FAMILY_MEMCHECK;
    flow->part = families == FAMILY_PROFILE ? PART_FUNCTIONS : families == FAMILY_BUILD ? PART_BUILD : PART_LEAK_TREE;
    TRY(need_of(command, &need));
    TRY(profile_require(profile, need, options));
    facts_name_inputs(flow->facts, families, &flow->inputs);
    text_string(&flow->inputs);
    NEED(!flow->inputs.failed);
    TRY(flow->part == PART_FUNCTIONS
            ? load_calls(profile, options, flow)
            : load_tree(profile, options, flow, flow->part == PART_LEAK_TREE ? NODE_FOR_EACH_ITEM : nodes));
    if (flow->part == PART_LEAK_TREE)
        TRY(explain_stackless(profile, options));
    if (flow->graph.nodes.len)
        return NULL;
    return errorf(PK_ERROR_INPUT, "%s: %s; profkit %s shows what it has", flow->inputs.at,
                  flow->part == PART_LEAK_TREE ? "no bytes leaked, so there are no allocation stacks"
                                               : "it holds no cost that nests",
                  flow->part == PART_LEAK_TREE ? "memcheck" : "info");
}

pk_error *flow_stacks(struct flow *flow, const pk_options *options, double least_branch)
{
    if (flow->part != PART_FUNCTIONS)
        return NULL;
    for (size_t i = 0; i < flow->graph.nodes.len; i++)
        if (flow->graph.nodes.at[i].self < 0)
            return errorf(PK_ERROR_INPUT,
                          "%s: some of its costs are negative, which stacks cannot hold; pick another "
                          "--metric, or export --to callgrind",
                          flow->inputs.at);
    note(options,
         "the stacks are inferred from caller and callee pairs, so a path may not have run as shown; a branch "
         "under %g%% is charged to its parent",
         100 * least_branch);
    return callgraph_stacks(&flow->graph, least_branch, &flow->frames);
}

const char *flow_raw_unit(const struct flow *flow)
{
    struct span unit = flow_text(flow, flow->basis.unit);
    return span_among(unit, "seconds ms") ? "nanoseconds" : flow->basis.scale > 1 ? "billionths" : unit.at;
}

/* Under --rate, a stored run's amounts are nanoseconds at the rate that it stated. */
int64_t flow_raw(const struct flow *flow, int64_t amount)
{
    if (!span_is(flow_text(flow, flow->basis.unit), "seconds") || flow->basis.scale == SECOND || flow->basis.scale == 1)
        return amount;
    __int128_t scaled = (__int128_t)amount * SECOND / flow->basis.scale;
    return scaled > INT64_MAX ? INT64_MAX : (int64_t)scaled;
}

void flow_free(struct flow *flow)
{
    callgraph_free(&flow->graph);
    vec_free(&flow->labels);
    vec_free(&flow->frames);
    text_free(&flow->inputs);
}
