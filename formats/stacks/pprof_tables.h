/* pprof's format is one protobuf message. Its fields come in any order and refer to each other, so the tables are
 * indexed first, and the samples are read in a second pass. Damage goes to the builder, as its other failures do. */
#pragma once

#include "formats/binaries.h"
#include "formats/stacks/functions.h"
#include "io/pprof_fields.h"
#include "io/protobuf.h"
#include "symbols/lookup.h"

/* The rows of the three tables start alike. Each is decoded when a sample first needs it. */
struct pprof_mapping {
    uint64_t id;
    struct span message;
    uint32_t use; /* its position in `uses` plus 1, once its binary has been looked for */
};

struct pprof_location {
    uint64_t id;
    struct span message;
    uint32_t first, count; /* its run of `frames`, innermost first */
    uint32_t use;          /* its mapping's, if it came without names */
    bool unnamed;          /* and still has none */
};

struct pprof_function {
    uint64_t id;
    struct span message;
    uint32_t origin;
    text_id name, file;
    text_id line_file; /* of its lines, where that is not `file` */
    uint32_t line;
};

/* A line has no file of its own, so a function has an entry for each file in which it has lines. The first is its own.
 */
struct pprof_origin {
    uint64_t name, system_name, line;
    uint64_t file;
};

struct pprof {
    struct reading *reading;
    struct builder *builder;
    VEC(struct span) strings;
    SET(struct pprof_mapping, 2) mappings;
    SET(struct pprof_location, 2) locations;
    SET(struct pprof_function, 2) functions;
    SET(struct pprof_origin, 6) origins;
    id_vec frames; /* the builder's locations */
    VEC(struct binary_use) uses;
    source_frames found;
    struct function_table unnamed;
    struct text scratch;
};

/* The numbers in a small message, by field; 0 for those that it lacks. */
struct pprof_numbers {
    uint64_t of[8];
};

struct pprof_numbers pprof_numbers(struct pprof *pprof, struct span message);
void pprof_damaged(struct pprof *pprof, const char *what);
struct span pprof_string(struct pprof *pprof, uint64_t index);

/* Keeps a field of the profile if it is a string, a mapping, a location or a function. */
void pprof_index(struct pprof *pprof, const struct protobuf_field *field);

/* The location with its frames decoded, or NULL after a failure. */
const struct pprof_location *pprof_location(struct pprof *pprof, uint64_t id);

void pprof_free(struct pprof *pprof);
