/* The lines that `annotate` can show. Several functions may share a line, as the instances of a template do, and its
 * figures are those of the functions that the options pick. So the rows are made here, and not from a derived table. */
#include "families/functions/functions.h"
#include "families/functions/solve_lines.h"
#include "families/functions/sources.h"
#include "query/name_filter.h"
#include "table/figures.h"
#include "table/names.h"

enum { LISTED_CALLEES = 3 };

/* Names that pick nothing are left to the step that filters rows, which says so. */
static pk_error *pick_functions(struct solved *solved, const pk_options *options, bool **picked)
{
    AUTO(name_filter_free) struct name_filter filter = {0};
    bool any = false;
    TRY(name_filter_start(&filter, options));
    TRY_ALLOC(*picked = arena_array(&solved->arena, solved->graph.nodes.len, bool));
    for (uint32_t node = 0; node < solved->graph.nodes.len; node++) {
        (*picked)[node] = solved_shows(solved, node) && name_filter_picks(&filter, solved_name(solved, node));
        any |= (*picked)[node];
    }
    for (uint32_t node = 0; !any && node < solved->graph.nodes.len; node++)
        (*picked)[node] = true;
    return NULL;
}

static bool ends_with_path(struct span path, struct span end)
{
    if (path.len < end.len || memcmp(span_end(path) - end.len, end.at, end.len) != 0)
        return false;
    return path.len == end.len || span_starts(end, "/") || path.at[path.len - end.len - 1] == '/';
}

/* The profile's path may be longer than the one that was typed, or shorter. */
static bool is_wanted_file(const pk_options *options, struct span path)
{
    for (struct span rest = span_of(options->files ? options->files : ""); rest.len;) {
        struct span typed = span_until(&rest, '\n');
        while (span_take(&typed, "./") || span_take(&typed, "../"))
            ;
        if (ends_with_path(path, typed) || ends_with_path(typed, path))
            return true;
    }
    return !options->files;
}

static pk_error *error_no_such_file(const struct query *query, const struct line_costs *costs)
{
    AUTO(text_free) struct text choices = {0};
    AUTO(text_free) struct text message = {0};
    struct span rest = span_of(query->options->files), typed = span_until(&rest, '\n');
    for (size_t id = 1; id < costs->lines.len; id++)
        if (costs->lines.at[id].file != costs->lines.at[id - 1].file)
            name_add_choices(&choices, facts_text(query->facts, costs->lines.at[id].file));
    facts_name_inputs(query->facts, CONTENT_PROFILE, &message);
    text_printf(&message, ": no line of %.*s has a cost", SPAN_SHOWN(typed));
    name_suggest(&message, span_base_name(typed), &choices);
    const char *text = text_string(&message);
    TRY_ALLOC(!message.failed && !choices.failed);
    return errorf(PK_ERROR_INPUT, "%s (profkit flat --by file lists the files)", text);
}

static int by_line_and_falling_cost(const void *a, const void *b)
{
    const struct line_call *left = a, *right = b;
    if (left->line != right->line)
        return ORDER(left->line, right->line);
    return left->cost != right->cost ? ORDER(right->cost, left->cost) : ORDER(left->callee, right->callee);
}

/* The source line is right above, so a method's class is enough to tell it by. */
static void add_callee(struct text *text, struct span name)
{
    AUTO(text_free) struct text brief = {0};
    name_brief(&brief, name);
    struct span whole = text_span(&brief);
    const char *last = span_find_last(whole, "::");
    const char *before = last ? span_find_last(span_between(whole.at, last), "::") : NULL;
    text_add(text, before ? span_between(before + strlen("::"), span_end(whole)) : whole);
    text->failed |= brief.failed;
}

/* "61.2% parse, 3.0% emit, 2 more" */
static struct cell describe_calls(const struct query *query, const struct solved *solved, const struct line_call *calls,
                                  size_t count)
{
    AUTO(text_free) struct text text = {0};
    for (size_t i = 0; i < count && i < LISTED_CALLEES; i++) {
        text_separate(&text, ", ");
        text_put(&text, calls[i].flags ? "~" : "");
        figure_percent(&text, cell_number(percent_cell(query, calls[i].cost)));
        text_char(&text, ' ');
        if (query->options->full_names)
            text_add(&text, solved_name(solved, calls[i].callee));
        else
            add_callee(&text, solved_name(solved, calls[i].callee));
    }
    if (count > LISTED_CALLEES) {
        text_put(&text, ", ");
        figure_counted(&text, (int64_t)(count - LISTED_CALLEES), "more", "more");
    }
    query->table->arena.failed |= text.failed;
    return table_text(query->table, text_span(&text));
}

static void add_row(const struct query *query, const struct solved *solved, const struct line_cost *line,
                    const struct line_call *calls, size_t count)
{
    pk_table *table = query->table;
    struct row *row = table_new_row(table, &table->rows, ROW_DATA);
    bool with_calls = query->options->files || has_name_filter(query->options);
    table_set(table, row, "file", text_cell(query, line->file));
    table_set(table, row, "line", cell_integer(line->line));
    table_set(table, row, "self", cell_in_units(line->self, query->basis));
    table_set(table, row, "self_percent", percent_cell(query, line->self));
    table_set(table, row, "callees", cell_in_units(line->callees, query->basis));
    table_set(table, row, "callees_percent", percent_cell(query, line->callees));
    table_set(table, row, "estimated", cell_integer(line->flags != 0));
    table_set(table, row, "unit", text_cell(query, query->basis.unit));
    table_set(table, row, "name", cell_text(solved_name(solved, line->node)));
    table_set(table, row, "id", cell_integer(solved->graph.nodes.at[line->node].item));
    table_set(
        table, row, "rank",
        cell_in_units(amount_capped_sum(line->self, with_calls ? amount_or_zero(line->callees) : 0), query->basis));
    if (count)
        table_set(table, row, "callee", cell_text(solved_name(solved, calls->callee)));
    if (count && table_find(table, span_of("called")) != NO_COLUMN)
        table_set(table, row, "called", describe_calls(query, solved, calls, count));
}

/* Says where the cost is that the rows cannot show, if it is much. */
static void explain_cost_without_line(const struct query *query, int64_t cost, const char *where)
{
    double percent = cell_number(percent_cell(query, cost));
    if (percent >= 5 && query->table->rows.len && !query->options->files)
        text_printf(&query->table->footer, "%.0f%% %s\n", percent, where);
}

/* Lines are told apart by file and line alone here, so [hidden] shares the blank one. */
static int64_t hidden_cost(const struct solved *solved, const bool *picked)
{
    for (uint32_t node = 0; node < solved->graph.nodes.len; node++)
        if (!solved->graph.nodes.at[node].item && picked[node])
            return solved->graph.nodes.at[node].self;
    return 0;
}

pk_error *annotate_fill(struct query *query)
{
    AUTO(solved_free) struct solved solved = {0};
    AUTO(line_costs_free) struct line_costs costs = {0};
    bool *picked = NULL;
    int64_t without_line = 0;
    bool has_lines = false;
    TRY(source_check_directories(query->options));
    TRY(solve_again(query->facts, query->options, FOR_LINES, &solved));
    TRY(pick_functions(&solved, query->options, &picked));
    TRY(solve_source_lines(&solved, picked, &costs));
    if (costs.calls.len)
        array_sort(costs.calls.at + 1, costs.calls.len - 1, sizeof *costs.calls.at, by_line_and_falling_cost);
    for (size_t id = 1, first = 1, end = 1; id < costs.lines.len; id++, first = end) {
        const struct line_cost *line = &costs.lines.at[id];
        while (end < costs.calls.len && costs.calls.at[end].line == id)
            end++;
        has_lines |= line->file && line->line;
        if (!line->file || !line->line)
            without_line = amount_capped_sum(without_line, line->self);
        else if (line_has_cost(line) && is_wanted_file(query->options, facts_text(query->facts, line->file)))
            add_row(query, &solved, line, end > first ? &costs.calls.at[first] : NULL, end - first);
    }
    int64_t hidden = hidden_cost(&solved, picked);
    explain_cost_without_line(
        query, amount_capped_sum(without_line, -hidden),
        "has no source line, for want of debug information; --hide-object charges it to the lines that call it");
    explain_cost_without_line(query, hidden, "is in hidden code that nothing shown calls");
    TRY(table_check(query->table));
    return query->options->files && has_lines && !query->table->rows.len ? error_no_such_file(query, &costs) : NULL;
}
