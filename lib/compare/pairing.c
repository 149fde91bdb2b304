#include "compare/pairing.h"

#include "model/combining.h"

#include <math.h>

/* Where a profile's values go. */
struct place {
    enum side side;
    uint32_t profile;
};

static pk_error *add_value(struct pairing *pairing, pair_set *pairs, struct pair pair, struct place place, double value)
{
    uint32_t id = pair.key && pair.name && pair.unit ? set_add(pairs, &pair) : 0;
    TRY_ALLOC(id && pairs->at && vec_extend(&pairing->values, 1) && pairing->values.len < UINT32_MAX);
    uint32_t *latest = &pairs->at[id].latest[place.side];
    pairs->at[id].picked |= pair.picked;
    pairs->at[id].outcomes[place.side] = pair.outcomes[place.side];
    if (*latest && pairing->values.at[*latest].profile == place.profile) {
        pairing->values.at[*latest].value += value;
        return NULL;
    }
    TRY_ALLOC(vec_push(&pairing->values,
                       (struct paired_value){.earlier = *latest, .profile = place.profile, .value = value}));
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
    TRY_ALLOC(pair.unit);
    if (pairing->pairs.len && pair.unit != pairing->pairs.at[TOTAL_PAIR].unit)
        return errorf(PK_ERROR_INPUT,
                      "%s is in %s and the first input in %s, which cannot be compared; record both alike",
                      fetched->query.table->inputs.at[0].path, total.unit.at,
                      strings_get(&pairing->texts, pairing->pairs.at[TOTAL_PAIR].unit).at);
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
        TRY_ALLOC(pair.loose_key = compared.loose_key.at ? strings_add(&pairing->texts, compared.loose_key) : pair.key);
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

/* Whichever view shows them, what counts is the inputs' own. */
static bool zero_is_good(const struct query *query)
{
    const struct catalog *catalog = query->profile->catalog;
    const char *natural = natural_view(catalog, query->facts->contents & query->requirement.contents);
    FOR_FAMILIES (family, catalog)
        FOR_VIEWS (view, family)
            if (view->may_be_empty && (view == query->view || strcmp(view->name, natural) == 0))
                return true;
    return false;
}

static pk_error *count_tasks(struct pairing *pairing, const struct query *query, enum side side)
{
    size_t count = 0;
    pairing->lacks_tasks |= !query->view->comparison.tasks_run || !(query->facts->contents & CONTENT_TASKS);
    if (!pairing->lacks_tasks)
        TRY(query->view->comparison.tasks_run(query->facts, &count));
    if (!pairing->sides[side].given.len || count < pairing->fewest_tasks[side])
        pairing->fewest_tasks[side] = count;
    if (count > pairing->most_tasks[side])
        pairing->most_tasks[side] = count;
    return NULL;
}

pk_error *pairing_add(struct pairing *pairing, enum side side, pk_profile *profile)
{
    AUTO(comparable_free) struct comparable fetched = {0};
    const struct query *query = &fetched.query;
    struct place place = {.side = side, .profile = (uint32_t)pairing->sides[side].given.len};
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
    if (!pairing->sides[side].given.len)
        facts_name_inputs(query->facts, CONTENT_ANY, &pairing->first_inputs[side]);
    TRY_ALLOC(!pairing->first_inputs[side].failed);
    table_add_inputs(pairing->table, query->facts, query->requirement.contents);
    if (side == OLD)
        table_mark_baseline(pairing->table);
    TRY(count_tasks(pairing, query, side));
    TRY(repetitions_add(&pairing->sides[side], query->facts,
                        (struct repetition_rule){.contents = query->requirement.contents,
                                                 .subjects = query->view->comparison.subjects}));
    pairing->is_peak = is_peak(query);
    pairing->zero_is_good = zero_is_good(query);
    TRY(add_total(pairing, &fetched, place));
    if (query->view->comparison.tells_other_totals)
        TRY(add_other_totals(pairing, query, place));
    return add_rows(pairing, &fetched, place);
}

static void merge(struct pairing *pairing, const struct stem *stem)
{
    struct pair *before = &pairing->pairs.at[stem->row[OLD]], *after = &pairing->pairs.at[stem->row[NEW]];
    before->merged = true;
    after->old_name = before->name;
    after->latest[OLD] = before->latest[OLD];
    after->picked = (after->picked || before->picked) &&
                    !name_filter_excludes(&pairing->filter, strings_get(&pairing->texts, before->name)) &&
                    !name_filter_excludes(&pairing->filter, strings_get(&pairing->texts, after->name));
}

/* Of the rows on one side only, functions pair by their stems. Files pair by their names if one side knows no more of
 * their paths, as in a run that release 1.0 stored. */
static pk_error *pair_the_rest(struct pairing *pairing)
{
    AUTO(set_free) stem_set stems = {0};
    bool by_stem = pairing->grouping->rule.by_stem;
    const struct pair *pairs = pairing->pairs.at;
    for (uint32_t id = TOTAL_PAIR + 1; id < pairing->pairs.len; id++)
        if (!pairs[id].latest[OLD] || !pairs[id].latest[NEW])
            TRY(stems_add(&stems, by_stem ? stem_of(&pairing->texts, pairs[id].name) : pairs[id].loose_key,
                          pairs[id].latest[NEW] ? NEW : OLD, id));
    FOR_IDS (id, stems) {
        const struct stem *stem = &stems.at[id];
        if (stem_pairs(stem) &&
            (by_stem || pairs[stem->row[OLD]].key == stem->text || pairs[stem->row[NEW]].key == stem->text))
            merge(pairing, stem);
    }
    return NULL;
}

static pk_error *settle_repetitions(struct pairing *pairing)
{
    struct repetitions *sides = pairing->sides;
    for (enum side side = OLD; side < SIDES; side++) {
        bool can_add;
        TRY(repetitions_can_add(&sides[side], &sides[side == OLD ? NEW : OLD], pairing->view->comparison.subjects,
                                &can_add));
        pairing->is_mixed |= sides[side].works.len > 1 && (!can_add || pairing->is_peak || pairing->options->force);
    }
    for (enum side side = OLD; pairing->is_mixed && side < SIDES; side++)
        TRY(repetitions_separate(&sides[side]));
    return NULL;
}

static void add_up(const struct pairing *pairing, const struct pair *pair, enum side side, double *values)
{
    const struct placement *profiles = pairing->sides[side].given.at;
    memset(values, 0, pairing_count(pairing, side) * sizeof *values);
    for (uint32_t id = pair->latest[side]; id; id = pairing->values.at[id].earlier)
        values[profiles[pairing->values.at[id].profile].repetition] += pairing->values.at[id].value;
}

pk_error *pairing_finish(struct pairing *pairing)
{
    TRY(settle_repetitions(pairing));
    for (enum side side = OLD; side < SIDES; side++) {
        size_t count = pairing_count(pairing, side);
        TRY_ALLOC(vec_extend(&pairing->scratch[side], count) && vec_extend(&pairing->wholes[side], count));
        add_up(pairing, &pairing->pairs.at[TOTAL_PAIR], side, pairing->wholes[side].at);
        for (size_t i = 0; i < count; i++)
            pairing->unmeasured |= pairing->wholes[side].at[i] == 0 && !pairing->zero_is_good;
    }
    return pair_the_rest(pairing);
}

double *pair_values(const struct pairing *pairing, const struct pair *pair, enum side side)
{
    double *values = pairing->scratch[side].at;
    add_up(pairing, pair, side, values);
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
