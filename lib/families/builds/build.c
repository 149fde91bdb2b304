/* Task, phase and pass as one tree, parents first. */
#include "families/builds/joiner.h"
#include "query/screen.h"
#include "table/figures.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "depth", .sql = "r.depth", .unit = UNIT_ID, .help = "0 at the top; the rows there add up to the whole"},
    {.name = "kind", .sql = "r.kind", .unit = UNIT_TEXT,
     .help = "task, phase or pass; from a trace, header, template, class or function; startup before the first task; "
             "or other for a parent's time in no child"},
    {.name = "name", .sql = "r.name", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "a task's path, or the title of a phase or pass"},
    {.name = "count", .sql = "r.count", .unit = UNIT_COUNT, .help = "times it ran there"},
    {.name = "total_ms", .sql = "r.total / 1e6", .unit = UNIT_MS, .label = "total",
     .help = "its time, with that of its children"},
    {.name = "self_ms", .sql = "r.self / 1e6", .unit = UNIT_MS, .label = "self", .help = "its time in no row under it"},
    {.name = "percent", .sql = OF_WHOLE("r.total"), .unit = UNIT_PERCENT, .label = "share", .flags = COLUMN_BAR,
     .help = "total_ms as a share of the whole"},
    {.name = "path", .sql = "r.path", .unit = UNIT_TEXT, .help = "the names from the top down to it, joined by ' > '"},
    {.name = "id", .sql = "r.id", .unit = UNIT_ID, .help = "its place in the tree's order"},
    {.name = "parent", .sql = "r.parent", .unit = UNIT_ID, .help = "its parent's id"},
};

static const struct grouping groupings[] = {
    {.from = "branch r" WITH_BASIS " WHERE r.part = " THE_PART,
     .shown = "depth kind name count total_ms self_ms percent path",
     .extra = "id parent", .screen = "total_ms percent name", .rule.name = "path", .rule.value = "total_ms",
     .sql_view = "build"},
};
/* clang-format on */

static pk_error *head(struct query *query)
{
    const struct facts *facts = query->facts;
    struct text *heading = query_heading(query);
    int64_t tasks = 0, logged = 0;
    double startup = 0;
    struct task_inputs reported;
    TRY(find_task_inputs(query, &reported));
    FOR_ROWS (row, query->table) {
        struct span kind = cell_span(table_get(query->table, row, "kind"));
        tasks += span_is(kind, "task");
        startup += span_is(kind, STARTUP_KIND) ? cell_number(table_get(query->table, row, "total_ms")) : 0;
    }
    FOR_IDS (id, facts->inputs)
        if (!(facts->inputs.at[id].contents & CONTENT_TASKS))
            logged = amount_capped_sum(logged, amount_or_zero(facts->inputs.at[id].elapsed));
    figure_amount(heading, query_whole(query) - startup, "ms");
    text_put(heading, tasks ? " of work in " : " of work");
    if (tasks)
        figure_counted(heading, tasks, "task", "tasks");
    if (startup > 0) {
        text_put(heading, ", after ");
        figure_cost(heading, startup, "ms");
        text_put(heading, " before the first");
    }
    if (reported.elapsed || logged) {
        text_put(heading, " (the build took ");
        figure_cost(heading, (double)(reported.elapsed ? reported.elapsed : logged) / SECOND, "seconds");
        text_char(heading, ')');
    }
    note_partial_phases(query);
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
    struct row *row =
        screen_row(drawer->table, &drawer->rows, ROW_REST,
                   !count ? cell_text(span_of("[other]"))
                          : table_printf(drawer->table, "%s more%s (--all)", count_text((int64_t)count).at,
                                         has_other ? ", and time in no child" : ""));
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
    struct drawer drawer = {.query = query, .table = table};
    double *times = arena_array(&table->arena, table->rows.len, double);
    TRY_ALLOC(times);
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
    .name = "build",
    .summary = "task, phase and pass in one tree",
    .examples = "build profile.html build.log\n"
                "build out/debug\n"
                "build profile.html link.log --task :app:linkRelease",
    .options = "task",
    .part = PART_BUILD,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = head,
    .if_empty = "it has no task, no phase and no table of passes to make a tree of; profkit info lists what it has",
    .comparison = {.subjects = SUBJECT_SOURCE,
                   .tells_other_totals = true,
                   .costliest = "self_ms,path",
                   .if_unpaired = RENAMING_ADVICE,
                   .tasks_run = count_tasks_run},
    .requires = {.details = DETAIL_EVENTS | DETAIL_FILES},
    .optional_details = DETAIL_EVENTS | DETAIL_FILES,
    .always = "kind total_ms",
    .screen_needs = "depth self_ms path",
    .lay_out = lay_out,
};
