#include "model/timeline.h"

#include "base/bounds.h"
#include "model/core_tables.h"

/* The tables */

static bool timed_build_is_sound(const void *row)
{
    return ((const struct timed_build *)row)->vertices <= LIMIT_GRAPH + LIMIT_ITEMS;
}

static const struct fact_column timed_build_columns[] = {FACT_ID(timed_build, input, input_table),
                                                         FACT_NUMBER(timed_build, vertices),
                                                         FACT_NUMBER(timed_build, known_tasks)};
const struct fact_table timed_build_table = {.name = "timed_build",
                                             .since = 2,
                                             FACT_ROW(timed_build, timed_build_columns),
                                             .key_words = 1,
                                             .is_sound = timed_build_is_sound};

static bool task_start_is_sound(const void *row)
{
    const struct task_start *task = row;
    return task->node && task->start >= 0 && task->start <= LONGEST_BUILD_MS * MILLISECOND &&
           (task->stamp == UNKNOWN || task->stamp >= 0);
}

static const struct fact_column task_start_columns[] = {FACT_ID(task_start, node, node_table),
                                                        FACT_AMOUNT(task_start, start), FACT_AMOUNT(task_start, stamp)};
const struct fact_table task_start_table = {
    .name = "task_start", .since = 2, FACT_ROW(task_start, task_start_columns), .is_sound = task_start_is_sound};

static const struct fact_column dependency_columns[] = {
    FACT_ID(dependency, input, input_table), FACT_NUMBER(dependency, before), FACT_NUMBER(dependency, after)};
const struct fact_table dependency_table = {.name = "dependency", .since = 2, FACT_ROW(dependency, dependency_columns)};

static const struct fact_column task_remarks_columns[] = {
    FACT_ID(task_remarks, node, node_table), FACT_STRING(task_remarks, reason), FACT_STRING(task_remarks, uncached),
    FACT_AMOUNT(task_remarks, gc)};
const struct fact_table task_remarks_table = {
    .name = "task_remarks", .since = 2, FACT_ROW(task_remarks, task_remarks_columns), .key_words = 1};

struct task_remarks facts_task_remarks(const struct facts *facts, uint32_t node)
{
    struct task_remarks none = {.node = node, .gc = UNKNOWN};
    uint32_t id = facts_find_row(facts, &task_remarks_table, &none);
    const struct task_remarks *rows = facts_rows(facts, &task_remarks_table).at;
    return id ? rows[id] : none;
}

text_id facts_task_outcome(const struct facts *facts, uint32_t node)
{
    struct attribute key = {.node = node, .key = ATTRIBUTE_OUTCOME};
    uint32_t id = set_find(&facts->attributes, &key);
    return id ? facts->attributes.at[id].value : 0;
}

bool facts_task_ran(const struct facts *facts, uint32_t node)
{
    struct span outcome = facts_text(facts, facts_task_outcome(facts, node));
    return !outcome.len || span_is(outcome, "FAILED");
}

/* Adding tasks */

static bool is_timeline(const struct task_list *list)
{
    return builder_facts(list->builder)->inputs.at[list->input].contents & CONTENT_TIMELINE;
}

uint32_t task_list_add(struct task_list *list, struct task task)
{
    struct builder *builder = list->builder;
    struct item key = {.kind = ITEM_TASK,
                       .name = builder_text(builder, task.name),
                       .group = task.project.at ? builder_text(builder, task.project) : 0};
    uint32_t item = builder_item(builder, key);
    if (!builder_allocated(builder, vec_extend(&list->twins, (size_t)item + 1)))
        return 0;
    uint32_t node =
        builder_node(builder, (struct node){.input = list->input, .item = item, .instance = list->twins.at[item]++});
    builder_amount(builder, node, METRIC_TIME, task.duration);
    builder_attribute(
        builder,
        (struct attribute){.node = node, .key = ATTRIBUTE_OUTCOME, .value = builder_text(builder, task.outcome)});
    builder_fits(builder, amount_add(&list->work, task.duration));
    if (is_timeline(list)) {
        struct task_times times = {.start = task.start, .end = task.start + task.duration};
        builder_allocated(builder, vec_push(&list->times, times));
        builder_row(builder, &task_start_table,
                    &(struct task_start){.node = node, .start = task.start, .stamp = task.stamp});
    }
    return node;
}

void task_list_remark(struct task_list *list, struct task_remarks remarks)
{
    if (remarks.reason || remarks.uncached || remarks.gc != UNKNOWN)
        builder_row(list->builder, &task_remarks_table, &remarks);
}

struct span gradle_project(struct span path)
{
    const char *colon = span_find_last(path, ":");
    return !colon || *path.at != ':' ? (struct span){0} : span_between(path.at, colon + (colon == path.at));
}

void task_list_total(struct task_list *list, struct span name, int64_t time)
{
    struct builder *builder = list->builder;
    struct metric metric = {.name = builder_text(builder, name),
                            .content = CONTENT_TASKS,
                            .unit = builder_string(builder, "ms"),
                            .scale = MILLISECOND};
    builder_whole(builder, list->input, builder_metric(builder, metric), time);
}

void task_list_free(struct task_list *list)
{
    vec_free(&list->twins);
    vec_free(&list->times);
}

/* Adding dependencies */

/* Sets `ready`, by vertex, to the last end of a task that it waits for, plus one; so it is 0 if it waits for none. */
static struct graph_verdict check_order(const struct task_list *list, const struct dag *dag, int64_t *ready)
{
    struct graph_verdict verdict = {.kind = GRAPH_USED};
    for (uint32_t i = 0; i < dag->count; i++) {
        uint32_t vertex = dag->order[i];
        bool is_task = vertex < list->times.len;
        if (is_task && ready[vertex] - 1 > list->times.at[vertex].start && verdict.kind == GRAPH_USED)
            verdict = (struct graph_verdict){.kind = GRAPH_OUT_OF_ORDER, .vertex = vertex};
        FOR_SUCCESSORS (next, dag, vertex)
            ready[*next] = amount_max(ready[*next], is_task ? list->times.at[vertex].end + 1 : ready[vertex]);
    }
    return verdict;
}

/* Most of a graph is source files and steps that did not run. Only what lies between two tasks is kept. `numbers` has
 * each vertex's new number plus one. Returns the count of those kept. */
static uint32_t add_dependencies(struct task_list *list, const struct dag *dag, const int64_t *ready, uint32_t *numbers)
{
    uint32_t tasks = (uint32_t)list->times.len, count = tasks;
    for (uint32_t i = dag->count; i--;) {
        uint32_t vertex = dag->order[i];
        if (vertex < tasks)
            numbers[vertex] = vertex + 1;
        FOR_SUCCESSORS (next, dag, vertex) {
            if (!numbers[*next] || (vertex >= tasks && !ready[vertex]))
                continue;
            numbers[vertex] = numbers[vertex] ? numbers[vertex] : ++count;
            struct dependency row = {.input = list->input, .before = numbers[vertex] - 1, .after = numbers[*next] - 1};
            builder_row(list->builder, &dependency_table, &row);
        }
    }
    return count;
}

static struct graph_verdict add_graph(struct task_list *list, const struct task_graph *graph, uint32_t *vertices)
{
    AUTO(arena_free) struct arena arena = {0};
    struct dag dag;
    int64_t *ready = arena_array(&arena, graph->vertices, int64_t);
    uint32_t *numbers = arena_array(&arena, graph->vertices, uint32_t);
    if (!builder_allocated(list->builder, ready && numbers && dag_build(&dag, graph->vertices, &graph->edges, &arena)))
        return (struct graph_verdict){.kind = GRAPH_USED};
    if (dag_has_cycle(&dag))
        return (struct graph_verdict){.kind = GRAPH_HAS_CYCLE, .vertex = dag_find_cycle(&dag)};
    struct graph_verdict verdict = check_order(list, &dag, ready);
    if (verdict.kind != GRAPH_USED && graph->check_order)
        return verdict;
    *vertices = add_dependencies(list, &dag, ready, numbers);
    return (struct graph_verdict){.kind = GRAPH_USED};
}

struct graph_verdict task_list_finish(struct task_list *list, const struct task_graph *graph, size_t known_tasks)
{
    struct graph_verdict verdict = {.kind = GRAPH_USED};
    struct timed_build build = {.input = list->input, .known_tasks = (uint32_t)known_tasks};
    task_list_total(list, span_of(TASKS_WHOLE), list->work);
    if (builder_failed(list->builder) || !list->times.len)
        return verdict;
    if (graph)
        verdict = add_graph(list, graph, &build.vertices);
    builder_row(list->builder, &timed_build_table, &build);
    return verdict;
}
