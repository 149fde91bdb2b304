#include "formats/gradle/record.h"

/* {"result": {"taskPlan": [{"task": {...}, "dependencies": [{...}]}]}} */
enum { RECORD_DEPTH = 1, SECTION_DEPTH, LIST_DEPTH, ENTRY_DEPTH, ROLE_DEPTH, MENTION_DEPTH };

static void set_text(struct record_parser *parser, struct text *text, struct span value)
{
    text->len = 0;
    text_add(text, value);
    parser->out_of_memory |= text->failed;
}

static int64_t number_of(struct span value)
{
    int64_t number;
    return span_take_number(&value, &number) && !value.len ? number : UNKNOWN;
}

static void take_name_part(struct record_parser *parser, struct task_name *name, struct span key, struct span value)
{
    if (span_is(key, "buildPath"))
        set_text(parser, &name->build, value);
    else if (span_is(key, "taskPath"))
        set_text(parser, &name->task, value);
}

text_id record_name(struct record_parser *parser, struct task_name *name)
{
    text_id id = 0;
    if (span_is(text_span(&name->build), ":"))
        name->build.len = 0;
    if (name->task.len) {
        text_add(&name->build, text_span(&name->task));
        id = name->build.failed ? 0 : strings_add(&parser->plan.names, text_span(&name->build));
        parser->out_of_memory |= !id;
    }
    name->build.len = name->task.len = 0;
    return id;
}

/* The package of the classes changed after Gradle 4. */
static void take_field(struct record_parser *parser, struct span key, struct span value)
{
    struct record *record = &parser->record;
    if (span_is(key, "id"))
        record->id = number_of(value);
    else if (span_is(key, "parentId"))
        record->parent = number_of(value);
    else if (span_is(key, "startTime"))
        record->start = number_of(value);
    else if (span_is(key, "endTime"))
        record->end = number_of(value);
    else if (span_is(key, "displayName"))
        set_text(parser, &record->title, value);
    else if (span_is(key, "detailsClassName"))
        record->starts_task = span_ends(value, ".ExecuteTaskBuildOperationDetails");
    else if (span_is(key, "resultClassName"))
        record->finishes_task = span_ends(value, ".ExecuteTaskBuildOperationResult");
    else if (span_is(key, "failure"))
        record->failed = true;
}

static void take_listed(struct record_parser *parser, struct span value)
{
    if (parser->list == LIST_REASONS && !parser->record.reason.len) {
        set_text(parser, &parser->record.reason, value);
    } else if (parser->list == LIST_REQUESTED && parser->record.requested.len < 200) {
        text_separate(&parser->record.requested, " ");
        text_add(&parser->record.requested, value);
        parser->out_of_memory |= parser->record.requested.failed;
    }
}

static bool is_in_mention(const struct record_parser *parser, unsigned depth)
{
    return parser->list == LIST_PLAN && parser->role != ROLE_OTHER &&
           depth == (parser->role == ROLE_TASK ? ROLE_DEPTH : MENTION_DEPTH);
}

static void on_scalar(void *context, unsigned depth, struct span key, struct span value)
{
    struct record_parser *parser = context;
    struct record *record = &parser->record;
    if (depth == RECORD_DEPTH)
        take_field(parser, key, value);
    else if (depth == LIST_DEPTH)
        take_listed(parser, value);
    else if (is_in_mention(parser, depth))
        take_name_part(parser, &parser->mentioned, key, value);
    else if (depth == SECTION_DEPTH && parser->section == IN_DETAILS)
        take_name_part(parser, &record->name, key, value);
    else if (depth == SECTION_DEPTH && parser->section == IN_RESULT && span_is(key, "skipMessage"))
        set_text(parser, &record->outcome, value);
    else if (depth == SECTION_DEPTH && parser->section == IN_RESULT && span_is(key, "cachingDisabledReasonCategory"))
        set_text(parser, &record->uncached, value);
}

static enum result_list list_of(struct span key)
{
    return span_is(key, "taskPlan")             ? LIST_PLAN
           : span_is(key, "requestedTaskPaths") ? LIST_REQUESTED
           : span_is(key, "upToDateMessages")   ? LIST_REASONS
                                                : LIST_OTHER;
}

/* Gradle 7 has `dependencies`, Gradle 9 `nodeDependencies`, and Gradle 8 both. `shouldRunAfter` forces no order. */
static enum entry_role role_of(struct span key)
{
    return span_is(key, "task")                                            ? ROLE_TASK
           : span_among(key, "nodeDependencies dependencies mustRunAfter") ? ROLE_BEFORE
           : span_is(key, "finalizedBy")                                   ? ROLE_AFTER
                                                                           : ROLE_OTHER;
}

static void on_open(void *context, unsigned depth, struct span key)
{
    struct record_parser *parser = context;
    if (depth == SECTION_DEPTH) {
        parser->section = span_is(key, "details") ? IN_DETAILS : span_is(key, "result") ? IN_RESULT : IN_OTHER;
    } else if (depth == LIST_DEPTH) {
        parser->list = parser->section == IN_RESULT ? list_of(key) : LIST_OTHER;
        parser->plan.is_given |= parser->list == LIST_PLAN;
        parser->record.failed |= parser->section == IN_RESULT && span_is(key, "failure");
    } else if (depth == ROLE_DEPTH) {
        parser->role = role_of(key);
    }
}

/* An artifact transform has no task's name, and is left out. */
static bool end_mention(struct record_parser *parser)
{
    text_id name = record_name(parser, &parser->mentioned);
    if (parser->role == ROLE_TASK)
        parser->entry = name;
    else if (name)
        return vec_push(parser->role == ROLE_BEFORE ? &parser->before : &parser->after, name);
    return true;
}

static bool end_entry(struct record_parser *parser)
{
    struct plan *plan = &parser->plan;
    text_id task = parser->entry;
    bool kept = !task || vec_push(&plan->planned, task);
    for (size_t i = 0; task && kept && i < parser->before.len; i++)
        kept = vec_push(&plan->edges, (struct precedence){.before = parser->before.at[i], .after = task});
    for (size_t i = 0; task && kept && i < parser->after.len; i++)
        kept = vec_push(&plan->edges, (struct precedence){.before = task, .after = parser->after.at[i]});
    parser->before.len = parser->after.len = parser->entry = 0;
    return kept;
}

static void on_object_end(void *context, unsigned depth)
{
    struct record_parser *parser = context;
    if (is_in_mention(parser, depth))
        parser->out_of_memory |= !end_mention(parser);
    else if (parser->list == LIST_PLAN && depth == ENTRY_DEPTH)
        parser->out_of_memory |= !end_entry(parser);
}

void record_begin(struct record_parser *parser)
{
    struct record *record = &parser->record;
    json_free(&parser->json);
    parser->json = (struct json){.context = parser, .scalar = on_scalar, .open = on_open, .object_end = on_object_end};
    record->id = record->parent = record->start = record->end = UNKNOWN;
    record->starts_task = record->finishes_task = record->failed = false;
    record->title.len = record->outcome.len = record->reason.len = record->uncached.len = 0;
    record->requested.len = record->name.build.len = record->name.task.len = 0;
    parser->before.len = parser->after.len = parser->entry = 0;
}

void plan_free(struct plan *plan)
{
    strings_free(&plan->names);
    vec_free(&plan->planned);
    vec_free(&plan->edges);
    plan->is_given = false;
}

void record_parser_free(struct record_parser *parser)
{
    struct record *record = &parser->record;
    struct text *texts[] = {&record->requested, &record->title,           &record->outcome,
                            &record->reason,    &record->uncached,        &record->name.build,
                            &record->name.task, &parser->mentioned.build, &parser->mentioned.task};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
    json_free(&parser->json);
    plan_free(&parser->plan);
    vec_free(&parser->before);
    vec_free(&parser->after);
}
