#include "families/functions/solve.h"

/* Calls and stacks cannot be added up: the one kind has no paths, and the other no counts of calls. */
static pk_error *refuse_mixture(const struct solved *solved)
{
    const struct facts *facts = solved->facts;
    FOR_IDS (id, facts->items)
        if (event_amount(&solved->event, &facts->self, id))
            return errorf(PK_ERROR_INPUT,
                          "some inputs give %s by stack and others by call, and the two kinds do not add up; "
                          "read them one kind at a time",
                          solved->event.name);
    return NULL;
}

static pk_error *refuse_stack_options(const struct solved *solved)
{
    const pk_options *options = solved->options;
    if (options->thread || options->pid != NOT_GIVEN)
        return errorf(PK_ERROR_INPUT,
                      "%s needs measured stacks, as perf records them; flat --by thread shows Callgrind's threads, "
                      "and its --separate-threads=yes writes a file for each",
                      options->thread ? "--thread" : "--pid");
    return NULL;
}

/* The file of an inlined line is in no function's name, so it has to be asked about before a miss is certain. */
static pk_error *note_hiding_misses(struct solved *solved)
{
    const struct facts *facts = solved->facts;
    for (size_t id = 1; solved->options->hide_file && id < facts->lines.len; id++)
        matcher_matches(&solved->hiding.files, facts->lines.at[id].file);
    return hiding_note_misses(&solved->hiding, solved->options);
}

pk_error *solve_functions(struct solved *solved)
{
    const struct facts *facts = solved->facts;
    TRY_ALLOC(solved->node_of = arena_array(&solved->arena, facts->items.len, uint32_t));
    for (size_t id = 0; id < facts->items.len; id++)
        solved->node_of[id] = NO_NODE;
    TRY(hiding_start(&solved->hiding, facts, solved->options));
    solved->is_measured = metric_is_measured(facts, event_metric(&solved->event));
    TRY(solved->is_measured ? refuse_mixture(solved) : refuse_stack_options(solved));
    TRY(solved->is_measured ? fold_stacks(solved) : fold_calls(solved));
    return note_hiding_misses(solved);
}

pk_error *solve_again(const struct facts *facts, const pk_options *options, enum solved_use use, struct solved *solved)
{
    *solved = (struct solved){.facts = facts,
                              .options = &solved->silent,
                              .silent = *options,
                              .needs_arcs = use == FOR_LINES,
                              .only_for_lines = use == FOR_LINES};
    solved->silent.on_message = NULL;
    TRY(event_choose(facts, options, &solved->event));
    return solve_functions(solved);
}

void solved_free(struct solved *solved)
{
    callgraph_free(&solved->graph);
    hiding_free(&solved->hiding);
    arena_free(&solved->arena);
    vec_free(&solved->hidden.charges);
    vec_free(&solved->selection.costs);
    vec_free(&solved->selection.stacks);
}

pk_error *solve_lines(struct solved *solved, struct line_costs *costs)
{
    return solved->is_measured ? lines_of_stacks(solved, costs) : lines_of_calls(solved, costs);
}

/* One instance of a template can call another from the same line, so the sum of their calls can pass the total. */
static void add_line(const struct solved *solved, struct line_cost *sum, const struct line_cost *line)
{
    sum->self = amount_capped_sum(sum->self, line->self);
    sum->callees = line->callees == UNKNOWN ? UNKNOWN : amount_capped_sum(sum->callees, line->callees);
    sum->flags |= line->flags;
    if (sum->callees > amount_max(solved->graph.total, line->callees)) {
        sum->callees = solved->graph.total;
        sum->flags |= LINE_CALLEES_ESTIMATED;
    }
}

static bool spends_more(const struct line_cost *line, const struct line_cost *other)
{
    return line->self != other->self ? line->self > other->self : line->callees > other->callees;
}

/* `line_of` gives each line of a function its line of the sources, or 0. */
static pk_error *merge_calls(const struct line_costs *by_function, const uint32_t *line_of, struct line_costs *costs)
{
    FOR_IDS (id, by_function->calls) {
        struct line_call call = by_function->calls.at[id];
        call.line = line_of[call.line];
        TRY_ALLOC(!call.line || line_call_add(costs, call));
    }
    return NULL;
}

pk_error *solve_source_lines(struct solved *solved, const bool *picked, struct line_costs *costs)
{
    AUTO(line_costs_free) struct line_costs by_function = {0};
    TRY(solve_lines(solved, &by_function));
    uint32_t *line_of = arena_array(&solved->arena, by_function.lines.len, uint32_t);
    uint32_t *costliest = arena_array(&solved->arena, by_function.lines.len, uint32_t); /* the other way */
    TRY_ALLOC(line_of && costliest);
    if (solved->is_measured)
        TRY(source_lines_of_stacks(solved, picked, costs));
    FOR_IDS (id, by_function.lines) {
        const struct line_cost *line = &by_function.lines.at[id];
        if (!picked[line->node])
            continue;
        struct line_cost *sum = line_at(costs, 0, line->file, line->line);
        TRY_ALLOC(sum);
        uint32_t *best = &costliest[line_of[id] = (uint32_t)(sum - costs->lines.at)];
        if (!*best || spends_more(line, &by_function.lines.at[*best]))
            *best = id;
        if (!solved->is_measured)
            add_line(solved, sum, line);
    }
    FOR_IDS (id, costs->lines)
        costs->lines.at[id].node = by_function.lines.at[costliest[id]].node;
    return merge_calls(&by_function, line_of, costs);
}
