/* The functions of a profile whose frames come with their names. */
#pragma once

#include "formats/reader.h"
#include "model/stacks.h"

/* What a name last stood for. */
struct known_function {
    text_id name, object;
    uint32_t item;
    uint32_t location; /* with no line, and not inlined */
};

/* Names as the input spells them. Fast path: a name nearly always has the object that it had before, so a frame costs
 * one lookup, and demangling is done once for each name. A zeroed table with a builder is empty. */
struct function_table {
    struct builder *builder;
    struct strings names;
    VEC(struct known_function) known; /* by name */
    text_id last_object;
    struct text scratch;
};

/* The table's own id for a name; 0 for an empty one, which stands for code without a symbol. */
uint32_t function_name(struct function_table *table, struct span name);

/* The builder's id for an object's path; 0 for an empty one. */
text_id function_object(struct function_table *table, struct span path);

/* A function without a name is named for its object. */
struct known_function function_find(struct function_table *table, uint32_t name, text_id object);

/* The location of a frame that has no line. */
uint32_t function_location(struct function_table *table, struct span name, text_id object);

void function_table_free(struct function_table *table);
