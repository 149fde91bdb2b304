/* A row for each phase of the Kotlin compiler. */
#include "families/builds/builds.h"
#include "query/screen.h"
#include "table/figures.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "name", .sql = "r.name", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "the phase's title"},
    {.name = "count", .sql = "r.count", .unit = UNIT_COUNT, .help = "times it ran"},
    {.name = "total_ms", .sql = "r.total / 1000000", .unit = UNIT_MS, .label = "total",
     .help = "its time over all of them, with that of its children"},
    {.name = "avg_ms", .sql = "r.total / 1e6 / r.count", .unit = UNIT_MS, .label = "avg", .help = "total_ms / count"},
    {.name = "max_ms", .sql = "r.max / 1000000", .unit = UNIT_MS, .label = "max", .help = "its longest run"},
    {.name = "min_ms", .sql = "r.min / 1000000", .unit = UNIT_MS, .label = "min", .help = "its shortest run"},
    {.name = "times_ms", .sql = "s.times", .unit = UNIT_TEXT, .flags = COLUMN_VERBATIM,
     .help = "every run, in the log's order"},
    {.name = "self_ms", .sql = "r.self / 1000000", .unit = UNIT_MS, .label = "self", .flags = COLUMN_ADDS,
     .help = "its time less that of its child phases"},
    {.name = "percent", .sql = "min(" OF_WHOLE("r.total") ", 100.0)", .unit = UNIT_PERCENT, .label = "share",
     .flags = COLUMN_BAR,
     .help = "total_ms as a share of the whole, in which nothing is counted twice"},
    {.name = "median_ms", .sql = "s.median / 1e6", .unit = UNIT_MS, .help = "the median run"},
    {.name = "p95_ms", .sql = "s.p95 / 1e6", .unit = UNIT_MS, .help = "the 95th percentile, interpolated"},
    {.name = "stddev_ms", .sql = "s.stddev / 1e6", .unit = UNIT_MS, .help = "the sample standard deviation"},
    {.name = "task", .sql = "r.scope", .unit = UNIT_TEXT, .help = "under --by task, the Gradle task"},
    {.name = "input", .sql = "r.scope", .unit = UNIT_TEXT, .flags = COLUMN_MOVABLE,
     .help = "under --by input, the log"},
    {.name = "root", .sql = "r.root", .unit = UNIT_ID, .help = "1 for the phase that stands for a whole compilation"},
};

#define SCOPED_BY(scope)                                                                                               \
    "(SELECT run, id, name, root, " scope " scope, sum(count) count, sum(total) total, min(min) min, max(max) max, "   \
    "sum(self) self FROM phase GROUP BY run, id, scope) r" WITH_BASIS                                                  \
    " LEFT JOIN spread s ON s.run = r.run AND s.id = r.id AND s.scope IS r.scope"

#define SHOWN "name count total_ms avg_ms max_ms min_ms times_ms"
#define EXTRA "self_ms percent median_ms p95_ms stddev_ms root"
#define GROUP(column)                                                                                                  \
    {.key = (column), .from = SCOPED_BY(column) " ORDER BY r.scope, r.id", .shown = column " " SHOWN, .extra = EXTRA,  \
     .screen = "total_ms percent count avg_ms max_ms " column " name", .rule.name = column " name",                    \
     .rule.value = "total_ms"}

/* Ids follow the order in which the titles first appear. */
static const struct grouping groupings[] = {
    {.from = SCOPED_BY("NULL") " ORDER BY r.run, r.id", .shown = SHOWN, .extra = EXTRA,
     .screen = "total_ms percent count avg_ms min_ms max_ms name", .rule.name = "name", .rule.value = "total_ms",
     .sql_view = "phases"},
    GROUP("task"),
    GROUP("input"),
};
/* clang-format on */

static unsigned column_parts(struct span column)
{
    return span_is(column, "times_ms")                        ? PART_TIMES
           : span_among(column, "median_ms p95_ms stddev_ms") ? PART_SPREAD
                                                              : 0U;
}

/* Only Kotlin/Native prints a phase for the whole compilation. A build report times each task as a whole. */
void note_partial_phases(const struct query *query)
{
    const struct facts *facts = query->facts;
    FOR_IDS (id, facts->items)
        if (facts->items.at[id].flags & ITEM_STAGE) /* such a report was given */
            return;
    FOR_IDS (id, facts->nodes) {
        const struct node *node = &facts->nodes.at[id];
        const struct input *input = &facts->inputs.at[node->input];
        const struct item *item = node_item(facts, id), *parent = node_item(facts, node->parent);
        if (item->kind != ITEM_PHASE || (item->flags & ITEM_ROOT) || parent->kind == ITEM_PHASE ||
            !span_is(facts_text(facts, input->format), "phases"))
            continue;
        note(query->options,
             "%s: the phases%s%s have no line for the whole compilation, so their total is only a part of it: for the "
             "JVM and JS it leaves out the front end; -Xreport-perf or a build report gives the whole",
             facts_text(facts, input->path).at, node->parent ? " of " : "", facts_text(facts, parent->name).at);
        return;
    }
}

static pk_error *head(struct query *query)
{
    const struct facts *facts = query->facts;
    struct text *heading = query_heading(query);
    int64_t tasks, phases = 0, elapsed = 0;
    TRY(db_value(query->profile->db, &tasks, "SELECT count(DISTINCT task) FROM phase"));
    FOR_IDS (id, facts->items)
        phases += facts->items.at[id].kind == ITEM_PHASE && !(facts->items.at[id].flags & ITEM_ROOT);
    FOR_IDS (id, facts->inputs)
        if (facts->inputs.at[id].contents & CONTENT_PHASES)
            elapsed = facts->inputs.at[id].elapsed > 0 && elapsed >= 0
                          ? amount_capped_sum(elapsed, facts->inputs.at[id].elapsed)
                          : -1;
    figure_amount(heading, query_whole(query), "ms");
    if (tasks > 0) {
        text_put(heading, " in ");
        figure_counted(heading, tasks, "task", "tasks");
    }
    if (elapsed > 0) {
        text_put(heading, tasks > 1 && elapsed < query->basis.total - SECOND ? ", which overlap (the build took "
                                                                             : " (the build took ");
        figure_cost(heading, (double)elapsed / SECOND, "seconds");
        text_char(heading, ')');
    }
    text_put(heading, "; ");
    figure_counted(heading, phases, "phase", "phases");
    note_partial_phases(query);
    return NULL;
}

/* The plain CSV has the header and the rounding of the script that Kotlin developers pass around, so that whatever
 * reads that script's output goes on working. */
static pk_error *finish(struct query *query)
{
    static const char *const names[] = {"Phase Name", "Count",      "Total (msec)",        "Average (msec)",
                                        "Max (msec)", "Min (msec)", "Elapsed Times (msec)"};
    pk_table *table = query->table;
    for (size_t i = 0;
         !query->options->columns && !query->options->screen && !query->grouping->key && i < COUNT_OF(names); i++) {
        table->columns.at[table->shown.at[i]].csv_name = names[i];
        table->columns.at[table->shown.at[i]].flags |= COLUMN_ROUNDED;
    }
    return NULL;
}

static void set_time(const struct query *query, struct row *row, struct cell self)
{
    table_set(query->table, row, "total_ms", self);
    table_set(query->table, row, "self_ms", self);
    if (query_whole(query) > 0)
        table_set(query->table, row, "percent", cell_real(100 * cell_number(self) / query_whole(query)));
}

/* A root would count everything a second time, so only what is in no other phase is shown of it. Where other phases
 * nest too, the rows that are left out are summed by their self time. */
static pk_error *lay_out(struct query *query)
{
    pk_table *table = query->table;
    size_t kept = 0, limit = query->top;
    struct cell in_no_phase = {0};
    bool nested = false;
    for (size_t i = 0; i < table->rows.len; i++) {
        struct row *row = table->rows.at[i];
        struct cell self = table_get(table, row, "self_ms");
        if (table_get(table, row, "root").integer && table->rows.len == query->all_rows &&
            self.integer < table_get(table, row, "total_ms").integer) {
            in_no_phase = cell_sum(in_no_phase, self);
            continue;
        }
        nested |= self.integer != table_get(table, row, "total_ms").integer;
        table->rows.at[kept++] = row;
    }
    table->rows.len = kept;
    if (nested && !query->grouping->key)
        screen_columns(table, "total_ms percent self_ms count avg_ms max_ms name", kept);
    screen_rows(table, limit < kept ? limit : kept);
    if (limit < kept && table->rows.len)
        set_time(query, table->rows.at[table->rows.len - 1],
                 table_get(table, table->rows.at[table->rows.len - 1], "self_ms"));
    if (cell_number(in_no_phase) > 0)
        set_time(query, screen_row(table, &table->rows, ROW_REST, cell_text(span_of("[in no phase]"))), in_no_phase);
    if (nested)
        text_put(&table->footer, "a phase's total includes the phases under it; profkit build shows the tree\n");
    return NULL;
}

const struct view phases_view = {
    .name = "phases",
    .summary = "the Kotlin compiler's phases, from a log made with -Xprofile-phases",
    .examples = "phases build.log\n"
                "phases build.log --csv\n"
                "phases build.log --columns name,median_ms,p95_ms",
    .options = "task",
    .part = PART_PHASES,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = head,
    .if_empty = "no phase lines; add -Xprofile-phases",
    .requires = {.contents = CONTENT_PHASES,
                 .if_absent = "no Kotlin phase lines; add -Xprofile-phases to the compiler's freeCompilerArgs, and "
                              "save the build's output"},
    .comparison = {.tells_other_totals = true, .if_unpaired = RENAMING_ADVICE},
    .screen_needs = "self_ms root",
    .screen_sort = "total_ms,name",
    .column_parts = column_parts,
    .finish = finish,
    .lay_out = lay_out,
};
