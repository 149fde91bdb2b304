/* The tables of a run-time profile's functions and calls, for one event, and the notes on its figures. */
#include "families/functions/tables.h"

enum { ENOUGH_SAMPLES = 100 };

static void note_inputs_without(const struct deriving *deriving, uint32_t metric)
{
    const struct facts *facts = deriving->facts;
    FOR_IDS (id, facts->inputs) {
        struct whole key = {.input = id, .metric = metric};
        if ((facts->inputs.at[id].contents & CONTENT_PROFILE) && !set_find(&facts->wholes, &key)) {
            note(deriving->options, "%s does not record %s, so its costs are not in these figures; see profkit info",
                 facts_text(facts, facts->inputs.at[id].path).at, facts_text(facts, facts->metrics.at[metric].name).at);
            return;
        }
    }
}

static void note_peak(const struct deriving *deriving, uint32_t metric)
{
    const struct facts *facts = deriving->facts;
    uint32_t highest = facts_largest_input(facts, metric);
    FOR_IDS (id, facts->wholes)
        if (highest && facts->wholes.at[id].metric == metric && facts->wholes.at[id].input != highest) {
            note(deriving->options, "peaks do not add up, so this is the highest, that of %s",
                 facts_text(facts, facts->inputs.at[highest].path).at);
            return;
        }
}

/* What one sample stands for, or 0. The periods of measured stacks may vary, so theirs is the mean. */
static int64_t tick_of(const struct solved *solved)
{
    const struct facts *facts = solved->facts;
    const struct selection *selection = &solved->selection;
    if (solved->is_measured)
        return selection->whole_samples > 0 && selection->whole > 0 ? selection->whole / selection->whole_samples : 0;
    int64_t tick = facts_first_input(facts, CONTENT_PROFILE)->tick;
    FOR_IDS (id, facts->inputs)
        if ((facts->inputs.at[id].contents & CONTENT_PROFILE) && facts->inputs.at[id].tick != tick)
            return 0;
    return tick;
}

/* --rate changes no amount, only how many of them make a second; so it works on a stored run too. */
static pk_error *profile_basis(const struct deriving *deriving, const struct solved *solved, struct basis *basis)
{
    const struct event *event = &solved->event;
    const struct metric *metric = &deriving->facts->metrics.at[event_metric(event)];
    int64_t rate = deriving->options->rate, tick = tick_of(solved);
    *basis = (struct basis){.total = solved_whole(solved),
                            .scale = metric->scale,
                            .unit = event->unit ? builder_string(deriving->builder, event->unit) : metric->unit,
                            .metric = event->unit ? builder_string(deriving->builder, event->name) : metric->name,
                            .tick = tick ? tick : UNKNOWN};
    if (rate && event_metric(event) != METRIC_TIME)
        note(deriving->options, "--rate has no effect, since these costs are %s",
             solved->is_measured ? "as the recorder measured them" : "counted and not sampled");
    else if (rate && (!tick || __builtin_mul_overflow(tick, rate, &basis->scale)))
        return errorf(PK_ERROR_INPUT, "--rate needs profiles that state one sampling rate; give the gmon.out files "
                                      "themselves, or import them again with --rate");
    return NULL;
}

static void note_few_samples(const pk_options *options, int64_t samples)
{
    if (samples < ENOUGH_SAMPLES)
        note(options, "%d sample%s too few to rank by; run longer, or add up several runs", (int)samples,
             samples == 1 ? " is" : "s are");
}

static void note_histogram(const struct deriving *deriving, const struct callgraph *graph, struct basis basis)
{
    if (!graph->total)
        note(deriving->options, "no samples were taken, so only the calls are known; the program ran for too short a "
                                "time in its own code, so give it more work");
    else if (basis.tick != UNKNOWN)
        note_few_samples(deriving->options, amount_share(graph->total, 1, basis.tick));
    if (graph->largest_cycle > graph->total / 2)
        note(deriving->options,
             "a cycle holds %.0f%% of the time, and inclusive costs around it are unreliable, since "
             "they are estimated from call counts; Callgrind measures them (valgrind --tool=callgrind)",
             100 * (double)amount_min(graph->largest_cycle, graph->total) / (double)amount_max(graph->total, 1));
}

pk_error *derive_solved(const struct deriving *deriving, bool needs_arcs, struct solved *solved, struct basis *basis)
{
    *solved = (struct solved){.facts = deriving->facts, .options = deriving->options, .needs_arcs = needs_arcs};
    TRY(event_choose(deriving->facts, deriving->options, &solved->event));
    note_inputs_without(deriving, event_metric(&solved->event));
    note_peak(deriving, event_metric(&solved->event));
    TRY(solve_functions(solved));
    TRY(profile_basis(deriving, solved, basis));
    if (solved_counts_samples(solved) && solved->selection.samples)
        note_few_samples(deriving->options, solved->selection.samples);
    if (facts_input_flags(deriving->facts, CONTENT_PROFILE) & INPUT_HISTOGRAM)
        note_histogram(deriving, &solved->graph, *basis);
    return NULL;
}

static pk_error *write_functions(const struct deriving *deriving, const struct solved *solved)
{
    struct inserter rows = INSERTER(deriving, function);
    for (uint32_t at = 0; at < solved->graph.nodes.len; at++) {
        const struct graph_node *node = &solved->graph.nodes.at[at];
        const struct item *item = solved_item(solved, at);
        if (solved_shows(solved, at))
            INSERT(&rows, function, .id = node->item, .name = node_name(deriving, solved, at),
                   .file = or_null(item->file), .line = or_null(item->line), .object = or_null(item->object),
                   .self = node->self, .inclusive = node->inclusive, .calls = node->calls,
                   .cycle = or_null(node->cycle), .estimated = (node->flags & COST_ESTIMATED) != 0,
                   .overhead = (item->flags & ITEM_OVERHEAD) != 0);
    }
    return inserter_finish(&rows);
}

static pk_error *write_samples(const struct deriving *deriving, const struct solved *solved)
{
    struct inserter rows = INSERTER(deriving, function_samples);
    for (uint32_t at = 0; at < solved->graph.nodes.len; at++)
        if (solved_shows(solved, at))
            INSERT(&rows, function_samples, .id = solved->graph.nodes.at[at].item, .samples = solved->sums[at].samples);
    return inserter_finish(&rows);
}

static pk_error *write_calls(const struct deriving *deriving, const struct solved *solved)
{
    const struct callgraph *graph = &solved->graph;
    struct inserter rows = INSERTER(deriving, call);
    for (const struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++)
        INSERT(&rows, call, .caller_id = graph->nodes.at[arc->caller].item,
               .callee_id = graph->nodes.at[arc->callee].item, .caller = node_name(deriving, solved, arc->caller),
               .callee = node_name(deriving, solved, arc->callee), .calls = arc->calls, .cost = arc->cost,
               .estimated = (arc->flags & COST_ESTIMATED) != 0, .indirect = (arc->flags & ARC_BRIDGE) != 0);
    return inserter_finish(&rows);
}

static pk_error *write_bounds(const struct deriving *deriving, const struct callgraph *graph)
{
    struct inserter rows = INSERTER(deriving, call_bound);
    for (const struct graph_arc *arc = graph->arcs.at; arc != graph->arcs.at + graph->arcs.len; arc++)
        if (arc->cost == UNKNOWN && arc->at_most)
            INSERT(&rows, call_bound, .caller_id = graph->nodes.at[arc->caller].item,
                   .callee_id = graph->nodes.at[arc->callee].item, .at_most = arc->at_most);
    return inserter_finish(&rows);
}

/* They are no error, since a host may give one set of options for a table and for a graph, which they do prune. */
static void warn_of_stack_filters(const pk_options *options)
{
    if ((options->focus || options->ignore) && options->on_message)
        options->on_message(options->message_context, PK_WARNING,
                            "--focus and --ignore pick measured stacks, which this profile lacks, so its rows are not "
                            "filtered; use --match or --hide");
}

pk_error *derive_functions(const struct deriving *deriving)
{
    AUTO(solved_free) struct solved solved = {0};
    struct basis basis = {0};
    TRY(derive_solved(deriving, deriving->parts & (PART_CALLS | PART_LINES), &solved, &basis));
    if (!solved.is_measured)
        warn_of_stack_filters(deriving->options);
    TRY(write_basis(deriving, PART_FUNCTIONS, basis));
    TRY(write_functions(deriving, &solved));
    if (solved_counts_samples(&solved))
        TRY(write_samples(deriving, &solved));
    if (deriving->parts & PART_CALLS) {
        TRY(write_calls(deriving, &solved));
        TRY(write_bounds(deriving, &solved.graph));
    }
    if (deriving->parts & PART_LINES)
        TRY(write_lines(deriving, &solved));
    return deriving->parts & (PART_THREADS | PART_STACKS) ? write_threads(deriving, &solved) : NULL;
}

pk_error *derive_function_costs(const struct deriving *deriving)
{
    AUTO(vec_free) id_vec metrics = {0};
    TRY(facts_metrics(deriving->facts, CONTENT_PROFILE, &metrics));
    for (size_t i = 0; i < metrics.len; i++) {
        const struct metric *metric = &deriving->facts->metrics.at[metrics.at[i]];
        AUTO(solved_free)
        struct solved solved = {.facts = deriving->facts,
                                .options = deriving->options,
                                .event = event_of_metric(deriving->facts, metrics.at[i])};
        TRY(solve_functions(&solved));
        struct inserter rows = INSERTER(deriving, function_cost);
        for (uint32_t at = 0; at < solved.graph.nodes.len; at++) {
            const struct graph_node *node = &solved.graph.nodes.at[at];
            if (solved_shows(&solved, at))
                INSERT(&rows, function_cost, .id = node->item, .name = node_name(deriving, &solved, at),
                       .metric = metric->name, .unit = metric->unit, .scale = metric->scale, .self = node->self,
                       .inclusive = node->inclusive);
        }
        TRY(inserter_finish(&rows));
    }
    return NULL;
}
