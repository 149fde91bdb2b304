/* What changed between two sides, and whether it is more than noise. */
#include "compare/diff.h"

#include "analysis/statistics.h"
#include "base/c_locale.h"
#include "compare/diff_heading.h"
#include "compare/diff_screen.h"
#include "query/refine.h"
#include "query/screen.h"
#include "table/figures.h"

#include <math.h>

/* clang-format off */
const struct column diff_columns[] = {
    {.name = "name", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "the row, by its new name"},
    {.name = "status", .unit = UNIT_TEXT, .help = "added, removed, changed or same"},
    {.name = "old", .unit = UNIT_COST, .help = "the median of the old side; 0 if it was added"},
    {.name = "new", .unit = UNIT_COST, .help = "the median of the new side; 0 if it was removed"},
    {.name = "change", .unit = UNIT_COST, .flags = COLUMN_SIGNED | COLUMN_ADDS, .help = "new - old"},
    {.name = "change_percent", .unit = UNIT_PERCENT, .label = "%", .flags = COLUMN_SIGNED,
     .help = "change as a share of old; from 0 it is infinite in an expression, and empty in the output"},
    {.name = "change_of_total_percent", .unit = UNIT_PERCENT, .label = "of total", .flags = COLUMN_SIGNED,
     .help = "change as a share of the old total"},
    {.name = "unit", .unit = UNIT_TEXT, .help = "what old and new count"},
    {.name = "old_n", .unit = UNIT_COUNT, .help = "repetitions on the old side"},
    {.name = "new_n", .unit = UNIT_COUNT, .help = "repetitions on the new side"},
    {.name = "p_value", .unit = UNIT_NUMBER,
     .help = "of the t test, divided by the row's share; needs four repetitions a side"},
    {.name = "significant", .unit = UNIT_ID, .help = "1 if p_value is at most 0.05"},
    {.name = "old_name", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "its old name, if that was another"},
    {.name = "report", .unit = UNIT_TEXT, .help = "for a pass, the title of its table"},
    {.name = "old_min", .unit = UNIT_COST, .help = "the least of the old repetitions"},
    {.name = "old_max", .unit = UNIT_COST, .help = "the most of the old repetitions"},
    {.name = "new_min", .unit = UNIT_COST, .help = "the least of the new repetitions"},
    {.name = "new_max", .unit = UNIT_COST, .help = "the most of the new repetitions"},
    {.name = "sampling_error", .unit = UNIT_COST,
     .help = "for one sampled recording a side, the change that chance alone exceeds one time in twenty"},
    {.name = "old_outcome", .unit = UNIT_TEXT, .help = "for a task, its outcome on the old side; empty if it ran"},
    {.name = "new_outcome", .unit = UNIT_TEXT, .help = "and on the new side, such as FROM-CACHE"},
    {.name = "size", .unit = UNIT_NUMBER, .flags = COLUMN_PRIVATE},
    {.name = "old_range", .unit = UNIT_TEXT, .label = "min..max", .flags = COLUMN_PRIVATE | COLUMN_RIGHT},
    {.name = "new_range", .unit = UNIT_TEXT, .label = "min..max", .flags = COLUMN_PRIVATE | COLUMN_RIGHT},
    {.name = "verdict", .unit = UNIT_TEXT, .flags = COLUMN_PRIVATE},
    {.name = "outcome", .unit = UNIT_TEXT, .flags = COLUMN_PRIVATE | COLUMN_VERBATIM},
    {0},
};
/* clang-format on */

enum {
    NAME,
    STATUS,
    OLD_VALUE,
    NEW_VALUE,
    CHANGE,
    PERCENT,
    OF_TOTAL,
    UNIT,
    OLD_N,
    NEW_N,
    P_VALUE,
    SIGNIFICANT,
    OLD_NAME,
    REPORT,
    RANGES,
    SAMPLING_ERROR = RANGES + 4,
    OUTCOMES,
    SIZE = OUTCOMES + 2
};
enum { LEAST_REPETITIONS = 4 };

#define SHOWN "name status old new change change_percent change_of_total_percent unit old_n new_n p_value significant"

/* What the rows of one unit add up to. Only Memcheck's and size's have more than one. */
struct unit_sum {
    text_id unit;
    double all, old, one_sided;
};

struct comparison {
    struct pairing pairing;
    SET(struct unit_sum, 1) sums;
};

static double sum_of(const double *values, size_t count)
{
    double sum = 0;
    while (count--)
        sum += fabs(values[count]);
    return sum;
}

static double sum_of_side(const struct pairing *pairing, const struct pair *pair, enum side side)
{
    return sum_of(pair_values(pairing, pair, side), pairing_count(pairing, side));
}

static pk_error *sum_units(struct comparison *comparison)
{
    const struct pairing *pairing = &comparison->pairing;
    for (uint32_t id = TOTAL_PAIR + 1; id < pairing->pairs.len; id++) {
        const struct pair *pair = &pairing->pairs.at[id];
        struct unit_sum key = {.unit = pair->unit};
        uint32_t at = set_add(&comparison->sums, &key);
        double old = sum_of_side(pairing, pair, OLD), all = old + sum_of_side(pairing, pair, NEW);
        TRY_ALLOC(at);
        if (pair->merged || isnan(all))
            continue;
        comparison->sums.at[at].all += all;
        comparison->sums.at[at].old += old / (double)pairing_count(pairing, OLD);
        comparison->sums.at[at].one_sided += pair->latest[OLD] && pair->latest[NEW] ? 0 : all;
    }
    return NULL;
}

static bool is_repeated(const struct pairing *pairing)
{
    return pairing_count(pairing, OLD) + pairing_count(pairing, NEW) > 2;
}

/* Dividing by the row's share allows for the number of rows: the shares add up to 1, and so do the false alarms. */
static void test_change(const struct pairing *pairing, const struct pair *pair, const struct unit_sum *sum,
                        struct row *row)
{
    size_t old_count = pairing_count(pairing, OLD), new_count = pairing_count(pairing, NEW);
    if (old_count < LEAST_REPETITIONS || new_count < LEAST_REPETITIONS)
        return;
    const double *old = pair_values(pairing, pair, OLD), *new = pair_values(pairing, pair, NEW);
    double share = sum ? (sum_of(old, old_count) + sum_of(new, new_count)) / sum->all : 1;
    double p = t_test(old, old_count, new, new_count, pairing->tick);
    p = share > 0 ? fmin(p / share, 1) : 1;
    row->cells[P_VALUE] = cell_real(p);
    row->cells[SIGNIFICANT] = cell_integer(p <= 0.05);
}

/* A row's samples are taken for a Poisson count, each with the mean weight of its recording's. */
static void estimate_sampling_error(const struct pairing *pairing, struct row *row)
{
    double variance = 0;
    if (is_repeated(pairing) || pairing->samples[OLD] <= 0 || pairing->samples[NEW] <= 0)
        return;
    for (enum side side = OLD; side < SIDES; side++)
        variance +=
            fabs(cell_number(row->cells[OLD_VALUE + side]) * pairing->wholes[side].at[0]) / pairing->samples[side];
    row->cells[SAMPLING_ERROR] = compared_figure(1.96 * sqrt(variance));
}

static struct cell text_of(const struct pairing *pairing, text_id id)
{
    return id ? cell_text(strings_get(&pairing->texts, id)) : (struct cell){0};
}

static void fill_side(const struct pairing *pairing, const struct pair *pair, enum side side, struct row *row)
{
    double *values = pair_values(pairing, pair, side);
    size_t count = pairing_count(pairing, side);
    row->cells[OLD_N + side] = cell_integer((int64_t)count);
    row->cells[OUTCOMES + side] = text_of(pairing, pair->outcomes[side]);
    if (isnan(sum_of(values, count)))
        return;
    sort_values(values, count);
    row->cells[OLD_VALUE + side] = compared_figure(quantile(values, count, 0.5));
    row->cells[RANGES + 2 * side] = compared_figure(values[0]);
    row->cells[RANGES + 2 * side + 1] = compared_figure(values[count - 1]);
}

static void fill_row(struct comparison *comparison, uint32_t id, struct row *row)
{
    const struct pairing *pairing = &comparison->pairing;
    const struct pair *pair = &pairing->pairs.at[id];
    row->cells[NAME] = text_of(pairing, pair->name);
    row->cells[OLD_NAME] = text_of(pairing, pair->old_name);
    row->cells[REPORT] = text_of(pairing, pair->report);
    row->cells[UNIT] = text_of(pairing, pair->unit);
    fill_side(pairing, pair, OLD, row);
    fill_side(pairing, pair, NEW, row);
    bool known = row->cells[OLD_VALUE].type != PK_UNKNOWN && row->cells[NEW_VALUE].type != PK_UNKNOWN;
    double old = cell_number(row->cells[OLD_VALUE]),
           change = cell_number(compared_figure(cell_number(row->cells[NEW_VALUE]) - old));
    bool same = change == 0 && (row->cells[OLD_VALUE].type == PK_UNKNOWN) == (row->cells[NEW_VALUE].type == PK_UNKNOWN);
    same &= pair->outcomes[OLD] == pair->outcomes[NEW];
    row->cells[STATUS] = cell_text(span_of(!pair->latest[OLD]   ? "added"
                                           : !pair->latest[NEW] ? "removed"
                                           : same               ? "same"
                                                                : "changed"));
    if (!known)
        return;
    struct unit_sum key = {.unit = pair->unit};
    const struct unit_sum *sum = id == TOTAL_PAIR ? NULL : &comparison->sums.at[set_find(&comparison->sums, &key)];
    bool in_total = !sum || pair->unit == pairing->pairs.at[TOTAL_PAIR].unit;
    row->cells[CHANGE] = compared_figure(change);
    row->cells[SIZE] = cell_real(fabs(change));
    row->cells[PERCENT] = compared_percent(change, old);
    row->cells[OF_TOTAL] =
        compared_percent(change, in_total ? cell_number(pairing->table->rows.at[0]->cells[OLD_VALUE]) : sum->old);
    test_change(pairing, pair, sum, row);
    estimate_sampling_error(pairing, row);
}

/* [total] is shown whatever the names say. */
static pk_error *fill_rows(struct comparison *comparison)
{
    const struct pairing *pairing = &comparison->pairing;
    pk_table *table = pairing->table;
    for (const struct column *column = diff_columns; column->name; column++)
        table_add_column(table, *column);
    TRY(table_check(table));
    TRY(sum_units(comparison));
    table->borrowed = string_pool_share(pairing->texts.pool);
    FOR_IDS (id, pairing->pairs) {
        const struct pair *pair = &pairing->pairs.at[id];
        if (pair->merged || (!pair->picked && id != TOTAL_PAIR))
            continue;
        struct row *row = table_new_row(table, &table->rows, pair->picked ? ROW_DATA : ROW_REST);
        TRY_ALLOC(row && !table->arena.failed);
        fill_row(comparison, id, row);
    }
    return NULL;
}

static void advise(const struct comparison *comparison, const struct cell *total)
{
    const struct pairing *pairing = &comparison->pairing;
    const pk_options *options = pairing->options;
    double apart = comparison->sums.len == 2 ? 100 * comparison->sums.at[1].one_sided / comparison->sums.at[1].all : 0,
           spread = 0;
    if (apart >= 20 && pairing->view->comparison.if_unpaired && !options->inclusive &&
        !pairing->grouping->rule.is_source)
        note(options, "%.0f%% %s", apart, pairing->view->comparison.if_unpaired);
    for (size_t side = OLD; side < SIDES; side++)
        if (cell_number(total[RANGES + 2 * side]) > 0)
            spread = fmax(
                spread, 100 * (cell_number(total[RANGES + 2 * side + 1]) / cell_number(total[RANGES + 2 * side]) - 1));
    if (spread >= 10)
        note(options, "runs of one side differ by up to %.0f%%; a small regression would not show", spread);
    if (is_repeated(pairing) && total[P_VALUE].type == PK_UNKNOWN)
        note(options, "telling a change from noise needs four repetitions a side");
}

static bool is_noise(const struct cell *total)
{
    if (total[SAMPLING_ERROR].type != PK_UNKNOWN)
        return cell_number(total[SIZE]) > 0 && cell_number(total[SIZE]) <= cell_number(total[SAMPLING_ERROR]);
    return total[SIGNIFICANT].type != PK_UNKNOWN && !total[SIGNIFICANT].integer;
}

static pk_error *compare(struct comparison *comparison)
{
    struct pairing *pairing = &comparison->pairing;
    const pk_options *options = pairing->options;
    pk_table *table = pairing->table;
    TRY(pairing_finish(pairing));
    TRY(fill_rows(comparison));
    const struct view *view = pairing->view;
    const struct cell *total = table->rows.at[0]->cells;
    struct refining refining = {.sort = "size,name",
                                .shown = view->comparison.also_shown
                                             ? table_printf(table, SHOWN " %s", view->comparison.also_shown).text
                                             : SHOWN,
                                .picked = true,
                                .has_total = true,
                                .gap_matters = view->gap_matters,
                                .unmeasured = pairing->unmeasured,
                                .needs_no_rows = view->may_be_empty};
    table->unit = total[UNIT].text;
    TRY(diff_check_sides(pairing, &refining.undecided));
    diff_write_heading(pairing,
                       (struct change){.old = cell_number(total[OLD_VALUE]), .new = cell_number(total[NEW_VALUE])},
                       is_noise(total));
    advise(comparison, total);
    size_t top;
    TRY(refine(table, options, refining, &top));
    if (options->screen && !options->columns)
        diff_lay_out(table, top, is_repeated(pairing),
                     comparison->sums.len <= 2 && !options->inclusive && view->comparison.rows_add);
    else if (options->screen)
        screen_rows(table, top);
    else
        table->rows.len = top;
    return table_check(table);
}

pk_error *diff_sides(side_reader *read_side, void *const sides[SIDES], const pk_options *options, pk_table **table)
{
    TRY(table_new(table));
    struct comparison comparison = {.pairing = {.options = options, .table = *table}};
    pk_error *error = read_side(sides[OLD], &comparison.pairing, OLD);
    if (!error)
        error = read_side(sides[NEW], &comparison.pairing, NEW);
    if (!error)
        error = comparison.pairing.sides[OLD].given.len && comparison.pairing.sides[NEW].given.len
                    ? compare(&comparison)
                    : errorf(PK_ERROR_USAGE, "a comparison needs a profile on each side");
    pairing_free(&comparison.pairing);
    set_free(&comparison.sums);
    if (error)
        table_release(table);
    return error;
}

struct profiles {
    pk_profile *const *at;
    size_t len;
};

static pk_error *read_profiles(void *source, struct pairing *pairing, enum side side)
{
    const struct profiles *profiles = source;
    for (size_t i = 0; i < profiles->len; i++) {
        TRY(pairing_add(pairing, side, profiles->at[i]));
        if (profiles->len > 1)
            profile_forget_derived(profiles->at[i]);
    }
    return NULL;
}

pk_error *pk_diff(pk_profile *const *before, size_t before_count, pk_profile *const *after, size_t after_count,
                  const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    struct profiles old = {.at = before, .len = before_count}, new = {.at = after, .len = after_count};
    return diff_sides(read_profiles, (void *[]){&old, &new}, options_or_defaults(options), table);
}
