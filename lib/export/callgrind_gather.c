/* From a flow to the functions, lines and calls of Callgrind's format. */
#include "export/callgrind_gather.h"

#include "model/stacks.h"

struct gatherer {
    struct exported_profile *exported;
    struct flow *flow;
    uint32_t position;
    uint32_t *functions; /* by twice the node, plus 1 for its inner activations */
};

/* Of a function's contexts, only whether it is recursive is kept. */
static void fold_context(const struct facts *facts, struct exported_function *function)
{
    const struct item *item = &facts->items.at[function->item];
    if (!item->base)
        return;
    function->item = item->base;
    function->is_inner = (item->flags & ITEM_RECURSIVE) != 0;
    function->label.name = facts->items.at[item->base].name;
}

/* 0 if memory ran out. */
static uint32_t function_of(const struct gatherer *gatherer, uint32_t node, bool is_inner)
{
    const struct flow *flow = gatherer->flow;
    uint32_t *id = &gatherer->functions[2 * (size_t)node + is_inner];
    if (*id)
        return *id;
    struct exported_function function = {
        .item = flow->graph.nodes.at[node].item, .is_inner = is_inner, .label = flow->labels.at[node]};
    if (flow->infers_stacks && gatherer->exported->folds_contexts)
        fold_context(flow->facts, &function);
    gatherer->exported->has_inner |= function.is_inner;
    return *id = set_add(&gatherer->exported->functions, &function);
}

/* Calls are the same under every metric, so they count once. */
static pk_error *add_cost(const struct gatherer *gatherer, struct exported_cost cost, int64_t amount)
{
    struct exported_profile *exported = gatherer->exported;
    TRY_ALLOC(cost.function);
    int64_t calls = gatherer->position ? 0 : amount_or_zero(cost.calls);
    cost.calls = 0;
    cost.file = cost.file == exported->functions.at[cost.function].label.file ? 0 : cost.file;
    uint32_t id = set_add(&exported->costs, &cost);
    TRY_ALLOC(id);
    exported->costs.at[id].calls = amount_capped_sum(exported->costs.at[id].calls, calls);
    return export_add(&exported->amounts, gatherer->position, id, flow_raw(gatherer->flow, amount));
}

/* As in Valgrind's own files, a recursion's inner activations are another function. So the cost of the calls to a
 * function is its inclusive cost. */
static pk_error *add_stack(const struct gatherer *gatherer, uint32_t id, uint32_t *last_stacks)
{
    const struct flow *flow = gatherer->flow;
    const struct flow_stack *stack = &flow->stacks.at[id];
    struct exported_cost cost = {0};
    for (uint32_t i = stack->depth; i--;) {
        const struct flow_place *place = &flow->places.at[flow->stack_places.at[stack->first + i]];
        cost.callee = function_of(gatherer, place->node, last_stacks[place->node] == id + 1);
        last_stacks[place->node] = id + 1;
        TRY_ALLOC(cost.callee);
        if (cost.function)
            TRY(add_cost(gatherer, cost, stack->total));
        cost = (struct exported_cost){.function = cost.callee, .file = place->file, .line = place->line};
    }
    gatherer->exported->lacks_callers |= stack->extent == STACK_NO_CALLERS;
    return add_cost(gatherer, cost, stack->total);
}

static pk_error *add_stacks(const struct gatherer *gatherer)
{
    struct flow *flow = gatherer->flow;
    uint32_t *last_stacks = arena_array(&flow->graph.scratch, flow->graph.nodes.len, uint32_t);
    TRY_ALLOC(last_stacks);
    for (uint32_t id = 0; id < flow->stacks.len; id++)
        TRY(add_stack(gatherer, id, last_stacks));
    gatherer->exported->uncounted = true;
    return NULL;
}

/* What a function costs beyond its lines is on line 0. */
static pk_error *add_lines(const struct gatherer *gatherer)
{
    struct flow *flow = gatherer->flow;
    int64_t *placed = arena_array(&flow->graph.scratch, flow->graph.nodes.len, int64_t);
    TRY_ALLOC(placed);
    for (uint32_t node = 0; node < flow->graph.nodes.len; node++)
        TRY_ALLOC(function_of(gatherer, node, false));
    for (size_t i = 0; i < flow->lines.len; i++) {
        const struct flow_line *line = &flow->lines.at[i];
        struct exported_cost cost = {
            .function = function_of(gatherer, line->node, false), .file = line->file, .line = line->line};
        placed[line->node] = amount_capped_sum(placed[line->node], line->self);
        TRY(line->self ? add_cost(gatherer, cost, line->self) : NULL);
    }
    for (uint32_t node = 0; node < flow->graph.nodes.len; node++) {
        int64_t rest = amount_capped_sum(flow->graph.nodes.at[node].self, -placed[node]);
        TRY(rest ? add_cost(gatherer, (struct exported_cost){.function = function_of(gatherer, node, false)}, rest)
                 : NULL);
    }
    return NULL;
}

/* What an arc's lines state of it. */
struct arc_sites {
    uint32_t caller, callee;
    int64_t cost, calls;
    struct apportioner rest; /* the arc's cost beyond that, by calls */
};

typedef SET(struct arc_sites, 2) arc_site_set;

static pk_error *add_call(const struct gatherer *gatherer, const struct flow_site *site, int64_t amount)
{
    struct exported_cost cost = {
        .function = function_of(gatherer, site->caller, false),
        .file = site->file,
        .line = site->line,
        .callee = function_of(gatherer, site->callee, false),
        .calls = site->calls,
    };
    return add_cost(gatherer, cost, amount);
}

static pk_error *sum_sites(const struct flow *flow, arc_site_set *sums)
{
    for (size_t i = 0; i < flow->sites.len; i++) {
        const struct flow_site *site = &flow->sites.at[i];
        uint32_t id = set_add(sums, (&(struct arc_sites){.caller = site->caller, .callee = site->callee}));
        TRY_ALLOC(id);
        struct arc_sites *sum = &sums->at[id];
        sum->cost = amount_capped_sum(sum->cost, amount_or_zero(site->cost));
        sum->calls = amount_capped_sum(sum->calls, amount_or_zero(site->calls));
        sum->rest.weight = amount_capped_sum(sum->rest.weight, site->cost == UNKNOWN ? amount_max(site->calls, 1) : 0);
    }
    return NULL;
}

/* Within a cycle, an arc has the bound on its cost, which is what the format's figure means there. Calls that no line
 * makes are on line 0. */
static pk_error *add_calls(const struct gatherer *gatherer)
{
    const struct flow *flow = gatherer->flow;
    AUTO(set_free) arc_site_set sums = {0};
    TRY(sum_sites(flow, &sums));
    for (size_t i = 0; i < flow->graph.arcs.len; i++) {
        const struct graph_arc *arc = &flow->graph.arcs.at[i];
        uint32_t id = set_find(&sums, (&(struct arc_sites){.caller = arc->caller, .callee = arc->callee}));
        struct arc_sites sum = id ? sums.at[id] : (struct arc_sites){0};
        struct flow_site site = {
            .caller = arc->caller, .callee = arc->callee, .calls = amount_or_zero(arc->calls) - sum.calls};
        int64_t rest = amount_capped_sum(amount_or_zero(arc_weight(arc)), -sum.cost);
        gatherer->exported->uncounted |= arc->calls == UNKNOWN && !(arc->flags & ARC_BRIDGE);
        gatherer->exported->estimated |= (arc->flags & COST_ESTIMATED) != 0;
        if (!id || site.calls > 0 || (rest > 0 && !sum.rest.weight))
            TRY(add_call(gatherer, &site, id ? amount_max(rest, 0) : rest));
        else
            sums.at[id].rest.amount = amount_max(rest, 0);
    }
    for (size_t i = 0; i < flow->sites.len; i++) {
        const struct flow_site *site = &flow->sites.at[i];
        struct arc_sites *sum =
            &sums.at[set_find(&sums, (&(struct arc_sites){.caller = site->caller, .callee = site->callee}))];
        TRY(add_call(gatherer, site,
                     site->cost == UNKNOWN ? apportion(&sum->rest, amount_max(site->calls, 1)) : site->cost));
    }
    return NULL;
}

pk_error *callgrind_gather(void *exported, struct flow *flow, const pk_options *options, uint32_t position)
{
    (void)options;
    struct gatherer gatherer = {
        .exported = exported,
        .flow = flow,
        .position = position,
        .functions = arena_array(&flow->graph.scratch, 2 * flow->graph.nodes.len, uint32_t),
    };
    struct exported_event event = {
        .name = flow->basis.metric, .unit = export_unit(flow), .is_sampled = flow->measured_stacks};
    TRY_ALLOC(gatherer.functions && vec_push(&gatherer.exported->events, event));
    gatherer.exported->facts = flow->facts;
    if (!position)
        text_printable(&gatherer.exported->inputs, text_span(&flow->inputs));
    if (flow->measured_stacks)
        return add_stacks(&gatherer);
    TRY(add_lines(&gatherer));
    return add_calls(&gatherer);
}
