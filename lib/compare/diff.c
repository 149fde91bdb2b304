/* What changed between two sides, and whether it is more than noise. */
#include "compare/diff.h"

#include "analysis/statistics.h"
#include "base/c_locale.h"
#include "compare/diff_screen.h"
#include "compare/pairing.h"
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
    {.name = "size", .unit = UNIT_NUMBER, .flags = COLUMN_PRIVATE},
    {.name = "old_range", .unit = UNIT_TEXT, .label = "min..max", .flags = COLUMN_PRIVATE | COLUMN_RIGHT},
    {.name = "new_range", .unit = UNIT_TEXT, .label = "min..max", .flags = COLUMN_PRIVATE | COLUMN_RIGHT},
    {.name = "verdict", .unit = UNIT_TEXT, .flags = COLUMN_PRIVATE},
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
    SIZE = RANGES + 4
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
    pk_table *table;
};

static double sum_of(const double *values, size_t count)
{
    double sum = 0;
    while (count--)
        sum += fabs(values[count]);
    return sum;
}

static pk_error *sum_units(struct comparison *comparison)
{
    const struct pairing *pairing = &comparison->pairing;
    for (uint32_t id = 2; id < pairing->pairs.len; id++) {
        const struct pair *pair = &pairing->pairs.at[id];
        struct unit_sum key = {.unit = pair->unit};
        uint32_t at = set_add(&comparison->sums, &key);
        double all = sum_of(pair_values(pairing, id, OLD), pairing->runs);
        TRY_ALLOC(at);
        if (pair->merged || isnan(all))
            continue;
        comparison->sums.at[at].all += all;
        comparison->sums.at[at].old +=
            sum_of(pair_values(pairing, id, OLD), pairing->counts[OLD]) / (double)pairing->counts[OLD];
        comparison->sums.at[at].one_sided += pair->present[OLD] && pair->present[NEW] ? 0 : all;
    }
    return NULL;
}

/* Dividing by the row's share allows for the number of rows: the shares add up to 1, and so do the false alarms. */
static void test_change(const struct pairing *pairing, uint32_t id, double share, struct row *row)
{
    if (pairing->counts[OLD] < LEAST_REPETITIONS || pairing->counts[NEW] < LEAST_REPETITIONS)
        return;
    double p = t_test(pair_values(pairing, id, OLD), pairing->counts[OLD], pair_values(pairing, id, NEW),
                      pairing->counts[NEW], pairing->tick);
    p = share > 0 ? fmin(p / share, 1) : 1;
    row->cells[P_VALUE] = cell_real(p);
    row->cells[SIGNIFICANT] = cell_integer(p <= 0.05);
}

static struct cell text_of(const struct pairing *pairing, text_id id)
{
    return id ? cell_text(strings_get(&pairing->texts, id)) : (struct cell){0};
}

static void fill_row(struct comparison *comparison, uint32_t id, struct row *row)
{
    const struct pairing *pairing = &comparison->pairing;
    const struct pair *pair = &pairing->pairs.at[id];
    row->cells[NAME] = text_of(pairing, pair->name);
    row->cells[OLD_NAME] = text_of(pairing, pair->old_name);
    row->cells[REPORT] = text_of(pairing, pair->report);
    row->cells[UNIT] = text_of(pairing, pair->unit);
    for (enum side side = OLD; side < SIDES; side++) {
        double *values = pair_values(pairing, id, side);
        size_t count = pairing->counts[side];
        row->cells[OLD_N + side] = cell_integer((int64_t)count);
        if (isnan(sum_of(values, count)))
            continue;
        sort_values(values, count);
        row->cells[OLD_VALUE + side] = compared_figure(quantile(values, count, 0.5));
        row->cells[RANGES + 2 * side] = compared_figure(values[0]);
        row->cells[RANGES + 2 * side + 1] = compared_figure(values[count - 1]);
    }
    bool known = row->cells[OLD_VALUE].type != PK_UNKNOWN && row->cells[NEW_VALUE].type != PK_UNKNOWN;
    double old = cell_number(row->cells[OLD_VALUE]),
           change = cell_number(compared_figure(cell_number(row->cells[NEW_VALUE]) - old));
    bool same = change == 0 && (row->cells[OLD_VALUE].type == PK_UNKNOWN) == (row->cells[NEW_VALUE].type == PK_UNKNOWN);
    row->cells[STATUS] = cell_text(span_of(!pair->present[OLD]   ? "added"
                                           : !pair->present[NEW] ? "removed"
                                           : same                ? "same"
                                                                 : "changed"));
    if (!known)
        return;
    struct unit_sum key = {.unit = pair->unit};
    const struct unit_sum *sum = id == 1 ? NULL : &comparison->sums.at[set_find(&comparison->sums, &key)];
    bool in_total = !sum || pair->unit == pairing->pairs.at[1].unit;
    row->cells[CHANGE] = compared_figure(change);
    row->cells[SIZE] = cell_real(fabs(change));
    row->cells[PERCENT] = compared_percent(change, old);
    row->cells[OF_TOTAL] =
        compared_percent(change, in_total ? cell_number(comparison->table->rows.at[0]->cells[OLD_VALUE]) : sum->old);
    test_change(pairing, id, sum ? sum_of(pair_values(pairing, id, OLD), pairing->runs) / sum->all : 1, row);
}

static void name_side(struct text *heading, pk_profile *const *profiles, size_t count)
{
    facts_name_inputs(&profiles[0]->builder.facts, CONTENT_ANY, heading);
    if (count > 1)
        text_printf(heading, ", ... (%zu runs)", count);
}

static void head(const struct comparison *comparison, pk_profile *const *const profiles[SIDES])
{
    const struct pairing *pairing = &comparison->pairing;
    struct text *heading = &comparison->table->heading;
    const struct cell *total = comparison->table->rows.at[0]->cells;
    double old = cell_number(total[OLD_VALUE]), new = cell_number(total[NEW_VALUE]);
    name_side(heading, profiles[OLD], pairing->counts[OLD]);
    text_put(heading, " -> ");
    name_side(heading, profiles[NEW], pairing->counts[NEW]);
    text_printf(heading, ": %s, %s%s", pairing->view->name, pairing->runs > 2 ? "median " : "",
                pairing->view->comparison.names_value ? pairing->value : "total");
    if (!span_among(cell_span(total[UNIT]), "ms seconds"))
        text_printf(heading, " %s", total[UNIT].text);
    if (total[SIGNIFICANT].type != PK_UNKNOWN && !total[SIGNIFICANT].integer)
        text_put(heading, "; no change of the total beyond noise");
    else if (old > 0 && new > 0 && (new >= 2 * old || old >= 2 * new))
        text_printf(heading, "; %.1f times %s", fmax(new / old, old / new), new > old ? "as much" : "less");
    else if (old != 0)
        text_printf(heading, old == new ? "; the same total" : "; %+.1f%%", 100 * (new - old) / fabs(old));
}

static void advise(const struct comparison *comparison, const pk_options *options)
{
    const struct pairing *pairing = &comparison->pairing;
    const struct cell *total = comparison->table->rows.at[0]->cells;
    double apart = comparison->sums.len == 2 ? 100 * comparison->sums.at[1].one_sided / comparison->sums.at[1].all : 0,
           spread = 0;
    if (apart >= 20 && pairing->view->comparison.if_unpaired && !options->inclusive)
        note(options, "%.0f%% %s", apart, pairing->view->comparison.if_unpaired);
    for (size_t side = OLD; side < SIDES; side++)
        if (cell_number(total[RANGES + 2 * side]) > 0)
            spread = fmax(
                spread, 100 * (cell_number(total[RANGES + 2 * side + 1]) / cell_number(total[RANGES + 2 * side]) - 1));
    if (spread >= 10)
        note(options, "runs of one side differ by up to %.0f%%; a small regression would not show", spread);
    if (pairing->runs > 2 && total[P_VALUE].type == PK_UNKNOWN)
        note(options, "telling a change from noise needs four repetitions a side");
}

/* Leaks that were not looked for would pass for gone. */
static pk_error *check_leak_checks(const struct pairing *pairing, const pk_options *options)
{
#define UNLIKE "only some of the runs were checked for leaks; record them all with --leak-check=full"
    if (!pairing->unchecked || pairing->unchecked == pairing->runs)
        return NULL;
    if (options->fail_if)
        return errorf(PK_ERROR_INPUT, UNDECIDED UNLIKE);
    note(options, UNLIKE);
    return NULL;
}

static pk_error *compare(struct comparison *comparison, pk_profile *const *const profiles[SIDES],
                         const pk_options *options)
{
    pk_table *table = comparison->table;
    struct pairing *pairing = &comparison->pairing;
    for (const struct column *column = diff_columns; column->name; column++)
        table_add_column(table, *column);
    TRY(table_check(table));
    TRY(pairing_build(pairing, profiles, options, table));
    TRY(sum_units(comparison));
    table->borrowed = string_pool_share(pairing->texts.pool);
    FOR_IDS (id, pairing->pairs) {
        struct row *row = pairing->pairs.at[id].merged ? NULL : table_new_row(table, &table->rows, ROW_DATA);
        TRY(table_check(table));
        if (row)
            fill_row(comparison, id, row);
    }
    table->unit = table->rows.at[0]->cells[UNIT].text;
    head(comparison, profiles);
    advise(comparison, options);
    TRY(check_leak_checks(pairing, options));
    size_t top;
    TRY(refine(table, options,
               (struct refining){"size,name", SHOWN, .has_total = true, .incomplete = first_incomplete(table),
                                 .unmeasured = pairing->unmeasured, .needs_no_rows = pairing->view->may_be_empty},
               &top));
    if (options->screen && !options->columns)
        diff_lay_out(table, top, pairing->runs > 2,
                     comparison->sums.len <= 2 && !options->inclusive && pairing->view->comparison.rows_add);
    else if (options->screen)
        screen_rows(table, top);
    else
        table->rows.len = top;
    return table_check(table);
}

pk_error *pk_diff(pk_profile *const *before, size_t before_count, pk_profile *const *after, size_t after_count,
                  const pk_options *options, pk_table **table)
{
    *table = NULL;
    USE_C_LOCALE;
    if (!before_count || !after_count)
        return errorf(PK_ERROR_USAGE, "a comparison needs a profile on each side");
    TRY(table_new(table));
    struct comparison comparison = {.pairing = {.counts = {before_count, after_count}}, .table = *table};
    pk_error *error = compare(&comparison, (pk_profile *const *const[]){before, after}, options_or_defaults(options));
    pairing_free(&comparison.pairing);
    set_free(&comparison.sums);
    if (error)
        table_release(table);
    return error;
}
