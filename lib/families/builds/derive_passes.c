/* The rows of passes: those of all files added up, and those of each file. */
#include "families/builds/passes.h"

struct pass_sum {
    uint32_t item;
    text_id scope; /* a phase, or a file */
    uint32_t instance;
    struct tally wall;
    int64_t user, system;
};

typedef SET(struct pass_sum, 3) pass_sums;

/* A pass that was printed as a phase includes the passes under it. Its self time is what a table would show. */
static struct pass_sum pass_of(const struct facts *facts, uint32_t node, const struct place *place)
{
    const struct item *item = node_item(facts, node);
    struct times times = node_times(facts, node);
    struct pass_sum pass = {.wall = facts_cost(facts, node, METRIC_TIME), .user = times.user, .system = times.system};
    if (item->kind == ITEM_PHASE && item->base) {
        pass.item = item->base;
        pass.wall.total = self_time(pass.wall, place);
        pass.wall.min = pass.wall.max = UNKNOWN;
    } else if (item->kind == ITEM_PASS || item->kind == ITEM_DETAIL) { /* details have nodes in runs of format 1 */
        pass.item = facts->nodes.at[node].item;
    }
    return pass;
}

static void add_pass(struct builder *builder, pass_sums *sums, struct pass_sum pass)
{
    uint32_t id = set_find(sums, &pass);
    if (!id) {
        builder_allocated(builder, set_add(sums, &pass) != 0);
        return;
    }
    struct pass_sum *sum = &sums->at[id];
    builder_fits(builder, tally_add(&sum->wall, pass.wall) && amount_add_known(&sum->user, pass.user) &&
                              amount_add_known(&sum->system, pass.system));
}

static pk_error *error_added_up(void)
{
    return errorf(PK_ERROR_USAGE, "the passes of several files were added up as they were read, so no file's can be "
                                  "shown alone; name the files themselves, or import them again");
}

static pk_error *sum_passes(const struct deriving *deriving, const struct place *places, struct file_filter *filter,
                            bool by_file, pass_sums *sums)
{
    FOR_IDS (id, deriving->facts->nodes) {
        struct pass_sum pass = pass_of(deriving->facts, id, &places[id]);
        if (!pass.item)
            continue;
        if (!places[id].file && (by_file || filter->pattern.given))
            return error_added_up();
        pass.scope = by_file ? places[id].file : places[id].phase;
        pass.instance = by_file ? 0 : deriving->facts->nodes.at[id].instance;
        if (file_filter_keeps(filter, places[id].file))
            add_pass(deriving->builder, sums, pass);
    }
    return NULL;
}

static struct pass_sum pass_of_trace(const struct trace_total *total)
{
    return (struct pass_sum){.item = total->item,
                             .wall = {.count = total->count, .total = total->time, .min = UNKNOWN, .max = UNKNOWN},
                             .user = UNKNOWN,
                             .system = UNKNOWN};
}

static pk_error *write_passes(const struct deriving *deriving, const struct place *places, struct file_filter *filter)
{
    AUTO(set_free) pass_sums sums = {0};
    struct trace_totals totals = facts_trace_totals(deriving->facts);
    TRY(sum_passes(deriving, places, filter, false, &sums));
    FOR_IDS (id, totals)
        if (file_filter_keeps(filter, deriving->facts->inputs.at[totals.at[id].input].path))
            add_pass(deriving->builder, &sums, pass_of_trace(&totals.at[id]));
    struct inserter rows = INSERTER(deriving, pass);
    FOR_IDS (id, sums) {
        const struct pass_sum *sum = &sums.at[id];
        const struct item *item = &deriving->facts->items.at[sum->item];
        bool is_detail = item->kind == ITEM_DETAIL;
        INSERT(&rows, pass, .id = sum->item, .report = item->group, .name = is_detail ? item->category : item->name,
               .wrapper = (item->flags & ITEM_WRAPPER) != 0, .phase = or_null(sum->scope), .instance = sum->instance,
               .detail = or_null(is_detail ? item->name : 0), .count = sum->wall.count, .wall = sum->wall.total,
               .user = sum->user, .system = sum->system, .min = sum->wall.min, .max = sum->wall.max);
    }
    return inserter_finish(&rows);
}

/* A run of one log has nothing to add to its passes, and a row here would raise the store's format for it. */
static bool is_worth_storing(const struct facts *facts, const struct place *places)
{
    text_id first = 0;
    bool several = facts_traces(facts).len > 1;
    FOR_IDS (id, facts->nodes) {
        if (node_item(facts, id)->kind != ITEM_PASS)
            continue;
        if (!places[id].file)
            return false;
        several |= first && places[id].file != first;
        first = places[id].file;
    }
    return several;
}

static void insert_file_pass(const struct facts *facts, struct inserter *rows, struct pass_sum sum, text_id file)
{
    const struct item *item = &facts->items.at[sum.item];
    if (item->kind == ITEM_PASS)
        INSERT(rows, file_pass, .id = sum.item, .report = item->group, .input = file, .name = item->name,
               .wrapper = (item->flags & ITEM_WRAPPER) != 0, .detail = UNKNOWN, .count = sum.wall.count,
               .wall = sum.wall.total, .user = sum.user, .system = sum.system);
}

static pk_error *write_file_passes(const struct deriving *deriving, const struct place *places,
                                   struct file_filter *filter)
{
    AUTO(set_free) pass_sums sums = {0};
    if ((deriving->parts & PART_FILE_DETAILS) && !is_worth_storing(deriving->facts, places))
        return NULL;
    TRY(sum_passes(deriving, places, filter, true, &sums));
    struct trace_totals totals = facts_trace_totals(deriving->facts);
    struct inserter rows = INSERTER(deriving, file_pass);
    FOR_IDS (id, sums)
        insert_file_pass(deriving->facts, &rows, sums.at[id], sums.at[id].scope);
    FOR_IDS (id, totals) {
        text_id file = deriving->facts->inputs.at[totals.at[id].input].path;
        if (file_filter_keeps(filter, file))
            insert_file_pass(deriving->facts, &rows, pass_of_trace(&totals.at[id]), file);
    }
    return inserter_finish(&rows);
}

pk_error *derive_passes(const struct deriving *deriving)
{
    AUTO(task_sources_free) struct task_sources sources = {0};
    AUTO(file_filter_free) struct file_filter filter = {0};
    const struct place *places;
    TRY(find_places(deriving, &sources, &places));
    TRY(file_filter_start(&filter, deriving));
    TRY(write_passes(deriving, places, &filter));
    TRY(write_reports(deriving, places, &filter));
    if (deriving->parts & PART_FILE_PASSES)
        TRY(write_file_passes(deriving, places, &filter));
    if (deriving->parts & PART_DETAILS)
        TRY(write_details(deriving, &filter));
    if (deriving->parts & PART_INCLUDES)
        TRY(write_includes(deriving, &filter));
    return deriving->parts & PART_TEMPLATES ? write_templates(deriving, &filter) : NULL;
}
