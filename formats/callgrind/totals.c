#include "formats/callgrind/totals.h"

#include "formats/callgrind/omitted.h"
#include "formats/callgrind/scan.h"

/* Producers round, and some start their clock before the first function. */
enum { SUMMARY_TOLERANCE_PERCENT = 5 };

static const char *event_name(const struct callgrind *reader, size_t event)
{
    const struct facts *facts = builder_facts(reader->builder);
    return facts_text(facts, facts->metrics.at[reader->metrics[event]].name).at;
}

void callgrind_warn_of_cut(struct callgrind *reader, const char *sign)
{
    struct text *missing = &reader->scratch;
    int64_t summary = reader->part.summary, sum = reader->sums[0];
    missing->len = 0;
    if (summary > sum && sum >= 0 && !reader->producer->root_without_lines)
        text_printf(missing, ", and %.1f%% of the cost in its summary is missing",
                    100 * (double)(summary - sum) / (double)summary);
    builder_warn(reader->builder, reader->input, "%s:%" PRIu64 ": incomplete: %s%s; copy or record the file again",
                 reader->reading->path, reader->lines.number, sign, text_string(missing));
}

/* Only of a producer whose totals are known to be a checksum can it be said that the file is damaged. */
static void warn_of_other_total(struct callgrind *reader, uint64_t line, size_t event, int64_t sum, int64_t stated)
{
    const struct producer *producer = apparent_producer(reader);
    bool is_checksum = producer->closing_line != CLOSED_BY_NOTHING && !producer->root_without_lines &&
                       line != reader->part.totals_line;
    builder_contradiction(reader->builder, reader->input,
                          "%s:%" PRIu64 ": the costs add up to %" PRId64 " %s, but this line says %" PRId64 "%s",
                          reader->reading->path, line, sum, event_name(reader, event), stated,
                          is_checksum    ? ", so lines are lost or damaged; copy the file again"
                          : sum < stated ? "; either its producer does not list every cost, or lines are missing, so "
                                           "check the shares against the producer's own report"
                                         : "; its producer may count some work twice, so check the shares against "
                                           "the producer's own report");
}

/* Returns false if the figures are themselves cut short, which the last of a file without a line end may be. */
static bool compare_totals(struct callgrind *reader, uint64_t line, struct span figures)
{
    int64_t stated;
    size_t event = 0;
    for (; event < reader->kept_columns && callgrind_number(&figures, &stated); event++) {
        figures = span_trim_start(figures);
        if (stated == reader->sums[event])
            continue;
        if (!event && !figures.len && reader->lines.unterminated && apparent_producer(reader)->closing_line)
            return false;
        warn_of_other_total(reader, line, event, reader->sums[event], stated);
        return true;
    }
    return event > 0;
}

static void restore_omitted(struct callgrind *reader, struct span figures)
{
    int64_t total;
    int64_t unlisted = callgrind_number(&figures, &total) && reader->kept_columns ? omitted_restore(reader, total) : 0;
    if (unlisted)
        warn_of_other_total(reader, reader->lines.number, 0, total - unlisted, total);
}

/* Other producers may put the line anywhere, so theirs is checked when the part ends. */
void callgrind_take_totals(struct callgrind *reader, struct span figures)
{
    if (reader->producer->root_without_lines)
        restore_omitted(reader, figures);
    if (reader->producer->closing_line != CLOSED_BY_NOTHING) {
        reader->part.is_closed |= compare_totals(reader, reader->lines.number, figures);
        return;
    }
    reader->totals.len = 0;
    text_add(&reader->totals, figures);
    builder_allocated(reader->builder, !reader->totals.failed);
    reader->part.totals_line = reader->lines.number;
    reader->part.is_closed |= reader->part.has_body;
}

void callgrind_take_summary(struct callgrind *reader, struct span figures)
{
    const struct producer *producer = apparent_producer(reader);
    struct part *part = &reader->part;
    if (producer->summary == SUMMARY_IS_EXACT_SUM && part->is_open && reader->function) {
        part->is_closed |= compare_totals(reader, reader->lines.number, figures);
        return;
    }
    if (producer->why_appended && part->summary != UNKNOWN && part->has_body)
        callgrind_reopen_part(reader);
    if (!callgrind_number(&figures, &part->summary))
        part->summary = UNKNOWN;
    else
        part->is_closed |= reader->producer->closing_line == CLOSED_BY_SUMMARY;
}

void callgrind_reopen_part(struct callgrind *reader)
{
    const struct producer *producer = reader->producer;
    if (!reader->part.was_appended_to && (producer->closing_line != CLOSED_BY_NOTHING || producer->why_appended))
        builder_warn(reader->builder, reader->input, "%s:%" PRIu64 ": the profile goes on after its end: %s",
                     reader->reading->path, reader->lines.number,
                     producer->why_appended ? producer->why_appended
                                            : "two processes may have written into the file, and their costs are added "
                                              "up; give each its own, with %p in the name");
    reader->part.was_appended_to = true;
    reader->part.is_closed = false;
}

/* The format lets a summary differ from the costs, so this is no warning. */
static void compare_summary(const struct callgrind *reader)
{
    enum summary_meaning meaning = apparent_producer(reader)->summary;
    int64_t summary = reader->part.summary, sum = reader->sums[0];
    if (summary <= 0 || !reader->kept_columns || reader->part.was_appended_to || meaning == SUMMARY_IS_UNRELATED)
        return;
    int64_t tolerance = amount_share(summary, SUMMARY_TOLERANCE_PERCENT, 100);
    bool is_over = sum > amount_capped_sum(summary, tolerance);
    if (is_over || (sum < summary - tolerance && meaning != SUMMARY_IS_RUN_TIME))
        note(reader->reading->options,
             "%s: the costs add up to %" PRId64 " %s, but its summary says %" PRId64 "; %s, and the shares are those "
             "of the sum",
             reader->reading->path, sum, event_name(reader, 0), summary,
             is_over ? "some work may be counted twice, as with threads or coroutines"
                     : "either its producer does not list every cost, or lines are missing");
}

void callgrind_check_part(struct callgrind *reader)
{
    enum closing_line closing_line = apparent_producer(reader)->closing_line;
    if (reader->part.totals_line)
        compare_totals(reader, reader->part.totals_line, text_span(&reader->totals));
    if (reader->next == NEXT_CALL)
        callgrind_warn_of_cut(reader, "it ends in the middle of a call");
    else if (!reader->part.is_closed && closing_line != CLOSED_BY_NOTHING)
        callgrind_warn_of_cut(reader, closing_line == CLOSED_BY_TOTALS ? "it ends without a 'totals:' line"
                                                                       : "it ends without a 'summary:' line");
    else if (!reader->part.totals_line && closing_line != CLOSED_BY_TOTALS)
        compare_summary(reader);
}
