/* The picture of a build's dependencies: the critical path, and the tasks that come nearest to being on it. */
#include "base/pattern.h"
#include "base/utf8.h"
#include "families/timelines/timelines.h"
#include "table/figures.h"
#include "table/names.h"

enum { USUAL_TASKS = 40, MOST_TASKS = 2000, LABEL_WIDTH = 60, TOOLTIP_WIDTH = 600 };

struct candidate {
    const struct scheduled_build *build;
    const struct scheduled_task *task;
    uint32_t id; /* as in the view's `id` column */
};

struct painter {
    const struct schedule *schedule;
    const pk_options *options;
    struct picture *picture;
    VEC(struct candidate) candidates;
    struct text text, name;
};

static const char *name_of(const struct painter *painter, const struct scheduled_task *task)
{
    return facts_text(painter->schedule->facts, node_item(painter->schedule->facts, task->node)->name).at;
}

static double share_of(const struct painter *painter, const struct scheduled_task *task)
{
    int64_t span = painter->schedule->totals.span;
    return span ? (double)task->interval.duration / (double)span : 0;
}

/* --focus keeps the tasks that it matches, with all that they wait for and all that wait for them. */
static pk_error *find_focused(struct painter *painter, const struct scheduled_build *build, const struct pattern *focus,
                              bool *focused)
{
    AUTO(arena_free) struct arena arena = {0};
    const struct dag *graph = &build->graph;
    int64_t *matches = arena_array(&arena, graph->count, int64_t), *before = arena_array(&arena, graph->count, int64_t),
            *from = arena_array(&arena, graph->count, int64_t);
    TRY_ALLOC(matches && before && from);
    for (size_t i = 0; i < build->totals.tasks; i++)
        matches[i] = !painter->options->focus || pattern_matches(focus, name_of(painter, &build->tasks[i]));
    dag_longest_before(graph, matches, before);
    dag_longest_from(graph, matches, from);
    for (size_t i = 0; i < build->totals.tasks; i++)
        focused[i] = before[i] || from[i];
    return NULL;
}

static pk_error *list_candidates(struct painter *painter)
{
    const pk_options *options = painter->options;
    AUTO(arena_free) struct arena arena = {0};
    AUTO(pattern_free) struct pattern focus = {0}, ignore = {0};
    TRY(pattern_compile(&focus, "--focus", options->focus));
    TRY(pattern_compile(&ignore, "--ignore", options->ignore));
    uint32_t id = 0;
    FOR_BUILDS (build, painter->schedule) {
        bool *focused = arena_array(&arena, build->totals.tasks, bool);
        TRY_ALLOC(focused);
        TRY(find_focused(painter, build, &focus, focused));
        for (size_t i = 0; i < build->totals.tasks; i++) {
            struct candidate candidate = {.build = build, .task = &build->tasks[i], .id = ++id};
            if (focused[i] && !(options->ignore && pattern_matches(&ignore, name_of(painter, candidate.task))) &&
                (candidate.task->critical || options->all ||
                 100 * share_of(painter, candidate.task) >= options->min_node))
                TRY_ALLOC(vec_push(&painter->candidates, candidate));
        }
    }
    return NULL;
}

/* A long task with little slack is the next to matter. */
static int by_importance(const void *a, const void *b)
{
    const struct candidate *left = a, *right = b;
    if (left->task->critical != right->task->critical)
        return left->task->critical ? -1 : 1;
    int64_t first = left->task->interval.duration - left->task->slack,
            second = right->task->interval.duration - right->task->slack;
    return first != second ? ORDER(second, first) : ORDER(left->id, right->id);
}

static int by_id(const void *a, const void *b)
{
    return ORDER(((const struct candidate *)a)->id, ((const struct candidate *)b)->id);
}

static void choose_tasks(struct painter *painter)
{
    const pk_options *options = painter->options;
    size_t most = options->top != NOT_GIVEN ? (size_t)options->top : options->all ? SIZE_MAX : USUAL_TASKS;
    if (most > MOST_TASKS && painter->candidates.len > MOST_TASKS) {
        note(options, "a graph of dependencies has at most %d tasks; choose among them with --focus", MOST_TASKS);
        most = MOST_TASKS;
    }
    array_sort(painter->candidates.at, painter->candidates.len, sizeof(struct candidate), by_importance);
    painter->candidates.len = most < painter->candidates.len ? most : painter->candidates.len;
    array_sort(painter->candidates.at, painter->candidates.len, sizeof(struct candidate), by_id);
}

static const char *keep_text(struct painter *painter)
{
    const char *kept = arena_copy(&painter->picture->text, text_span(&painter->text));
    painter->text.len = 0;
    return kept;
}

static pk_error *paint_task(struct painter *painter, const struct candidate *candidate)
{
    const struct scheduled_task *task = candidate->task;
    struct span outcome =
        facts_text(painter->schedule->facts, facts_task_outcome(painter->schedule->facts, task->node));
    painter->name.len = 0;
    text_printable(&painter->name, utf8_fit(span_of(name_of(painter, task)), TOOLTIP_WIDTH));
    text_put(&painter->text, task->critical ? "* " : "");
    name_shorten(&painter->text, text_span(&painter->name), painter->options->full_names ? TOOLTIP_WIDTH : LABEL_WIDTH);
    text_char(&painter->text, '\n');
    add_time(&painter->text, task->interval.duration);
    text_put(&painter->text, outcome.len ? ", " : "");
    text_printable(&painter->text, utf8_fit(outcome, LABEL_WIDTH));
    if (!task->critical) {
        text_put(&painter->text, ", slack ");
        add_time(&painter->text, task->slack);
    }
    struct picture_node node = {.id = candidate->id,
                                .label = keep_text(painter),
                                .share = task->critical,
                                .self_share = share_of(painter, task) / 2};
    if (painter->name.len <= 4 * (size_t)TOOLTIP_WIDTH) /* marks can take no room */
        text_add(&painter->text, text_span(&painter->name));
    node.full_name = keep_text(painter);
    TRY_ALLOC(vec_push(&painter->picture->nodes, node));
    return NULL;
}

/* The candidates from `first` up to `end` are of one build. */
static pk_error *paint_edges(struct painter *painter, uint32_t first, uint32_t end)
{
    const struct candidate *tasks = painter->candidates.at + first;
    const struct scheduled_build *build = tasks->build;
    AUTO(vec_free) id_vec kept = {0};
    AUTO(vec_free) reduced_edge_vec edges = {0};
    for (uint32_t i = 0; i < end - first; i++)
        TRY_ALLOC(vec_push(&kept, (uint32_t)(tasks[i].task - build->tasks)));
    TRY_ALLOC(dag_reduce(&build->graph, &kept, (uint32_t)build->totals.tasks, &edges));
    for (const struct reduced_edge *edge = edges.at; edge != edges.at + edges.len; edge++) {
        bool critical = tasks[edge->from].task->critical && tasks[edge->to].task->critical;
        TRY_ALLOC(vec_push(&painter->picture->edges, (struct picture_edge){.from = first + edge->from,
                                                                           .to = first + edge->to,
                                                                           .label = "",
                                                                           .share = critical ? 0.7 : 0,
                                                                           .dashed = !edge->is_direct}));
    }
    return NULL;
}

static void paint_title(struct painter *painter, struct span inputs)
{
    const struct clock_totals *totals = &painter->schedule->totals;
    bool has_dashes = false;
    for (size_t i = 0; i < painter->picture->edges.len; i++)
        has_dashes |= painter->picture->edges.at[i].dashed;
    painter->name.len = 0;
    text_printable(&painter->name, inputs);
    name_shorten(&painter->text, text_span(&painter->name), LABEL_WIDTH);
    text_put(&painter->text, ": ");
    add_time(&painter->text, totals->span);
    text_printf(&painter->text, " by the clock; %s of %s tasks\ncritical path (*) ",
                count_text((int64_t)painter->candidates.len).at, count_text((int64_t)totals->tasks).at);
    add_time(&painter->text, totals->path);
    text_printf(&painter->text, "; an arrow leads to the task that waits%s\n ",
                has_dashes ? "; dashed: through others" : "");
    painter->picture->title = keep_text(painter);
    painter->picture->sideways = true;
}

static pk_error *paint(struct painter *painter)
{
    AUTO(text_free) struct text inputs = {0};
    facts_name_inputs(painter->schedule->facts, CONTENT_TIMELINE, &inputs);
    TRY(list_candidates(painter));
    choose_tasks(painter);
    if (!painter->candidates.len)
        return errorf(PK_ERROR_INPUT, "%s: no task is left to draw; loosen --focus, --ignore and --top",
                      text_string(&inputs));
    for (uint32_t first = 0, end; first < painter->candidates.len; first = end) {
        const struct candidate *tasks = painter->candidates.at;
        for (end = first; end < painter->candidates.len && tasks[end].build == tasks[first].build; end++)
            TRY(paint_task(painter, &tasks[end]));
        TRY(paint_edges(painter, first, end));
    }
    paint_title(painter, text_span(&inputs));
    TRY_ALLOC(!inputs.failed && !painter->picture->text.failed && !painter->text.failed && !painter->name.failed);
    return NULL;
}

pk_error *paint_dependencies(const struct schedule *schedule, const pk_options *options, struct picture *picture)
{
    struct painter painter = {.schedule = schedule, .options = options, .picture = picture};
    pk_error *error = paint(&painter);
    vec_free(&painter.candidates);
    text_free(&painter.text);
    text_free(&painter.name);
    return error;
}
