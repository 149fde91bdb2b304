#include "query/screen_tree.h"

#include "query/screen.h"
#include "table/figures.h"

/* A row that is shown, or that stands for the siblings which are not. */
struct line {
    struct row *row;
    size_t depth;
    bool is_last; /* of its parent's */
};

struct open_row {
    struct row *rest; /* for its children that are left out */
    size_t left_out;
    bool shows_a_child;
};

struct drawer {
    pk_table *table;
    struct tree_layout layout;
    size_t weight, depth; /* columns */
    double least;         /* the weight of the lightest row that is kept */
    size_t ties;          /* how many of just that weight are still to be kept */
    VEC(struct line) lines;
    VEC(struct open_row) open; /* the first is above the roots */
};

static double weight_of(const struct drawer *drawer, const struct row *row)
{
    double weight = cell_number(row->cells[drawer->weight]);
    return weight < 0 ? -weight : weight;
}

static int falling(const void *a, const void *b)
{
    return ORDER(*(const double *)b, *(const double *)a);
}

static pk_error *find_least(struct drawer *drawer)
{
    const row_vec *rows = &drawer->table->rows;
    size_t top = drawer->ties = drawer->layout.top;
    if (top >= rows->len)
        return NULL;
    double *weights = arena_array(&drawer->table->arena, rows->len, double);
    TRY_ALLOC(weights);
    for (size_t i = 0; i < rows->len; i++)
        weights[i] = weight_of(drawer, rows->at[i]);
    array_sort(weights, rows->len, sizeof *weights, falling);
    drawer->least = weights[top ? top - 1 : 0];
    for (size_t i = 0; weights[i] > drawer->least; i++)
        drawer->ties--;
    return NULL;
}

static bool keeps(struct drawer *drawer, const struct row *row)
{
    double weight = weight_of(drawer, row);
    if (weight != drawer->least || !drawer->ties)
        return weight > drawer->least;
    drawer->ties--;
    return true;
}

static pk_error *leave_out(struct drawer *drawer, const struct row *row)
{
    pk_table *table = drawer->table;
    struct open_row *parent = &drawer->open.at[drawer->open.len - 1];
    TRY_ALLOC(parent->left_out++ || (parent->rest = table_new_row(table, NULL, ROW_REST)));
    parent->rest->estimated |= row->estimated;
    for (size_t i = 0; i < table->columns.len; i++)
        if (table->columns.at[i].flags & COLUMN_ADDS)
            parent->rest->cells[i] = cell_sum(parent->rest->cells[i], row->cells[i]);
    return NULL;
}

static pk_error *close_row(struct drawer *drawer)
{
    AUTO(text_free) struct text label = {0};
    pk_table *table = drawer->table;
    struct open_row closed = drawer->open.at[--drawer->open.len];
    if (!closed.left_out)
        return NULL;
    figure_count(&label, (int64_t)closed.left_out);
    text_put(&label, " more (--all)");
    struct cell text = table_text(table, text_span(&label));
    TRY_ALLOC(!label.failed && !table->arena.failed);
    if (closed.shows_a_child || !drawer->open.len) {
        closed.rest->cells[table->shown.at[table->shown.len - 1]] = text;
        TRY_ALLOC(vec_push(&drawer->lines, (struct line){.row = closed.rest, .depth = drawer->open.len}));
    } else { /* a row of its own would only repeat the parent's */
        drawer->lines.at[drawer->lines.len - 1].row->suffix =
            table_printf(table, "  +%s more", count_text((int64_t)closed.left_out).at).text;
    }
    return NULL;
}

static pk_error *choose_lines(struct drawer *drawer)
{
    TRY_ALLOC(vec_push(&drawer->open, (struct open_row){0}));
    FOR_ROWS (row, drawer->table) {
        size_t depth = (size_t)row->cells[drawer->depth].integer;
        while (drawer->open.len > depth + 1)
            TRY(close_row(drawer));
        if (drawer->open.len <= depth)
            continue;
        if (!keeps(drawer, row)) {
            TRY(leave_out(drawer, row));
            continue;
        }
        drawer->open.at[depth].shows_a_child = true;
        TRY_ALLOC(vec_push(&drawer->lines, (struct line){.row = row, .depth = depth}) &&
                  vec_push(&drawer->open, (struct open_row){0}));
    }
    while (drawer->open.len)
        TRY(close_row(drawer));
    return NULL;
}

/* No line is deeper than there are lines. */
static pk_error *mark_last_children(struct drawer *drawer)
{
    size_t *next_at = arena_array(&drawer->table->arena, drawer->lines.len + 1, size_t); /* by depth: a later line */
    TRY_ALLOC(next_at);
    for (size_t i = drawer->lines.len; i--;) {
        struct line *line = &drawer->lines.at[i];
        line->is_last = !next_at[line->depth];
        next_at[line->depth] = i + 1;
        next_at[line->depth + 1] = 0;
    }
    return NULL;
}

/* An only child stands right under its parent, since real stacks are long chains that would run off the screen. For
 * the same reason a terminal gets only the innermost levels of a deep branch. */
static pk_error *draw_branches(struct drawer *drawer, row_vec *rows)
{
    AUTO(text_free) struct text prefix = {0};
    struct arena *arena = &drawer->table->arena;
    const char **strokes = arena_array(arena, drawer->lines.len, const char *);
    size_t *strokes_at = arena_array(arena, drawer->lines.len, size_t); /* by depth: how many its children start with */
    size_t most = drawer->layout.width ? drawer->layout.width / 10 : SIZE_MAX;
    TRY_ALLOC(strokes && strokes_at);
    for (const struct line *line = drawer->lines.at; line != drawer->lines.at + drawer->lines.len; line++) {
        bool is_only = line->depth && line->is_last && line[-1].depth < line->depth;
        size_t count = line->depth ? strokes_at[line->depth - 1] : 0;
        prefix.len = 0;
        text_put(&prefix, count > most ? "…" : "");
        for (size_t i = count > most ? count - most : 0; i < count; i++)
            text_put(&prefix, strokes[i]);
        if (line->depth)
            text_put(&prefix, is_only ? "↳ " : line->is_last ? "└─ " : "├─ ");
        if (line->depth && !is_only)
            strokes[count++] = line->is_last ? "   " : "│  ";
        strokes_at[line->depth] = count;
        line->row->prefix = table_text(drawer->table, text_span(&prefix)).text;
        table_keep_row(drawer->table, rows, line->row);
    }
    TRY_ALLOC(!prefix.failed);
    return NULL;
}

static void drawer_free(struct drawer *drawer)
{
    vec_free(&drawer->lines);
    vec_free(&drawer->open);
}

pk_error *screen_tree(pk_table *table, struct tree_layout layout)
{
    AUTO(vec_free) row_vec rows = {0};
    AUTO(drawer_free)
    struct drawer drawer = {.table = table,
                            .layout = layout,
                            .weight = table_find(table, span_of(layout.weight)),
                            .depth = table_find(table, span_of("depth"))};
    TRY(table_check(table));
    TRY(find_least(&drawer));
    TRY(choose_lines(&drawer));
    TRY(mark_last_children(&drawer));
    TRY(draw_branches(&drawer, &rows));
    table_replace_rows(table, &rows);
    return NULL;
}
