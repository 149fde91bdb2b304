/* What held the peak. A holder is a call to an allocator, shown in the function that was compiled around it: by their
 * innermost frames, all of C++'s containers would be one line of std::allocator. */
#include "families/heap/heap.h"
#include "model/stacks.h"
#include "query/screen.h"
#include "table/figures.h"
#include "table/names.h"

enum { SCREEN_HOLDERS = 8, SHOWN_CALLERS = 8 };

/* Its key is three locations. Calls without a name are told apart by the nearest caller that has one. */
struct holder {
    uint32_t location, innermost, nearest_named;
    int64_t bytes;
    const struct stack_cost *largest; /* of its stacks */
};

typedef SET(struct holder, 3) holder_set;

struct layout {
    pk_table *table;
    const struct facts *facts;
    struct measured_stacks measured;
    row_vec rows;
    struct text line;
};

static const struct item *function_at(const struct layout *layout, uint32_t location)
{
    return &layout->facts->items.at[layout->measured.locations.at[location].function];
}

static struct span name_at(const struct layout *layout, uint32_t location)
{
    return facts_text(layout->facts, function_at(layout, location)->name);
}

/* The position of the innermost frame that is not inlined. */
static size_t holding_frame(const struct measured_stacks *measured, struct id_list frames)
{
    size_t at = 0;
    while (at + 1 < frames.len && measured->locations.at[frames.at[at]].inlined)
        at++;
    return at;
}

static int by_bytes(const void *a, const void *b)
{
    const struct holder *left = a, *right = b;
    return left->bytes != right->bytes ? ORDER(right->bytes, left->bytes) : ORDER(left->largest, right->largest);
}

static struct holder holder_of(const struct layout *layout, const struct stack_cost *cost)
{
    struct id_list frames = layout->measured.stacks.at[cost->stack].frames;
    size_t at = holding_frame(&layout->measured, frames), named = at;
    while (named + 1 < frames.len && span_starts(name_at(layout, frames.at[named]), "["))
        named++;
    return (struct holder){
        .location = frames.at[at], .innermost = frames.at[0], .nearest_named = frames.at[named], .largest = cost};
}

/* The holders are sorted, so the set can no longer be searched. */
static pk_error *find_holders(const struct layout *layout, uint32_t input, holder_set *holders)
{
    const struct measured_stacks *measured = &layout->measured;
    FOR_IDS (id, measured->costs) {
        const struct stack_cost *cost = &measured->costs.at[id];
        if (measured->threads.at[cost->thread].input != input || !measured->stacks.at[cost->stack].frames.len)
            continue;
        struct holder key = holder_of(layout, cost);
        uint32_t at = set_add(holders, &key);
        TRY_ALLOC(at && holders->at);
        struct holder *holder = &holders->at[at];
        holder->bytes = amount_capped_sum(holder->bytes, cost->total);
        holder->largest = cost->total > holder->largest->total ? cost : holder->largest;
    }
    if (holders->len)
        array_sort(holders->at + 1, holders->len - 1, sizeof *holders->at, by_bytes);
    return NULL;
}

/* Copies the line into the table, and empties it. */
static struct cell take_line(struct layout *layout)
{
    struct cell cell = table_text(layout->table, text_span(&layout->line));
    layout->line.len = 0;
    return cell;
}

/* Such as "load:28". */
static void add_frame(struct layout *layout, uint32_t location)
{
    name_brief(&layout->line, name_at(layout, location));
    if (layout->measured.locations.at[location].line)
        text_printf(&layout->line, ":%u", layout->measured.locations.at[location].line);
}

static void add_holder(struct layout *layout, const struct holder *holder, int64_t peak)
{
    const struct location *location = &layout->measured.locations.at[holder->location];
    const struct item *function = function_at(layout, holder->location);
    struct row *row = table_new_row(layout->table, &layout->rows, ROW_DATA);
    if (!row)
        return;
    table_set(layout->table, row, "held", cell_integer(holder->bytes));
    table_set(layout->table, row, "share", cell_real(100.0 * (double)holder->bytes / (double)peak));
    table_set(layout->table, row, "holder", cell_text(name_at(layout, holder->location)));
    struct span file = span_base_name(facts_text(layout->facts, location->file ? location->file : function->file));
    if (location->line)
        text_printf(&layout->line, "  %.*s:%u", SPAN_SHOWN(file), location->line);
    if (holder->innermost != holder->location) {
        text_put(&layout->line, ", in ");
        add_frame(layout, holder->innermost);
    }
    row->suffix = take_line(layout).text;
}

/* Such as "62.0% from load:28 < main:56". A run of recursive calls is shown once. */
static void add_callers(struct layout *layout, const struct holder *holder)
{
    struct id_list frames = layout->measured.stacks.at[holder->largest->stack].frames;
    size_t first = holding_frame(&layout->measured, frames) + 1, shown = 0;
    if (first == frames.len)
        return;
    if (holder->largest->total < holder->bytes) {
        figure_percent(&layout->line, 100.0 * (double)holder->largest->total / (double)holder->bytes);
        text_put(&layout->line, " of it ");
    }
    text_put(&layout->line, "from ");
    for (size_t at = first; at < frames.len && shown <= SHOWN_CALLERS; at++) {
        const struct location *location = &layout->measured.locations.at[frames.at[at]];
        if (location->inlined ||
            (shown && function_at(layout, frames.at[at]) == function_at(layout, frames.at[at - 1])))
            continue;
        text_put(&layout->line, shown ? " < " : "");
        if (shown++ == SHOWN_CALLERS) {
            text_put(&layout->line, "...");
            break;
        }
        add_frame(layout, frames.at[at]);
    }
    struct row *row = screen_row(layout->table, &layout->rows, ROW_DETAIL, take_line(layout));
    if (row)
        row->prefix = "  ";
}

static size_t holders_shown(const pk_options *options, size_t count)
{
    size_t most = options->top != NOT_GIVEN ? (size_t)options->top : options->width ? SCREEN_HOLDERS : SIZE_MAX;
    return options->all || count < most ? count : most;
}

pk_error *heap_show_holders(struct query *query, struct heap_run run)
{
    pk_table *table = query->table;
    struct layout layout = {.table = table, .facts = query->facts, .measured = facts_measured_stacks(query->facts)};
    AUTO(set_free) holder_set holders = {0};
    TRY(find_holders(&layout, run.peak->input, &holders));
    FOR_IDS (id, holders)
        add_holder(&layout, &holders.at[id], run.peak->heap);
    table_replace_rows(table, &layout.rows);
    size_t shown = holders_shown(query->options, table->rows.len);
    screen_columns(table, "held share holder", shown);
    for (size_t i = 0; i < shown && i + 1 < holders.len; i++) {
        table_keep_row(table, &layout.rows, table->rows.at[i]);
        add_callers(&layout, &holders.at[i + 1]);
    }
    screen_rest(table, &layout.rows, shown, table->rows.len, true);
    table_replace_rows(table, &layout.rows);
    table->arena.failed |= layout.line.failed;
    text_free(&layout.line);
    return NULL;
}
