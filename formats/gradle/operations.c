#include "formats/gradle/operations.h"

#include "base/bounds.h"

#define BUILD_TITLE "Run build"
#define PLAN_TITLE "Calculate task graph"

/* What the build itself does before it runs tasks. */
static bool is_stage(struct span title)
{
    static const char *const stages[] = {"Load build",
                                         "Configure build",
                                         "Calculate build tree task graph",
                                         PLAN_TITLE,
                                         "Load configuration cache state",
                                         "Store configuration cache state"};
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (span_starts(title, stages[i]))
            return true;
    return false;
}

bool operation_is_of_interest(struct span title)
{
    return span_starts(title, BUILD_TITLE) || is_stage(title);
}

bool operations_await(const struct operations *operations, int64_t id)
{
    struct operation key = {.id = id};
    return set_find(&operations->all, &key) != 0;
}

void operations_damage(struct operations *operations, uint64_t line, const char *what)
{
    if (!operations->damage) {
        operations->damage = what;
        operations->damaged_line = line;
    }
}

/* Gathering */

static void forget_build(struct operations *operations)
{
    operations->earlier_builds++;
    set_free(&operations->all);
    plan_free(&operations->parser.plan);
    operations->runs.len = operations->finished.len = operations->linked_tasks = 0;
    operations->requested = 0;
    operations->failed = false;
    operations->damage = NULL;
}

static pk_error *take_start(struct operations *operations)
{
    struct record_parser *parser = &operations->parser;
    struct record *record = &parser->record;
    struct span title = text_span(&record->title);
    struct operation operation = {
        .id = record->id, .start = record->start, .end = UNKNOWN, .plans_root = span_is(title, PLAN_TITLE)};
    if (record->starts_task && record->name.task.len) {
        operation.kind = OPERATION_TASK;
        operation.name = record_name(parser, &record->name);
        TRY_ALLOC(vec_extend(&operations->runs, (size_t)operation.name + 1));
        operations->runs.at[operation.name]++;
    } else if (span_is(title, BUILD_TITLE) && record->parent == UNKNOWN) {
        operation.kind = OPERATION_BUILD;
        if (operations->build)
            forget_build(operations);
    } else if (operations->build && record->parent == operations->all.at[operations->build].id && is_stage(title)) {
        operation.kind = OPERATION_STAGE;
        TRY_ALLOC(operation.name = strings_add(&parser->plan.names, title));
    } else if (span_starts(title, PLAN_TITLE)) {
        operation.kind = OPERATION_PLAN;
    } else {
        return NULL;
    }
    uint32_t id = set_add(&operations->all, &operation);
    TRY_ALLOC(id);
    operations->build = operation.kind == OPERATION_BUILD ? id : operations->build;
    return NULL;
}

static void take_finish(struct operations *operations, uint64_t line)
{
    struct builder *builder = operations->reading->builder;
    const struct record *record = &operations->parser.record;
    struct operation key = {.id = record->id};
    uint32_t id = set_find(&operations->all, &key);
    if (!id) {
        if (record->finishes_task)
            operations_damage(operations, line, "a task finishes that did not start");
        return;
    }
    struct operation *operation = &operations->all.at[id];
    operation->end = amount_max(record->end, operation->start); /* the computer's clock can be set back */
    operations->failed |= record->failed;
    if (operation->plans_root)
        operations->requested = builder_optional_text(builder, text_span(&record->requested));
    if (operation->kind == OPERATION_TASK) {
        operation->outcome = builder_text(builder, record->failed ? span_of("FAILED") : text_span(&record->outcome));
        operation->reason = builder_optional_text(builder, text_span(&record->reason));
        operation->uncached = builder_optional_text(builder, text_span(&record->uncached));
        builder_allocated(builder,
                          operations->runs.at[operation->name] > 1 || vec_push(&operations->finished, operation->name));
    }
}

/* The tasks of buildSrc and of plugins run before the others are even planned, and no plan names them. So the tasks
 * of a plan wait for all that finished before it, through a vertex that no task can be named as. */
static pk_error *link_plan(struct operations *operations)
{
    AUTO(text_free) struct text name = {0};
    struct plan *plan = &operations->parser.plan;
    size_t first = operations->linked_tasks;
    operations->linked_tasks = plan->planned.len;
    if (first == plan->planned.len || !operations->finished.len)
        return NULL;
    text_printf(&name, "the plan from task %zu on", first + 1);
    text_id planning = name.failed ? 0 : strings_add(&plan->names, text_span(&name));
    TRY_ALLOC(planning && vec_extend(&operations->runs, plan->names.texts.len));
    for (size_t i = 0; i < operations->finished.len; i++)
        TRY_ALLOC(vec_push(&plan->edges, (struct precedence){.before = operations->finished.at[i], .after = planning}));
    for (size_t i = first; i < plan->planned.len; i++)
        if (!operations->runs.at[plan->planned.at[i]])
            TRY_ALLOC(vec_push(&plan->edges, (struct precedence){.before = planning, .after = plan->planned.at[i]}));
    operations->finished.at[0] = planning;
    operations->finished.len = 1;
    return NULL;
}

pk_error *operations_take_record(struct operations *operations, uint64_t line)
{
    const struct record_parser *parser = &operations->parser;
    if (parser->record.id != UNKNOWN && parser->record.start != UNKNOWN)
        TRY(take_start(operations));
    else if (parser->record.id != UNKNOWN && parser->record.end != UNKNOWN)
        take_finish(operations, line);
    TRY_ALLOC(!parser->out_of_memory);
    TRY(link_plan(operations));
    if (operations->all.len > LIMIT_ITEMS || parser->plan.names.texts.len > LIMIT_ITEMS ||
        parser->plan.edges.len > LIMIT_GRAPH)
        return errorf(PK_ERROR_INPUT,
                      "%s:%" PRIu64 ": more than the limit of %d tasks or %d dependencies; trace a smaller build",
                      operations->reading->path, line, LIMIT_ITEMS, LIMIT_GRAPH);
    return reading_check(operations->reading, line);
}

/* Giving the build to the builder */

struct outline {
    int64_t start, end; /* of all that was seen */
    size_t finished, running;
    struct text running_names;
};

static void outline_free(struct outline *outline)
{
    text_free(&outline->running_names);
}

static struct span name_of(const struct operations *operations, text_id name)
{
    return strings_get(&operations->parser.plan.names, name);
}

static void find_outline(const struct operations *operations, struct outline *outline)
{
    enum { MOST_NAMED = 5 };
    outline->start = INT64_MAX;
    FOR_IDS (id, operations->all) {
        const struct operation *operation = &operations->all.at[id];
        outline->start = amount_min(outline->start, operation->start);
        outline->end = amount_max(outline->end, amount_max(operation->start, operation->end));
        if (operation->kind != OPERATION_TASK)
            continue;
        outline->finished += operation->end != UNKNOWN;
        if (operation->end == UNKNOWN && outline->running++ <= MOST_NAMED) {
            text_separate(&outline->running_names, ", ");
            text_add(&outline->running_names,
                     outline->running > MOST_NAMED ? span_of("and others") : name_of(operations, operation->name));
        }
    }
}

/* Sets `numbers`, by name, to each task's position plus one. */
static void add_tasks(const struct operations *operations, int64_t start, struct task_list *tasks, uint32_t *numbers)
{
    FOR_IDS (id, operations->all) {
        const struct operation *operation = &operations->all.at[id];
        if (operation->end == UNKNOWN)
            continue;
        struct span name = name_of(operations, operation->name);
        int64_t duration = (operation->end - operation->start) * MILLISECOND;
        if (operation->kind == OPERATION_STAGE)
            task_list_total(tasks, name, duration);
        if (operation->kind != OPERATION_TASK)
            continue;
        uint32_t node =
            task_list_add(tasks, (struct task){.name = name,
                                               .outcome = facts_text(builder_facts(tasks->builder), operation->outcome),
                                               .project = gradle_project(name),
                                               .duration = duration,
                                               .start = (operation->start - start) * MILLISECOND,
                                               .stamp = UNKNOWN});
        task_list_remark(
            tasks, (struct task_remarks){
                       .node = node, .reason = operation->reason, .uncached = operation->uncached, .gc = UNKNOWN});
        if (!numbers[operation->name])
            numbers[operation->name] = (uint32_t)tasks->times.len;
    }
}

static int by_name(const void *a, const void *b)
{
    return ORDER(*(const text_id *)a, *(const text_id *)b);
}

/* Under the configuration cache, the plan is there twice. */
static void drop_repeats(id_vec *planned)
{
    size_t kept = 0;
    array_sort(planned->at, planned->len, sizeof *planned->at, by_name);
    for (size_t i = 0; i < planned->len; i++)
        if (!kept || planned->at[i] != planned->at[kept - 1])
            planned->at[kept++] = planned->at[i];
    planned->len = kept;
}

/* In a build that succeeded, every task of the plan has its records. */
static void check_plan(const struct operations *operations, const struct task_list *tasks, const uint32_t *numbers)
{
    const id_vec *planned = &operations->parser.plan.planned;
    for (size_t i = 0; i < planned->len && !operations->failed; i++)
        if (!numbers[planned->at[i]]) {
            builder_contradiction(tasks->builder, tasks->input,
                                  "%s: the build succeeded, but %.*s of its plan has no record; copy the trace again",
                                  operations->reading->path, SPAN_SHOWN(name_of(operations, planned->at[i])));
            return;
        }
}

static void add_plan(struct operations *operations, struct task_list *tasks, uint32_t *numbers)
{
    struct plan *plan = &operations->parser.plan;
    uint32_t vertices = (uint32_t)tasks->times.len;
    check_plan(operations, tasks, numbers);
    for (size_t name = 1; name < plan->names.texts.len; name++)
        numbers[name] = numbers[name] ? numbers[name] : ++vertices;
    for (struct precedence *edge = plan->edges.at; edge != plan->edges.at + plan->edges.len; edge++)
        *edge = (struct precedence){.before = numbers[edge->before] - 1, .after = numbers[edge->after] - 1};
    struct graph_verdict verdict =
        task_list_finish(tasks, &(struct task_graph){.vertices = vertices, .edges = plan->edges}, plan->planned.len);
    for (text_id name = 1; verdict.kind != GRAPH_USED && name < plan->names.texts.len; name++)
        if (numbers[name] - 1 == verdict.vertex)
            builder_warn(tasks->builder, tasks->input,
                         "%s: its plan has a cycle through %.*s, and is not used; trace the build again",
                         operations->reading->path, SPAN_SHOWN(name_of(operations, name)));
}

static bool has_ended(const struct operations *operations)
{
    return operations->build && operations->all.at[operations->build].end != UNKNOWN;
}

/* Returns whether the trace is whole. */
static bool check_whole(const struct operations *operations, struct outline *outline, uint32_t input)
{
    struct builder *builder = operations->reading->builder;
    const char *path = operations->reading->path;
    if (!operations->build)
        builder_warn(builder, input, "%s: the start of the trace is missing; copy it again", path);
    else if (!has_ended(operations) || outline->running)
        builder_warn(builder, input, "%s: the trace is cut short%s%s%s, so tasks are missing; let the build end", path,
                     outline->running ? " with " : "", text_string(&outline->running_names),
                     outline->running ? " still running" : "");
    else if (operations->damage)
        builder_warn(builder, input, "%s:%" PRIu64 ": %s, so tasks may be missing; copy the trace again", path,
                     operations->damaged_line, operations->damage);
    else
        return true;
    return false;
}

static pk_error *add_build(struct operations *operations, struct outline *outline)
{
    struct reading *reading = operations->reading;
    const struct plan *plan = &operations->parser.plan;
    AUTO(arena_free) struct arena arena = {0};
    AUTO(task_list_free)
    struct task_list tasks = {.builder = reading->builder,
                              .input = reading_input(reading, FORMAT_GRADLE_TRACE, MILLISECOND)};
    uint32_t *numbers = arena_array(&arena, plan->names.texts.len, uint32_t);
    TRY_ALLOC(numbers);
    drop_repeats(&operations->parser.plan.planned);
    bool is_whole = check_whole(operations, outline, tasks.input);
    builder_describe(reading->builder, tasks.input,
                     (struct input){.subject = operations->requested,
                                    .elapsed = is_whole ? (outline->end - outline->start) * MILLISECOND : 0});
    if (operations->failed)
        builder_gap(reading->builder, tasks.input, GAP_FAILED);
    task_list_total(&tasks, span_of(TASKS_WHOLE), 0); /* so that it is the first of the wholes */
    add_tasks(operations, outline->start, &tasks, numbers);
    if (is_whole && plan->is_given && !builder_failed(reading->builder))
        add_plan(operations, &tasks, numbers);
    else
        task_list_finish(&tasks, NULL, plan->planned.len);
    TRY_ALLOC(!outline->running_names.failed);
    return error_at(builder_check(reading->builder), "%s", reading->path);
}

pk_error *operations_finish(struct operations *operations)
{
    struct reading *reading = operations->reading;
    AUTO(outline_free) struct outline outline = {0};
    find_outline(operations, &outline);
    if (!outline.finished && !has_ended(operations))
        return errorf(PK_ERROR_INPUT,
                      "%s: cut short before any task finished, or not a Gradle trace; let the build end, and give "
                      "the file whose name ends in -log.txt",
                      reading->path);
    if (!outline.finished) {
        reading->hint = operations->failed ? "the build failed before it ran any task; mend it, and trace it again"
                                           : "the build ran no task; trace one that is given the name of a task";
        return NULL;
    }
    if (outline.end - outline.start > LONGEST_BUILD_MS)
        return errorf(PK_ERROR_INPUT, "%s: its times lie years apart, so it is damaged; trace the build again",
                      reading->path);
    if (operations->earlier_builds)
        note(reading->options, "%s: the last build is shown; %zu earlier set aside", reading->path,
             operations->earlier_builds);
    return add_build(operations, &outline);
}

void operations_free(struct operations *operations)
{
    record_parser_free(&operations->parser);
    set_free(&operations->all);
    vec_free(&operations->runs);
    vec_free(&operations->finished);
}
