#include "compare/diff_heading.h"

#include "analysis/statistics.h"
#include "table/figures.h"

#include <math.h>

static const char *side_name(enum side side)
{
    return side == OLD ? "old" : "new";
}

/* Going by the subjects where both sides name theirs, and otherwise by the number of inputs in a repetition. */
static pk_error *count_missing(const struct pairing *pairing, enum side side, size_t *missing, size_t *of)
{
    const struct repetitions *own = &pairing->sides[side], *other = &pairing->sides[side == OLD ? NEW : OLD];
    size_t present = own->inputs / own->count;
    *of = other->inputs / other->count;
    if (repetitions_subjects(own) && repetitions_subjects(other) > 1 &&
        pairing->view->comparison.subjects != SUBJECT_ITSELF) {
        *of = repetitions_subjects(other);
        TRY(repetitions_shared(other, own, &present));
    }
    *missing = *of > present ? *of - present : 0;
    return NULL;
}

static pk_error *check_files(const struct pairing *pairing, const char **undecided)
{
    for (enum side side = OLD; side < SIDES; side++) {
        size_t missing, of;
        TRY(count_missing(pairing, side, &missing, &of));
        if (!missing || 2 * missing < of)
            continue;
        const char *lack = table_printf(pairing->table, "the %s side lacks %s of the other's %s inputs",
                                        side_name(side), count_text((int64_t)missing).at, count_text((int64_t)of).at)
                               .text;
        text_printf(&pairing->table->heading, "unlike sides: %s%c", lack, HEADING_BREAK);
        note(pairing->options, "%s, so the totals are not of the same work; compare two whole runs or builds", lack);
        if (side == NEW && !pairing->options->force)
            *undecided =
                table_printf(pairing->table, "%s; compare two whole runs or builds, or pass --force", lack).text;
    }
    return NULL;
}

static void report_mixture(const struct pairing *pairing, const char **undecided)
{
    const struct repetitions *side = &pairing->sides[pairing->sides[OLD].works.len > 1 ? OLD : NEW];
    if (pairing->options->force)
        return;
    const char *mixture = table_printf(pairing->table, "%s and %s measure different things",
                                       strings_get(&side->texts, side->works.at[0].path).at,
                                       strings_get(&side->texts, side->works.at[1].path).at)
                              .text;
    text_printf(&pairing->table->heading, "unlike runs: %s, and are taken for repetitions%c", mixture, HEADING_BREAK);
    *undecided =
        table_printf(pairing->table,
                     "%s, and cannot be added up to what the other side did; choose like runs, as with --tag or "
                     "--last, or pass --force if they are repetitions",
                     mixture)
            .text;
    note(pairing->options, "%s", *undecided);
}

static pk_error *check_commands(const struct pairing *pairing)
{
    const struct repetitions *old = &pairing->sides[OLD], *new = &pairing->sides[NEW];
    size_t shared;
    TRY(repetitions_shared(old, new, &shared));
    if (shared || pairing->view->comparison.subjects == SUBJECT_ITSELF || repetitions_subjects(old) != 1 ||
        repetitions_subjects(new) != 1)
        return NULL;
    text_printf(&pairing->table->heading, "unlike sides: the old one is of '%.*s' and the new one of '%.*s'%c",
                SPAN_SHOWN(repetitions_first_subject(old)), SPAN_SHOWN(repetitions_first_subject(new)), HEADING_BREAK);
    note(pairing->options,
         "the sides ran different commands or files, so a change may be in the work that they were given");
    return NULL;
}

static void add_task_count(const struct pairing *pairing, enum side side)
{
    struct text *heading = &pairing->table->heading;
    if (pairing->fewest_tasks[side] < pairing->most_tasks[side]) {
        figure_count(heading, (int64_t)pairing->fewest_tasks[side]);
        text_put(heading, " to ");
    }
    figure_counted(heading, (int64_t)pairing->most_tasks[side], "task", "tasks");
}

/* A build that ran fewer tasks is quicker without being any better. A source file more or less is not that. */
static void check_tasks(const struct pairing *pairing, const char **undecided)
{
    const size_t *fewest = pairing->fewest_tasks, *most = pairing->most_tasks;
    enum side smaller = fewest[OLD] < fewest[NEW] ? OLD : NEW;
    size_t largest = most[OLD] > most[NEW] ? most[OLD] : most[NEW];
    struct text *heading = &pairing->table->heading;
    if (pairing->lacks_tasks || fewest[smaller] == largest)
        return;
    bool is_unlike = 10 * fewest[smaller] <= 9 * largest;
    text_put(heading, is_unlike ? "unlike sides: " : "");
    add_task_count(pairing, OLD);
    text_put(heading, " ran in the old build and ");
    add_task_count(pairing, NEW);
    text_printf(heading, " in the new%c", HEADING_BREAK);
    if (is_unlike && !table_find_gap(pairing->table, GAP_FAILED))
        note(pairing->options,
             "the %s side ran fewer tasks, so it is likely an incremental or cached build beside a fuller one; "
             "compare two clean builds",
             side_name(smaller));
    if (pairing->view->comparison.needs_same_tasks && 2 * fewest[NEW] < fewest[OLD] && !pairing->options->force)
        *undecided = "the new build ran less than half as many tasks as the old; compare like builds, or pass --force";
}

pk_error *diff_check_sides(const struct pairing *pairing, const char **undecided)
{
    static const enum gap gaps[] = {GAP_FAILED, GAP_STOPPED, GAP_NO_LEAK_CHECK, GAP_NO_UNINITIALISED,
                                    GAP_NO_POSSIBLE_LEAKS};
    if (pairing->is_mixed)
        report_mixture(pairing, undecided);
    else
        TRY(check_files(pairing, undecided));
    TRY(check_commands(pairing));
    check_tasks(pairing, undecided);
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        if (table_find_gap(pairing->table, gaps[i]))
            note(pairing->options, "what is gone may only be hidden: %s %s", table_find_gap(pairing->table, gaps[i]),
                 gap_reason(gaps[i]));
    for (enum side side = OLD; side < SIDES; side++)
        if (pairing->sides[side].given.len > pairing->sides[side].count)
            note(pairing->options,
                 "the %s side's %s inputs are threads or different work, so they are added up; --force takes different "
                 "work for repetitions",
                 side_name(side), count_text((int64_t)pairing->sides[side].given.len).at);
    return NULL;
}

static void name_side(const struct pairing *pairing, enum side side)
{
    const struct repetitions *runs = &pairing->sides[side];
    text_add(&pairing->table->heading, text_span(&pairing->first_inputs[side]));
    if (runs->count > 1)
        text_printf(&pairing->table->heading, ", ... (%s runs)", count_text((int64_t)runs->count).at);
    else if (runs->given.len > 1)
        text_printf(&pairing->table->heading, " + %s more", count_text((int64_t)(runs->given.len - 1)).at);
}

static struct change change_of(const struct pairing *pairing, const struct pair *pair)
{
    double medians[SIDES];
    for (enum side side = OLD; side < SIDES; side++) {
        double *values = pair_values(pairing, pair, side);
        sort_values(values, pairing_count(pairing, side));
        medians[side] = quantile(values, pairing_count(pairing, side), 0.5);
    }
    return (struct change){.old = medians[OLD], .new = medians[NEW]};
}

/* A total's change as a share of the largest old total in its unit; 0 if that, or its own change, is too little to
 * tell. */
static double weight_of(const struct pairing *pairing, const struct pair *total, double largest)
{
    struct change change = change_of(pairing, total);
    double size = fabs(change.new - change.old);
    if (!total->latest[OLD] || !total->latest[NEW] || size == 0 || size < 0.1 * change.old || size < 0.05 * largest)
        return 0;
    return size / fmax(largest, size / 1e9);
}

/* The time that a build's tasks take can stay the same while its configuration grows, and so can the number of leaks
 * while their bytes do. */
static void add_other_totals(const struct pairing *pairing)
{
    enum { MOST_TOLD = 3, MOST_WEIGHED = 64 };
    double weights[MOST_WEIGHED] = {0};
    size_t count = pairing->totals.len < MOST_WEIGHED ? pairing->totals.len : MOST_WEIGHED;
    for (size_t id = 1; id < count; id++) {
        double largest = 0;
        for (size_t other = 1; other < count; other++)
            if (pairing->totals.at[other].unit == pairing->totals.at[id].unit)
                largest = fmax(largest, change_of(pairing, &pairing->totals.at[other]).old);
        weights[id] = weight_of(pairing, &pairing->totals.at[id], largest);
    }
    for (size_t told = 0, best = 0; told < MOST_TOLD; told++, weights[best] = 0) {
        for (size_t id = 1; id < count; id++)
            best = weights[id] > weights[best] ? id : best;
        if (weights[best] == 0)
            return;
        const struct pair *total = &pairing->totals.at[best];
        struct change change = change_of(pairing, total);
        struct text *heading = &pairing->table->heading;
        if (!told)
            text_char(heading, HEADING_BREAK);
        text_printf(heading, "%s%s ", told ? ", " : "changed: ", strings_get(&pairing->texts, total->name).at);
        figure_cost(heading, change.old, strings_get(&pairing->texts, total->unit).at);
        text_put(heading, " -> ");
        figure_cost(heading, change.new, strings_get(&pairing->texts, total->unit).at);
    }
}

void diff_write_heading(const struct pairing *pairing, struct change total, bool is_noise)
{
    struct text *heading = &pairing->table->heading;
    struct span unit = strings_get(&pairing->texts, pairing->pairs.at[TOTAL_PAIR].unit);
    bool repeated = pairing_count(pairing, OLD) + pairing_count(pairing, NEW) > 2;
    bool names_value = pairing->view->comparison.names_value && !span_is(unit, pairing->value);
    name_side(pairing, OLD);
    text_put(heading, " -> ");
    name_side(pairing, NEW);
    text_printf(heading, ": %s, %s%s", pairing->view->name, repeated ? "median " : "",
                names_value ? pairing->value : "total");
    if (!span_among(unit, "ms seconds"))
        text_printf(heading, " %s", unit.at);
    else if (pairing->options->metric)
        text_printf(heading, " %s", pairing->options->metric);
    if (is_noise)
        text_printf(heading, "; no change of the total beyond %s", repeated ? "noise" : "sampling error");
    else if (total.old > 0 && total.new > 0 && (total.new >= 2 * total.old || total.old >= 2 * total.new))
        text_printf(heading, "; %.1f times %s", fmax(total.new / total.old, total.old / total.new),
                    total.new > total.old ? "as much" : "less");
    else if (total.old != 0)
        text_printf(heading, total.old == total.new ? "; the same total" : "; %+.1f%%",
                    100 * (total.new - total.old) / fabs(total.old));
    add_other_totals(pairing);
}
