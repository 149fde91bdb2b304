/* The operations of a Gradle trace that matter, gathered from its records: the build, its stages and its tasks. */
#pragma once

#include "formats/gradle/record.h"
#include "formats/reader.h"

enum operation_kind { OPERATION_BUILD, OPERATION_STAGE, OPERATION_PLAN, OPERATION_TASK };

struct operation {
    int64_t id;
    int64_t start, end; /* the end is UNKNOWN while it runs */
    enum operation_kind kind;
    bool plans_root;                   /* it calculates the plan of the root build, and not of an included one */
    text_id name;                      /* in the plan's names */
    text_id outcome, reason, uncached; /* in the facts */
};

struct operations {
    struct reading *reading; /* set by the caller; the rest starts as zero */
    struct record_parser parser;
    SET(struct operation, 2) all;
    uint32_t build;      /* its id in `all` */
    id_vec runs;         /* by name: how often such a task has started */
    id_vec finished;     /* the names that the tasks of a later plan wait for */
    size_t linked_tasks; /* how many of the planned tasks have been made to wait for those */
    size_t earlier_builds;
    text_id requested; /* in the facts: the tasks that the user asked for */
    bool failed;
    const char *damage; /* the first that was met, or NULL */
    uint64_t damaged_line;
};

/* Whether a start with this title can matter, unless it is a task's. The title may run on. */
bool operation_is_of_interest(struct span title);

bool operations_await(const struct operations *operations, int64_t id);

/* Takes the parser's record. */
pk_error *operations_take_record(struct operations *operations, uint64_t line);

void operations_damage(struct operations *operations, uint64_t line, const char *what);

/* Gives the last build to the builder. */
pk_error *operations_finish(struct operations *operations);

void operations_free(struct operations *operations);
