/* Ninja's log has the times of a build's steps, and `ninja -t graph` what they wait for. Either may be read first, so
 * both are kept until the end of the load. */
#pragma once

#include "formats/ninja/graph.h"

struct ninja_output {
    text_id name;  /* in `outputs` */
    uint32_t step; /* its position among the tasks */
};

/* The last build of one log. Its tasks are in the facts already. */
struct ninja_build {
    const char *path;
    struct task_list tasks;
    size_t known_steps;
    struct strings outputs;
    VEC(struct ninja_output) made;
};

struct ninja_inputs {
    VEC(struct ninja_build) builds;
    VEC(struct ninja_graph) graphs;
    struct arena paths;
};

/* The build starts as zero but for its path. If the log has no step, it gets no input, and the reading a hint. */
pk_error *ninja_log_read(struct reading *reading, struct ninja_build *build);

bool ninja_log_recognise(struct span text);
