#include "compare/history_gate.h"

#include "compare/diff_heading.h"
#include "compare/stored_gaps.h"
#include "query/expression.h"

static pk_error *add_run(const struct points *points, struct pairing *pairing, enum side side, size_t run)
{
    AUTO(profile_release) pk_profile *profile = NULL;
    TRY(store_load_run(points->store, points->runs.at[run].id, &profile));
    return pairing_add(pairing, side, profile);
}

/* Asks what diff would of two runs: whether the later did the same work. */
static pk_error *check_alike(const struct points *points, size_t before, size_t after, pk_table *table,
                             const char **undecided)
{
    AUTO(table_release) pk_table *unused = NULL;
    pk_options options = options_unfiltered(points->options);
    options.view = points->choice.view->name;
    options.on_message = NULL;
    TRY(table_new(&unused));
    AUTO(pairing_free) struct pairing pairing = {.options = &options, .table = unused};
    const char *reason = NULL;
    TRY(add_run(points, &pairing, OLD, before));
    TRY(add_run(points, &pairing, NEW, after));
    TRY(pairing_finish(&pairing));
    TRY(diff_check_sides(&pairing, &reason));
    if (reason)
        *undecided = table_printf(table, "between @%lld and @%lld, %s", (long long)points->runs.at[before].id,
                                  (long long)points->runs.at[after].id, reason)
                         .text;
    return table_check(unused);
}

/* The latest run before that of the last point which has a point in the same unit, or SIZE_MAX. */
static size_t run_before(const struct points *points, const struct point *last)
{
    for (const struct point *point = last; point > points->found.at; point--)
        if (point->run != last->run && point->unit == last->unit)
            return point->run;
    return SIZE_MAX;
}

/* A change that is unknown meets no gate. */
static pk_error *check_first_of_its_unit(const struct points *points, pk_table *table, const char **undecided)
{
    struct verdicts verdicts;
    TRY(evaluate(table, "--fail-if", points->options->fail_if, NULL, &verdicts));
    if (verdicts.read[table_find(table, span_of("change_percent"))] && !points->choice.view->may_be_empty)
        *undecided = "no earlier run is in the unit of the latest, so its change is unknown; choose like runs with "
                     "--label or --tag";
    return NULL;
}

/* A later run that has nothing for the view may have lost it to damage. */
static pk_error *add_gaps(const struct points *points, size_t latest, pk_table *table)
{
    unsigned contents = view_requirement(points->store->catalog, points->choice).contents;
    for (size_t i = 0; i < points->runs.len; i++) {
        size_t known = table->account.len;
        if (i == latest)
            table_mark_baseline(table);
        TRY(table_add_stored_gaps(table, points->store, points->runs.at[i].id, i > latest ? CONTENT_ANY : contents));
        for (; i > latest && known < table->account.len; known++)
            table->account.at[known].gaps &= GAPS_OF_DAMAGE;
    }
    return NULL;
}

pk_error *history_prepare_gate(const struct points *points, pk_table *table, struct refining *refining)
{
    const struct view *view = points->choice.view;
    const struct point *last = &points->found.at[points->found.len - 1];
    /* Runs that share a label or tags are meant to be alike. The whole store may hold runs of any kind. */
    bool are_alike = points->options->only_label || points->options->tags;
    size_t latest = points_latest_run(points, points->runs.len), before = run_before(points, last);
    TRY(add_gaps(points, latest, table));
    refining->gap_matters = view->gap_matters;
    refining->unmeasured = !points->picks && last->value == 0 && !view->may_be_empty && !view->may_total_zero;
    if (are_alike && latest != points->runs.len - 1) {
        refining->undecided =
            table_printf(table, "the latest run, @%lld, has nothing for %s; choose like runs with --tag",
                         (long long)points->runs.at[points->runs.len - 1].id, view->name)
                .text;
    } else if (latest != SIZE_MAX && last->run != latest && !view->may_be_empty) {
        refining->undecided =
            table_printf(table, "the latest run, @%lld, has no such row; check --name, --match and --metric",
                         (long long)points->runs.at[latest].id)
                .text;
    } else if (before == SIZE_MAX) {
        return check_first_of_its_unit(points, table, &refining->undecided);
    } else {
        return check_alike(points, before, last->run, table, &refining->undecided);
    }
    return NULL;
}
