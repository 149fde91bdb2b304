/* The tables of facts that any family may use. facts.h has their rows. */
#pragma once

#include "model/fact_table.h"

extern const struct fact_table string_table, input_table, metric_table, metric_combining_table, item_table, node_table,
    arc_table, line_table, amounts_table, stack_table;

/* Each refers only to earlier ones and to itself. The list ends with NULL. */
extern const struct fact_table *const core_fact_tables[];
