#include "families/functions/solve.h"

#include "families/functions/fold_calls.h"
#include "families/functions/fold_stacks.h"
#include "families/functions/select_stacks.h"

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
