/* How the inputs of a load go together: whether their figures add up, and by which paths they are told apart. */
#pragma once

#include "model/builder.h"

/* How a metric's figures from several inputs make one. Times and counts add up; of peaks, the largest wins. These
 * values are stored. */
enum combining { COMBINE_SUM = 0, COMBINE_LARGEST = 1 };

struct metric_combining {
    uint32_t metric, combining;
};

/* Metrics add up unless this says otherwise. */
void builder_combining(struct builder *builder, uint32_t metric, enum combining combining);

enum combining facts_combining(const struct facts *facts, uint32_t metric);

/* The one input whose figures count for a metric of which the largest wins; 0 for a metric that adds up. */
uint32_t facts_largest_input(const struct facts *facts, uint32_t metric);

/* The end of an input's path, from below the directory that was named or that the named files share. A comparison pairs
 * inputs by it. Only one that is more than the file's name has a row. */
struct input_place {
    uint32_t input;
    text_id within;
};

/* The path that a comparison knows an input by. */
struct span facts_path_within(const struct facts *facts, uint32_t input);

extern const struct fact_table metric_combining_table, input_place_table;
