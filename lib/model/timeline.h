/* The facts of a build's tasks: how long each took, when it started, and what it waited for. A task is a node at the
 * top of its input, with its time as a cost. An input with CONTENT_TIMELINE adds the tables below. */
#pragma once

#include "analysis/dag.h"
#include "model/fact_table.h"

/* The dependencies of a build are between vertices. Its tasks are the first, from 0 and in the order of their
 * `task_start` rows. The others are steps that did not run, through which tasks still wait for each other. */
struct timed_build {
    uint32_t input;
    uint32_t vertices;    /* 0 if the dependencies are not known */
    uint32_t known_tasks; /* those that the input knows of, whether or not they ran in this build */
};

struct task_start {
    uint32_t node;
    int64_t start; /* from the start of the build */
    int64_t stamp; /* some moment while it ran, since 1970; or UNKNOWN */
};

struct dependency {
    uint32_t input, before, after;
};

/* What an input says of a task besides its time. Any of it may be missing. */
struct task_remarks {
    uint32_t node;
    text_id reason;   /* why it ran */
    text_id uncached; /* why the build cache could not hold it */
    int64_t gc;       /* the compiler's time in collecting garbage */
};

extern const struct fact_table timed_build_table, task_start_table, dependency_table, task_remarks_table;

/* No task starts later or takes longer, so that sums of times fit. It is about three years. */
#define LONGEST_BUILD_MS INT64_C(100000000000)

struct task {
    struct span name, outcome; /* the outcome is empty if it ran */
    struct span project;       /* `at` is NULL if it has none */
    int64_t duration;
    int64_t start, stamp; /* as in struct task_start; both are for a timeline only */
};

struct task_times {
    int64_t start, end;
};

/* The tasks of one input, as a reader adds them. */
struct task_list {
    struct builder *builder; /* set by the caller, as is `input`; the rest starts as zero */
    uint32_t input;
    int64_t work;
    id_vec twins; /* by item: an included build can repeat a path */
    VEC(struct task_times) times;
};

/* Returns the task's node. */
uint32_t task_list_add(struct task_list *list, struct task task);

void task_list_remark(struct task_list *list, struct task_remarks remarks);

/* The project of a Gradle task: ":app" for ":app:link", and ":" for ":dist". */
struct span gradle_project(struct span path);

/* What the tasks of a list wait for, numbered as in struct timed_build. */
struct task_graph {
    uint32_t vertices;
    precedence_vec edges;
    bool check_order; /* it comes from elsewhere than the times, so it may be of another build */
};

struct graph_verdict {
    enum { GRAPH_USED, GRAPH_HAS_CYCLE, GRAPH_OUT_OF_ORDER } kind;
    uint32_t vertex; /* one on the cycle, or a task that started before what it waits for had ended */
};

/* Ends the list, with its whole. A timeline takes the graph, which may be NULL, unless the verdict is against it. */
struct graph_verdict task_list_finish(struct task_list *list, const struct task_graph *graph, size_t known_tasks);

/* Adds a figure of the whole build, such as the time of its configuration. */
void task_list_total(struct task_list *list, struct span name, int64_t time);

void task_list_free(struct task_list *list);

/* The name of the whole that is the sum of an input's tasks. */
#define TASKS_WHOLE "Task Execution"

/* Empty if the task ran. */
text_id facts_task_outcome(const struct facts *facts, uint32_t node);

/* Whether it was not avoided. One that failed has run. */
bool facts_task_ran(const struct facts *facts, uint32_t node);

/* The remarks on a task's node, all missing if it has none. */
struct task_remarks facts_task_remarks(const struct facts *facts, uint32_t node);
