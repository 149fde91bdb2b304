/* GCC's -ftime-report. The "phase" rows add up to TOTAL, and the plain rows divide the same time again; so they are
 * two reports. */
#include "formats/timers/timers.h"

enum { TICK = 10 * MILLISECOND };

#define PHASE_REPORT "GCC phases"
#define VARIABLE_REPORT "GCC time variables"

struct gcc {
    uint64_t first_line; /* 0 outside a table */
    bool wall_only;      /* from GCC 15 */
    struct times phases;
    int64_t phase_count, variables;
};

static void close_table(struct log *log, struct gcc *gcc, struct times total)
{
    struct builder *builder = log->builder;
    uint32_t input = log_input(log, FORMAT_GCC, TICK);
    int64_t gap = total.wall == UNKNOWN ? 0 : total.wall - gcc->phases.wall;
    if (total.wall == UNKNOWN)
        log_warn(log, input, gcc->first_line,
                 "the time report is cut short or torn: it has no TOTAL row, so rows are "
                 "missing; if parallel jobs wrote it, keep a log for each job or use make -O");
    else if (gcc->phase_count && amount_max(gap, -gap) > (gcc->phase_count + 3) * TICK + total.wall / 50)
        log_warn(log, input, gcc->first_line,
                 "the phases of the time report do not add up to its TOTAL, so some are "
                 "missing or torn; if parallel jobs wrote it, keep a log for each job or use make -O");
    if (total.wall == UNKNOWN)
        total = (struct times){.wall = gcc->variables, .user = gcc->phases.user, .system = gcc->phases.system};
    total.wall = amount_max(total.wall, gcc->phases.wall);
    timers_total(log, input, builder_string(builder, VARIABLE_REPORT), total);
    timers_total(log, input, builder_string(builder, PHASE_REPORT), total);
    pending_end_compile(&log->pending);
    *gcc = (struct gcc){0};
}

/* "0.62 ( 57%)", which before GCC 8 had "usr", "sys" or "wall" after it. TOTAL has no shares. */
static bool take_cell(struct span *s, int64_t *time)
{
    *s = span_trim_start(*s);
    const char *start = s->at;
    if (!span_take_fixed(s, 9, time) || !span_find(span_between(start, s->at), "."))
        return false;
    *s = span_trim_start(*s);
    if (span_take(s, "("))
        span_until(s, ')');
    struct span rest = *s;
    if (span_among(span_word(&rest), "usr sys wall"))
        *s = rest;
    return true;
}

static void add_row(struct log *log, struct gcc *gcc, struct span name, struct times times)
{
    struct builder *builder = log->builder;
    bool is_phase = span_starts(name, "phase ");
    bool overlaps =
        *name.at == '|' || span_is(name, "callgraph functions expansion") || span_is(name, "callgraph ipa passes");
    struct item item = {.kind = ITEM_PASS,
                        .name = builder_text(builder, name),
                        .group = builder_string(builder, is_phase ? PHASE_REPORT : VARIABLE_REPORT),
                        .flags = is_phase ? ITEM_IN_TREE : ITEM_MAIN | (overlaps ? ITEM_WRAPPER : 0U)};
    pending_table_row(&log->pending, (struct table_row){.input = log_input(log, FORMAT_GCC, TICK),
                                                        .item = builder_item(builder, item),
                                                        .times = times});
    gcc->phase_count += is_phase;
    builder_fits(builder,
                 overlaps || (is_phase ? times_add(&gcc->phases, times) : amount_add(&gcc->variables, times.wall)));
}

static bool gcc_line(struct log *log, void *state, struct span line)
{
    struct gcc *gcc = state;
    line = span_trim_start(line);
    if ((span_starts(line, "Time variable") && span_find(line, "wall")) ||
        span_starts(line, "Execution times (seconds)")) {
        if (gcc->first_line)
            close_table(log, gcc, no_times);
        gcc->first_line = log->lines.number;
        gcc->phases = (struct times){.user = UNKNOWN, .system = UNKNOWN};
        gcc->wall_only = *line.at == 'T' && !span_find(line, "usr");
        return true;
    }
    const char *colon = gcc->first_line ? span_find_last(line, ":") : NULL;
    if (!colon)
        return false;
    struct span name = span_trim_end(span_between(line.at, colon)), cells = span_between(colon + 1, span_end(line));
    struct times times = no_times;
    if (!name.len || (!gcc->wall_only && !(take_cell(&cells, &times.user) && take_cell(&cells, &times.system))) ||
        !take_cell(&cells, &times.wall) || (log->lines.unterminated && !cells.len))
        return false;
    if (span_is(name, "TOTAL"))
        close_table(log, gcc, times);
    else if (!span_starts(name, "`- ")) /* -ftime-report-details: time that its own row has too */
        add_row(log, gcc, name, times);
    return true;
}

static void gcc_end(struct log *log, void *state)
{
    if (((struct gcc *)state)->first_line)
        close_table(log, state, no_times);
}

const struct dialect gcc_dialect = {
    .format = FORMAT_GCC, .state_size = sizeof(struct gcc), .line = gcc_line, .end = gcc_end};
