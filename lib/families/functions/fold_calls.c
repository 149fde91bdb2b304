/* From the functions and arcs that a profile names to those that the user sees. */
#include "families/functions/fold_calls.h"

#include "families/functions/inlined_lines.h"

struct folder {
    const struct facts *facts;
    const pk_options *options;
    struct solved *solved;
    uint32_t input_flags;
    uint32_t *same_as;  /* by item */
    uint32_t *shown_by; /* by item: the node that has its name, plus 1 */
    bool joins;         /* some node stands for several items, so their arcs must be merged */
};

static bool is_function(const struct facts *facts, uint32_t item)
{
    return facts->items.at[item].kind == ITEM_FUNCTION;
}

/* Two things are settled by name alone. Cachegrind gives inlined code a function of its own in each file: these join
 * the costliest, by the first event so that a function is the same under each. And a callee that was never defined,
 * because its producer named the wrong file or object or none, is the defined function of that name, if there is just
 * one. */
static pk_error *bind_names(struct folder *folder)
{
    const struct facts *facts = folder->facts;
    struct definition {
        uint32_t item, count;
    } *definitions = arena_array(&folder->solved->arena, facts->strings.texts.len, struct definition);
    TRY_ALLOC(definitions);
    struct event first;
    TRY(event_default(facts, &first));
    FOR_IDS (id, facts->items) {
        const struct item *item = &facts->items.at[id];
        struct definition *definition = &definitions[item->name];
        if (!is_function(facts, id) || !(item->flags & ITEM_DEFINED))
            continue;
        if (!definition->item || !(item->flags & facts->items.at[definition->item].flags & ITEM_BY_NAME))
            *definition = (struct definition){.item = id, .count = definition->count + 1};
        else if (event_amount(&first, &facts->self, id) > event_amount(&first, &facts->self, definition->item))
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
    return folder->solved->separates_recursion && !(folder->facts->items.at[item].flags & ITEM_RECURSIVE);
}

/* Gives an item its node, making that on first use. */
static pk_error *place(struct folder *folder, uint32_t id)
{
    const struct item *items = folder->facts->items.at;
    struct callgraph *graph = &folder->solved->graph;
    uint32_t *node_of = folder->solved->node_of, shown = folder->same_as[id];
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
    struct callgraph *graph = &folder->solved->graph;
    const uint32_t *node_of = folder->solved->node_of;
    bool without_cost = folder->input_flags & INPUT_ARCS_WITHOUT_COST;
    TRY_ALLOC(vec_reserve(&graph->arcs, facts->arcs.len));
    FOR_IDS (id, facts->arcs) {
        const struct arc *fact = &facts->arcs.at[id];
        TRY(node_of[fact->caller] == NO_NODE ? place(folder, fact->caller) : NULL);
        TRY(node_of[fact->callee] == NO_NODE ? place(folder, fact->callee) : NULL);
        if (node_of[fact->caller] == NO_NODE || node_of[fact->callee] == NO_NODE)
            continue;
        int64_t cost = event_amount(&folder->solved->event, &facts->arc_costs, id);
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
    struct callgraph *graph = &folder->solved->graph;
    FOR_IDS (id, facts->items) {
        int64_t self = event_amount(&folder->solved->event, &facts->self, id);
        if (is_function(facts, id) && (self || amount_at(&facts->self, METRIC_STATED_CALLS, id)))
            TRY(place(folder, id));
        if (folder->solved->node_of[id] == NO_NODE)
            continue;
        struct graph_node *node = &graph->nodes.at[folder->solved->node_of[id]];
        if (!amount_add(&node->self, self) || !amount_add(&graph->total, self))
            return error_overflow();
        if (is_outermost(folder, id))
            node->inclusive = amount_capped_sum(node->inclusive, self);
        if ((folder->input_flags & INPUT_ARCS_WITHOUT_COST) || (facts->items.at[id].flags & ITEM_NO_INCLUSIVE))
            take_stated(folder, id, node);
    }
    return NULL;
}

static void mark_unknowns(const struct folder *folder)
{
    struct callgraph *graph = &folder->solved->graph;
    for (struct graph_node *node = graph->nodes.at; node != graph->nodes.at + graph->nodes.len; node++) {
        /* gmon.out does not see calls from outside the binary, so it cannot tell "never called". */
        if ((folder->input_flags & INPUT_UNCOUNTED) ||
            ((folder->input_flags & INPUT_ARCS_WITHOUT_COST) && !node->calls))
            node->calls = UNKNOWN;
        if (!graph->arcs.len && !(node->flags & NODE_GIVEN))
            node->flags |= COST_ESTIMATED; /* with no calls recorded, self cost is only a lower bound */
    }
}

/* Valgrind knows some stubs of a linkage table only by their address, and puts them in no object. One that leads into
 * a hidden library goes with it, or it would keep the library's cost from the caller. */
static void hide_stubs(struct solved *solved)
{
    struct callgraph *graph = &solved->graph;
    for (const struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++) {
        const struct item *caller = solved_item(solved, arc->caller), *callee = solved_item(solved, arc->callee);
        if (!caller->object && !caller->file && span_starts(solved_name(solved, arc->caller), "0x") &&
            matcher_matches(&solved->hiding.objects, callee->object))
            graph->nodes.at[arc->caller].flags |= NODE_HIDDEN;
    }
}

static pk_error *hide_functions(struct solved *solved)
{
    struct callgraph *graph = &solved->graph;
    for (uint32_t node = 0; node < graph->nodes.len; node++)
        if (hiding_hides(&solved->hiding, solved_item(solved, node)))
            graph->nodes.at[node].flags |= NODE_HIDDEN;
    hide_stubs(solved);
    if (solved->only_for_lines && solved->options->hide_file)
        TRY(split_inlined_lines(solved));
    TRY(callgraph_hide(graph, &solved->hidden));
    int64_t orphaned = solved->hidden.orphaned;
    TRY_ALLOC(!orphaned ||
              vec_push(&graph->nodes, (struct graph_node){.self = orphaned, .inclusive = orphaned, .calls = UNKNOWN}));
    return NULL;
}

bool arcs_lack_costs(const struct facts *facts, const struct event *event)
{
    bool reach_cost = false;
    if (facts_input_flags(facts, CONTENT_PROFILE) & INPUT_ARCS_WITHOUT_COST)
        return true;
    FOR_IDS (id, facts->arcs) {
        if (event_amount(event, &facts->arc_costs, id))
            return false;
        reach_cost |= event_amount(event, &facts->self, facts->arcs.at[id].callee) != 0;
    }
    return reach_cost;
}

pk_error *fold_calls(struct solved *solved)
{
    const struct facts *facts = solved->facts;
    struct folder folder = {.facts = facts,
                            .options = solved->options,
                            .solved = solved,
                            .input_flags = facts_input_flags(facts, CONTENT_PROFILE)};
    folder.same_as = arena_array(&solved->arena, facts->items.len, uint32_t);
    folder.shown_by = arena_array(&solved->arena, facts->items.len, uint32_t);
    TRY_ALLOC(folder.same_as && folder.shown_by && vec_reserve(&solved->graph.nodes, facts->items.len));
    TRY(bind_names(&folder));
    solved->estimates_arcs = arcs_lack_costs(facts, &solved->event);
    solved->separates_recursion = !solved->estimates_arcs && recursion_is_separated(&folder);
    TRY(fold_arcs(&folder));
    TRY(fold_selves(&folder));
    TRY(callgraph_solve(&solved->graph, solved->estimates_arcs ? ARCS_COUNTED : ARCS_MEASURED));
    mark_unknowns(&folder);
    return hiding_is_asked(solved->options) ? hide_functions(solved) : NULL;
}
