#include "export/flow.h"
#include "families/builds/passes.h"
#include "families/builds/rules.h"
#include "query/sql_views.h"

static const char *choose_view(unsigned contents)
{
    switch (contents & CONTENT_BUILD) {
    case CONTENT_PHASES:
        return phases_view.name;
    case CONTENT_PASSES:
        return passes_view.name;
    case CONTENT_TASKS:
        return tasks_view.name;
    default:
        return build_view.name;
    }
}

static pk_error *load_flow(pk_profile *profile, const pk_options *options, struct flow *flow)
{
    flow->style = (struct flow_style){.nodes = "tasks, phases and passes", .shows_amounts = true, .is_tree = true};
    return flow_from_tree(profile, &builds_family, PART_BUILD, options, flow);
}

static const struct derived_table *const derived_tables[] = {&phase_derived,        &spread_derived,
                                                             &report_derived,       &report_input_derived,
                                                             &pass_derived,         &report_measure_derived,
                                                             &file_total_derived,   &file_pass_derived,
                                                             &inclusion_derived,    &header_derived,
                                                             &template_set_derived, &task_derived,
                                                             &task_detail_derived,  NULL};

static const struct derivation derivations[] = {
    {.parts = PART_PHASES, .write = derive_phases, .contents = CONTENT_PHASES},
    {.parts = PART_TASKS, .write = derive_tasks, .contents = CONTENT_TASKS},
    {.parts = PART_PASSES, .write = derive_passes, .contents = CONTENT_PASSES},
    {.parts = PART_SPREAD | PART_TIMES, .write = derive_spread, .contents = CONTENT_PHASES, .follows_grouping = true},
    {.parts = PART_BUILD, .write = derive_build},
    {0},
};

static const struct sql_view sql_views[] = {
    {.name = "input_details",
     .select = "SELECT run, id, " TEXT_OF("input") " input, " TEXT_OF("name") " name, " TEXT_OF(
         "detail") " detail, count, "
                   "wall / 1e9 wall_s FROM file_pass q WHERE q.detail NOT NULL"},
    {0},
};

static const struct view *const views[] = {&phases_view, &passes_view, &tasks_view, &build_view, NULL};

const struct family builds_family = {
    .contents = CONTENT_BUILD,
    .flow_details = DETAIL_EVENTS | DETAIL_FILES,
    .if_absent = "no tasks, phases or passes; give a Ninja build's directory, Gradle's trace or --profile page, or the "
                 "log of a build with -Xprofile-phases",
    .fact_tables = (const struct fact_table *const[]){&trace_event_table, &trace_total_table, &trace_table, NULL},
    .derived_tables = derived_tables,
    .derivations = derivations,
    .stored_parts = PART_PHASES | PART_SPREAD | PART_PASSES | PART_TASKS | PART_BUILD | PART_DETAILS |
                    PART_FILE_PASSES | PART_FILE_DETAILS | PART_INCLUDES | PART_TEMPLATES,
    .views = views,
    .rules = build_rules,
    .sql_views = sql_views,
    .natural_view = choose_view,
    .precedence = 1,
    .load_flow = load_flow,
    .add_to_page = builds_add_to_page,
};
