/* The output of `ninja -t graph`. It looks like DOT, but its labels are not escaped, so it is read line by line. */
#pragma once

#include "formats/reader.h"
#include "model/timeline.h"

/* A file, or a step with several inputs or outputs. */
struct ninja_vertex {
    uint64_t address; /* what the file calls it */
    text_id label;    /* a file's path */
    uint32_t step;    /* the vertex that makes this file, if that is a vertex of its own */
};

struct ninja_graph {
    const char *path;
    SET(struct ninja_vertex, 2) vertices;
    struct strings labels;
    id_vec labelled;      /* by label: its vertex */
    precedence_vec edges; /* between steps; a file that has no `step` stands for what makes it */
    const char *damage;   /* why it cannot be used, or NULL */
    uint64_t damaged_line;
};

bool ninja_graph_recognise(struct span text);

/* The graph starts as zero. */
pk_error *ninja_graph_read(struct reading *reading, struct ninja_graph *graph);

/* The vertex of the step that makes a file, or 0. */
uint32_t ninja_graph_step(const struct ninja_graph *graph, struct span output, struct text *scratch);

/* A file that the step of this vertex makes. */
struct span ninja_graph_name(const struct ninja_graph *graph, uint32_t vertex);

void ninja_graph_free(struct ninja_graph *graph);
