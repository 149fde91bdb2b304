/* The tables of a build's phases, passes and tasks: a row for each node, with its self time and what it lies under. */
#include "families/builds/builds.h"

struct place {
    text_id phase;
    int64_t in_children; /* the time of the phases directly under it */
};

struct report {
    text_id title;
    uint32_t flags;
    int64_t total;
};

typedef SET(struct report, 1) report_set;

static void find_places(const struct deriving *deriving, const struct task_sources *sources, struct place *places)
{
    const struct facts *facts = deriving->facts;
    FOR_IDS (id, facts->nodes) {
        const struct item *item = node_item(facts, id);
        struct place *parent = &places[sources->parents[id]];
        places[id].phase = item->kind == ITEM_PHASE && !item->base ? item->name : parent->phase;
        if (item->kind == ITEM_PHASE && !sources->left_out[id])
            parent->in_children =
                amount_capped_sum(parent->in_children, amount_or_zero(facts_cost(facts, id, METRIC_TIME).total));
    }
}

/* With threads, children can exceed their parent. */
static int64_t self_time(struct tally time, const struct place *place)
{
    return amount_max(amount_or_zero(time.total) - place->in_children, 0);
}

static pk_error *write_phases(const struct deriving *deriving, const struct task_sources *sources,
                              const struct place *places)
{
    const struct facts *facts = deriving->facts;
    struct inserter rows = INSERTER(deriving, phase);
    int64_t whole = 0;
    FOR_IDS (id, facts->nodes) {
        const struct node *node = &facts->nodes.at[id];
        const struct item *item = node_item(facts, id);
        struct tally time = facts_cost(facts, id, METRIC_TIME);
        if (item->kind != ITEM_PHASE || sources->left_out[id])
            continue;
        if (node_item(facts, sources->parents[id])->kind != ITEM_PHASE)
            builder_fits(deriving->builder, amount_add(&whole, amount_or_zero(time.total)));
        INSERT(&rows, phase, .id = node->item, .name = item->name, .root = (item->flags & ITEM_ROOT) != 0,
               .input = facts->inputs.at[node->input].path, .task = or_null(sources->tasks[id]), .count = time.count,
               .total = time.total, .min = time.min, .max = time.max, .self = self_time(time, &places[id]));
    }
    TRY(inserter_finish(&rows));
    return write_basis(deriving, PART_PHASES, time_basis(deriving, CONTENT_PHASES, whole, "ms"));
}

static pk_error *gather_reports(const struct deriving *deriving, report_set *reports)
{
    const struct facts *facts = deriving->facts;
    struct inserter rows = INSERTER(deriving, report_input);
    FOR_IDS (id, facts->wholes) {
        const struct whole *whole = &facts->wholes.at[id];
        struct report key = {.title = facts->metrics.at[whole->metric].name};
        if (!(facts->inputs.at[whole->input].contents & CONTENT_PASSES))
            continue;
        uint32_t report = set_add(reports, &key);
        if (builder_allocated(deriving->builder, report != 0))
            builder_fits(deriving->builder, amount_add(&reports->at[report].total, whole->total));
        INSERT(&rows, report_input, .title = key.title, .input = facts->inputs.at[whole->input].path,
               .total = whole->total);
    }
    FOR_IDS (id, facts->items) {
        struct report key = {.title = facts->items.at[id].group};
        uint32_t report = facts->items.at[id].kind == ITEM_PASS ? set_find(reports, &key) : 0;
        if (report)
            reports->at[report].flags |= facts->items.at[id].flags;
    }
    return inserter_finish(&rows);
}

static int by_rank(const void *a, const void *b)
{
    const struct report *left = a, *right = b;
    if ((left->flags ^ right->flags) & ITEM_MAIN)
        return left->flags & ITEM_MAIN ? -1 : 1;
    return left->total != right->total ? ORDER(right->total, left->total) : ORDER(left->title, right->title);
}

static pk_error *write_reports(const struct deriving *deriving)
{
    AUTO(set_free) report_set reports = {0};
    TRY_ALLOC(vec_extend(&reports, 1));
    TRY(gather_reports(deriving, &reports));
    array_sort(reports.at + 1, reports.len - 1, sizeof *reports.at, by_rank);
    struct inserter rows = INSERTER(deriving, report);
    FOR_IDS (rank, reports)
        INSERT(&rows, report, .title = reports.at[rank].title, .rank = rank,
               .nested = (reports.at[rank].flags & ITEM_NESTED) != 0, .total = reports.at[rank].total);
    TRY(inserter_finish(&rows));
    const struct report *first = &reports.at[reports.len > 1];
    struct basis basis = time_basis(deriving, CONTENT_PASSES, first->total, "seconds");
    basis.metric = first->title ? first->title : basis.metric;
    return write_basis(deriving, PART_PASSES, basis);
}

/* A pass that was printed as a phase includes the passes under it. Its self time is what a table would show. */
static pk_error *write_passes(const struct deriving *deriving, const struct place *places)
{
    const struct facts *facts = deriving->facts;
    struct inserter rows = INSERTER(deriving, pass);
    FOR_IDS (id, facts->nodes) {
        const struct node *node = &facts->nodes.at[id];
        const struct item *item = node_item(facts, id);
        struct tally time = facts_cost(facts, id, METRIC_TIME);
        uint32_t pass = node->item;
        if (item->kind == ITEM_PHASE && item->base) {
            item = &facts->items.at[pass = item->base];
            time = (struct tally){time.count, self_time(time, &places[id]), UNKNOWN, UNKNOWN};
        }
        bool is_detail = item->kind == ITEM_DETAIL;
        if (item->kind == ITEM_PASS || is_detail)
            INSERT(&rows, pass, .id = pass, .report = item->group, .name = is_detail ? item->category : item->name,
                   .wrapper = (item->flags & ITEM_WRAPPER) != 0, .phase = or_null(places[id].phase),
                   .instance = node->instance, .detail = or_null(is_detail ? item->name : 0), .count = time.count,
                   .wall = time.total, .user = facts_cost(facts, id, METRIC_USER).total,
                   .system = facts_cost(facts, id, METRIC_SYSTEM).total, .min = time.min, .max = time.max);
    }
    TRY(inserter_finish(&rows));
    return write_reports(deriving);
}

pk_error *derive_timings(const struct deriving *deriving)
{
    unsigned contents = deriving->facts->contents;
    AUTO(arena_free) struct arena arena = {0};
    struct place *places = arena_array(&arena, deriving->facts->nodes.len, struct place);
    TRY_ALLOC(places);
    AUTO(task_sources_free) struct task_sources sources = {0};
    text_id task = deriving->options->task ? builder_string(deriving->builder, deriving->options->task) : 0;
    TRY(task_sources_choose(deriving->facts, CONTENT_TASKS, task, &sources));
    find_places(deriving, &sources, places);
    if ((deriving->parts & PART_PHASES) && (contents & CONTENT_PHASES))
        TRY(write_phases(deriving, &sources, places));
    if ((deriving->parts & PART_PASSES) && (contents & CONTENT_PASSES))
        TRY(write_passes(deriving, places));
    return NULL;
}
