/* Which tables the page has of a build. */
#include "families/builds/builds.h"
#include "report/report.h"

struct tallied_time {
    int64_t milliseconds, runs;
};

/* "3, 0, 3" becomes "3:2 0:1", since a phase may have run a million times. */
static pk_error *tally_times(pk_table *table)
{
    FOR_ROWS (row, table) {
        AUTO(set_free) SET(struct tallied_time, 2) times = {0};
        AUTO(text_free) struct text tallies = {0};
        struct tallied_time key = {0};
        for (struct span rest = cell_span(table_get(table, row, "times_ms"));
             span_take_number(&rest, &key.milliseconds); span_take(&rest, ", ")) {
            uint32_t id = set_add(&times, &key);
            TRY_ALLOC(id && times.at);
            times.at[id].runs++;
        }
        FOR_IDS (id, times) {
            text_separate(&tallies, " ");
            text_printf(&tallies, "%lld:%lld", (long long)times.at[id].milliseconds, (long long)times.at[id].runs);
        }
        TRY_ALLOC(!tallies.failed);
        table_set(table, row, "times_ms", table_text(table, text_span(&tallies)));
    }
    return table_check(table);
}

static const struct page_table phases = {
    .key = "phases",
    .view = "phases",
    .columns = "name count total_ms self_ms percent avg_ms min_ms median_ms p95_ms max_ms stddev_ms root times_ms",
    .room = 2000 * KILOBYTE,
    .weights = "total_ms",
    .adds = "self_ms",
    .sort = "total_ms,name",
    .prepare = tally_times};
static const struct page_table passes = {.key = "passes",
                                         .view = "passes",
                                         .columns =
                                             "report name count wall_s user_s system_s percent max_instance wrapper",
                                         .room = 1500 * KILOBYTE,
                                         .weights = "wall_s"};
static const struct page_table details = {.key = "details",
                                          .view = "passes",
                                          .by = "detail",
                                          .columns = "name detail count wall_s percent",
                                          .room = 1500 * KILOBYTE,
                                          .weights = "wall_s"};
static const struct page_table headers = {.key = "headers",
                                          .view = "passes",
                                          .by = "header",
                                          .columns = "header includer includers count wall_s self_s percent",
                                          .room = 500 * KILOBYTE,
                                          .weights = "wall_s"};
static const struct page_table templates = {.key = "templates",
                                            .view = "passes",
                                            .by = "template",
                                            .columns = "name count wall_s self_s percent",
                                            .room = 500 * KILOBYTE,
                                            .weights = "wall_s"};
static const struct page_table tasks = {.key = "tasks",
                                        .view = "tasks",
                                        .columns = "task duration_ms percent outcome",
                                        .room = 900 * KILOBYTE,
                                        .weights = "duration_ms",
                                        .adds = "duration_ms"};
static const struct page_table build = {.key = "build",
                                        .view = "build",
                                        .columns = "id parent depth kind name count total_ms self_ms percent",
                                        .room = 1500 * KILOBYTE,
                                        .weights = "total_ms",
                                        .adds = "self_ms"};

pk_error *builds_add_to_page(struct page *page, pk_profile *profile)
{
    const struct facts *facts = profile_facts(profile);
    TRY(page_offer(page, profile, &build));
    if (facts->contents & CONTENT_TASKS)
        TRY(page_offer(page, profile, &tasks));
    if (facts->contents & CONTENT_PHASES)
        TRY(page_offer(page, profile, &phases));
    if (facts->contents & CONTENT_PASSES)
        TRY(page_offer(page, profile, &passes));
    if (!(facts->contents & CONTENT_PASSES) || !(facts->details & DETAIL_EVENTS))
        return NULL;
    TRY(page_offer(page, profile, &details));
    TRY(page_offer(page, profile, &headers));
    return page_offer(page, profile, &templates);
}
