#include "families/timelines/timelines.h"

static void add_row(struct inserter *rows, const struct schedule *schedule, const struct scheduled_build *build,
                    const struct scheduled_task *task, int64_t id)
{
    const struct facts *facts = schedule->facts;
    struct task_remarks remarks = task_sources_remarks(&schedule->sources, task->node);
    INSERT(rows, scheduled, .id = id, .name = node_item(facts, task->node)->name,
           .input = facts->inputs.at[build->input].path,
           .outcome = or_null(facts_task_outcome(schedule->facts, task->node)), .start = task->interval.start,
           .duration = task->interval.duration, .lane = task->interval.lane, .weighted = task->interval.weighted,
           .critical = build->graph.count ? task->critical : UNKNOWN, .slack = task->slack, .ready = task->ready,
           .waits_for = or_null(node_item(facts, task->waits_for)->name), .reason = or_null(remarks.reason),
           .uncached = or_null(remarks.uncached), .gc = remarks.gc);
}

static pk_error *write_totals(const struct deriving *deriving, const struct schedule *schedule)
{
    const struct clock_totals *totals = &schedule->totals;
    struct inserter rows = INSERTER(deriving, clock_total);
    INSERT(&rows, clock_total, .builds = (int64_t)schedule->builds.len, .span = totals->span, .work = totals->work,
           .busy = totals->busy, .path = totals->path, .before_first = totals->before_first,
           .tasks = (int64_t)totals->tasks, .ran = (int64_t)totals->ran, .known = (int64_t)totals->known,
           .lanes = totals->lanes);
    TRY(inserter_finish(&rows));
    return write_basis(deriving, PART_TIMELINE, time_basis(deriving, CONTENT_TIMELINE, totals->span, "ms"));
}

pk_error *derive_timeline(const struct deriving *deriving)
{
    AUTO(schedule_free) struct schedule schedule = {0};
    TRY(schedule_work_out(deriving->facts, &schedule));
    struct inserter rows = INSERTER(deriving, scheduled);
    int64_t id = 0;
    FOR_BUILDS (build, &schedule)
        for (size_t i = 0; i < build->totals.tasks; i++)
            add_row(&rows, &schedule, build, &build->tasks[i], ++id);
    TRY(inserter_finish(&rows));
    return write_totals(deriving, &schedule);
}

pk_error *query_clock_totals(const struct query *query, struct clock_total_row *totals)
{
    AUTO(db_finalize) sqlite3_stmt *row = NULL;
    int64_t values[sizeof *totals / sizeof(int64_t)] = {0};
    pk_error *error = db_prepare(query->profile->db, &row, "SELECT %s FROM clock_total", clock_total_derived.columns);
    while (db_next(row, &error))
        for (size_t i = 0; i < COUNT_OF(values); i++)
            values[i] = db_amount(row, (int)i);
    memcpy(totals, values, sizeof *totals);
    return error;
}
