/* The steps of a build, as Ninja and Make announce them. A timer table names no file, so it is taken to be that of the
 * step before it. */
#pragma once

#include "formats/log/log.h"

/* A zeroed one is at the start of a log. */
struct steps {
    id_vec directories; /* the names of those that a recursive Make has entered */
    bool announced;     /* the present step had a line of progress, so a command after that is the same step's */
};

/* If the line starts or ends a step, makes that the present task. */
void steps_line(struct steps *steps, struct log *log, struct span line);

/* Says so if the tables could not be told apart. */
void steps_end(const struct log *log);

void steps_free(struct steps *steps);
