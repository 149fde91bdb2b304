/* Task, phase and pass as one tree, parents first. */
#include "table/figures.h"
#include "views/screen.h"
#include "views/view.h"

/* clang-format off */
static const struct column columns[] = {
    {"depth", "r.depth", UNIT_ID, .help = "0 at the top; the rows there add up to the whole"},
    {"kind", "r.kind", UNIT_TEXT, .help = "task, phase, pass, or other for a parent's time in no child"},
    {"name", "r.name", UNIT_TEXT, .flags = COLUMN_NAME, .help = "a task's path, or the title of a phase or pass"},
    {"count", "r.count", UNIT_COUNT, .help = "times it ran there"},
    {"total_ms", "r.total / 1e6", UNIT_MS, "total", .help = "its time, with that of its children"},
    {"self_ms", "r.self / 1e6", UNIT_MS, "self", .help = "its time in no row under it"},
    {"percent", OF_WHOLE("r.total"), UNIT_PERCENT, "share", COLUMN_BAR, .help = "total_ms as a share of the whole"},
    {"path", "r.path", UNIT_TEXT, .help = "the names from the top down to it, joined by ' > '"},
    {"id", "r.id", UNIT_ID, .help = "its place in the tree's order"},
    {"parent", "r.parent", UNIT_ID, .help = "its parent's id"},
};

static const struct grouping groupings[] = {
    {NULL, "branch r" WITH_BASIS(16) " WHERE r.part = 16", .shown = "depth kind name count total_ms self_ms percent path",
     .extra = "id parent", .screen = "total_ms percent name", .diff_name = "path", .diff_value = "total_ms",
     .sql_view = "build"},
};
/* clang-format on */

static pk_error *head(struct query *query)
{
    const struct facts *facts = query->facts;
    struct text *heading = query_heading(query);
    int64_t tasks = 0, reported = 0, logged = 0;
    FOR_ROWS (row, query->table)
        tasks += span_is(cell_span(table_get(query->table, row, "kind")), "task");
    FOR_IDS (id, facts->inputs) {
        int64_t *elapsed = facts->inputs.at[id].family == FAMILY_TASKS ? &reported : &logged;
        *elapsed = amount_capped_sum(*elapsed, amount_or_zero(facts->inputs.at[id].elapsed));
    }
    figure_amount(heading, query_whole(query), "ms");
    text_put(heading, tasks ? " of work in " : " of work");
    if (tasks)
        figure_counted(heading, tasks, "task", "tasks");
    if (reported || logged) {
        text_put(heading, " (the build took ");
        figure_cost(heading, (double)(reported ? reported : logged) / SECOND, "seconds");
        text_char(heading, ')');
    }
    return NULL;
}

struct drawer {
    struct query *query;
    pk_table *table;
    row_vec rows;
    double least; /* a row with less time is left out */
    struct text lines;
};

static int64_t depth_at(const struct drawer *drawer, size_t at)
{
    return table_get(drawer->table, drawer->table->rows.at[at], "depth").integer;
}

static double time_at(const struct drawer *drawer, size_t at)
{
    return cell_number(table_get(drawer->table, drawer->table->rows.at[at], "total_ms"));
}

static size_t next_sibling(const struct drawer *drawer, size_t at, size_t end)
{
    size_t next = at + 1;
    while (next < end && depth_at(drawer, next) > depth_at(drawer, at))
        next++;
    return next;
}

static bool is_other(const struct drawer *drawer, size_t at)
{
    return span_is(cell_span(table_get(drawer->table, drawer->table->rows.at[at], "kind")), "other");
}

static void set_prefix(struct drawer *drawer, struct row *row, bool at_top, bool last, bool hot)
{
    if (row)
        row->prefix = table_printf(drawer->table, "%s%s%s", text_string(&drawer->lines),
                                   at_top ? ""
                                   : last ? "└─ "
                                          : "├─ ",
                                   hot ? "* " : "")
                          .text;
}

static void add_rest(struct drawer *drawer, size_t at, size_t end, bool at_top)
{
    size_t count = 0;
    double time = 0;
    bool has_other = false;
    for (; at < end; at = next_sibling(drawer, at, end)) {
        has_other |= is_other(drawer, at);
        count += !is_other(drawer, at);
        time += time_at(drawer, at);
    }
    struct row *row = screen_row(
        drawer->table, &drawer->rows, ROW_REST,
        !count ? cell_text(span_of("[other]"))
               : table_printf(drawer->table, "%zu more%s (--all)", count, has_other ? ", and time in no child" : ""));
    table_set(drawer->table, row, "total_ms", cell_real(time));
    table_set(drawer->table, row, "percent", cell_real(100 * time / query_whole(drawer->query)));
    set_prefix(drawer, row, at_top, true, false);
}

/* Siblings come costliest first, so the hottest path follows each first child. The nesting has a limit. */
static void draw(struct drawer *drawer, size_t at, size_t end, bool hot)
{
    for (size_t first = at, next; at < end; at = next) {
        bool at_top = depth_at(drawer, at) == 0;
        if (time_at(drawer, at) < drawer->least) {
            if (at > first || at_top)
                add_rest(drawer, at, end, at_top);
            return;
        }
        struct row *row = drawer->table->rows.at[at];
        size_t indent = drawer->lines.len;
        next = next_sibling(drawer, at, end);
        row->role = hot && at == first ? ROW_STRONG : ROW_DATA;
        set_prefix(drawer, row, at_top, next == end, hot && at == first);
        table_keep_row(drawer->table, &drawer->rows, row);
        text_put(&drawer->lines, at_top ? "" : next == end ? "   " : "│  ");
        draw(drawer, at + 1, next, hot && at == first);
        drawer->lines.len = indent;
    }
}

static int falling(const void *a, const void *b)
{
    return ORDER(*(const double *)b, *(const double *)a);
}

/* Filtered or sorted rows are no tree, so they are listed with their paths. */
static pk_error *lay_out(struct query *query)
{
    pk_table *table = query->table;
    if (table->rows.len < query->all_rows || query->options->sort) {
        screen_columns(table, "total_ms percent self_ms path", query->top);
        screen_rows(table, query->top);
        return NULL;
    }
    struct drawer drawer = {query, .table = table};
    double *times = arena_array(&table->arena, table->rows.len, double);
    NEED(times);
    for (size_t i = 0; i < table->rows.len; i++)
        times[i] = is_other(&drawer, i) ? 0 : time_at(&drawer, i);
    array_sort(times, table->rows.len, sizeof *times, falling);
    size_t top = query->options->top == NOT_GIVEN ? query->top * 3 / 4 : query->top;
    if (query->top < table->rows.len)
        drawer.least = times[top] + 1e-7;
    draw(&drawer, 0, table->rows.len, true);
    text_put(&table->heading, "; hottest path marked *");
    table->arena.failed |= drawer.lines.failed;
    text_free(&drawer.lines);
    table_replace_rows(table, &drawer.rows);
    return NULL;
}

const struct view build_view = {
    "build",
    PART_BUILD,
    ALL_OF(columns),
    ALL_OF(groupings),
    head,
    "it has no task, no phase and no table of passes to make a tree of; profkit info lists what it has",
    .always = "kind",
    .screen_needs = "depth self_ms path",
    .lay_out = lay_out};
