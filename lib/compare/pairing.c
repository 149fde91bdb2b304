#include "compare/pairing.h"

#include "query/refine.h"

#include <math.h>

static pk_error *add_value(struct pairing *pairing, struct pair pair, size_t run, double value)
{
    uint32_t id = pair.key && pair.name && pair.unit ? set_add(&pairing->pairs, &pair) : 0;
    TRY_ALLOC(id && vec_extend(&pairing->values, pairing->pairs.len * pairing->runs));
    pairing->pairs.at[id].present[run >= pairing->counts[OLD]] = true;
    pair_values(pairing, id, OLD)[run] += value;
    return NULL;
}

static pk_error *add_total(struct pairing *pairing, const struct comparable *fetched, size_t run)
{
    struct total total = fetched->total;
    struct pair pair = {.key = strings_add(&pairing->texts, span_of("\n" TOTAL_ROW)),
                        .name = strings_add(&pairing->texts, span_of(TOTAL_ROW)),
                        .unit = strings_add(&pairing->texts, total.unit)};
    TRY_ALLOC(pair.unit);
    if (run && pair.unit != pairing->pairs.at[1].unit)
        return errorf(PK_ERROR_INPUT,
                      "%s is in %s and the first input in %s, which cannot be compared; record both alike",
                      fetched->query.table->inputs.at[0].path, total.unit.at,
                      strings_get(&pairing->texts, pairing->pairs.at[1].unit).at);
    pairing->unmeasured |= total.value == 0 && !pairing->view->may_be_empty;
    return add_value(pairing, pair, run, total.value);
}

static pk_error *add_rows(struct pairing *pairing, struct comparable *fetched, size_t run)
{
    const struct query *query = &fetched->query;
    FOR_ROWS (row, query->table) {
        struct compared_row compared;
        if (!rule_read_row(&fetched->rule, query->table, row, &compared))
            continue;
        struct pair pair = {.name = strings_add(&pairing->texts, compared.name),
                            .unit = strings_add(&pairing->texts, compared.unit)};
        pair.key = compared.key.at == compared.name.at ? pair.name : strings_add(&pairing->texts, compared.key);
        TRY_ALLOC(!compared.group.at || (pair.report = strings_add(&pairing->texts, compared.group)));
        TRY(add_value(pairing, pair, run, compared.value));
    }
    /* Functions of one name can lie inside each other, as the two (below main) do. */
    for (uint32_t id = 2; query->options->inclusive && id < pairing->pairs.len; id++)
        if (pair_values(pairing, id, OLD)[run] > query_whole(query))
            pair_values(pairing, id, OLD)[run] = query_whole(query);
    return rule_check(&fetched->rule);
}

static pk_error *add_run(struct pairing *pairing, pk_profile *profile, size_t run, const pk_options *given,
                         pk_table *table)
{
    pk_options options = options_unfiltered(given);
    AUTO(comparable_free) struct comparable fetched = {0};
    const struct query *query = &fetched.query;
    if (run && pairing->view->has_events) /* the default metric of the first is that of all */
        options.metric = strings_get(&pairing->texts, pairing->metric).at;
    pk_error *error = comparable_fetch(&fetched, profile, run ? pairing->view->name : options.view, &options);
    if (error && query->table && options.metric != given->metric && !given->metric &&
        pk_error_code(error) == PK_ERROR_USAGE) {
        pk_error_free(error);
        return errorf(PK_ERROR_INPUT,
                      "%s does not record %s as the first input does; record both alike, or pick a shared "
                      "event with --metric",
                      facts_text(query->facts, facts_first_input(query->facts, query->requirement.contents)->path).at,
                      options.metric);
    }
    TRY(error);
    pairing->view = query->view;
    pairing->grouping = query->grouping;
    pairing->value = fetched.rule.value;
    TRY_ALLOC(pairing->metric = strings_add(&pairing->texts, facts_text(query->facts, query->basis.metric)));
    bool in_time = query->basis.scale > 1;
    pairing->tick =
        fmax(pairing->tick, query->basis.tick == UNKNOWN ? (in_time ? 0.01 : 1)
                                                         : (double)query->basis.tick / (double)query->basis.scale);
    table_add_inputs(table, query->facts, query->requirement.contents);
    pairing->unchecked +=
        pairing->view->may_be_empty && (facts_gaps(query->facts, query->requirement.contents) & GAP_NO_LEAK_CHECK);
    TRY(add_total(pairing, &fetched, run));
    return add_rows(pairing, &fetched, run);
}

static pk_error *pair_by_stem(struct pairing *pairing)
{
    AUTO(set_free) stem_set stems = {0};
    FOR_IDS (id, pairing->pairs) {
        const struct pair *pair = &pairing->pairs.at[id];
        if (!pair->present[OLD] || !pair->present[NEW])
            TRY(stems_add(&stems, &pairing->texts, pair->name, pair->present[NEW] ? NEW : OLD, id));
    }
    FOR_IDS (id, stems) {
        const struct stem *stem = &stems.at[id];
        if (!stem_pairs(stem))
            continue;
        struct pair *before = &pairing->pairs.at[stem->row[OLD]], *after = &pairing->pairs.at[stem->row[NEW]];
        before->merged = after->present[OLD] = true;
        after->old_name = before->name;
        memcpy(pair_values(pairing, stem->row[NEW], OLD), pair_values(pairing, stem->row[OLD], OLD),
               pairing->counts[OLD] * sizeof(double));
    }
    return NULL;
}

pk_error *pairing_build(struct pairing *pairing, pk_profile *const *const profiles[SIDES], const pk_options *options,
                        pk_table *table)
{
    pairing->runs = pairing->counts[OLD] + pairing->counts[NEW];
    for (size_t run = 0; run < pairing->runs; run++) {
        bool is_new = run >= pairing->counts[OLD];
        TRY(add_run(pairing, profiles[is_new][run - (is_new ? pairing->counts[OLD] : 0)], run, options, table));
    }
    return pairing->grouping->rule.by_stem ? pair_by_stem(pairing) : NULL;
}

void pairing_free(struct pairing *pairing)
{
    strings_free(&pairing->texts);
    set_free(&pairing->pairs);
    vec_free(&pairing->values);
}
