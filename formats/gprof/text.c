/* gprof's text, in GNU's and BSD's styles. Pasting collapses spaces and drops blank lines, so nothing here goes by
 * columns or indentation, and a line that fits no pattern is prose. */
#include "formats/gprof/report.h"

#include <math.h>
#include <stdlib.h>

struct gprof {
    struct gprof_report report;
    enum { OUTSIDE, FLAT, GRAPH } section;
    int64_t tick;              /* for the next flat table */
    double per_call_unit;      /* in the report's unit */
    size_t first_arc;          /* those from here on wait for their entry's primary line */
    bool has_fine_granularity; /* for the next graph */
    bool past_primary, in_cycle_entry, entry_open;
    struct text scratch;
};

/* A rate of 0 makes gprof print inf or nan. */
static bool take_decimal(struct span *s, int64_t *value)
{
    struct span rest = *s, word = span_word(&rest), digits = word;
    *value = 0;
    if (!span_among(word, "inf nan -nan") &&
        (!span_find(word, ".") || !span_take_fixed(&digits, 9, value) || digits.len))
        return false;
    *s = rest;
    return true;
}

/* "180", "180+40" or "20/40", of which the first figure is wanted. */
static bool take_count(struct span *s, int64_t *count)
{
    struct span rest = *s, word = span_word(&rest);
    int64_t first, second;
    if (!span_take_number(&word, &first) ||
        ((span_take(&word, "+") || span_take(&word, "/")) && !span_take_number(&word, &second)) || word.len)
        return false;
    *count = first;
    *s = rest;
    return true;
}

/* Takes " [N]" or " (N)", and then " <cycle N>", off a name. Returns the bracket, or 0. */
static char take_index(struct span *name, uint32_t *index)
{
    struct span rest = *name = span_trim(*name);
    int64_t number;
    char bracket = (char)(span_take_end(&rest, "]") ? '[' : span_take_end(&rest, ")") ? '(' : 0);
    const char opening[] = {' ', bracket, '\0'};
    if (bracket && span_take_last_number(&rest, &number) && span_take_end(&rest, opening) && number < UINT32_MAX) {
        *index = (uint32_t)number;
        *name = rest = span_trim_end(rest);
    } else {
        bracket = 0;
        rest = *name;
    }
    if (span_take_end(&rest, ">") && span_take_last_number(&rest, &number) && span_take_end(&rest, "<cycle "))
        *name = span_trim_end(rest);
    return bracket;
}

static text_id intern_name(struct log *log, struct gprof *gprof, struct span name)
{
    gprof->scratch.len = 0;
    for (struct span word; (word = span_word(&name)).len;) {
        text_separate(&gprof->scratch, " ");
        text_add(&gprof->scratch, word);
    }
    builder_allocated(log->builder, !gprof->scratch.failed);
    return builder_text(log->builder, text_span(&gprof->scratch));
}

static int64_t times_calls(const struct gprof *gprof, int64_t per_call, int64_t calls)
{
    double total = (double)per_call * (double)calls * gprof->per_call_unit;
    return total < 9e18 ? llround(total) : INT64_MAX;
}

/* Takes a percentage, which GNU's flat table prints with two decimals, and all else with one. */
static bool take_share(struct span *s, struct gprof_function *function)
{
    struct span rest = *s, word = span_word(&rest);
    if (!take_decimal(s, &function->share))
        return false;
    function->share = amount_min(function->share / (SECOND / 100), (int64_t)2 * ALL_SHARES);
    function->share_margin = word.len > 2 && word.at[word.len - 2] == '.' ? 5 : 0.5;
    return true;
}

static bool flat_row(struct log *log, struct gprof *gprof, struct span line)
{
    struct gprof_report *report = &gprof->report;
    struct gprof_function row = {.children = UNKNOWN};
    int64_t self_per_call, total_per_call;
    if (!take_share(&line, &row) || !take_decimal(&line, &row.cumulative) || !take_decimal(&line, &row.self))
        return false;
    struct span rest = line;
    if (take_count(&rest, &row.calls) && take_decimal(&rest, &self_per_call) && take_decimal(&rest, &total_per_call)) {
        row.children = times_calls(gprof, amount_max(total_per_call - self_per_call, 0), row.calls);
        row.self_by_calls = times_calls(gprof, self_per_call, row.calls);
        row.per_call_margin = times_calls(gprof, HUNDREDTH, row.calls);
        line = rest;
    } else if (row.calls && log->lines.unterminated) {
        return false;
    } else {
        row.calls = 0;
    }
    take_index(&line, &row.index);
    if (!line.len)
        return false;
    row.name = intern_name(log, gprof, line);
    report->shares += row.share;
    report->shares_margin += row.share_margin;
    builder_allocated(log->builder, vec_push(&report->rows, row));
    return true;
}

/* Gives the id of the function that ends the line, or 0. */
static uint32_t named_entry(struct log *log, struct gprof *gprof, struct span name, bool as_callee)
{
    struct gprof_function key = {0};
    char bracket = take_index(&name, &key.index);
    if (!bracket || !name.len)
        return 0;
    uint32_t id = set_add(&gprof->report.entries, &key);
    if (!builder_allocated(log->builder, id != 0))
        return 0;
    struct gprof_function *entry = &gprof->report.entries.at[id];
    entry->name = entry->name ? entry->name : intern_name(log, gprof, name);
    entry->wants_entry |= as_callee && bracket == '[';
    return id;
}

/* From index 10000 up the closing bracket is cut off. */
static bool primary_line(struct log *log, struct gprof *gprof, struct span line)
{
    struct gprof_report *report = &gprof->report;
    struct gprof_function stated = {.has_entry = true};
    span_word(&line);
    if (!take_share(&line, &stated) || !take_decimal(&line, &stated.self) || !take_decimal(&line, &stated.children))
        return false;
    take_count(&line, &stated.calls);
    gprof->in_cycle_entry = span_find(line, " as a whole>") != NULL;
    uint32_t id = gprof->in_cycle_entry ? 0 : named_entry(log, gprof, line, false);
    if (id && !report->entries.at[id].has_entry) {
        struct gprof_function *entry = &report->entries.at[id];
        stated.index = entry->index;
        stated.name = entry->name;
        *entry = stated;
        for (; gprof->first_arc < report->arcs.len; gprof->first_arc++)
            report->arcs.at[gprof->first_arc].callee = id;
    }
    report->arcs.len = gprof->first_arc;
    gprof->past_primary = gprof->entry_open = true;
    return true;
}

/* Each arc is printed twice. It is taken from the caller's line, since a function with no time and no calls, as main
 * often is, has no entry of its own. */
static bool arc_line(struct log *log, struct gprof *gprof, struct span line)
{
    struct gprof_arc arc = {0};
    int64_t self, children;
    if ((take_decimal(&line, &self) && !take_decimal(&line, &children)) || !take_count(&line, &arc.calls))
        return false;
    if (gprof->past_primary && gprof->in_cycle_entry)
        return true;
    arc.caller = named_entry(log, gprof, line, gprof->past_primary);
    gprof->entry_open = true;
    if (arc.caller && !gprof->past_primary)
        builder_allocated(log->builder, vec_push(&gprof->report.arcs, arc));
    return true;
}

static bool graph_line(struct log *log, struct gprof *gprof, struct span line)
{
    if (span_starts(line, "----------")) {
        gprof->report.arcs.len = gprof->first_arc;
        gprof->past_primary = gprof->entry_open = false;
        return true;
    }
    gprof->entry_open |= span_is(line, "<spontaneous>");
    if (span_starts(line, "Index by function name"))
        gprof->section = OUTSIDE;
    return line.len > 1 && *line.at == '[' && is_digit(line.at[1]) ? primary_line(log, gprof, line)
                                                                   : arc_line(log, gprof, line);
}

static void finish_report(struct log *log, void *state)
{
    struct gprof *gprof = state;
    bool cut = gprof->entry_open;
    uint64_t line = gprof->report.graph_line;
    gprof->report.arcs.len = gprof->first_arc;
    gprof_report_finish(log, &gprof->report);
    if (cut && log->inputs[FORMAT_GPROF])
        log_warn(log, log->inputs[FORMAT_GPROF], line,
                 "the call graph is cut short in an entry, so calls are missing; copy all of it");
    gprof->first_arc = 0;
    gprof->past_primary = gprof->entry_open = false;
}

static double unit_of(struct span header)
{
    static const char prefixes[] = "TGMK munpfa";
    const char *unit = span_find(header, "s/call");
    const char *prefix = unit && unit > header.at ? memchr(prefixes, unit[-1], sizeof prefixes - 1) : NULL;
    return prefix ? pow(1000, 4 - (double)(prefix - prefixes)) : 1;
}

/* "granularity: each sample hit covers 2 byte(s) for 3.44% of 0.03 seconds" */
static bool is_fine_granularity(struct span line)
{
    const char *start = span_find(line, " for ");
    struct span rest = span_between(start ? start + strlen(" for ") : span_end(line), span_end(line));
    int64_t percent, total; /* in millionths, and in hundredths of a second */
    return span_take_fixed(&rest, 6, &percent) && span_take(&rest, "% of ") && span_take_fixed(&rest, 2, &total) &&
           percent && (double)percent / 1e8 * (double)total < 0.6;
}

static bool heading(struct log *log, struct gprof *gprof, struct span line)
{
    struct span rest = line;
    if (span_take(&rest, "Each sample counts as ")) {
        gprof->scratch.len = 0;
        text_add(&gprof->scratch, rest);
        double seconds = strtod(text_string(&gprof->scratch), NULL);
        gprof->tick = seconds > 0 && seconds < 1000 ? llround(seconds * SECOND) : 0;
    } else if (span_starts(line, "granularity:")) {
        gprof->has_fine_granularity = is_fine_granularity(line);
    } else if (span_starts(line, "index") && span_find(line, "%") && span_find(line, "self") &&
               span_find(line, "called")) {
        if (gprof->report.entries.len)
            finish_report(log, gprof);
        gprof->report.graph_line = log->lines.number;
        gprof->report.graph_loses_samples = gprof->has_fine_granularity;
        gprof->section = GRAPH;
    } else if (span_ends(line, " name") && span_find(line, "/call") && span_find(line, "calls")) {
        if (gprof->report.rows.len)
            finish_report(log, gprof);
        gprof->report.flat_line = log->lines.number;
        gprof->report.tick = gprof->tick;
        gprof->report.counts_cycles = span_find(line, "cycles") != NULL;
        gprof->per_call_unit = unit_of(line);
        gprof->section = FLAT;
    } else {
        return false;
    }
    return true;
}

static bool gprof_line(struct log *log, void *state, struct span line)
{
    struct gprof *gprof = state;
    span_take(&line, "\f");
    line = span_trim(line);
    if (span_ends(line, "index") || span_ends(line, "name") || span_starts(line, "Each s") ||
        span_starts(line, "granularity:"))
        if (heading(log, gprof, line))
            return true;
    return gprof->section == FLAT ? flat_row(log, gprof, line)
                                  : gprof->section == GRAPH && graph_line(log, gprof, line);
}

static void gprof_drop(void *state)
{
    struct gprof *gprof = state;
    gprof_report_free(&gprof->report);
    text_free(&gprof->scratch);
}

const struct dialect gprof_dialect = {.format = FORMAT_GPROF,
                                      .state_size = sizeof(struct gprof),
                                      .line = gprof_line,
                                      .end = finish_report,
                                      .drop = gprof_drop};
