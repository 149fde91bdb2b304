#include "families/builds/rules.h"

const struct advice_rule build_rules[] = {
    {.code = "release-link", .contents = CONTENT_TASKS | CONTENT_PHASES, .apply = find_release_link},
    {.code = "many-links", .contents = CONTENT_TASKS | CONTENT_PHASES, .apply = find_many_links},
    {.code = "dominant-pass", .contents = CONTENT_PHASES, .apply = find_dominant_pass},
    {.code = "wide-exports", .contents = CONTENT_PHASES, .apply = find_wide_exports},
    {.code = "uncached-debug-link", .contents = CONTENT_TASKS, .apply = find_uncached_debug_link},
    {.code = "slow-startup", .contents = CONTENT_TASKS, .apply = find_slow_startup},
    {.code = "uncached-task", .contents = CONTENT_TASKS, .apply = find_uncached_tasks},
    {.code = "full-recompile", .contents = CONTENT_TASKS, .apply = find_full_recompiles},
    {.code = "small-heap", .contents = CONTENT_TASKS, .apply = find_small_heap},
    {.code = "repeated-headers", .contents = CONTENT_PASSES, .apply = find_repeated_headers},
    {.code = "heavy-include", .contents = CONTENT_PASSES, .apply = find_heavy_include},
    {.code = "heavy-template", .contents = CONTENT_PASSES, .apply = find_heavy_template},
    {.code = "heavy-function", .contents = CONTENT_PASSES, .apply = find_heavy_function},
    {.code = "full-lto", .contents = CONTENT_PASSES, .apply = find_full_lto},
    {0},
};

pk_error *fetch_build(struct advisor *advisor, struct build_figures *build)
{
    static const struct rows_wanted tree = {.view = "build", .columns = "depth kind name total_ms id parent"};
    const struct facts *facts = advisor->facts;
    double reported = 0, logged = 0;
    TRY(advisor_rows(advisor, &tree, &build->tree));
    FOR_IDS (id, facts->inputs) {
        double *clock = facts->inputs.at[id].contents & CONTENT_TASKS ? &reported : &logged;
        *clock += (double)amount_or_zero(facts->inputs.at[id].elapsed) / MILLISECOND;
    }
    build->work_ms = query_whole(build->tree);
    build->clock_ms = reported > 0 ? reported : logged;
    return NULL;
}

double share_of_build(const struct build_figures *build, double milliseconds)
{
    bool overlaps = build->clock_ms > 0 && build->clock_ms < build->work_ms;
    return percent_of(milliseconds, overlaps ? build->clock_ms : build->work_ms);
}
