/* The tables of facts that any family may use. facts.h has their rows. */
#pragma once

#include "model/builder.h"

extern const struct fact_table string_table, input_table, diagnostic_table, metric_table, whole_table, item_table,
    node_table, cost_table, attribute_table, stack_table, node_stack_table, series_table, arc_table, line_table,
    amounts_table;
