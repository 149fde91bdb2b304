/* One line of Gradle's build-operation trace: the start or the finish of an operation. The finish of one that
 * calculates a task graph also holds the plan. */
#pragma once

#include "formats/json.h"
#include "model/timeline.h"

/* What the records so far say the tasks wait for. A task is known by its name's id. */
struct plan {
    struct strings names;
    id_vec planned;
    precedence_vec edges;
    bool is_given;
};

struct task_name {
    struct text build, task;
};

struct record {
    int64_t id, parent;
    int64_t start, end; /* milliseconds since 1970; these four are UNKNOWN where they are absent */
    bool starts_task, finishes_task, failed;
    struct text title, outcome, reason, uncached;
    struct text requested; /* the first of the tasks that a plan was asked for */
    struct task_name name;
};

struct record_parser {
    struct json json;
    struct record record;
    struct plan plan;
    bool out_of_memory;

    /* Where in the record the parser is, and the entry of the plan that it has gathered. */
    enum record_section { IN_OTHER, IN_DETAILS, IN_RESULT } section;
    enum result_list { LIST_OTHER, LIST_PLAN, LIST_REQUESTED, LIST_REASONS } list;
    enum entry_role { ROLE_OTHER, ROLE_TASK, ROLE_BEFORE, ROLE_AFTER } role;
    struct task_name mentioned;
    text_id entry;
    id_vec before, after;
};

/* Makes the parser, which starts as zero, ready for a line. Feed its `json`, and then read its `record`. */
void record_begin(struct record_parser *parser);

/* The id in the plan of a task's name, which has its build's path in front unless that is the root; 0 if it has none.
 */
text_id record_name(struct record_parser *parser, struct task_name *name);

void plan_free(struct plan *plan);
void record_parser_free(struct record_parser *parser);
