/* A row for each caller and callee. A person gets each function with its callers above it and its callees below. */
#include "families/functions/functions.h"
#include "query/refine.h"
#include "query/screen.h"
#include "table/figures.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "caller", .sql = "r.caller", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "the function that calls"},
    {.name = "callee", .sql = "r.callee", .unit = UNIT_TEXT, .flags = COLUMN_NAME,
     .help = "the function that is called"},
    {.name = "calls", .sql = "r.calls", .unit = UNIT_COUNT, .help = "times it was called from there"},
    {.name = "inclusive", .sql = IN_UNITS("r.cost"), .unit = UNIT_COST, .label = "cost", .flags = COLUMN_ESTIMATE,
     .help = "what those calls cost; unknown inside a recursion"},
    {.name = "inclusive_percent", .sql = OF_WHOLE("r.cost"), .unit = UNIT_PERCENT, .label = "share",
     .flags = COLUMN_ESTIMATE,
     .help = "inclusive as a share of the total"},
    {.name = "at_most", .sql = IN_UNITS("r.at_most"), .unit = UNIT_COST,
     .help = "inside a recursion, a bound on what the calls cost"},
    {.name = "at_most_percent", .sql = OF_WHOLE("r.at_most"), .unit = UNIT_PERCENT,
     .help = "at_most as a share of the total"},
    {.name = "rank", .sql = "coalesce(r.cost, r.at_most)", .unit = UNIT_NUMBER, .flags = COLUMN_PRIVATE},
    {.name = "file", .sql = "r.file", .unit = UNIT_TEXT, .flags = COLUMN_PATH | COLUMN_MOVABLE,
     .help = "under --by line, the source file of the call"},
    {.name = "line", .sql = "r.line", .unit = UNIT_ID, .help = "and its line"},
    {.name = "unit", .sql = "b.unit", .unit = UNIT_TEXT, .help = "what the cost counts"},
    {.name = "estimated", .sql = "r.estimated", .unit = UNIT_ID,
     .help = "1 if the cost is an estimate; under --by line, inside a recursion, an upper bound"},
    {.name = "indirect", .sql = "r.indirect", .unit = UNIT_ID,
     .help = "1 if the calls go through functions that were hidden"},
    {.name = "caller_id", .sql = "r.caller_id", .unit = UNIT_ID, .help = "the caller's id in flat"},
    {.name = "callee_id", .sql = "r.callee_id", .unit = UNIT_ID, .help = "the callee's id in flat"},
};

static const struct grouping groupings[] = {
    {.from = "(SELECT rowid id, *, CASE WHEN cost IS NULL THEN (SELECT at_most FROM call_bound a WHERE a.run = c.run "
             "AND a.caller_id = c.caller_id AND a.callee_id = c.callee_id) END at_most FROM call c) r" WITH_BASIS,
     .parts = PART_CALLS, .shown = "caller callee calls inclusive inclusive_percent unit estimated",
     .extra = "indirect caller_id callee_id at_most at_most_percent rank",
     .screen = "inclusive inclusive_percent calls caller callee", .sort = "rank,calls,caller,callee",
     .rule.name = "caller callee", .rule.between = " -> ", .rule.value = "inclusive", .rule.inclusive = "inclusive",
     .sql_view = "arcs"},
    {.key = "line", .from = "(SELECT rowid id, * FROM line_call) r" WITH_BASIS, .parts = PART_LINES,
     .details = DETAIL_LINES, .shown = "caller callee calls inclusive inclusive_percent unit estimated file line",
     .extra = "caller_id callee_id", .screen = "inclusive inclusive_percent calls file line callee",
     .sort = "inclusive,calls,caller,line:asc,callee",
     .rule = {.name = "caller line callee", .value = "inclusive", .inclusive = "inclusive"},
     .if_empty = "the profile does not tie calls to source lines; Callgrind and perf do, for code built with -g",
     .sql_view = "line_calls"},
};

static const struct column block_columns[] = {
    {.name = "role", .unit = UNIT_TEXT, .label = ""},
    {.name = "cost", .unit = UNIT_COST, .flags = COLUMN_ESTIMATE},
    {.name = "share", .unit = UNIT_PERCENT, .flags = COLUMN_ESTIMATE},
    {.name = "calls", .unit = UNIT_COUNT},
    {.name = "per call", .unit = UNIT_COST, .flags = COLUMN_ESTIMATE},
    {.name = "name", .unit = UNIT_TEXT},
};
/* clang-format on */

enum { ROLE, COST, SHARE, CALLS, PER_CALL, NAME };
enum { SCREEN_FUNCTIONS = 6, SCREEN_ARCS = 8 };

/* The arcs at one end of each function, costliest first, as linked lists of row numbers from 1. */
struct arc_lists {
    uint32_t *first, *next;
};

struct blocks {
    const pk_table *arcs, *functions;
    pk_table *out;
    struct arc_lists callers, callees;
    size_t most_arcs;
};

/* On a screen, a bound stands in the place of the cost that is not known. */
static void show_bounds(const pk_table *arcs)
{
    FOR_ROWS (row, arcs)
        if (table_get(arcs, row, "at_most").type != PK_UNKNOWN) {
            table_set(arcs, row, "inclusive", table_get(arcs, row, "at_most"));
            table_set(arcs, row, "inclusive_percent", table_get(arcs, row, "at_most_percent"));
            row->is_bound = true;
        }
}

static struct row *add_line(struct blocks *blocks, const char *role, const pk_table *from, const struct row *source,
                            const char *name)
{
    struct row *row = table_new_row(blocks->out, &blocks->out->rows, ROW_DATA);
    if (!row)
        return NULL;
    bool is_self = !name;
    row->estimated = !is_self && cell_number(table_get(from, source, "estimated")) != 0;
    row->is_bound = source->is_bound;
    row->cells[ROLE] = cell_text(span_of(role));
    row->cells[COST] = table_get(from, source, is_self ? "self" : "inclusive");
    row->cells[SHARE] = table_get(from, source, is_self ? "self_percent" : "inclusive_percent");
    if (is_self)
        return row;
    row->cells[CALLS] = table_get(from, source, "calls");
    row->cells[NAME] = table_get(from, source, name);
    if (row->cells[COST].type != PK_UNKNOWN && !row->is_bound && cell_number(row->cells[CALLS]) > 0)
        row->cells[PER_CALL] = cell_real(cell_number(row->cells[COST]) / cell_number(row->cells[CALLS]));
    if ((row->cells[COST].type == PK_UNKNOWN || row->is_bound) && from == blocks->arcs)
        row->suffix = "  (recursive)";
    return row;
}

static void add_arcs(struct blocks *blocks, const struct arc_lists *lists, int64_t function, const char *role)
{
    size_t count = 0;
    for (uint32_t at = lists->first[function]; at; at = lists->next[at])
        if (count++ < blocks->most_arcs)
            add_line(blocks, role, blocks->arcs, blocks->arcs->rows.at[at - 1], role);
    if (count > blocks->most_arcs)
        screen_row(blocks->out, &blocks->out->rows, ROW_REST,
                   table_printf(blocks->out, "%s more (--all)", count_text((int64_t)(count - blocks->most_arcs)).at));
}

static void add_block(struct blocks *blocks, const struct row *function)
{
    const pk_table *functions = blocks->functions;
    int64_t id = table_get(functions, function, "id").integer;
    struct cell file = table_get(functions, function, "file"), line = table_get(functions, function, "line");
    if (blocks->out->rows.len)
        table_new_row(blocks->out, &blocks->out->rows, ROW_GAP);
    add_arcs(blocks, &blocks->callers, id, "caller");
    struct row *row = add_line(blocks, "function", functions, function, "name");
    if (row)
        row->role = ROW_STRONG;
    if (row && file.type == PK_TEXT && line.type == PK_INTEGER)
        row->suffix =
            table_printf(blocks->out, "  %s:%lld", span_base_name(cell_span(file)).at, (long long)line.integer).text;
    add_line(blocks, "self", functions, function, NULL);
    add_arcs(blocks, &blocks->callees, id, "callee");
}

static pk_error *link_arcs(struct query *query, const pk_table *arcs, const char *end, struct arc_lists *lists)
{
    size_t column = table_find(arcs, span_of(end));
    lists->first = arena_array(&query->table->arena, query->facts->items.len, uint32_t);
    lists->next = arena_array(&query->table->arena, arcs->rows.len + 1, uint32_t);
    TRY_ALLOC(lists->first && lists->next);
    for (uint32_t at = (uint32_t)arcs->rows.len; at; at--) {
        uint32_t *first = &lists->first[arcs->rows.at[at - 1]->cells[column].integer];
        lists->next[at] = *first;
        *first = at;
    }
    return NULL;
}

static pk_error *fetch_functions(struct query *query, struct query *functions, pk_options *options)
{
    options->names = query->options->names;
    options->match = query->options->match;
    options->exclude = query->options->exclude;
    options->columns = "name self self_percent inclusive inclusive_percent calls estimated file line id";
    options->sort = "inclusive,self,name";
    TRY(query_start(functions, query->profile, "flat", options));
    TRY(query_rows(functions, NULL));
    return refine(functions->table, options, (struct refining){0}, &functions->top);
}

static void free_arcs(pk_table *arcs)
{
    vec_free(&arcs->columns);
    vec_free(&arcs->rows);
}

static pk_error *lay_out_blocks(struct query *query)
{
    const pk_options *options = query->options;
    pk_options flat_options = options_unfiltered(options);
    AUTO(query_free) struct query functions = {0};
    TRY(fetch_functions(query, &functions, &flat_options));
    /* The blocks take the place of the arcs in the same table, which keeps its heading, its inputs and its gate. */
    pk_table *out = query->table;
    AUTO(free_arcs) pk_table arcs = {.columns = out->columns, .rows = out->rows};
    out->columns.at = NULL;
    out->columns.len = out->columns.cap = 0;
    out->rows = (row_vec){0};
    for (size_t i = 0; i < COUNT_OF(block_columns); i++)
        table_add_column(out, block_columns[i]);
    TRY(table_check(out));
    TRY(show_columns(out, query_is_of_stacks(query) ? "role cost share name" : NULL, NULL));
    bool brief = options->width && !options->all;
    size_t count = functions.table->rows.len, top = options->top != NOT_GIVEN ? (size_t)options->top
                                                    : brief                   ? SCREEN_FUNCTIONS
                                                                              : count;
    struct blocks blocks = {.arcs = &arcs,
                            .functions = functions.table,
                            .out = out,
                            .most_arcs = brief ? SCREEN_ARCS * (count == 1 ? 2U : 1U) : SIZE_MAX};
    TRY(link_arcs(query, &arcs, "callee_id", &blocks.callers));
    TRY(link_arcs(query, &arcs, "caller_id", &blocks.callees));
    for (size_t i = 0; i < top && i < count; i++)
        add_block(&blocks, functions.table->rows.at[i]);
    if (has_name_filter(options))
        text_printf(&query->table->heading, "; %s of %s functions match%s", count_text((int64_t)count).at,
                    count_text((int64_t)functions.all_rows).at, count == 1 ? "es" : "");
    if (top < count)
        text_printf(&query->table->footer, "%s more functions (--all, or --match to pick some)\n",
                    count_text((int64_t)(count - top)).at);
    return NULL;
}

static pk_error *lay_out(struct query *query)
{
    show_bounds(query->table);
    if (query->grouping->key || query->options->where || query->options->sort) { /* these speak of arcs */
        screen_columns(query->table, query->grouping->screen, query->top);
        screen_rows(query->table, query->top);
    } else {
        TRY(lay_out_blocks(query));
    }
    if (query->grouping->key)
        explain_line_estimates(query, "inclusive");
    else
        explain_estimates(query, query->table);
    return NULL;
}

const struct view calls_view = {
    .name = "calls",
    .summary = "each function with its callers and callees",
    .examples = "calls callgrind.out --match parse\n"
                "calls perf.data --by line --name main\n"
                "calls gmon.out program --csv",
    .options = PROFILE_OPTIONS,
    .part = PART_FUNCTIONS,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .head = head_profile,
    .if_empty = "the profile records no calls; record with perf record -g, compile every file with -pg, give gprof's "
                "call graph too, or use Callgrind in place of Cachegrind (profkit flat shows what is there)",
    .comparison = {.if_unpaired = INLINING_ADVICE, .names_value = true, .samples = query_samples},
    .has_events = true,
    .screen_needs = "estimated caller_id callee_id at_most at_most_percent",
    .lay_out = lay_out,
};
