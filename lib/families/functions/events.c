#include "families/functions/events.h"

/* A formula is Valgrind's events with spaces between, each perhaps after a factor. One that ends in '?' may be absent.
 * The sums are KCachegrind's, under its names, and the rates are those of Valgrind's own summary. */
#define L1_MISSES "I1mr D1mr D1mw"
#define LL_MISSES "ILmr DLmr DLmw"

static const struct sum_definition {
    const char *name, *unit, *formula;
} sums[] = {
    {.name = "L1m", .unit = "misses", .formula = L1_MISSES},
    {.name = "LLm", .unit = "misses", .formula = LL_MISSES},
    {.name = "Bm", .unit = "mispredictions", .formula = "Bcm Bim"},
    {.name = "CEst",
     .unit = "estimated cycles",
     .formula = "Ir 10*I1mr 10*D1mr 10*D1mw 100*ILmr 100*DLmr 100*DLmw 10*Bcm? 10*Bim?"},
};

static const struct ratio_definition {
    const char *name, *part, *whole;
    bool is_percent;
} ratios[] = {
    {.name = "I1_miss_rate", .part = "I1mr", .whole = "Ir", .is_percent = true},
    {.name = "D1_miss_rate", .part = "D1mr D1mw", .whole = "Dr Dw", .is_percent = true},
    {.name = "LL_miss_rate", .part = LL_MISSES, .whole = "Ir Dr Dw", .is_percent = true},
    {.name = "mispredict_rate", .part = "Bcm Bim", .whole = "Bc Bi", .is_percent = true},
    {.name = "mispredict_rate", .part = "branch-misses", .whole = "branches", .is_percent = true},
    {.name = "mispredict_rate", .part = "branch-misses", .whole = "branch-instructions", .is_percent = true},
    {.name = "cache_miss_rate", .part = "cache-misses", .whole = "cache-references", .is_percent = true},
    {.name = "IPC", .part = "instructions", .whole = "cycles"},
    {.name = "IPC", .part = "instructions", .whole = "cpu-cycles"},
};

static int64_t add_term(int64_t sum, const struct event_term *term, int64_t amount)
{
    int64_t part;
    return __builtin_mul_overflow(amount, term->factor, &part) ? INT64_MAX : amount_capped_sum(sum, part);
}

int64_t event_weighted_amount(const struct event *event, const amounts *table, uint32_t id)
{
    int64_t sum = 0;
    for (const struct event_term *term = event->terms; term != event->terms + event->term_count; term++)
        sum = add_term(sum, term, amount_at(table, term->metric, id));
    return sum;
}

int64_t *event_amounts(const struct event *event, row_costs costs, size_t count, struct arena *arena)
{
    int64_t *totals = arena_array(arena, count, int64_t);
    for (size_t id = 1; totals && id < costs.len; id++)
        for (const struct event_term *term = event->terms; term != event->terms + event->term_count; term++)
            if (term->metric == costs.at[id].metric)
                totals[costs.at[id].row] = add_term(totals[costs.at[id].row], term, costs.at[id].total);
    return totals;
}

static bool is_of_profile(const struct facts *facts, const struct whole *whole)
{
    return facts->inputs.at[whole->input].contents & CONTENT_PROFILE;
}

/* "cycles" for perf's "cycles:u" and "cpu_core/cycles/P". */
static struct span without_modifiers(struct span name)
{
    struct span first = span_until(&name, '/');
    if (span_find(name, "/"))
        return span_until(&name, '/');
    return span_until(&first, ':');
}

/* The metric of that name, or else the only one that has it with modifiers; or 0. */
static uint32_t find_metric(const struct facts *facts, struct span name)
{
    uint32_t modified = 0;
    bool several = false;
    FOR_IDS (id, facts->wholes) {
        uint32_t metric = facts->wholes.at[id].metric;
        struct span own = facts_text(facts, facts->metrics.at[metric].name);
        if (!is_of_profile(facts, &facts->wholes.at[id]))
            continue;
        if (span_equal(own, name))
            return metric;
        if (span_equal(without_modifiers(own), name)) {
            several |= modified && modified != metric;
            modified = metric;
        }
    }
    return several ? 0 : modified;
}

static bool read_formula(const struct facts *facts, const char *formula, struct event *event)
{
    for (struct span rest = span_of(formula), word; (word = span_word(&rest)).len;) {
        struct event_term term = {.factor = 1};
        bool optional = span_take_end(&word, "?");
        if (span_take_number(&word, &term.factor))
            span_take(&word, "*");
        if ((term.metric = find_metric(facts, word)))
            event->terms[event->term_count++] = term;
        else if (!optional)
            return false;
    }
    return true;
}

bool event_find(const struct facts *facts, struct span name, struct event *event)
{
    uint32_t metric = find_metric(facts, name);
    if (metric) {
        *event = event_of_metric(facts, metric);
        return true;
    }
    for (const struct sum_definition *sum = sums; sum != sums + COUNT_OF(sums); sum++)
        if (span_is(name, sum->name)) {
            *event = (struct event){.name = sum->name, .unit = sum->unit};
            return read_formula(facts, sum->formula, event);
        }
    return false;
}

bool ratio_find(const struct facts *facts, struct span name, struct ratio *ratio)
{
    for (const struct ratio_definition *known = ratios; known != ratios + COUNT_OF(ratios); known++) {
        *ratio = (struct ratio){.name = known->name,
                                .part = {.name = known->name, .unit = "events"},
                                .whole = {.name = known->name, .unit = "events"},
                                .is_percent = known->is_percent};
        if (span_is(name, known->name) && read_formula(facts, known->part, &ratio->part) &&
            read_formula(facts, known->whole, &ratio->whole))
            return true;
    }
    return false;
}

static void add_choice(struct text *choices, const char *name)
{
    if (span_among(span_of(name), text_string(choices)))
        return;
    text_separate(choices, " ");
    text_put(choices, name);
}

/* What a derived event is made of, if `name` is one. */
static void add_ingredients(struct text *text, struct span name)
{
    for (const struct sum_definition *sum = sums; sum != sums + COUNT_OF(sums); sum++)
        if (span_is(name, sum->name))
            text_put(text, sum->formula);
    for (const struct ratio_definition *ratio = ratios; ratio != ratios + COUNT_OF(ratios) && !text->len; ratio++)
        if (span_is(name, ratio->name))
            text_printf(text, "%s / %s", ratio->part, ratio->whole);
}

pk_error *event_unknown(const struct facts *facts, struct span name, bool with_ratios)
{
    AUTO(vec_free) id_vec metrics = {0};
    AUTO(text_free) struct text choices = {0};
    AUTO(text_free) struct text word = {0};
    struct event event;
    struct ratio ratio;
    if (ratio_find(facts, name, &ratio))
        return errorf(PK_ERROR_USAGE, "%s is a ratio, which does not add up; show it beside a cost with flat --also %s",
                      ratio.name, ratio.name);
    add_ingredients(&word, name);
    if (word.len)
        return errorf(PK_ERROR_USAGE,
                      "%.*s follows from events that this profile lacks (%s); record them, as with Callgrind's "
                      "--cache-sim=yes --branch-sim=yes or perf record -e",
                      SPAN_SHOWN(name), text_string(&word));
    TRY(facts_metrics(facts, CONTENT_PROFILE, &metrics));
    for (size_t i = 0; i < metrics.len; i++)
        add_choice(&choices, facts_text(facts, facts->metrics.at[metrics.at[i]].name).at);
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        if (event_find(facts, span_of(sums[i].name), &event))
            add_choice(&choices, sums[i].name);
    for (size_t i = 0; with_ratios && i < COUNT_OF(ratios); i++)
        if (ratio_find(facts, span_of(ratios[i].name), &ratio))
            add_choice(&choices, ratios[i].name);
    text_add(&word, name);
    return error_unknown("metric", text_string(&word), text_string(&choices));
}

static bool has_cost(const struct facts *facts, uint32_t metric)
{
    for (size_t i = 0; metric < facts->self.len && i < facts->self.at[metric].len; i++)
        if (facts->self.at[metric].at[i])
            return true;
    struct measured_stacks measured = facts_measured_stacks(facts);
    FOR_IDS (id, measured.costs)
        if (measured.costs.at[id].metric == metric && measured.costs.at[id].total)
            return true;
    return false;
}

pk_error *event_default(const struct facts *facts, struct event *event)
{
    AUTO(vec_free) id_vec metrics = {0};
    TRY(facts_metrics(facts, CONTENT_PROFILE, &metrics));
    size_t first = 0;
    while (first < metrics.len && !has_cost(facts, metrics.at[first]))
        first++;
    *event = event_of_metric(facts, !metrics.len ? METRIC_TIME : metrics.at[first < metrics.len ? first : 0]);
    return NULL;
}

pk_error *event_choose(const struct facts *facts, const pk_options *options, struct event *event)
{
    if (!options->metric)
        return event_default(facts, event);
    struct span name = span_of(options->metric);
    return event_find(facts, name, event) ? NULL : event_unknown(facts, name, false);
}
