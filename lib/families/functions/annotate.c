/* Source text with the cost of each line. The filters and --top pick lines that have a cost; their neighbours and the
 * text are added after that. */
#include "families/functions/functions.h"
#include "families/functions/sources.h"
#include "io/lines.h"
#include "query/refine.h"
#include "query/screen.h"
#include "table/figures.h"

/* clang-format off */
static const struct column columns[] = {
    {.name = "file", .unit = UNIT_TEXT, .flags = COLUMN_MOVABLE, .help = "the source file, as the profile names it"},
    {.name = "line", .unit = UNIT_ID, .help = "the line's number"},
    {.name = "self", .unit = UNIT_COST, .help = "the cost of its own code; empty for a line that is only context"},
    {.name = "self_percent", .unit = UNIT_PERCENT, .label = "self%", .flags = COLUMN_BAR,
     .help = "self as a share of the total"},
    {.name = "unit", .unit = UNIT_TEXT, .help = "what the costs count"},
    {.name = "name", .unit = UNIT_TEXT, .flags = COLUMN_NAME, .help = "the function that spends most on the line"},
    {.name = "text", .unit = UNIT_TEXT, .label = "source", .flags = COLUMN_VERBATIM,
     .help = "the line itself, if the file was found"},
    {.name = "callees", .unit = UNIT_COST, .flags = COLUMN_ESTIMATE, .help = "the cost of the calls that it makes"},
    {.name = "callees_percent", .unit = UNIT_PERCENT, .label = "callees%", .flags = COLUMN_ESTIMATE,
     .help = "callees as a share of the total"},
    {.name = "callee", .unit = UNIT_TEXT, .help = "the costliest function that it calls"},
    {.name = "estimated", .unit = UNIT_ID,
     .help = "1 if callees is an estimate or an upper bound, or hidden cost is on this line by a guess"},
    {.name = "id", .unit = UNIT_ID, .help = "the id in flat of the function that spends most on the line"},
    {.name = "file_cost", .unit = UNIT_COST, .flags = COLUMN_PRIVATE},
    {.name = "file_rank", .unit = UNIT_COST, .flags = COLUMN_PRIVATE},
    {.name = "rank", .unit = UNIT_COST, .flags = COLUMN_PRIVATE},
    {.name = "called", .unit = UNIT_TEXT, .flags = COLUMN_PRIVATE},
};

static const struct grouping groupings[] = {
    {.shown = "file line self self_percent unit name text",
     .extra = "callees callees_percent callee estimated id file_cost file_rank rank called",
     .screen = "self self_percent callees line text",
     .sort = "rank,callees,file,line:asc", .rule = {.name = "file line", .value = "self", .skips_zero = true}},
};
/* clang-format on */

enum { SCREEN_LINES = 10, LONGEST_SHOWN = 1000 };

struct annotator {
    struct query *query;
    row_vec hot; /* every line with a cost, by file and line; those that were picked are ROW_STRONG */
    row_vec rows;
    size_t file, line; /* columns */
    int64_t recorded;  /* when the profile was written, or UNKNOWN */
};

static int64_t line_of(const struct annotator *annotator, size_t at)
{
    return annotator->hot.at[at]->cells[annotator->line].integer;
}

static void add_text(struct annotator *annotator, struct row *row, struct span line)
{
    AUTO(text_free) struct text text = {0};
    pk_table *table = annotator->query->table;
    line = span_trim_end((struct span){.at = line.at, .len = line.len < LONGEST_SHOWN ? line.len : LONGEST_SHOWN});
    for (size_t i = 0; i < line.len; i++)
        if (line.at[i] == '\t' && annotator->query->options->screen)
            text_spaces(&text, 4 - text.len % 4);
        else
            text_char(&text, line.at[i]);
    table->arena.failed |= text.failed;
    table_set(table, row, "text", table_text(table, text_span(&text)));
}

/* `*next` is the first of the file's lines with a cost that has not been passed; `*picked`, the first picked one
 * whose context has not. */
static void take_line(struct annotator *annotator, int64_t number, struct span text, size_t *next, size_t *picked,
                      size_t end)
{
    pk_table *table = annotator->query->table;
    int64_t context = annotator->query->options->context;
    const struct row *sample = annotator->hot.at[end - 1];
    while (*picked < end &&
           (annotator->hot.at[*picked]->role != ROW_STRONG || line_of(annotator, *picked) + context < number))
        ++*picked;
    struct row *row = *next < end && line_of(annotator, *next) == number ? annotator->hot.at[(*next)++] : NULL;
    if (*picked == end || number < line_of(annotator, *picked) - context)
        return;
    if (!row && (row = table_new_row(table, NULL, ROW_DATA))) {
        row->cells[annotator->file] = sample->cells[annotator->file];
        row->cells[annotator->line] = cell_integer(number);
        table_set(table, row, "file_cost", table_get(table, sample, "file_cost"));
        table_set(table, row, "file_rank", table_get(table, sample, "file_rank"));
    }
    add_text(annotator, row, text);
    table_keep_row(table, &annotator->rows, row);
}

static pk_error *read_source(struct annotator *annotator, const char *path, size_t *next, size_t end)
{
    AUTO(source_close) struct source *source = NULL;
    TRY(source_open_path(path, annotator->query->options, &source));
    AUTO(lines_free) struct lines lines = {.source = source};
    size_t picked = *next;
    for (struct span block = {.at = "", .len = 1}; block.len && picked < end;) {
        TRY(lines_block(&lines, &block));
        for (struct span rest = block; rest.len && picked < end;) {
            struct span line = lines_take(&lines, &rest);
            take_line(annotator, (int64_t)lines.number, line, next, &picked, end);
        }
    }
    if (picked < end && *next < end)
        note(annotator->query->options,
             "%s is shorter than the profile says, so it has changed since, or is another "
             "file of that name; point --source-dir at the sources that were built",
             path);
    return NULL;
}

static pk_error *check_age(const struct annotator *annotator, const char *path)
{
    const pk_options *options = annotator->query->options;
    pk_table *table = annotator->query->table;
    if (!source_is_newer(path, annotator->recorded))
        return NULL;
    AUTO(text_free) struct text shown = {0};
    text_printable(&shown, span_of(path));
    struct cell warning = table_printf(table,
                                       "%s is newer than the profile, so its costs may be on the wrong lines; record "
                                       "again, or point --source-dir at the sources that were built",
                                       text_string(&shown));
    TRY_ALLOC(!shown.failed && !table->arena.failed && vec_push(&table->warnings, warning.text));
    if (options->strict)
        return errorf(PK_ERROR_INPUT, "%s (an error under --strict)", warning.text);
    if (options->on_message)
        options->on_message(options->message_context, PK_WARNING, warning.text);
    return NULL;
}

static pk_error *annotate_file(struct annotator *annotator, size_t first, size_t end)
{
    AUTO(text_free) struct text path = {0};
    const struct facts *facts = annotator->query->facts;
    source_find(annotator->query->options, cell_span(annotator->hot.at[first]->cells[annotator->file]),
                facts_text(facts, facts_first_input(facts, CONTENT_PROFILE)->path), &path);
    TRY_ALLOC(!path.failed);
    if (path.len)
        TRY(check_age(annotator, text_string(&path)));
    pk_error *error = path.len ? read_source(annotator, text_string(&path), &first, end) : NULL;
    if (error && pk_error_code(error) != PK_ERROR_INPUT)
        return error;
    if (error)
        note(annotator->query->options, "%s", pk_error_message(error));
    pk_error_free(error);
    for (; first < end; first++)
        if (annotator->hot.at[first]->role == ROW_STRONG)
            table_keep_row(annotator->query->table, &annotator->rows, annotator->hot.at[first]);
    return NULL;
}

static size_t end_of_file(const row_vec *rows, size_t first, size_t column)
{
    size_t end = first;
    while (end < rows->len && rows->at[end]->cells[column].text == rows->at[first]->cells[column].text)
        end++;
    return end;
}

static pk_error *annotate_files(struct annotator *annotator)
{
    pk_table *table = annotator->query->table;
    for (size_t first = 0, end; first < annotator->hot.len; first = end) {
        struct cell cost = {0}, rank = {0};
        bool picked = false;
        end = end_of_file(&annotator->hot, first, annotator->file);
        for (size_t i = first; i < end; i++) {
            cost = cell_sum(cost, table_get(table, annotator->hot.at[i], "self"));
            rank = cell_sum(rank, table_get(table, annotator->hot.at[i], "rank"));
            picked |= annotator->hot.at[i]->role == ROW_STRONG;
        }
        for (size_t i = first; i < end; i++) {
            table_set(table, annotator->hot.at[i], "file_cost", cost);
            table_set(table, annotator->hot.at[i], "file_rank", rank);
        }
        if (picked)
            TRY(annotate_file(annotator, first, end));
    }
    return NULL;
}

static pk_error *finish(struct query *query)
{
    pk_table *table = query->table;
    const pk_options *options = query->options;
    size_t count = table->rows.len;
    if (options->top == NOT_GIVEN && query->top < count && query->top > SCREEN_LINES)
        query->top = SCREEN_LINES;
    for (size_t i = 0; i < query->top; i++)
        table->rows.at[i]->role = ROW_STRONG;
    if (query->top < count) {
        figure_counted(&table->footer, (int64_t)(count - query->top), "more line has", "more lines have");
        text_put(&table->footer, " a cost (--all, or --top N)\n");
    }
    TRY(sort_rows(table, 0, "file,line:asc", NULL));
    struct annotator annotator = {.query = query,
                                  .hot = table->rows,
                                  .recorded = profile_written(query->facts),
                                  .file = table_find(table, span_of("file")),
                                  .line = table_find(table, span_of("line"))};
    pk_error *error = annotate_files(&annotator);
    table_replace_rows(table, &annotator.rows);
    query->top = table->rows.len;
    note_line_estimates(query);
    return error ? error : sort_rows(table, 0, options->sort ? options->sort : "file_rank,file,line:asc", NULL);
}

static struct cell file_title(struct query *query, const struct row *row, bool found)
{
    AUTO(text_free) struct text cost = {0};
    pk_table *table = query->table;
    double own = cell_number(table_get(table, row, "file_cost"));
    figure_cost(&cost, own, table->unit);
    text_put(&cost, ", ");
    figure_percent(&cost, query_whole(query) > 0 ? 100 * own / query_whole(query) : 0);
    const char *shown = text_string(&cost);
    table->arena.failed |= cost.failed;
    return table_printf(table, "%s: %s%s", table_get(table, row, "file").text, shown,
                        found ? "" : "; not found (--source-dir)");
}

/* Most lines call nothing or only call, and columns of zeros would hide the figures. */
static void blank_zeros(const pk_table *table, struct row *row)
{
    if (cell_number(table_get(table, row, "callees")) == 0) {
        table_set(table, row, "callees", (struct cell){0});
    } else if (cell_number(table_get(table, row, "self")) == 0) {
        table_set(table, row, "self", (struct cell){0});
        table_set(table, row, "self_percent", (struct cell){0});
    }
}

static void lay_out_line(struct query *query, struct row *row, row_vec *rows)
{
    pk_table *table = query->table;
    bool found = table_get(table, row, "text").type == PK_TEXT;
    double calls = cell_number(table_get(table, row, "callees_percent"));
    if (!found)
        table_set(table, row, "text", table_printf(table, "in %s", cell_span(table_get(table, row, "name")).at));
    row->role = found && cell_number(table_get(table, row, "self_percent")) >= 1 ? ROW_STRONG : ROW_DATA;
    row->estimated = cell_number(table_get(table, row, "estimated")) != 0;
    table_keep_row(table, rows, row);
    if (calls >= (query->options->all ? 0 : 0.1) && table_get(table, row, "called").type == PK_TEXT)
        screen_row(table, rows, ROW_DETAIL, table_printf(table, "  → %s", table_get(table, row, "called").text));
}

static pk_error *lay_out(struct query *query)
{
    pk_table *table = query->table;
    size_t file = table_find(table, span_of("file"));
    row_vec rows = {0};
    FOR_ROWS (row, table)
        blank_zeros(table, row);
    screen_columns(table, query->grouping->screen, table->rows.len);
    for (size_t i = 0; i < table->rows.len; i++) {
        struct row *row = table->rows.at[i];
        const struct row *above = i ? table->rows.at[i - 1] : NULL;
        bool found = table_get(table, row, "text").type == PK_TEXT;
        if (!above || above->cells[file].text != row->cells[file].text)
            screen_row(table, &rows, ROW_SECTION, file_title(query, row, found));
        else if (found && table_get(table, above, "line").integer + 1 != table_get(table, row, "line").integer)
            screen_row(table, &rows, ROW_DETAIL, cell_text(span_of("...")));
        lay_out_line(query, row, &rows);
    }
    table_replace_rows(table, &rows);
    explain_line_estimates(query, "callees");
    return NULL;
}

const struct view annotate_view = {
    .name = "annotate",
    .summary = "source text with the cost of each line and of its calls",
    .examples = "annotate callgrind.out --top 5\n"
                "annotate callgrind.out parser.cpp --hide-file '^/usr/'\n"
                "annotate perf.data --source-dir src --name parse",
    .options = PROFILE_OPTIONS " source-dir context file",
    .part = PART_FUNCTIONS,
    COLUMNS(columns),
    GROUPINGS(groupings),
    .fill = annotate_fill,
    .head = head_profile,
    .if_empty = "the profile has no cost by source line; build with -g (and for a binary's lines, profkit with libdw "
                "or libdwarf)",
    .requires = {.details = DETAIL_LINES},
    .comparison = {.if_unpaired = INLINING_ADVICE, .names_value = true, .samples = query_samples},
    .has_events = true,
    .always = "file line self file_cost file_rank rank estimated",
    .screen_needs = "callees_percent called",
    .finish = finish,
    .lay_out = lay_out,
};
