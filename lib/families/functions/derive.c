/* The tables of a run-time profile: functions, calls and lines, for one metric. */
#include "families/functions/functions.h"

#include <assert.h>

static bool has_cost(const struct facts *facts, uint32_t metric)
{
    for (size_t i = 0; metric < facts->self.len && i < facts->self.at[metric].len; i++)
        if (facts->self.at[metric].at[i])
            return true;
    return false;
}

static pk_error *choose_metric(const struct deriving *deriving, uint32_t *metric)
{
    const struct facts *facts = deriving->facts;
    const char *wanted = deriving->options->metric;
    AUTO(vec_free) id_vec metrics = {0};
    AUTO(text_free) struct text names = {0};
    TRY(facts_metrics(facts, CONTENT_PROFILE, &metrics));
    for (size_t i = 0; i < metrics.len; i++) {
        *metric = metrics.at[i];
        struct span name = facts_text(facts, facts->metrics.at[*metric].name);
        if (wanted ? span_is(name, wanted) : has_cost(facts, *metric))
            return NULL;
        text_separate(&names, " ");
        text_add(&names, name);
    }
    *metric = metrics.len ? metrics.at[0] : METRIC_TIME;
    return wanted ? error_unknown("metric", wanted, text_string(&names)) : NULL;
}

static void note_inputs_without(const struct deriving *deriving, uint32_t metric)
{
    const struct facts *facts = deriving->facts;
    FOR_IDS (id, facts->inputs) {
        struct whole key = {id, .metric = metric};
        if ((facts->inputs.at[id].contents & CONTENT_PROFILE) && !set_find(&facts->wholes, &key)) {
            note(deriving->options, "%s does not record %s, so its costs are not in these figures; see profkit info",
                 facts_text(facts, facts->inputs.at[id].path).at, facts_text(facts, facts->metrics.at[metric].name).at);
            return;
        }
    }
}

/* --rate changes no amount, only how many of them make a second; so it works on a stored run too. */
static pk_error *profile_basis(const struct deriving *deriving, uint32_t id, int64_t total, struct basis *basis)
{
    const struct facts *facts = deriving->facts;
    const struct metric *metric = &facts->metrics.at[id];
    const struct input *first = facts_first_input(facts, CONTENT_PROFILE);
    *basis = (struct basis){total, metric->scale, metric->unit, metric->name, first->tick};
    FOR_IDS (other, facts->inputs)
        if ((facts->inputs.at[other].contents & CONTENT_PROFILE) && facts->inputs.at[other].tick != first->tick)
            basis->tick = 0;
    if (deriving->options->rate && id == METRIC_TIME) {
        if (!basis->tick || __builtin_mul_overflow(basis->tick, deriving->options->rate, &basis->scale))
            return errorf(PK_ERROR_INPUT, "--rate needs profiles that state one sampling rate; give the gmon.out files "
                                          "themselves, or import them again with --rate");
    }
    if (deriving->options->rate && id != METRIC_TIME)
        note(deriving->options, "--rate has no effect, since these costs are counted and not sampled");
    basis->tick = basis->tick ? basis->tick : UNKNOWN;
    return NULL;
}

static void note_sampling(const struct deriving *deriving, const struct callgraph *graph, struct basis basis)
{
    enum { ENOUGH_SAMPLES = 100 };
    int64_t samples = basis.tick == UNKNOWN ? ENOUGH_SAMPLES : amount_share(graph->total, 1, basis.tick);
    if (!(facts_input_flags(deriving->facts, CONTENT_PROFILE) & INPUT_HISTOGRAM))
        return;
    if (!graph->total)
        note(deriving->options, "no samples were taken, so only the calls are known; the program ran for too short a "
                                "time in its own code, so give it more work");
    else if (samples < ENOUGH_SAMPLES)
        note(deriving->options, "%d sample%s too few to rank by; run longer, or add up several runs", (int)samples,
             samples == 1 ? " is" : "s are");
    if (graph->largest_cycle > graph->total / 2)
        note(deriving->options,
             "a cycle holds %.0f%% of the time, and inclusive costs around it are unreliable, since "
             "they are estimated from call counts; Callgrind measures them (valgrind --tool=callgrind)",
             100 * (double)amount_min(graph->largest_cycle, graph->total) / (double)amount_max(graph->total, 1));
}

text_id node_name(const struct deriving *deriving, const struct graph_node *node)
{
    return node->item ? deriving->facts->items.at[node->item].name : builder_string(deriving->builder, "[hidden]");
}

static pk_error *write_functions(const struct deriving *deriving, const struct callgraph *graph)
{
    struct inserter rows = INSERTER(deriving, function);
    for (const struct graph_node *node = graph->nodes.at; node != graph->nodes.at + graph->nodes.len; node++) {
        const struct item *item = &deriving->facts->items.at[node->item];
        if (!(node->flags & NODE_HIDDEN))
            INSERT(&rows, function, .id = node->item, .name = node_name(deriving, node), .file = or_null(item->file),
                   .line = or_null(item->line), .object = or_null(item->object), .self = node->self,
                   .inclusive = node->inclusive, .calls = node->calls, .cycle = or_null(node->cycle),
                   .estimated = (node->flags & COST_ESTIMATED) != 0, .overhead = (item->flags & ITEM_OVERHEAD) != 0);
    }
    return inserter_finish(&rows);
}

static pk_error *write_calls(const struct deriving *deriving, const struct callgraph *graph)
{
    struct inserter rows = INSERTER(deriving, call);
    for (const struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++) {
        const struct graph_node *caller = &graph->nodes.at[arc->caller], *callee = &graph->nodes.at[arc->callee];
        INSERT(&rows, call, .caller_id = caller->item, .callee_id = callee->item, .caller = node_name(deriving, caller),
               .callee = node_name(deriving, callee), .calls = arc->calls, .cost = arc->cost,
               .estimated = (arc->flags & COST_ESTIMATED) != 0, .indirect = (arc->flags & ARC_BRIDGE) != 0);
    }
    return inserter_finish(&rows);
}

struct line_sum {
    uint32_t node;
    text_id file;
    uint32_t line;
    int64_t cost;
};

typedef SET(struct line_sum, 3) line_sums;

static pk_error *add_to_line(line_sums *sums, struct line_sum key, int64_t cost)
{
    uint32_t id = set_add(sums, &key);
    TRY_ALLOC(id);
    assert(sums->at);
    return amount_add(&sums->at[id].cost, cost) ? NULL : error_overflow();
}

/* What a function has beyond its lines, such as the cost of hidden callees, goes to no line. */
static pk_error *sum_lines(const struct facts *facts, uint32_t metric, struct folded *folded, line_sums *sums)
{
    const struct callgraph *graph = &folded->graph;
    int64_t *placed = arena_array(&folded->arena, graph->nodes.len, int64_t);
    TRY_ALLOC(placed);
    FOR_IDS (id, facts->lines) {
        const struct source_line *line = &facts->lines.at[id];
        int64_t cost = amount_at(&facts->line_costs, metric, id);
        uint32_t at = folded->node_of[line->item];
        if (!cost || at == NO_NODE || (graph->nodes.at[at].flags & NODE_HIDDEN))
            continue;
        placed[at] = amount_capped_sum(placed[at], cost);
        TRY(add_to_line(sums, (struct line_sum){at, line->file, .line = line->line}, cost));
    }
    for (uint32_t at = 0; at < graph->nodes.len; at++) {
        const struct graph_node *node = &graph->nodes.at[at];
        if (!(node->flags & NODE_HIDDEN) && node->self != placed[at])
            TRY(add_to_line(sums, (struct line_sum){at, .file = facts->items.at[node->item].file},
                            amount_capped_sum(node->self, -placed[at])));
    }
    return NULL;
}

static pk_error *write_lines(const struct deriving *deriving, uint32_t metric, struct folded *folded)
{
    AUTO(set_free) line_sums sums = {0};
    TRY(sum_lines(deriving->facts, metric, folded, &sums));
    struct inserter rows = INSERTER(deriving, function_line);
    FOR_IDS (id, sums) {
        const struct line_sum *sum = &sums.at[id];
        const struct graph_node *node = &folded->graph.nodes.at[sum->node];
        INSERT(&rows, function_line, .id = node->item, .name = node_name(deriving, node),
               .object = or_null(deriving->facts->items.at[node->item].object), .file = or_null(sum->file),
               .line = or_null(sum->line), .self = sum->cost);
    }
    return inserter_finish(&rows);
}

static pk_error *solve(const struct deriving *deriving, uint32_t *metric, struct folded *folded, struct basis *basis)
{
    TRY(choose_metric(deriving, metric));
    note_inputs_without(deriving, *metric);
    TRY(fold_functions(deriving, *metric, folded));
    TRY(profile_basis(deriving, *metric, folded->graph.total, basis));
    note_sampling(deriving, &folded->graph, *basis);
    return NULL;
}

pk_error *derive_callgraph(const struct deriving *deriving, struct callgraph *graph, struct basis *basis)
{
    AUTO(folded_free) struct folded folded = {0};
    uint32_t metric = 0;
    TRY(solve(deriving, &metric, &folded, basis));
    *graph = folded.graph;
    folded.graph = (struct callgraph){0};
    return NULL;
}

pk_error *derive_functions(const struct deriving *deriving)
{
    AUTO(folded_free) struct folded folded = {0};
    struct basis basis;
    uint32_t metric = 0;
    TRY(solve(deriving, &metric, &folded, &basis));
    TRY(write_basis(deriving, PART_FUNCTIONS, basis));
    TRY(write_functions(deriving, &folded.graph));
    if (deriving->parts & PART_CALLS)
        TRY(write_calls(deriving, &folded.graph));
    return deriving->parts & PART_LINES ? write_lines(deriving, metric, &folded) : NULL;
}

pk_error *derive_function_costs(const struct deriving *deriving)
{
    AUTO(vec_free) id_vec metrics = {0};
    TRY(facts_metrics(deriving->facts, CONTENT_PROFILE, &metrics));
    for (size_t i = 0; i < metrics.len; i++) {
        const struct metric *metric = &deriving->facts->metrics.at[metrics.at[i]];
        AUTO(folded_free) struct folded folded = {0};
        TRY(fold_functions(deriving, metrics.at[i], &folded));
        struct inserter rows = INSERTER(deriving, function_cost);
        for (size_t at = 0; at < folded.graph.nodes.len; at++) {
            const struct graph_node *node = &folded.graph.nodes.at[at];
            INSERT(&rows, function_cost, .id = node->item, .name = deriving->facts->items.at[node->item].name,
                   .metric = metric->name, .unit = metric->unit, .scale = metric->scale, .self = node->self,
                   .inclusive = node->inclusive);
        }
        TRY(inserter_finish(&rows));
    }
    return NULL;
}
