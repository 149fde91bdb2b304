/* A gate on history is there for the latest run, so the earlier ones alone cannot make it pass. */
#pragma once

#include "compare/points.h"

/* Fills the table's account and says what else the gate must know. There is a point, and the points are by run. */
pk_error *history_prepare_gate(const struct points *points, pk_table *table, struct refining *refining);
