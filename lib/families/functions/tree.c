/* The call tree. A person gets it drawn, with its costliest rows. */
#include "families/functions/functions.h"
#include "query/name_filter.h"
#include "query/screen.h"
#include "query/screen_tree.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "depth", .unit = UNIT_ID, .help = "0 for an outermost frame; under --invert, for an innermost one"},
    {.name = "name", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "the function"},
    {.name = "self", .unit = UNIT_COST, .help = "the cost of the stacks that end here"},
    {.name = "inclusive", .unit = UNIT_COST, .label = "incl", .flags = COLUMN_ADDS | COLUMN_ESTIMATE,
     .help = "the cost of the stacks that start with this path"},
    {.name = "inclusive_percent", .unit = UNIT_PERCENT, .label = "share",
     .flags = COLUMN_ADDS | COLUMN_ESTIMATE | COLUMN_BAR, .help = "inclusive as a share of the total"},
    {.name = "unit", .unit = UNIT_TEXT, .help = "what the costs count"},
    {.name = "estimated", .unit = UNIT_ID, .help = "1 if the path is inferred, so may not have run as shown"},
    {.name = "path", .unit = UNIT_TEXT, .help = "the names from depth 0 down to here, joined by '>'"},
    {.name = "file", .unit = UNIT_TEXT, .flags = COLUMN_PATH | COLUMN_MOVABLE, .help = "the function's source file"},
    {.name = "object", .unit = UNIT_TEXT, .flags = COLUMN_PATH | COLUMN_MOVABLE, .help = "its executable or library"},
    {.name = "id", .unit = UNIT_ID, .help = "its id in flat"},
    {.name = "weight", .unit = UNIT_COST, .flags = COLUMN_PRIVATE},
};

static const struct grouping groupings[] = {
    {.shown = "depth name self inclusive inclusive_percent unit estimated path", .extra = "file object id weight",
     .screen = "inclusive inclusive_percent self name",
     .rule = {.name = "path", .value = "inclusive", .inclusive = "inclusive"}},
};
/* clang-format on */

bool tree_is_drawn(const pk_options *options)
{
    return options->screen && !options->columns && !has_name_filter(options) && !options->where && !options->sort;
}

static pk_error *head(struct query *query)
{
    TRY(head_profile(query));
    text_put(&query->table->heading, query->options->invert ? "; inverted" : "");
    return NULL;
}

static pk_error *lay_out(struct query *query)
{
    pk_table *table = query->table;
    const pk_options *options = query->options;
    if (!tree_is_drawn(options)) {
        screen_columns(table, "inclusive inclusive_percent self path", query->top);
        screen_rows(table, query->top);
    } else {
        bool leaves_room = options->top == NOT_GIVEN && query->top < table->rows.len; /* for the rows of the rest */
        if (options->invert && table_get(table, table->rows.at[0], "inclusive").type != PK_UNKNOWN)
            screen_columns(table, "inclusive inclusive_percent name", query->top);
        TRY(screen_tree(table, (struct tree_layout){.weight = "weight",
                                                    .top = leaves_room ? query->top * 3 / 4 : query->top,
                                                    .width = (size_t)options->width}));
    }
    if (table->rows.len && table->rows.at[0]->estimated)
        text_put(&table->footer, "~ inferred from caller and callee pairs; perf and simpleperf measure whole stacks\n");
    return NULL;
}

const struct view tree_view = {
    .name = "tree",
    .summary = "the call tree, from the outermost function or from the innermost",
    .examples = "tree perf.data --thread Render\n"
                "tree perf.data --invert --depth 3\n"
                "tree callgrind.out",
    .options = PROFILE_OPTIONS " invert depth",
    .part = PART_FUNCTIONS,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .fill = tree_fill,
    .head = head,
    .if_empty = "the profile holds no cost, so it has no tree; profkit flat shows what is there",
    .comparison = {.names_value = true, .samples = query_samples},
    .has_events = true,
    .screen_needs = "depth weight estimated path",
    .lay_out = lay_out,
};
