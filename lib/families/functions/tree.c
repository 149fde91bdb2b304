/* The call tree: measured where the profile has stacks, and otherwise inferred from its calls. It can have millions of
 * rows, of which a terminal shows forty, so they are made here and not selected from a derived table. */
#include "export/flow.h"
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

enum { LIMIT_PATHS = 1 << 30 }; /* bytes in all of a tree's paths */

/* What a frame's node is. */
struct label {
    struct span name;
    text_id file, object;
    uint32_t id;
};

struct tree {
    struct query *query;
    frame_vec frames;
    VEC(struct label) labels; /* by node */
    bool is_inferred, knows_inclusive;
};

static void tree_free(struct tree *tree)
{
    vec_free(&tree->frames);
    vec_free(&tree->labels);
}

/* Filtered or sorted rows are no tree, so they are listed with their paths. */
static bool is_drawn(const pk_options *options)
{
    return options->screen && !options->columns && !has_name_filter(options) && !options->where && !options->sort;
}

static enum tree_root root_of(const pk_options *options)
{
    return options->invert ? FROM_INNERMOST : FROM_OUTERMOST;
}

static size_t count_at_least(const frame_vec *frames, int64_t least)
{
    size_t count = 0;
    for (size_t i = 0; i < frames->len; i++)
        count += frames->at[i].total >= least;
    return count;
}

/* Where only the costliest rows will be drawn, a light branch need not be opened, if enough are heavier. */
static pk_error *measure_frames(struct tree *tree, const struct solved *solved)
{
    enum { TERMINAL_ROWS = 100, LIGHT = 2000 };
    const pk_options *options = tree->query->options;
    const stack_vec *stacks = &solved->selection.stacks;
    bool is_cut = options->top != NOT_GIVEN || (options->width && !options->all);
    if (is_drawn(options) && is_cut && !options->fail_if && options->depth == NOT_GIVEN) {
        int64_t least = solved->selection.total / LIGHT;
        TRY(stack_tree(stacks, solved->nodes, root_of(options), least, &tree->frames));
        if (count_at_least(&tree->frames, least) >= (size_t)amount_max(options->top, TERMINAL_ROWS))
            return NULL;
        tree->frames.len = 0;
    }
    return stack_tree(stacks, solved->nodes, root_of(options), 0, &tree->frames);
}

static pk_error *measure_tree(struct tree *tree)
{
    AUTO(solved_free) struct solved solved = {0};
    TRY(solve_again(tree->query->facts, tree->query->options, false, &solved));
    for (uint32_t node = 0; node < solved.graph.nodes.len; node++) {
        const struct item *item = solved_item(&solved, node);
        TRY_ALLOC(vec_push(&tree->labels, (struct label){.name = solved_name(&solved, node),
                                                         .file = item->file,
                                                         .object = item->object,
                                                         .id = solved.graph.nodes.at[node].item}));
    }
    tree->knows_inclusive = solved.selection.has_callers;
    return measure_frames(tree, &solved);
}

static pk_error *infer_tree(struct tree *tree)
{
    AUTO(flow_free) struct flow flow = {.nodes = NODE_FOR_EACH_ITEM};
    AUTO(vec_free) stack_vec stacks = {0};
    AUTO(arena_free) struct arena arena = {0};
    const pk_options *options = tree->query->options;
    pk_options silent = *options; /* deriving has given the notes on these figures */
    silent.on_message = NULL;
    TRY(flow_load(tree->query->profile, &silent, &flow));
    TRY(flow_stacks(&flow, options, LEAST_BRANCH));
    uint32_t *same = arena_array(&arena, flow.labels.len, uint32_t);
    TRY_ALLOC(same);
    for (uint32_t node = 0; node < flow.labels.len; node++) {
        const struct flow_label *label = &flow.labels.at[same[node] = node];
        TRY_ALLOC(vec_push(&tree->labels, (struct label){.name = flow_text(&flow, label->name),
                                                         .file = label->file,
                                                         .object = label->object,
                                                         .id = flow.graph.nodes.at[node].item}));
    }
    tree->is_inferred = tree->knows_inclusive = true;
    TRY(tree_stacks(&flow.frames, &arena, &stacks));
    struct frame_keys keys = {.of = same, .count = flow.labels.len};
    return stack_tree(&stacks, keys, root_of(options), 0, &tree->frames);
}

/* The positions of the columns, since a search by name for each cell would take longer than the tree. */
struct positions {
    size_t depth, name, self, inclusive, percent, unit, estimated, path, file, object, id, weight;
};

static struct positions find_columns(const pk_table *table)
{
#define AT(name) table_find(table, span_of(name))
    return (struct positions){.depth = AT("depth"),
                              .name = AT("name"),
                              .self = AT("self"),
                              .inclusive = AT("inclusive"),
                              .percent = AT("inclusive_percent"),
                              .unit = AT("unit"),
                              .estimated = AT("estimated"),
                              .path = AT("path"),
                              .file = AT("file"),
                              .object = AT("object"),
                              .id = AT("id"),
                              .weight = AT("weight")};
#undef AT
}

static void put(struct row *row, size_t column, struct cell cell)
{
    if (column != NO_COLUMN)
        row->cells[column] = cell;
}

static void fill_row(const struct tree *tree, const struct frame *frame, const struct positions *at, struct row *row)
{
    const struct query *query = tree->query;
    const struct label *label = &tree->labels.at[frame->node];
    row->estimated = tree->is_inferred && query->options->screen;
    put(row, at->depth, cell_integer(frame->depth));
    put(row, at->name, cell_text(label->name));
    put(row, at->self, cost_cell(query, frame->self));
    put(row, at->inclusive, cost_cell(query, tree->knows_inclusive ? frame->total : UNKNOWN));
    put(row, at->percent, percent_cell(query, tree->knows_inclusive ? frame->total : UNKNOWN));
    put(row, at->unit, text_cell(query, query->basis.unit));
    put(row, at->estimated, cell_integer(tree->is_inferred));
    put(row, at->file, text_cell(query, label->file));
    put(row, at->object, text_cell(query, label->object));
    put(row, at->id, cell_integer(label->id));
    put(row, at->weight, cell_integer(frame->total));
}

static bool is_within_depth(const struct tree *tree, const struct frame *frame)
{
    return tree->query->options->depth == NOT_GIVEN || frame->depth <= tree->query->options->depth;
}

static pk_error *check_path_bytes(const struct tree *tree)
{
    AUTO(vec_free) amount_vec lengths = {0}; /* by depth */
    int64_t bytes = 0;
    for (const struct frame *frame = tree->frames.at; frame != tree->frames.at + tree->frames.len; frame++) {
        TRY_ALLOC(vec_extend(&lengths, (size_t)frame->depth + 2));
        lengths.at[frame->depth + 1] = lengths.at[frame->depth] + (int64_t)tree->labels.at[frame->node].name.len + 3;
        if (is_within_depth(tree, frame) && (bytes += lengths.at[frame->depth + 1]) > LIMIT_PATHS)
            return errorf(PK_ERROR_INPUT,
                          "the paths of this tree's %zu rows would take more than the limit of %d GiB; pick --columns "
                          "without path, give a --depth or a --focus, or export --to folded",
                          tree->frames.len, LIMIT_PATHS >> 30);
    }
    return NULL;
}

static pk_error *add_rows(const struct tree *tree, bool with_paths)
{
    AUTO(text_free) struct text path = {0};
    AUTO(vec_free) VEC(size_t) ends = {0}; /* by depth: that of the parent's path */
    pk_table *table = tree->query->table;
    const struct positions at = find_columns(table);
    for (const struct frame *frame = tree->frames.at; frame != tree->frames.at + tree->frames.len; frame++) {
        if (!is_within_depth(tree, frame))
            continue;
        struct row *row = table_new_row(table, &table->rows, ROW_DATA);
        TRY_ALLOC(row && vec_extend(&ends, (size_t)frame->depth + 2));
        fill_row(tree, frame, &at, row);
        if (!with_paths)
            continue;
        path.len = ends.at[frame->depth];
        text_put(&path, frame->depth ? " > " : "");
        text_add(&path, tree->labels.at[frame->node].name);
        ends.at[frame->depth + 1] = path.len;
        TRY_ALLOC(!path.failed);
        put(row, at.path, table_text(table, text_span(&path)));
    }
    return NULL;
}

static pk_error *make_rows(struct query *query)
{
    AUTO(tree_free) struct tree tree = {.query = query};
    TRY(query_is_of_stacks(query) ? measure_tree(&tree) : infer_tree(&tree));
    bool with_paths = table_find(query->table, span_of("path")) != NO_COLUMN &&
                      !(is_drawn(query->options) && !query->options->fail_if);
    if (with_paths)
        TRY(check_path_bytes(&tree));
    return add_rows(&tree, with_paths);
}

static pk_error *head(struct query *query)
{
    TRY(head_profile(query));
    text_put(&query->table->heading, query->options->invert ? "; each function above its callers" : "");
    return NULL;
}

static pk_error *lay_out(struct query *query)
{
    pk_table *table = query->table;
    const pk_options *options = query->options;
    if (!is_drawn(options)) {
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
    .fill = make_rows,
    .head = head,
    .if_empty = "the profile holds no cost, so it has no tree; profkit flat shows what is there",
    .comparison = {.names_value = true, .samples = query_samples},
    .has_events = true,
    .screen_needs = "depth weight estimated path",
    .lay_out = lay_out,
};
