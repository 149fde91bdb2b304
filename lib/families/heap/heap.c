/* A row for each snapshot. A person gets a chart of them, and what held the peak. */
#include "families/heap/heap.h"

#include "base/utf8.h"
#include "query/screen.h"
#include "table/figures.h"

enum { CHART_WIDTH_IN_A_PIPE = 80, COMMAND_WIDTH = 40 };

static const struct column columns[] = {
    {.name = "time", .sql = "r.time", .unit = UNIT_COUNT, .help = "when the snapshot was taken, in the unit"},
    {.name = "unit", .sql = "r.unit", .unit = UNIT_TEXT, .help = "instructions, ms, or bytes allocated and freed"},
    {.name = "heap",
     .sql = "r.heap",
     .unit = UNIT_BYTES,
     .help = "the bytes that the program asked for and still holds"},
    {.name = "extra", .sql = "r.extra", .unit = UNIT_BYTES, .help = "the allocator's headers and padding"},
    {.name = "stacks", .sql = "r.stacks", .unit = UNIT_BYTES, .help = "the threads' stacks; 0 without --stacks=yes"},
    {.name = "peak", .sql = "r.peak", .unit = UNIT_ID, .help = "1 for the input's highest heap + extra + stacks"},
    {.name = "input", .sql = "r.input", .unit = UNIT_TEXT, .flags = COLUMN_NAME | COLUMN_PATH, .help = "its file"},
    {.name = "id", .sql = "r.id", .unit = UNIT_ID, .help = "counts the snapshots, in the files' order"},
    {.name = "is_level", .sql = "1", .unit = UNIT_ID, .flags = COLUMN_PRIVATE},
    {.name = "held", .unit = UNIT_BYTES, .label = "at peak", .flags = COLUMN_PRIVATE | COLUMN_ADDS},
    {.name = "share", .unit = UNIT_PERCENT, .flags = COLUMN_PRIVATE | COLUMN_ADDS | COLUMN_BAR},
    {.name = "holder", .unit = UNIT_TEXT, .label = "name", .flags = COLUMN_PRIVATE},
};

static const struct grouping groupings[] = {
    {.from = "heap_level r",
     .shown = "time unit heap extra stacks peak",
     .extra = "input id is_level held share holder",
     .screen = "time heap extra stacks peak",
     .sort = "id:asc",
     .rule = {.name = "input", .value = "heap"},
     .sql_view = "heap"},
};

static void add_bytes(struct text *text, const char *before, int64_t bytes)
{
    text_put(text, before);
    figure_cost(text, (double)bytes, "bytes");
}

static void add_footer(struct query *query, struct heap_run run)
{
    const struct facts *facts = query->facts;
    struct text *footer = &query->table->footer;
    if (run.peak->extra || run.peak->stacks) {
        add_bytes(footer, "at the peak the allocator took ", run.peak->extra);
        text_put(footer, " more");
        if (run.peak->stacks)
            add_bytes(footer, ", and the stacks ", run.peak->stacks);
        text_put(footer, run.peak->stacks ? "; the peak is that of all three together\n" : "\n");
    }
    if ((size_t)(run.last - run.first) + 1 < query->all_rows) {
        text_put(footer, "peaks are not added up, so this is the highest, that of ");
        text_printable(footer, facts_text(facts, facts->inputs.at[run.peak->input].path));
        text_char(footer, '\n');
    }
}

static pk_error *head(struct query *query)
{
    struct text *heading = query_heading(query);
    struct heap_run run = highest_run(query->facts);
    if (!run.peak)
        return errorf(PK_ERROR_INPUT,
                      "the stored run is damaged, as none of its snapshots is the peak; import it again");
    struct span command = facts_text(query->facts, query->facts->inputs.at[run.peak->input].subject);
    struct span shown = utf8_fit(command, COMMAND_WIDTH);
    text_add(heading, shown);
    text_put(heading, shown.len < command.len ? "..., " : shown.len ? ", " : "");
    add_bytes(heading, "peak ", run.peak->heap);
    if (run.last->time)
        text_printf(heading, " after %.0f%% of the run", 100.0 * (double)run.peak->time / (double)run.last->time);
    add_bytes(heading, ", ", run.last->heap);
    text_put(heading, " at the end");
    add_footer(query, run);
    return NULL;
}

/* Someone who picks or sorts snapshots wants to see them. */
static pk_error *lay_out(struct query *query)
{
    const pk_options *options = query->options;
    struct heap_run run = highest_run(query->facts);
    if (options->where || options->sort || query->table->rows.len < query->all_rows) {
        screen_rows(query->table, query->top);
        return NULL;
    }
    heap_chart(&query->table->chart, query->facts, run,
               options->width ? (size_t)options->width : CHART_WIDTH_IN_A_PIPE);
    TRY_ALLOC(!query->table->chart.failed);
    return heap_show_holders(query, run);
}

const struct view heap_view = {
    .name = "heap",
    .summary = "the heap over time, and what held its peak",
    .examples = "heap massif.out.4211\n"
                "heap massif.out.4211 --fail-if 'heap > 200e6'",
    .options = "",
    .part = PART_HEAP,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = head,
    .if_empty = "no snapshot of the heap",
    .comparison = {.reads = "is_level", .leave_out = "is_level"}, /* only the peak, which is the whole, compares */
    .screen_needs = "held share holder",
    .may_total_zero = true,
    .lay_out = lay_out,
};
