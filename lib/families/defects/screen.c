/* Defects for a person: each at its place, and under it each of its stacks on one line. */
#include "query/screen.h"
#include "families/defects/defects.h"
#include "table/names.h"

struct layout {
    pk_table *table;
    const struct facts *facts;
    bool full_paths;
    row_vec rows;
    struct cell *brief_names; /* by item; unknown until one is needed */
    struct text line;
};

/* Copies the line into the table, and empties it. */
static struct cell take_line(struct layout *layout)
{
    struct cell cell = table_text(layout->table, text_span(&layout->line));
    layout->line.len = 0;
    return cell;
}

static void set_place(struct layout *layout, struct row *row)
{
    const pk_table *table = layout->table;
    struct cell function = table_get(table, row, "function"), file = table_get(table, row, "file"),
                line = table_get(table, row, "line");
    struct span path = cell_span(file.type == PK_TEXT ? file : table_get(table, row, "object"));
    text_add(&layout->line, layout->full_paths ? path : span_base_name(path));
    if (file.type == PK_TEXT && line.type == PK_INTEGER) {
        text_char(&layout->line, ':');
        text_integer(&layout->line, line.integer);
    }
    text_separate(&layout->line, "  ");
    row->prefix = take_line(layout).text;
    table_set(table, row, "where", function.type == PK_TEXT ? function : table_get(table, row, "message"));
}

static void add_frame(struct layout *layout, const struct stack *frame)
{
    const struct item *item = &layout->facts->items.at[frame->item];
    struct cell *name = &layout->brief_names[frame->item];
    size_t start = layout->line.len;
    struct span object = span_base_name(facts_text(layout->facts, item->object));
    if (!item->file && !item->flags && span_find(object, "+0x")) { /* it has no symbol, and is the user's to look up */
        text_add(&layout->line, object);
    } else if (name->type == PK_TEXT) {
        text_add(&layout->line, cell_span(*name));
    } else {
        name_brief(&layout->line, facts_text(layout->facts, item->name));
        *name = table_text(layout->table, span_from(text_span(&layout->line), start));
    }
    if (frame->line && !(item->flags & ITEM_OVERHEAD)) {
        text_char(&layout->line, ':');
        text_integer(&layout->line, frame->line);
    }
}

/* Valgrind leaves out what calls main(), and the sanitizers do not. */
static bool is_start_up(const struct facts *facts, uint32_t frame)
{
    return span_starts(facts_text(facts, facts->items.at[facts->stacks.at[frame].item].name), "__libc_start_");
}

static void add_stacks(struct layout *layout, uint32_t node)
{
    const struct facts *facts = layout->facts;
    const struct node_stack *use;
    for (uint32_t position = 0; (use = facts_node_stack(facts, node, position))->node; position++) {
        if (facts_text(facts, use->caption).len)
            screen_row(layout->table, &layout->rows, ROW_DETAIL, cell_text(facts_text(facts, use->caption)));
        for (uint32_t id = use->stack; id; id = facts->stacks.at[id].parent) {
            if (!facts->items.at[facts->stacks.at[id].item].name) /* UBSan's place, which the row shows */
                continue;
            text_separate(&layout->line, " < ");
            add_frame(layout, &facts->stacks.at[id]);
            if (is_start_up(facts, facts->stacks.at[id].parent))
                break;
        }
        struct row *detail =
            layout->line.len ? screen_row(layout->table, &layout->rows, ROW_DETAIL, take_line(layout)) : NULL;
        if (detail)
            detail->prefix = "  ";
    }
}

/* A leak happens once, and its kind reads better in words. */
static void reword_leak(const pk_table *table, struct row *row)
{
    enum leak_kind kind = kind_of_leak(cell_span(table_get(table, row, "kind")));
    if (kind != NOT_A_LEAK) {
        table_set(table, row, "kind", cell_text(span_of(leak_phrases[kind])));
        table_set(table, row, "occurrences", (struct cell){0});
    }
}

static void lay_out_records(struct layout *layout, const struct grouping *grouping, size_t top)
{
    pk_table *table = layout->table;
    bool several_pids = false;
    for (size_t i = 0; i < top; i++) {
        struct row *row = table->rows.at[i];
        several_pids =
            several_pids || table_get(table, row, "pid").integer != table_get(table, table->rows.at[0], "pid").integer;
        set_place(layout, row);
        reword_leak(table, row);
    }
    screen_columns(table, several_pids ? "occurrences bytes indirect_bytes blocks pid kind where" : grouping->screen,
                   top);
    for (size_t i = 0; i < top; i++) {
        struct row *row = table->rows.at[i];
        table_keep_row(table, &layout->rows, row);
        if (table_get(table, row, "bytes").type == PK_UNKNOWN && table_get(table, row, "function").type == PK_TEXT)
            screen_row(table, &layout->rows, ROW_DETAIL, table_get(table, row, "message"));
        add_stacks(layout, (uint32_t)table_get(table, row, "id").integer);
    }
    screen_rest(table, &layout->rows, top, table->rows.len, true);
    table_replace_rows(table, &layout->rows);
}

pk_error *memcheck_lay_out(struct query *query)
{
    enum { SCREEN_RECORDS = 12 };
    const pk_options *options = query->options;
    if (query->grouping->key) {
        FOR_ROWS (row, query->table)
            if (table_get(query->table, row, "function").type == PK_UNKNOWN)
                table_set(query->table, row, "function", cell_text(span_of(NO_STACK)));
        screen_rows(query->table, query->top);
        return NULL;
    }
    AUTO(arena_free) struct arena arena = {0};
    struct layout layout = {.table = query->table,
                            .facts = query->facts,
                            .full_paths = options->full_names,
                            .brief_names = arena_array(&arena, query->facts->items.len, struct cell)};
    TRY_ALLOC(layout.brief_names);
    bool shortens = options->width && !options->all && options->top == NOT_GIVEN && query->top > SCREEN_RECORDS + 3;
    lay_out_records(&layout, query->grouping, shortens ? SCREEN_RECORDS : query->top);
    query->table->arena.failed |= layout.line.failed;
    text_free(&layout.line);
    return NULL;
}
