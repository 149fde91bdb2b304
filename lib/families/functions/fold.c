/* From the functions and arcs that a profile names to those that the user sees. */
#include "base/pattern.h"
#include "families/functions/functions.h"

struct folder {
    const struct facts *facts;
    const pk_options *options;
    uint32_t metric, input_flags;
    struct folded *folded;
    uint32_t *same_as;  /* by item */
    uint32_t *shown_by; /* by item: the node that has its name, plus 1 */
    bool joins;         /* some node stands for several items, so their arcs must be merged */
    bool separated;     /* a name without a recursion level is never on the stack twice */
};

static bool is_function(const struct facts *facts, uint32_t item)
{
    return facts->items.at[item].kind == ITEM_FUNCTION;
}

/* Two things are settled by name alone. Cachegrind gives inlined code a function of its own in each file: these join
 * the costliest. And a callee that was never defined, because its producer named the wrong file or object or none, is
 * the defined function of that name, if there is just one. */
static pk_error *bind_names(struct folder *folder)
{
    const struct facts *facts = folder->facts;
    struct definition {
        uint32_t item, count;
    } *definitions = arena_array(&folder->folded->arena, facts->strings.texts.len, struct definition);
    TRY_ALLOC(definitions);
    FOR_IDS (id, facts->items) {
        const struct item *item = &facts->items.at[id];
        struct definition *definition = &definitions[item->name];
        if (!is_function(facts, id) || !(item->flags & ITEM_DEFINED))
            continue;
        if (!definition->item || !(item->flags & facts->items.at[definition->item].flags & ITEM_BY_NAME))
            *definition = (struct definition){id, definition->count + 1};
        else if (amount_at(&facts->self, folder->metric, id) >
                 amount_at(&facts->self, folder->metric, definition->item))
            definition->item = id;
    }
    FOR_IDS (id, facts->items) {
        const struct item *item = &facts->items.at[id];
        bool by_name = (item->flags & ITEM_BY_NAME) || !(item->flags & ITEM_DEFINED);
        folder->same_as[id] = by_name && definitions[item->name].count == 1 ? definitions[item->name].item : id;
    }
    return NULL;
}

static bool recursion_is_separated(const struct folder *folder)
{
    const struct facts *facts = folder->facts;
    FOR_IDS (id, facts->inputs)
        if ((facts->inputs.at[id].contents & CONTENT_PROFILE) && !(facts->inputs.at[id].flags & INPUT_CONTEXTS))
            return false;
    FOR_IDS (id, facts->arcs) {
        const struct arc *arc = &facts->arcs.at[id];
        if (arc->caller == arc->callee && !(facts->items.at[arc->caller].flags & ITEM_RECURSIVE))
            return false;
    }
    FOR_IDS (id, facts->items)
        if (facts->items.at[id].flags & ITEM_RECURSIVE)
            return true;
    return false;
}

static bool is_outermost(const struct folder *folder, uint32_t item)
{
    return folder->separated && !(folder->facts->items.at[item].flags & ITEM_RECURSIVE);
}

/* Gives an item its node, making that on first use. */
static pk_error *place(struct folder *folder, uint32_t id)
{
    const struct item *items = folder->facts->items.at;
    struct callgraph *graph = &folder->folded->graph;
    uint32_t *node_of = folder->folded->node_of, shown = folder->same_as[id];
    if (node_of[id] != NO_NODE || (folder->options->no_overhead && (items[id].flags & ITEM_OVERHEAD)))
        return NULL;
    uint32_t flags = items[shown].flags;
    if (items[shown].base && !folder->options->keep_contexts)
        shown = items[shown].base;
    folder->joins |= folder->shown_by[shown] != 0;
    if (!folder->shown_by[shown]) {
        TRY_ALLOC(vec_push(&graph->nodes, (struct graph_node){.item = shown, .flags = NODE_UNMEASURED}));
        folder->shown_by[shown] = (uint32_t)graph->nodes.len;
    }
    struct graph_node *node = &graph->nodes.at[node_of[id] = folder->shown_by[shown] - 1];
    if (flags & ITEM_DEFINED)
        node->flags &= ~(uint32_t)NODE_UNMEASURED;
    if (is_outermost(folder, id) && (flags & ITEM_DEFINED))
        node->flags |= NODE_GIVEN;
    return NULL;
}

static pk_error *fold_arcs(struct folder *folder)
{
    const struct facts *facts = folder->facts;
    struct callgraph *graph = &folder->folded->graph;
    const uint32_t *node_of = folder->folded->node_of;
    bool without_cost = folder->input_flags & INPUT_ARCS_WITHOUT_COST;
    TRY_ALLOC(vec_reserve(&graph->arcs, facts->arcs.len));
    FOR_IDS (id, facts->arcs) {
        const struct arc *fact = &facts->arcs.at[id];
        TRY(node_of[fact->caller] == NO_NODE ? place(folder, fact->caller) : NULL);
        TRY(node_of[fact->callee] == NO_NODE ? place(folder, fact->callee) : NULL);
        if (node_of[fact->caller] == NO_NODE || node_of[fact->callee] == NO_NODE)
            continue;
        int64_t cost = amount_at(&facts->arc_costs, folder->metric, id);
        struct graph_arc arc = {.caller = node_of[fact->caller],
                                .callee = node_of[fact->callee],
                                .calls = fact->calls,
                                .cost = cost,
                                .outermost = is_outermost(folder, fact->callee) ? cost : UNKNOWN,
                                .flags = folder->input_flags & INPUT_ESTIMATED ? COST_ESTIMATED : 0};
        struct graph_node *caller = &graph->nodes.at[arc.caller], *callee = &graph->nodes.at[arc.callee];
        if (is_outermost(folder, fact->caller))
            caller->inclusive = amount_capped_sum(caller->inclusive, cost);
        if (!(without_cost && caller == callee) && !amount_add(&callee->calls, arc.calls))
            return error_overflow();
        if (folder->input_flags & INPUT_UNCOUNTED)
            arc.calls = UNKNOWN;
        graph->arcs.at[graph->arcs.len++] = arc;
    }
    return folder->joins ? callgraph_merge_arcs(graph) : NULL;
}

static void take_stated(const struct folder *folder, uint32_t item, struct graph_node *node)
{
    const struct facts *facts = folder->facts;
    uint32_t flags = facts->items.at[item].flags;
    int64_t calls = amount_at(&facts->self, METRIC_STATED_CALLS, item);
    node->calls = calls ? calls : node->calls;
    if (flags & (ITEM_STATED | ITEM_NO_INCLUSIVE)) {
        int64_t children = amount_at(&facts->self, METRIC_STATED_CHILDREN, item);
        node->inclusive = flags & ITEM_NO_INCLUSIVE ? UNKNOWN : amount_capped_sum(node->self, children);
        node->flags |= NODE_GIVEN | (children ? COST_ESTIMATED : 0U);
    }
}

static pk_error *fold_selves(struct folder *folder)
{
    const struct facts *facts = folder->facts;
    struct callgraph *graph = &folder->folded->graph;
    FOR_IDS (id, facts->items) {
        int64_t self = amount_at(&facts->self, folder->metric, id);
        if (is_function(facts, id) && (self || amount_at(&facts->self, METRIC_STATED_CALLS, id)))
            TRY(place(folder, id));
        if (folder->folded->node_of[id] == NO_NODE)
            continue;
        struct graph_node *node = &graph->nodes.at[folder->folded->node_of[id]];
        if (!amount_add(&node->self, self) || !amount_add(&graph->total, self))
            return error_overflow();
        if (is_outermost(folder, id))
            node->inclusive = amount_capped_sum(node->inclusive, self);
        if (folder->input_flags & INPUT_ARCS_WITHOUT_COST)
            take_stated(folder, id, node);
    }
    return NULL;
}

static void mark_unknowns(const struct folder *folder)
{
    struct callgraph *graph = &folder->folded->graph;
    for (struct graph_node *node = graph->nodes.at; node != graph->nodes.at + graph->nodes.len; node++) {
        /* gmon.out does not see calls from outside the binary, so it cannot tell "never called". */
        if ((folder->input_flags & INPUT_UNCOUNTED) ||
            ((folder->input_flags & INPUT_ARCS_WITHOUT_COST) && !node->calls))
            node->calls = UNKNOWN;
        if (!graph->arcs.len && !(node->flags & NODE_GIVEN))
            node->flags |= COST_ESTIMATED; /* with no calls recorded, self cost is only a lower bound */
    }
}

static pk_error *hide_functions(const struct deriving *deriving, struct callgraph *graph)
{
    const struct facts *facts = deriving->facts;
    AUTO(pattern_free) struct pattern hide = {0};
    TRY(pattern_compile(&hide, "--hide", deriving->options->hide));
    for (struct graph_node *node = graph->nodes.at; node != graph->nodes.at + graph->nodes.len; node++)
        if (pattern_matches(&hide, facts_text(facts, facts->items.at[node->item].name).at))
            node->flags |= NODE_HIDDEN;
    struct hidden_costs hidden = {0};
    pk_error *error = callgraph_hide(graph, &hidden);
    vec_free(&hidden.charges);
    TRY(error);
    int64_t orphaned = hidden.orphaned;
    TRY_ALLOC(!orphaned || vec_push(&graph->nodes, (struct graph_node){orphaned, orphaned, .calls = UNKNOWN}));
    return NULL;
}

pk_error *fold_functions(const struct deriving *deriving, uint32_t metric, struct folded *folded)
{
    const struct facts *facts = deriving->facts;
    struct folder folder = {facts, deriving->options, metric, facts_input_flags(facts, CONTENT_PROFILE),
                            .folded = folded};
    folder.same_as = arena_array(&folded->arena, facts->items.len, uint32_t);
    folded->node_of = arena_array(&folded->arena, facts->items.len, uint32_t);
    folder.shown_by = arena_array(&folded->arena, facts->items.len, uint32_t);
    TRY_ALLOC(!folded->arena.failed && vec_reserve(&folded->graph.nodes, facts->items.len));
    memset(folded->node_of, 0xFF, facts->items.len * sizeof(uint32_t));
    TRY(bind_names(&folder));
    folder.separated = recursion_is_separated(&folder);
    TRY(fold_arcs(&folder));
    TRY(fold_selves(&folder));
    TRY(callgraph_solve(&folded->graph, folder.input_flags & INPUT_ARCS_WITHOUT_COST ? ARCS_COUNTED : ARCS_MEASURED));
    mark_unknowns(&folder);
    return deriving->options->hide ? hide_functions(deriving, &folded->graph) : NULL;
}

void folded_free(struct folded *folded)
{
    callgraph_free(&folded->graph);
    arena_free(&folded->arena);
}
