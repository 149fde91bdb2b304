#include "compare/pairing.h"

#include "model/combining.h"

#include <math.h>

/* Where a profile's values go. */
struct place {
    enum side side;
    uint32_t repetition;
};

static pk_error *add_value(struct pairing *pairing, pair_set *pairs, struct pair pair, struct place place, double value)
{
    uint32_t id = pair.key && pair.name && pair.unit ? set_add(pairs, &pair) : 0;
    TRY_ALLOC(id && pairs->at && vec_extend(&pairing->values, 1) && pairing->values.len < UINT32_MAX);
    uint32_t *latest = &pairs->at[id].latest[place.side];
    pairs->at[id].picked |= pair.picked;
    pairs->at[id].outcomes[place.side] = pair.outcomes[place.side];
    if (*latest && pairing->values.at[*latest].repetition == place.repetition) {
        pairing->values.at[*latest].value += value;
        return NULL;
    }
    TRY_ALLOC(vec_push(&pairing->values,
                       (struct paired_value){.earlier = *latest, .repetition = place.repetition, .value = value}));
    *latest = (uint32_t)pairing->values.len - 1;
    return NULL;
}

static pk_error *add_total(struct pairing *pairing, const struct comparable *fetched, struct place place)
{
    struct total total = fetched->total;
    struct pair pair = {.key = strings_add(&pairing->texts, span_of("\n" TOTAL_ROW)),
                        .name = strings_add(&pairing->texts, span_of(TOTAL_ROW)),
                        .unit = strings_add(&pairing->texts, total.unit),
                        .picked = name_filter_picks(&pairing->filter, span_of(TOTAL_ROW))};
    TRY_ALLOC(pair.unit && vec_extend(&pairing->wholes[place.side], (size_t)place.repetition + 1));
    if (pairing->pairs.len && pair.unit != pairing->pairs.at[TOTAL_PAIR].unit)
        return errorf(PK_ERROR_INPUT,
                      "%s is in %s and the first input in %s, which cannot be compared; record both alike",
                      fetched->query.table->inputs.at[0].path, total.unit.at,
                      strings_get(&pairing->texts, pairing->pairs.at[TOTAL_PAIR].unit).at);
    pairing->wholes[place.side].at[place.repetition] += total.value;
    return add_value(pairing, &pairing->pairs, pair, place, total.value);
}

static pk_error *add_rows(struct pairing *pairing, struct comparable *fetched, struct place place)
{
    const pk_table *table = fetched->query.table;
    bool filters = has_name_filter(pairing->options);
    FOR_ROWS (row, table) {
        struct compared_row compared;
        if (!rule_read_row(&fetched->rule, table, row, &compared))
            continue;
        struct pair pair = {.name = strings_add(&pairing->texts, compared.name),
                            .unit = strings_add(&pairing->texts, compared.unit),
                            .picked =
                                !filters || name_filter_picks_named_row(&pairing->filter, table, row, compared.name)};
        pair.key = compared.key.at == compared.name.at ? pair.name : strings_add(&pairing->texts, compared.key);
        TRY_ALLOC(!compared.group.at || (pair.report = strings_add(&pairing->texts, compared.group)));
        TRY_ALLOC(!compared.outcome.at || (pair.outcomes[place.side] = strings_add(&pairing->texts, compared.outcome)));
        TRY(add_value(pairing, &pairing->pairs, pair, place, compared.value));
    }
    return rule_check(&fetched->rule);
}

static pk_error *add_other_total(struct pairing *pairing, struct span name, struct span unit, struct place place,
                                 double value)
{
    text_id key = strings_add(&pairing->texts, name);
    struct pair pair = {.key = key, .name = key, .unit = strings_add(&pairing->texts, unit)};
    return add_value(pairing, &pairing->totals, pair, place, value);
}

/* A report and a log of one build both state its time by the clock, so that is the longest and no sum. */
static pk_error *add_other_totals(struct pairing *pairing, const struct query *query, struct place place)
{
    const struct facts *facts = query->facts;
    int64_t elapsed = 0;
    FOR_IDS (id, facts->wholes) {
        const struct whole *whole = &facts->wholes.at[id];
        const struct metric *metric = &facts->metrics.at[whole->metric];
        if ((facts->inputs.at[whole->input].contents & query->requirement.contents) &&
            metric->name != query->basis.metric)
            TRY(add_other_total(pairing, facts_text(facts, metric->name), facts_text(facts, metric->unit), place,
                                (double)whole->total / (double)metric->scale));
    }
    FOR_IDS (id, facts->inputs)
        if (facts->inputs.at[id].contents & query->requirement.contents)
            elapsed = amount_max(elapsed, facts->inputs.at[id].elapsed);
    return elapsed ? add_other_total(pairing, span_of(ELAPSED), span_of("seconds"), place, (double)elapsed / SECOND)
                   : NULL;
}

/* The view and the default metric of the first profile are those of all. */
static pk_error *fetch(const struct pairing *pairing, pk_profile *profile, struct comparable *fetched)
{
    const struct query *query = &fetched->query;
    pk_options options = options_unfiltered(pairing->options);
    bool inherits_metric = pairing->view && pairing->view->has_events && !options.metric;
    if (inherits_metric)
        options.metric = strings_get(&pairing->texts, pairing->metric).at;
    pk_error *error = comparable_fetch(fetched, profile, pairing->view ? pairing->view->name : options.view, &options);
    if (!error || !inherits_metric || !query->table || pk_error_code(error) != PK_ERROR_USAGE)
        return error;
    pk_error_free(error);
    return errorf(
        PK_ERROR_INPUT,
        "%s does not record %s as the first input does; record both alike, or pick a shared event with --metric",
        facts_text(query->facts, facts_first_input(query->facts, query->requirement.contents)->path).at,
        options.metric);
}

static bool is_peak(const struct query *query)
{
    FOR_IDS (id, query->facts->metrics)
        if (query->facts->metrics.at[id].name == query->basis.metric &&
            facts_combining(query->facts, id) == COMBINE_LARGEST)
            return true;
    return false;
}

static pk_error *find_place(struct pairing *pairing, const struct query *query, struct place *place)
{
    struct repetitions *side = &pairing->sides[place->side];
    struct repetition_rule rule = {.contents = query->requirement.contents,
                                   .subjects_are_files = query->view->comparison.subjects_are_files,
                                   .forced = pairing->options->force};
    size_t repetition;
    TRY(repetitions_add(side, query->facts, rule, &repetition));
    place->repetition = (uint32_t)repetition;
    if (side->given > side->count && is_peak(query))
        return errorf(
            PK_ERROR_INPUT,
            "%s is of another program than the inputs before it, and peaks cannot be added up; compare one program "
            "at a time, or pass --force to take them for repetitions",
            query->table->inputs.at[0].path);
    return NULL;
}

static pk_error *count_tasks(struct pairing *pairing, const struct query *query, enum side side)
{
    size_t count = 0;
    pairing->lacks_tasks |= !query->view->comparison.tasks_run || !(query->facts->contents & CONTENT_TASKS);
    if (!pairing->lacks_tasks)
        TRY(query->view->comparison.tasks_run(query->facts, &count));
    if (!pairing->sides[side].given || count < pairing->fewest_tasks[side])
        pairing->fewest_tasks[side] = count;
    if (count > pairing->most_tasks[side])
        pairing->most_tasks[side] = count;
    return NULL;
}

pk_error *pairing_add(struct pairing *pairing, enum side side, pk_profile *profile)
{
    AUTO(comparable_free) struct comparable fetched = {0};
    const struct query *query = &fetched.query;
    struct place place = {.side = side};
    if (!pairing->view)
        TRY(name_filter_start(&pairing->filter, pairing->options));
    TRY(fetch(pairing, profile, &fetched));
    pairing->view = query->view;
    pairing->grouping = query->grouping;
    pairing->value = fetched.rule.value;
    TRY_ALLOC(pairing->metric = strings_add(&pairing->texts, facts_text(query->facts, query->basis.metric)));
    double tick = query->basis.tick == UNKNOWN ? (query->basis.scale > 1 ? 0.01 : 1)
                                               : (double)query->basis.tick / (double)query->basis.scale;
    pairing->tick = fmax(pairing->tick, fetched.rule.counts ? 1 : tick);
    if (query->view->comparison.samples && !fetched.rule.counts)
        pairing->samples[side] += query->view->comparison.samples(query);
    if (!pairing->sides[side].given)
        facts_name_inputs(query->facts, CONTENT_ANY, &pairing->first_inputs[side]);
    TRY_ALLOC(!pairing->first_inputs[side].failed);
    table_add_inputs(pairing->table, query->facts, query->requirement.contents);
    if (side == OLD)
        table_mark_baseline(pairing->table);
    TRY(count_tasks(pairing, query, side));
    TRY(find_place(pairing, query, &place));
    TRY(add_total(pairing, &fetched, place));
    if (query->view->comparison.tells_other_totals)
        TRY(add_other_totals(pairing, query, place));
    return add_rows(pairing, &fetched, place);
}

static pk_error *pair_by_stem(struct pairing *pairing)
{
    AUTO(set_free) stem_set stems = {0};
    FOR_IDS (id, pairing->pairs) {
        const struct pair *pair = &pairing->pairs.at[id];
        if (!pair->latest[OLD] || !pair->latest[NEW])
            TRY(stems_add(&stems, &pairing->texts, pair->name, pair->latest[NEW] ? NEW : OLD, id));
    }
    FOR_IDS (id, stems) {
        const struct stem *stem = &stems.at[id];
        if (!stem_pairs(stem))
            continue;
        struct pair *before = &pairing->pairs.at[stem->row[OLD]], *after = &pairing->pairs.at[stem->row[NEW]];
        before->merged = true;
        after->old_name = before->name;
        after->latest[OLD] = before->latest[OLD];
        after->picked = (after->picked || before->picked) &&
                        !name_filter_excludes(&pairing->filter, strings_get(&pairing->texts, before->name)) &&
                        !name_filter_excludes(&pairing->filter, strings_get(&pairing->texts, after->name));
    }
    return NULL;
}

pk_error *pairing_finish(struct pairing *pairing)
{
    for (enum side side = OLD; side < SIDES; side++) {
        TRY(repetitions_check(&pairing->sides[side], &pairing->sides[side == OLD ? NEW : OLD]));
        TRY_ALLOC(vec_extend(&pairing->scratch[side], pairing_count(pairing, side)));
        for (size_t i = 0; i < pairing->wholes[side].len; i++)
            pairing->unmeasured |= pairing->wholes[side].at[i] == 0 && !pairing->view->may_be_empty;
    }
    return pairing->grouping->rule.by_stem ? pair_by_stem(pairing) : NULL;
}

double *pair_values(const struct pairing *pairing, const struct pair *pair, enum side side)
{
    double *values = pairing->scratch[side].at;
    memset(values, 0, pairing_count(pairing, side) * sizeof *values);
    for (uint32_t id = pair->latest[side]; id; id = pairing->values.at[id].earlier)
        values[pairing->values.at[id].repetition] += pairing->values.at[id].value;
    /* Functions of one name can lie inside each other, as the two (below main) do. */
    for (size_t i = 0; pairing->options->inclusive && i < pairing_count(pairing, side); i++)
        if (values[i] > pairing->wholes[side].at[i])
            values[i] = pairing->wholes[side].at[i];
    return values;
}

void pairing_free(struct pairing *pairing)
{
    for (enum side side = OLD; side < SIDES; side++) {
        repetitions_free(&pairing->sides[side]);
        text_free(&pairing->first_inputs[side]);
        vec_free(&pairing->wholes[side]);
        vec_free(&pairing->scratch[side]);
    }
    name_filter_free(&pairing->filter);
    strings_free(&pairing->texts);
    set_free(&pairing->pairs);
    set_free(&pairing->totals);
    vec_free(&pairing->values);
}
