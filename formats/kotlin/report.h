/* A build report of Kotlin's Gradle plugin, as its text and its JSON both give it: tasks, each with some of a fixed
 * catalogue of time metrics. */
#pragma once

#include "formats/reader.h"

struct report_metric {
    text_id name;
    uint32_t level;  /* in the catalogue */
    uint32_t parent; /* the id of an earlier metric of its task, or 0 */
    uint32_t node;
    int64_t time;
};

struct report_task {
    text_id path, outcome, reason;
    int64_t start;         /* milliseconds since 1970 */
    int64_t duration, gc;  /* these three may be UNKNOWN */
    uint32_t first_metric; /* its metrics run up to the next task's */
};

struct kotlin_report {
    struct reading *reading;
    VEC(struct report_task) tasks;
    VEC(struct report_metric) metrics; /* from id 1 */
    struct text subject;
    int64_t tick;
    bool failed;

    /* The metric that is a task's whole time: the sum that the report states or UNKNOWN, and that of its tasks. */
    int64_t stated_total, total;

    struct text damage; /* ":LINE: what is wrong" or the like, for the first that was met */
};

/* Failures go to the builder. */
void report_start(struct kotlin_report *report, struct reading *reading);

/* Starts a task. Gives NULL after a failure. */
struct report_task *report_add_task(struct kotlin_report *report);

/* Adds a metric to the last task, and returns its id; 0 for the one that is the task's whole time. */
uint32_t report_add_metric(struct kotlin_report *report, struct span name, int64_t time);

bool is_whole_task_metric(struct span name);

/* Gives the report to the builder. */
pk_error *report_finish(struct kotlin_report *report);

void report_free(struct kotlin_report *report);

/* The parent of a metric in the plugin's catalogue, for JSON that does not say; empty for one at the top. */
struct span catalogue_parent(struct span key);

/* A phase of the compiler, as these reports and -Xreport-perf name it. */
struct stage {
    uint32_t input;
    uint32_t task;   /* an item, or 0 */
    uint32_t parent; /* a node: of the task, or of another stage */
    text_id name;
    int64_t time;
};

/* Returns its node. */
uint32_t kotlin_add_stage(struct builder *builder, struct stage stage);

/* Adds an input with these of the format's contents. */
uint32_t kotlin_input(struct reading *reading, unsigned contents, int64_t tick);
