/* A heap over time. What held it is a profile of measured stacks, which the family of functions shows. */
#pragma once

#include "model/heap.h"
#include "query/advice.h"

enum { PART_HEAP = 1 << 19 };

DERIVED_TABLE(heap_level, 2, NULL, id, input, time, unit, heap, extra, stacks, peak);

extern const struct view heap_view;
extern const struct advice_rule heap_rules[];

/* The snapshots of the input with the highest peak, since peaks are not added up. */
struct heap_run {
    const struct snapshot *first, *last, *peak; /* all NULL if there are no snapshots */
};

struct heap_run highest_run(const struct facts *facts);

/* Adds the lines of a chart of the heap. */
void heap_chart(struct text *text, const struct facts *facts, struct heap_run run, size_t width);

/* Puts the places that held the peak in the place of the table's rows. */
pk_error *heap_show_holders(struct query *query, struct heap_run run);

pk_error *heap_add_to_page(struct page *page, pk_profile *profile);
