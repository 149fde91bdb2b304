/* Details of a profile that records calls rather than stacks: what each line's calls cost, where inlined code lies, and
 * what each thread and each dump of the run cost. They repeat costs that the reader also gives by function, line and
 * arc. These tables came with store format 2.
 *
 * Such a profile does not say which line inlined a piece of code. It lists a function's code by address, though, so the
 * last line before it that is in the function's own file is a fair guess. That is its host line, or 0 if none came. */
#pragma once

#include "model/stacks.h"

/* With DETAIL_LINES: the calls along an arc from one line. Its amounts are inclusive, as the arc's are. */
struct call_site {
    uint32_t arc;
    text_id file; /* the one in force at the call, which for inlined code is not the caller's */
    uint32_t line;
    uint32_t host_line; /* 0 for a call in the caller's own file */
    int64_t calls;
};

/* With DETAIL_LINES: a line outside its function's own file, at one place in the function. Its amounts are a part of
 * the line's. */
struct inlined_line {
    uint32_t line; /* from builder_line() */
    uint32_t host_line;
};

/* One dump of one thread. A file that states neither is one part, with `number` 0. Its amounts are its self costs. */
struct profile_part {
    uint32_t thread; /* from builder_thread(), with NO_THREAD_ID for an id that the file does not give */
    uint32_t number;
    text_id trigger; /* what caused the dump, or 0 */
};

/* Each finds or adds its row. A site's calls are added to those that it has. */
uint32_t builder_call_site(struct builder *builder, struct call_site site);
uint32_t builder_inlined_line(struct builder *builder, struct inlined_line inlined);
uint32_t builder_profile_part(struct builder *builder, struct profile_part part);

void builder_call_site_cost(struct builder *builder, uint32_t site, uint32_t metric, int64_t amount);
void builder_inlined_line_cost(struct builder *builder, uint32_t inlined, uint32_t metric, int64_t amount);
void builder_part_cost(struct builder *builder, uint32_t part, uint32_t metric, int64_t amount);

/* An amount of a row in one of those three tables. */
struct row_cost {
    uint32_t row, metric;
    int64_t total;
};

typedef FACT_ROWS(struct row_cost) row_costs;

/* The rows, by id, until the builder next adds any. */
struct call_details {
    FACT_ROWS(struct call_site) sites;
    FACT_ROWS(struct inlined_line) inlined_lines;
    FACT_ROWS(struct profile_part) parts;
    row_costs site_costs, inlined_line_costs, part_costs;
};

struct call_details facts_call_details(const struct facts *facts);

extern const struct fact_table call_site_table, call_site_cost_table, inlined_line_table, inlined_line_cost_table,
    profile_part_table, part_cost_table;
