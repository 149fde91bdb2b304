#include "export/flow.h"

#include <assert.h>
#include <inttypes.h>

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
    if (frame.depth) {
        struct graph_arc arc = {
            .caller = flow->frames.at[frame.parent].node,
            .callee = frame.node,
            .calls = count,
            .cost = outermost ? frame.total : UNKNOWN,
            .outermost = UNKNOWN,
        };
        TRY_ALLOC(vec_push(&flow->graph.arcs, arc));
    }
    TRY_ALLOC(vec_push(&loader->stack, (uint32_t)flow->frames.len) && vec_push(&flow->frames, frame));
    return NULL;
}

static pk_error *load_branches(pk_profile *profile, struct tree_loader *loader, unsigned part)
{
    struct flow *flow = loader->flow;
    bool by_branch = flow->style.is_tree && flow->nodes == NODE_FOR_EACH_BRANCH;
    AUTO(db_finalize) sqlite3_stmt *row = NULL;
    /* The time in no child is the parent's own here. */
    pk_error *error =
        db_prepare(profile->db, &row,
                   "SELECT id, kind, name, depth, total, count, item FROM branch WHERE part = %u AND kind != %u", part,
                   strings_find(&flow->facts->strings, span_of("other")));
    while (db_next(row, &error)) {
        struct tree_node key = {.kind = db_id(row, 1), .name = db_id(row, 2), .branch = by_branch ? db_id(row, 0) : 0};
        uint32_t id = set_add(&loader->nodes, &key);
        const struct item *item = &flow->facts->items.at[flow->style.names_code ? db_id(row, 6) : 0];
        TRY_ALLOC(id);
        if (id > flow->graph.nodes.len)
            TRY_ALLOC(vec_push(&flow->graph.nodes, (struct graph_node){.calls = UNKNOWN, .item = db_id(row, 0)}) &&
                      vec_push(&flow->labels,
                               (struct flow_label){
                                   .name = key.name, .file = item->file, .object = item->object, .kind = key.kind}));
        TRY(add_frame(loader, (struct frame){.node = id - 1, .depth = db_id(row, 3), .total = db_amount(row, 4)},
                      db_amount(row, 5)));
    }
    return error;
}

/* With threads, children can exceed their parent. They are scaled down to it, so that totals survive. */
static pk_error *share_out(struct flow *flow)
{
    struct frame *frames = flow->frames.at;
    struct apportioner *apportioners = arena_array(&flow->graph.scratch, flow->frames.len, struct apportioner);
    TRY_ALLOC(apportioners);
    for (size_t i = 0; i < flow->frames.len; i++)
        if (frames[i].parent != NO_NODE)
            apportioners[frames[i].parent].weight =
                amount_capped_sum(apportioners[frames[i].parent].weight, frames[i].total);
    for (size_t i = 0; i < flow->frames.len; i++) {
        int64_t stated = frames[i].total;
        if (frames[i].parent != NO_NODE)
            frames[i].total = apportion(&apportioners[frames[i].parent], stated);
        apportioners[i] =
            (struct apportioner){.amount = frames[i].total, .weight = amount_max(apportioners[i].weight, stated)};
    }
    for (size_t i = 0; i < flow->frames.len; i++)
        flow->graph.nodes.at[frames[i].node].self += frames[i].self = apportioners[i].amount;
    return NULL;
}

pk_error *flow_from_tree(pk_profile *profile, const struct family *family, unsigned part, const pk_options *options,
                         struct flow *flow)
{
    struct tree_loader loader = {.flow = flow};
    TRY(profile_derive(profile, family, part, options));
    TRY(profile_basis_of(profile, part, &flow->basis));
    flow->graph.total = flow->basis.total;
    pk_error *error = load_branches(profile, &loader, part);
    set_free(&loader.nodes);
    vec_free(&loader.stack);
    TRY(error);
    TRY(share_out(flow));
    return callgraph_merge_arcs(&flow->graph);
}

const struct family *flow_family(const pk_profile *profile)
{
    FOR_FAMILIES (family, profile->catalog)
        if (family->load_flow && (family->contents & profile_facts(profile)->contents))
            return family;
    return NULL;
}

pk_error *flow_load_any(pk_profile *profile, const pk_options *options, struct flow *flow)
{
    flow->builder = &profile->builder;
    flow->facts = profile_facts(profile);
    TRY(profile_require(profile, flow_requirement(profile->catalog), options));
    const struct family *family = flow_family(profile);
    assert(family);
    facts_name_inputs(flow->facts, family->contents, &flow->inputs);
    text_string(&flow->inputs);
    TRY_ALLOC(!flow->inputs.failed);
    return family->load_flow(profile, options, flow);
}

pk_error *flow_load(pk_profile *profile, const pk_options *options, struct flow *flow)
{
    TRY(flow_load_any(profile, options, flow));
    if (flow->graph.nodes.len)
        return NULL;
    return errorf(PK_ERROR_INPUT, "%s: it holds no cost that nests; profkit info shows what it has", flow->inputs.at);
}

bool flow_has_negative_costs(const struct flow *flow)
{
    for (size_t i = 0; i < flow->graph.nodes.len; i++)
        if (flow->graph.nodes.at[i].self < 0)
            return true;
    for (size_t i = 0; i < flow->frames.len; i++)
        if (flow->frames.at[i].self < 0)
            return true;
    return false;
}

static pk_error *label_cycles(struct flow *flow)
{
    AUTO(text_free) struct text name = {0};
    while (flow->labels.len < flow->graph.nodes.len) {
        name.len = 0;
        text_printf(&name, "[cycle %" PRIu32 "]", flow->graph.nodes.at[flow->labels.len].cycle);
        TRY_ALLOC(!name.failed);
        TRY_ALLOC(vec_push(&flow->labels, (struct flow_label){.name = builder_text(flow->builder, text_span(&name))}));
    }
    return builder_check(flow->builder);
}

pk_error *flow_stacks(struct flow *flow, const pk_options *options, double least_branch)
{
    if (flow_has_negative_costs(flow))
        return errorf(PK_ERROR_INPUT,
                      "%s: some of its costs are negative, which stacks cannot hold; pick another "
                      "--metric, or export --to callgrind",
                      flow->inputs.at);
    if (!flow->infers_stacks)
        return NULL;
    note(options,
         "the stacks are inferred from caller and callee pairs, so a path may not have run as shown; a branch "
         "under %g%% is charged to its parent",
         100 * least_branch);
    TRY(callgraph_stacks(&flow->graph, least_branch, &flow->frames));
    return label_cycles(flow);
}

double flow_share(const struct flow *flow, int64_t amount)
{
    int64_t total = flow->graph.total;
    return amount > 0 && total > 0 ? (double)amount_min(amount, total) / (double)total : 0;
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
    vec_free(&flow->metrics);
    vec_free(&flow->lines);
    vec_free(&flow->sites);
    vec_free(&flow->places);
    vec_free(&flow->stack_places);
    vec_free(&flow->stacks);
    text_free(&flow->inputs);
}
