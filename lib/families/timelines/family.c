#include "families/timelines/timelines.h"

/* With phases or passes, there is more to show than the clock. */
static const char *choose_view(unsigned contents)
{
    return contents & (CONTENT_PHASES | CONTENT_PASSES) ? NULL : timeline_view.name;
}

static pk_error *paint(pk_profile *profile, const pk_options *options, struct picture *picture)
{
    AUTO(schedule_free) struct schedule schedule = {0};
    TRY(schedule_work_out(profile_facts(profile), &schedule));
    if (schedule.totals.path != UNKNOWN && schedule.builds.len)
        return paint_dependencies(&schedule, options, picture);
    note_no_dependencies(profile_facts(profile), options);
    return NULL;
}

static pk_error *export_trace(pk_profile *profile, struct sink *sink)
{
    AUTO(schedule_free) struct schedule schedule = {0};
    TRY(schedule_work_out(profile_facts(profile), &schedule));
    write_chrome_trace(&schedule, sink);
    return sink_finish(sink);
}

static const struct fact_table *const fact_tables[] = {&timed_build_table, &task_start_table, &dependency_table,
                                                       &task_remarks_table, NULL};

static const struct derived_table *const derived_tables[] = {&scheduled_derived, &clock_total_derived, NULL};

static const struct derivation derivations[] = {{.parts = PART_TIMELINE, .write = derive_timeline}, {0}};

static const struct view *const views[] = {&timeline_view, NULL};

const struct family timelines_family = {
    .contents = CONTENT_TIMELINE,
    .if_absent = "no start times of tasks; give a .ninja_log, or the trace that Gradle writes with "
                 "-Dorg.gradle.internal.operations.trace=/absolute/name",
    .fact_tables = fact_tables,
    .derived_tables = derived_tables,
    .derivations = derivations,
    .stored_parts = PART_TIMELINE,
    .views = views,
    .rules = timeline_rules,
    .natural_view = choose_view,
    .precedence = 2,
    .paint = paint,
    .export_format = "trace",
    .write_export = export_trace,
    .add_to_page = timelines_add_to_page,
};
