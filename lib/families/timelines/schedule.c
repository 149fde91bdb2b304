#include "families/timelines/schedule.h"

/* The rows of one input, sorted out from those of all. */
struct build_rows {
    id_vec starts;
    precedence_vec edges;
};

typedef VEC(struct build_rows) rows_by_input;

static void rows_free(rows_by_input *rows)
{
    for (size_t i = 0; i < rows->len; i++) {
        vec_free(&rows->at[i].starts);
        vec_free(&rows->at[i].edges);
    }
    vec_free(rows);
}

static pk_error *sort_out_rows(const struct schedule *schedule, rows_by_input *rows)
{
    const struct facts *facts = schedule->facts;
    struct fact_rows starts = facts_rows(facts, &task_start_table), edges = facts_rows(facts, &dependency_table);
    TRY_ALLOC(vec_extend(rows, facts->inputs.len) && rows->at);
    FOR_IDS (id, starts) {
        uint32_t node = ((const struct task_start *)starts.at)[id].node;
        TRY_ALLOC(vec_push(&rows->at[facts->nodes.at[node].input].starts, id));
    }
    FOR_IDS (id, edges) {
        const struct dependency *edge = (const struct dependency *)edges.at + id;
        TRY_ALLOC(
            vec_push(&rows->at[edge->input].edges, (struct precedence){.before = edge->before, .after = edge->after}));
    }
    return NULL;
}

static pk_error *error_damaged(const struct schedule *schedule, uint32_t input)
{
    return errorf(PK_ERROR_INPUT, "%s: its stored timeline is damaged; import it again",
                  facts_text(schedule->facts, schedule->facts->inputs.at[input].path).at);
}

/* Places the tasks after those of the builds before. */
static pk_error *place_tasks(struct schedule *schedule, const id_vec *ids, struct scheduled_build *build)
{
    AUTO(arena_free) struct arena scratch = {0};
    const struct task_start *starts = facts_rows(schedule->facts, &task_start_table).at;
    struct clock_totals *totals = &build->totals;
    struct interval *intervals = arena_array(&scratch, ids->len, struct interval);
    TRY_ALLOC(intervals && (build->tasks = arena_array(&schedule->arena, ids->len, struct scheduled_task)));
    totals->before_first = INT64_MAX;
    for (size_t i = 0; i < ids->len; i++)
        totals->before_first = amount_min(totals->before_first, starts[ids->at[i]].start);
    for (size_t i = 0; i < ids->len; i++) {
        const struct task_start *start = &starts[ids->at[i]];
        int64_t duration = facts_cost(schedule->facts, start->node, METRIC_TIME).total, end = schedule->totals.span;
        if (duration < 0 || duration > LONGEST_BUILD_MS * MILLISECOND)
            return error_damaged(schedule, build->input);
        if (!amount_add(&totals->work, duration) || !amount_add(&end, start->start - totals->before_first + duration))
            return error_overflow();
        intervals[i] = (struct interval){.start = end - duration, .duration = duration};
        build->tasks[i] = (struct scheduled_task){.node = start->node, .slack = UNKNOWN, .ready = UNKNOWN};
        totals->span = amount_max(totals->span, end - schedule->totals.span);
        totals->ran += facts_task_ran(schedule->facts, start->node);
    }
    struct overlap overlap;
    TRY_ALLOC(overlap_measure(intervals, ids->len, &overlap));
    for (size_t i = 0; i < ids->len; i++)
        build->tasks[i].interval = intervals[i];
    totals->tasks = ids->len;
    totals->busy = overlap.busy;
    totals->lanes = overlap.lanes;
    return NULL;
}

static int64_t end_of(const struct scheduled_task *task)
{
    return task->interval.start + task->interval.duration;
}

/* `last` is, by vertex, the task that it waits for and that ended last, plus one. */
static void find_waits(const struct scheduled_build *build, int64_t first_start, uint32_t *last)
{
    const struct dag *graph = &build->graph;
    for (uint32_t i = 0; i < graph->count; i++) {
        uint32_t vertex = graph->order[i], passed_on = vertex < build->totals.tasks ? vertex + 1 : last[vertex];
        FOR_SUCCESSORS (next, graph, vertex)
            if (passed_on &&
                (!last[*next] || end_of(&build->tasks[passed_on - 1]) > end_of(&build->tasks[last[*next] - 1])))
                last[*next] = passed_on;
    }
    for (size_t i = 0; i < build->totals.tasks; i++) {
        build->tasks[i].ready = last[i] ? end_of(&build->tasks[last[i] - 1]) : first_start;
        build->tasks[i].waits_for = last[i] ? build->tasks[last[i] - 1].node : 0;
    }
}

static pk_error *find_critical_path(const struct schedule *schedule, struct scheduled_build *build)
{
    AUTO(arena_free) struct arena scratch = {0};
    const struct dag *graph = &build->graph;
    int64_t *durations = arena_array(&scratch, graph->count, int64_t),
            *before = arena_array(&scratch, graph->count, int64_t),
            *from = arena_array(&scratch, graph->count, int64_t);
    bool *on_path = arena_array(&scratch, graph->count, bool);
    uint32_t *last = arena_array(&scratch, graph->count, uint32_t);
    TRY_ALLOC(durations && before && from && on_path && last);
    for (size_t i = 0; i < build->totals.tasks; i++)
        durations[i] = build->tasks[i].interval.duration;
    dag_longest_before(graph, durations, before);
    dag_longest_from(graph, durations, from);
    build->totals.path = dag_mark_longest(graph, from, on_path);
    for (size_t i = 0; i < build->totals.tasks; i++) {
        build->tasks[i].slack = build->totals.path - before[i] - from[i];
        build->tasks[i].critical = on_path[i];
    }
    find_waits(build, schedule->totals.span, last);
    return NULL;
}

/* Each vertex that is no task has an edge, which bounds their number. */
static pk_error *add_graph(struct schedule *schedule, uint32_t vertices, const precedence_vec *edges,
                           struct scheduled_build *build)
{
    bool is_sound = vertices >= build->totals.tasks && vertices <= build->totals.tasks + edges->len;
    for (size_t i = 0; i < edges->len; i++)
        is_sound &= edges->at[i].before < vertices && edges->at[i].after < vertices;
    if (is_sound)
        TRY_ALLOC(dag_build(&build->graph, vertices, edges, &schedule->arena));
    if (!is_sound || dag_has_cycle(&build->graph))
        return error_damaged(schedule, build->input);
    return find_critical_path(schedule, build);
}

static pk_error *add_totals(struct clock_totals *sum, const struct clock_totals *more)
{
    if (!amount_add(&sum->work, more->work) || !amount_add(&sum->before_first, more->before_first))
        return error_overflow();
    sum->span += more->span;
    sum->busy += more->busy;
    sum->path = sum->path == UNKNOWN || more->path == UNKNOWN ? UNKNOWN : sum->path + more->path;
    sum->tasks += more->tasks;
    sum->ran += more->ran;
    sum->known += more->known > more->tasks ? more->known : more->tasks;
    sum->lanes = more->lanes > sum->lanes ? more->lanes : sum->lanes;
    return NULL;
}

pk_error *schedule_work_out(const struct facts *facts, struct schedule *schedule)
{
    AUTO(rows_free) rows_by_input rows = {0};
    struct fact_rows timed = facts_rows(facts, &timed_build_table);
    schedule->facts = facts;
    TRY(task_sources_choose(facts, CONTENT_TIMELINE, 0, &schedule->sources));
    TRY(sort_out_rows(schedule, &rows));
    FOR_IDS (id, timed) {
        const struct timed_build *row = (const struct timed_build *)timed.at + id;
        const struct build_rows *own = &rows.at[row->input];
        struct scheduled_build build = {.input = row->input, .totals = {.path = UNKNOWN, .known = row->known_tasks}};
        if (schedule->sources.superseded[row->input] || !own->starts.len)
            continue;
        TRY(place_tasks(schedule, &own->starts, &build));
        if (row->vertices)
            TRY(add_graph(schedule, row->vertices, &own->edges, &build));
        TRY(add_totals(&schedule->totals, &build.totals));
        TRY_ALLOC(vec_push(&schedule->builds, build));
    }
    return NULL;
}

void schedule_free(struct schedule *schedule)
{
    task_sources_free(&schedule->sources);
    vec_free(&schedule->builds);
    arena_free(&schedule->arena);
}
