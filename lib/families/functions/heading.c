/* What the views of a run-time profile say above and below their rows, and the cells that they share. */
#include "families/functions/fold_calls.h"
#include "families/functions/functions.h"
#include "families/functions/select_stacks.h"
#include "table/figures.h"

/* 0 for a derived event, which is never one of stacks. */
static uint32_t metric_of(const struct query *query)
{
    struct metric key = {.name = query->basis.metric, .content = CONTENT_PROFILE};
    return set_find(&query->facts->metrics, &key);
}

bool query_is_of_stacks(const struct query *query)
{
    return metric_is_measured(query->facts, metric_of(query));
}

bool facts_have_callers(const struct facts *facts)
{
    struct measured_stacks measured = facts_measured_stacks(facts);
    FOR_IDS (id, measured.stacks)
        if (measured.stacks.at[id].extent != STACK_NO_CALLERS)
            return true;
    return facts->arcs.len > 1;
}

/* Recordings of several programs have no one subject. */
static void add_subject(struct text *heading, const struct facts *facts, text_id first)
{
    struct span subject = facts_text(facts, first);
    FOR_IDS (id, facts->inputs)
        if ((facts->inputs.at[id].contents & CONTENT_PROFILE) && facts->inputs.at[id].subject &&
            facts->inputs.at[id].subject != first)
            return;
    if (subject.len)
        text_printf(heading, "%.*s%s, ", subject.len > 60 ? 57 : (int)subject.len, subject.at,
                    subject.len > 60 ? "..." : "");
}

static void head_calls(struct query *query, struct text *heading)
{
    struct span metric = facts_text(query->facts, query->basis.metric);
    figure_amount(heading, query_whole(query), query->table->unit);
    if (!span_is(metric, query->table->unit))
        text_printf(heading, " (%s)", metric.at);
}

static void head_histogram(struct query *query, const struct input *first, struct text *heading)
{
    if (first->subject && !heading->failed) {
        heading->len -= strlen(": ");
        text_printf(heading, " + %s: ", facts_text(query->facts, first->subject).at);
    }
    figure_amount(heading, query_whole(query), query->table->unit);
    if (query->basis.tick != UNKNOWN) {
        text_put(heading, " in ");
        figure_counted(heading, amount_share(query->basis.total, 1, query->basis.tick), "sample of ", "samples of ");
        figure_cost(heading, 1000 * (double)query->basis.tick / (double)query->basis.scale, "ms");
    }
    text_put(heading, span_is(facts_text(query->facts, first->producer), "android-ndk-profiler")
                          ? "; time in other shared libraries is not sampled"
                          : "; time in shared libraries is not sampled");
}

static pk_error *head_stacks(struct query *query, struct text *heading)
{
    pk_options silent = *query->options;
    silent.on_message = NULL;
    AUTO(solved_free) struct solved solved = {.facts = query->facts, .options = &silent};
    TRY(event_choose(query->facts, &silent, &solved.event));
    TRY(select_stacks(&solved));
    const struct selection *selection = &solved.selection;
    const char *unit = query->table->unit;
    if (stacks_are_filtered(query->options)) {
        figure_cost(heading, cell_number(cell_in_units(selection->total, query->basis)), unit);
        text_put(heading, " of ");
    }
    figure_amount(heading, query_whole(query), unit);
    if (strcmp(solved.event.name, unit) != 0)
        text_printf(heading, " (%s)", solved.event.name);
    if (selection->whole_samples > 0 && strcmp(unit, "samples") != 0) {
        text_put(heading, " in ");
        figure_counted(heading, selection->samples, "sample", "samples");
    }
    if (selection->whole_threads > 1) {
        text_put(heading, ", ");
        if (selection->threads < selection->whole_threads) {
            figure_count(heading, (int64_t)selection->threads);
            text_put(heading, " of ");
        }
        figure_counted(heading, (int64_t)selection->whole_threads, "thread", "threads");
    }
    if (query->options->during)
        text_printf(heading, "; only --during %s", query->options->during);
    return NULL;
}

pk_error *head_profile(struct query *query)
{
    const struct input *first = facts_first_input(query->facts, CONTENT_PROFILE);
    struct text *heading = query_heading(query);
    if (!(first->flags & INPUT_HISTOGRAM))
        add_subject(heading, query->facts, first->subject);
    if (query_is_of_stacks(query))
        return head_stacks(query, heading);
    if (first->flags & INPUT_HISTOGRAM)
        head_histogram(query, first, heading);
    else
        head_calls(query, heading);
    return NULL;
}

static const char *meaning_of_estimates(const struct query *query)
{
    struct event event;
    if (query_is_of_stacks(query))
        return "~ a lower bound, since some stacks were recorded without their callers\n";
    if (event_find(query->facts, facts_text(query->facts, query->basis.metric), &event) &&
        arcs_lack_costs(query->facts, &event))
        return "~ estimated from call counts, as if every call cost the same\n";
    return "~ an estimate; inside a cycle, a lower bound\n";
}

void explain_estimates(const struct query *query, pk_table *table)
{
    bool estimated = false, bounded = false;
    FOR_ROWS (row, table) {
        estimated |= row->estimated && !row->is_bound;
        bounded |= row->is_bound;
    }
    if (estimated)
        text_put(&table->footer, meaning_of_estimates(query));
    if (bounded)
        text_put(&table->footer,
                 "≤ at most: inside a recursion, the profile counts the same work once for each level\n");
}

double query_samples(const struct query *query)
{
    struct measured_stacks measured = facts_measured_stacks(query->facts);
    uint32_t metric = metric_of(query);
    double samples = 0;
    if (query->basis.tick == UNKNOWN)
        return 0;
    if (facts_input_flags(query->facts, CONTENT_PROFILE) & INPUT_HISTOGRAM)
        return (double)query->basis.total / (double)query->basis.tick;
    FOR_IDS (id, measured.costs)
        if (measured.costs.at[id].metric == metric)
            samples += (double)amount_or_zero(measured.costs.at[id].samples);
    return samples;
}

struct cell percent_cell(const struct query *query, int64_t amount)
{
    if (amount == UNKNOWN || !query->basis.total)
        return (struct cell){0};
    return cell_real((double)amount * 100 / (double)query->basis.total);
}

struct cell text_cell(const struct query *query, text_id text)
{
    return text ? cell_text(facts_text(query->facts, text)) : (struct cell){0};
}

/* A table that is not laid out has no marks, and need not show the column that stands for them. */
void note_line_estimates(const struct query *query)
{
    bool has_guess = false;
    if (query->options->screen || query->options->columns || !hiding_is_asked(query->options))
        return;
    FOR_ROWS (row, query->table)
        has_guess |= cell_number(table_get(query->table, row, "estimated")) != 0;
    if (has_guess)
        note(query->options,
             "hidden cost is on some lines by a guess; ask for 'estimated' with --columns to see which");
}

/* Under hiding, a line's own cost can be a guess too, so it gets the mark. */
void explain_line_estimates(const struct query *query, const char *calls)
{
    pk_table *table = query->table;
    bool of_calls = false, of_hidden = false;
    FOR_ROWS (row, table) {
        of_calls |= row->estimated && cell_number(table_get(table, row, calls)) != 0;
        of_hidden |= row->estimated && hiding_is_asked(query->options);
    }
    for (size_t i = 0; of_hidden && i < table->columns.len; i++)
        if (span_among(span_of(table->columns.at[i].name), "self self_percent"))
            table->columns.at[i].flags |= COLUMN_ESTIMATE;
    if (of_hidden)
        text_put(&table->footer, facts_call_details(query->facts).sites.len > 1
                                     ? "~ an estimate: where the profile does not say which line led to hidden code, "
                                       "as for inlined code, it is charged to the line before it in the machine code\n"
                                     : "~ the profile does not say which line made a call, so hidden code is charged "
                                       "to its caller's first line\n");
    if (of_calls)
        text_put(&table->footer, of_hidden ? "~ for calls inside a recursion, an upper bound\n"
                                           : "~ an estimate; for calls inside a recursion, an upper bound\n");
}
