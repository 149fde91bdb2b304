/* What was read: a row for each input, format and metric. */
#include "query/query.h"

enum { PART_INPUTS = 1 << 7 };

DERIVED_TABLE(input_total, 1, NULL, id, input, format, producer, complete, metric, unit, scale, total);

static void insert_input(const struct deriving *deriving, struct inserter *rows, uint32_t id, struct metric metric,
                         int64_t total)
{
    const struct input *input = &deriving->facts->inputs.at[id];
    if (deriving->options->rate && (input->flags & INPUT_HISTOGRAM) &&
        metric.name == deriving->facts->metrics.at[METRIC_TIME].name && input->tick)
        metric.scale = input->tick * deriving->options->rate;
    INSERT(rows, input_total, .id = id, .input = input->path, .format = input->format,
           .producer = or_null(input->producer),
           .complete = builder_string(deriving->builder, input->gaps & GAPS_OF_DAMAGE ? "no" : "yes"),
           .metric = or_null(metric.name), .unit = or_null(metric.unit), .scale = metric.scale, .total = total);
}

static pk_error *derive_inputs(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    AUTO(arena_free) struct arena arena = {0};
    bool *has_whole = arena_array(&arena, facts->inputs.len, bool);
    TRY_ALLOC(has_whole);
    struct inserter rows = INSERTER(deriving, input_total);
    FOR_IDS (id, facts->wholes) {
        has_whole[facts->wholes.at[id].input] = true;
        insert_input(deriving, &rows, facts->wholes.at[id].input, facts->metrics.at[facts->wholes.at[id].metric],
                     facts->wholes.at[id].total);
    }
    FOR_IDS (id, facts->inputs)
        if (!has_whole[id])
            insert_input(deriving, &rows, id, (struct metric){0}, UNKNOWN);
    struct metric elapsed = facts->metrics.at[METRIC_TIME];
    elapsed.name = builder_string(deriving->builder, ELAPSED);
    FOR_IDS (id, facts->inputs)
        if ((facts->inputs.at[id].contents & CONTENT_TASKS) && facts->inputs.at[id].elapsed > 0)
            insert_input(deriving, &rows, id, elapsed, facts->inputs.at[id].elapsed);
    return inserter_finish(&rows);
}

/* clang-format off */
static const struct column columns[] = {
    {.name = "input", .sql = "r.input", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "the file"},
    {.name = "format", .sql = "r.format", .unit = UNIT_TEXT, .help = "as --format names it"},
    {.name = "producer", .sql = "r.producer", .unit = UNIT_TEXT, .help = "what wrote it, where the file says"},
    {.name = "complete", .sql = "r.complete", .unit = UNIT_TEXT, .help = "yes, or no if it is cut short or damaged"},
    {.name = "metric", .sql = "r.metric", .unit = UNIT_TEXT,
     .help = "an event, a report of timers, or a part of a build"},
    {.name = "unit", .sql = "r.unit", .unit = UNIT_TEXT, .help = "what the total counts"},
    {.name = "total", .sql = "CASE r.scale WHEN 1 THEN r.total ELSE r.total * 1.0 / r.scale END", .unit = UNIT_COST,
     .help = "the whole, with nothing counted twice"},
};

static const struct grouping groupings[] = {
    {.from = "input_total r ORDER BY r.run, r.id, r.rowid", .shown = "input format producer complete metric unit total",
     .screen = "total metric format producer complete input", .rule.name = "metric", .rule.value = "total",
     .sql_view = "info"},
};
/* clang-format on */

static pk_error *head(struct query *query)
{
    text_printf(query_heading(query), "profkit %s shows it",
                natural_view(query->profile->catalog, query->facts->contents));
    return NULL;
}

static struct span unit_of(const pk_table *table, const struct row *row)
{
    return cell_span(table_get(table, row, "unit"));
}

/* What was read is compared by its first metric. */
static void total_of(const pk_table *table, struct total *total)
{
    struct cell sum = {0};
    FOR_ROWS (row, table)
        if (span_equal(cell_span(table_get(table, row, "metric")),
                       cell_span(table_get(table, table->rows.at[0], "metric"))))
            sum = cell_sum(sum, table_get(table, row, "total"));
    if (sum.type != PK_UNKNOWN)
        *total = (struct total){.value = cell_number(sum), .unit = unit_of(table, table->rows.at[0])};
}

/* No total depends on how often an error happened. */
static pk_error *gap_matters(const pk_table *table, const pk_options *options, enum gap gap, bool *matters,
                             const char **advice)
{
    (void)table, (void)options, (void)advice;
    *matters = gap != GAP_NO_OCCURRENCES;
    return NULL;
}

static const struct view info_view = {
    .name = "info",
    .summary = "what each input is, and its totals",
    .examples = "info callgrind.out",
    .options = "",
    .part = PART_INPUTS,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = head,
    .gap_matters = gap_matters,
    .if_empty = "nothing was read",
    .comparison = {.reads = "unit", .unit = unit_of, .total = total_of},
    .screen_needs = "unit",
};

const struct family inputs_family = {
    .contents = CONTENT_ANY,
    .derived_tables = (const struct derived_table *const[]){&input_total_derived, NULL},
    .derivations = (const struct derivation[]){{.parts = PART_INPUTS, .write = derive_inputs}, {0}},
    .stored_parts = PART_INPUTS,
    .views = (const struct view *const[]){&info_view, NULL},
};
