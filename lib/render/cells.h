/* What the writers of tables share. */
#pragma once

#include "table/table.h"

/* For text and Markdown: a column's heading, and a cell as printable text. */
const char *shown_label(const pk_table *table, size_t position);
bool shown_at_right(const pk_table *table, size_t position);
void shown_cell(struct text *out, const pk_table *table, const struct row *row, size_t position);

/* The length of the start of the text that is printable ASCII without `special` in it. */
size_t plain_prefix(struct span text, char special, char also);
