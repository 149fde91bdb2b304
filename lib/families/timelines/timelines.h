/* Why a build took so long by the clock: when each task ran, and which chain of them held up the rest. */
#pragma once

#include "families/timelines/schedule.h"
#include "io/sink.h"
#include "query/advice.h"
#include "table/figures.h"
#include "table/graph.h"

enum { PART_TIMELINE = 1 << 17 };

/* A row for each task. `id` follows the order of the schedule. */
DERIVED_TABLE(scheduled, 2, NULL, id, name, input, outcome, start, duration, lane, weighted, critical, slack, ready,
              waits_for, reason, uncached, gc);

/* One row: struct clock_totals, and the number of builds. */
DERIVED_TABLE(clock_total, 2, NULL, builds, span, work, busy, path, before_first, tasks, ran, known, lanes);

extern const struct family timelines_family;
extern const struct advice_rule timeline_rules[];
extern const struct view timeline_view;

pk_error *derive_timeline(const struct deriving *deriving);

/* Reads back what derive_timeline() wrote. */
pk_error *query_clock_totals(const struct query *query, struct clock_total_row *totals);

pk_error *lay_out_timeline(struct query *query);

/* Every build of the schedule has its dependencies. */
pk_error *paint_dependencies(const struct schedule *schedule, const pk_options *options, struct picture *picture);

void write_chrome_trace(const struct schedule *schedule, struct sink *sink);

/* "1.25 s", for nanoseconds. */
static inline void add_time(struct text *text, int64_t time)
{
    figure_cost(text, (double)time / MILLISECOND, "ms");
}

/* Says how to get the dependencies that a timeline lacks. */
void note_no_dependencies(const struct facts *facts, const pk_options *options);

pk_error *timelines_add_to_page(struct page *page, pk_profile *profile);
