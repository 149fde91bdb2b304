/* A table's account of what was measured, which is all that a gate knows of the inputs. */
#pragma once

#include "model/account.h"
#include "table/table.h"

/* Adds the inputs with these contents to a table, with their warnings and their gaps. */
void table_add_inputs(pk_table *table, const struct facts *facts, unsigned contents);

/* Adds only their gaps. `source` is put in front of each path, and may be empty. */
void table_add_gaps(pk_table *table, const struct facts *facts, unsigned contents, const char *source);
void table_add_gap(pk_table *table, const char *source, struct span path, uint32_t gaps);

/* Marks what the account has so far as the old side of a comparison. */
void table_mark_baseline(pk_table *table);

/* The first input with this gap, or NULL. That the old side stopped early hides nothing new, so it does not count. */
const char *table_find_gap(const pk_table *table, enum gap gap);
