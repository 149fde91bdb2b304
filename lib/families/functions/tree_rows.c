/* The rows of the call tree: measured where the profile has stacks, and otherwise inferred from its calls. There can be
 * millions, of which a terminal shows forty, so they are made here and not selected from a derived table. */
#include "export/flow.h"
#include "families/functions/functions.h"
#include "query/name_filter.h"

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
    if (tree_is_drawn(options) && is_cut && !options->fail_if && options->depth == NOT_GIVEN) {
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
    TRY(solve_again(tree->query->facts, tree->query->options, FOR_STACKS, &solved));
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
    size_t depth, name, self, inclusive, percent, unit, estimated, file, object, id, weight;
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
    put(row, at->self, cell_in_units(frame->self, query->basis));
    put(row, at->inclusive, cell_in_units(tree->knows_inclusive ? frame->total : UNKNOWN, query->basis));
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

/* Paths grow with the square of the depth, so only the rows that can be shown get one. */
struct paths {
    struct name_filter filter;
    size_t rows_left, bytes;
    struct text latest;
    VEC(size_t) ends; /* by depth: that of the parent's path */
};

static void paths_free(struct paths *paths)
{
    name_filter_free(&paths->filter);
    text_free(&paths->latest);
    vec_free(&paths->ends);
}

static pk_error *put_path(const struct tree *tree, const struct frame *frame, struct paths *paths, struct cell *cell)
{
    const struct label *label = &tree->labels.at[frame->node];
    TRY_ALLOC(vec_extend(&paths->ends, (size_t)frame->depth + 2));
    paths->latest.len = paths->ends.at[frame->depth];
    text_put(&paths->latest, frame->depth ? " > " : "");
    text_add(&paths->latest, label->name);
    paths->ends.at[frame->depth + 1] = paths->latest.len;
    TRY_ALLOC(!paths->latest.failed);
    if (!name_filter_picks(&paths->filter, label->name))
        return NULL;
    paths->rows_left--;
    paths->bytes += paths->latest.len;
    if (cell)
        *cell = table_text(tree->query->table, text_span(&paths->latest));
    return NULL;
}

/* Goes through the rows once to measure, so that a refusal is quick, and once more to write. */
static pk_error *add_paths(const struct tree *tree, size_t column, bool writes)
{
    AUTO(paths_free) struct paths paths = {.rows_left = SIZE_MAX};
    const pk_options *options = tree->query->options;
    const row_vec *rows = &tree->query->table->rows;
    if (options->top != NOT_GIVEN && !options->where && !options->sort && !options->fail_if)
        paths.rows_left = (size_t)options->top;
    TRY(name_filter_start(&paths.filter, options));
    for (size_t at = 0, row = 0; at < tree->frames.len && paths.rows_left; at++) {
        if (is_within_depth(tree, &tree->frames.at[at]))
            TRY(put_path(tree, &tree->frames.at[at], &paths, writes ? &rows->at[row++]->cells[column] : NULL));
        if (paths.bytes > LIMIT_PATHS)
            return errorf(PK_ERROR_INPUT,
                          "the paths of this tree would take more than the limit of %d GiB; pick --columns without "
                          "path, give a --depth, a --focus or a --top, or export --to folded",
                          LIMIT_PATHS >> 30);
    }
    return NULL;
}

static pk_error *add_rows(const struct tree *tree)
{
    pk_table *table = tree->query->table;
    const struct positions at = find_columns(table);
    for (const struct frame *frame = tree->frames.at; frame != tree->frames.at + tree->frames.len; frame++) {
        if (!is_within_depth(tree, frame))
            continue;
        struct row *row = table_new_row(table, &table->rows, ROW_DATA);
        TRY_ALLOC(row);
        fill_row(tree, frame, &at, row);
    }
    return table_check(table);
}

pk_error *tree_fill(struct query *query)
{
    AUTO(tree_free) struct tree tree = {.query = query};
    size_t path = table_find(query->table, span_of("path"));
    bool with_paths = path != NO_COLUMN && (!tree_is_drawn(query->options) || query->options->fail_if);
    TRY(query_is_of_stacks(query) ? measure_tree(&tree) : infer_tree(&tree));
    if (with_paths)
        TRY(add_paths(&tree, path, false));
    TRY(add_rows(&tree));
    return with_paths ? add_paths(&tree, path, true) : NULL;
}
