#include "families/functions/functions.h"
#include "query/sql_views.h"

static const char *choose_view(unsigned contents)
{
    (void)contents;
    return flat_view.name;
}

static pk_error *check_formats(const struct facts *facts)
{
    const struct input *first = facts_first_input(facts, CONTENT_PROFILE);
    if (!(facts->details & DETAIL_NAMES)) /* without them, nothing is added up */
        return NULL;
    FOR_IDS (id, facts->inputs) {
        const struct input *other = &facts->inputs.at[id];
        if ((other->contents & CONTENT_PROFILE) && other->format != first->format)
            return errorf(PK_ERROR_INPUT,
                          "%s is of format %s and %s of format %s, which cannot be added up; name one, or "
                          "pick one kind from a directory with --format",
                          facts_text(facts, first->path).at, facts_text(facts, first->format).at,
                          facts_text(facts, other->path).at, facts_text(facts, other->format).at);
    }
    return NULL;
}

#define QUOTED(number) #number
#define NUMBER_OF(macro) QUOTED(macro)

static const struct sql_view sql_views[] = {
    {.name = "costs",
     /* clang-format off */
     .select = "SELECT run, id, " TEXT_OF("name") " name, " TEXT_OF("metric") " metric, " TEXT_OF("unit") " unit, "
               PER_UNIT("q.self") " self, " PER_UNIT("q.inclusive") " inclusive FROM function_cost q"},
    {.name = "frames",
     .select = "SELECT q.run, q.id stack, frame.key depth, "
               "(SELECT text FROM string WHERE string.run = q.run AND string.id = frame.value) name "
               "FROM stack_names q, json_each(q.names) frame"},
    {.name = "stacks",
     .select = "SELECT run, id, " TEXT_OF("name") " name, depth frames, "
               "(SELECT group_concat((SELECT text FROM string WHERE string.run = q.run AND string.id = frame.value), ';') "
               "FROM json_each(q.names) frame) path, " TEXT_OF("thread") " thread, tid, " TEXT_OF("process") " process, "
               "pid, samples, " PER_UNIT("q.self") " self, " TEXT_OF("unit") " unit "
               "FROM (SELECT s.run, s.stack id, n.name, n.depth, n.names, t.thread, t.tid, t.process, t.pid, s.samples, "
               "s.self, b.scale, b.unit FROM stack_total s JOIN stack_names n ON n.run = s.run AND n.id = s.stack "
               "JOIN thread_total t ON t.run = s.run AND t.id = s.thread "
               "JOIN basis b ON b.run = s.run AND b.part = " NUMBER_OF(FUNCTIONS_PART_NUMBER) ") q"},
    /* clang-format on */
    {0},
};

static const struct fact_table *const fact_tables[] = {&location_table,
                                                       &call_stack_table,
                                                       &thread_table,
                                                       &stack_cost_table,
                                                       &call_site_table,
                                                       &call_site_cost_table,
                                                       &inlined_line_table,
                                                       &inlined_line_cost_table,
                                                       &profile_part_table,
                                                       &part_cost_table,
                                                       NULL};

static const struct derived_table *const derived_tables[] = {&function_derived,
                                                             &function_samples_derived,
                                                             &call_derived,
                                                             &call_bound_derived,
                                                             &function_line_derived,
                                                             &calling_line_derived,
                                                             &line_call_derived,
                                                             &thread_total_derived,
                                                             &part_total_derived,
                                                             &stack_names_derived,
                                                             &stack_total_derived,
                                                             &function_cost_derived,
                                                             NULL};

static const struct derivation derivations[] = {
    {.parts = PART_FUNCTIONS, .write = derive_functions},
    {.parts = PART_COSTS, .write = derive_function_costs},
    {0},
};

static const struct view *const views[] = {&flat_view, &calls_view, &tree_view, &annotate_view, NULL};

const struct family functions_family = {
    .contents = CONTENT_PROFILE,
    .details = DETAIL_NAMES,
    .if_absent = "no profile; record one with perf record -g, simpleperf or valgrind --tool=callgrind, or by running a "
                 "program built with -pg",
    .fact_tables = fact_tables,
    .derived_tables = derived_tables,
    .derivations = derivations,
    .stored_parts = PART_FUNCTIONS | PART_CALLS | PART_LINES | PART_THREADS | PART_STACKS | PART_COSTS,
    .views = views,
    .sql_views = sql_views,
    .rules = function_rules,
    .natural_view = choose_view,
    .check_inputs = check_formats,
    .load_flow = functions_load_flow,
    .add_to_page = functions_add_to_page,
};
