/* Numbers as text: plain ones for programs, and readable ones for people. */
#pragma once

#include "table/table.h"

/* Unscaled, with no separators: up to nine decimals, and for a percentage two to four. The cell is a finite number. */
void figure_plain(struct text *text, struct cell cell, enum unit unit);

/* "9,164,126" */
void figure_count(struct text *text, int64_t count);

/* The same for a format string: printf("%s more", count_text(n).at). */
struct count_text {
    char at[sizeof "-9,223,372,036,854,775,808"];
};

struct count_text count_text(int64_t count);

/* "3 passes", with the noun in the right number. */
void figure_counted(struct text *text, int64_t count, const char *one, const char *many);

/* "55.9%", or "<0.1%" */
void figure_percent(struct text *text, double percent);

/* "0.17 s", "53 ms", "15,530 B" or "191.6M", for a value in "seconds", "ms", "bytes" or anything else. */
void figure_cost(struct text *text, double value, const char *unit);

/* As figure_cost(), and then the unit if the figure does not show it: "191.6M instructions". */
void figure_amount(struct text *text, double value, const char *unit);

/* A number of a table's, for a person. */
void figure_cell(struct text *text, const pk_table *table, const struct row *row, size_t column);
