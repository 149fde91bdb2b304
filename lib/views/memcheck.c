/* A row for each of Memcheck's records, or for each function, kind or process. */
#include "table/figures.h"
#include "table/names.h"
#include "views/screen.h"
#include "views/view.h"

/* clang-format off */
static const struct column columns[] = {
    {"kind", "r.kind", UNIT_TEXT, .help = "as the XML spells it"},
    {"message", "r.message", UNIT_TEXT, .flags = COLUMN_VERBATIM, .help = "the record's headline"},
    {"function", "r.function", UNIT_TEXT, .flags = COLUMN_NAME, .help = "the first frame in the user's code"},
    {"file", "r.file", UNIT_TEXT, .help = "its source file"},
    {"line", "r.line", UNIT_ID, .help = "its line"},
    {"occurrences", "r.occurrences", UNIT_COUNT, "times", .help = "times it happened; a text log says so only under -s"},
    {"bytes", "r.bytes", UNIT_BYTES, .flags = COLUMN_ADDS, .help = "a leak's direct bytes"},
    {"blocks", "r.blocks", UNIT_COUNT, .flags = COLUMN_ADDS, .help = "a leak's blocks"},
    {"pid", "r.pid", UNIT_ID, .help = "the process"},
    {"records", "r.records", UNIT_COUNT, .flags = COLUMN_ADDS, .help = "printed records that the row stands for"},
    {"object", "r.object", UNIT_TEXT, .help = "the frame's executable or library, where it has no file"},
    {"stack", "r.stack", UNIT_TEXT, .help = "the main stack on one line, innermost first"},
    {"stacks", "r.stacks", UNIT_TEXT, .flags = COLUMN_VERBATIM, .help = "every stack and note, as Valgrind prints them"},
    {"errors", "r.errors", UNIT_COUNT, .help = "under --by process, as are the rest: errors, with their repeats"},
    {"contexts", "r.contexts", UNIT_COUNT, .help = "distinct errors"},
    {"in_use", "r.in_use", UNIT_BYTES, "in use", .help = "bytes in use at exit"},
    {"allocs", "r.allocs", UNIT_COUNT, .help = "allocations"},
    {"frees", "r.frees", UNIT_COUNT, .help = "frees"},
    {"allocated", "r.allocated", UNIT_BYTES, .help = "bytes allocated in all"},
    {"definite", "r.definite", UNIT_BYTES, .help = "bytes definitely lost"},
    {"indirect", "r.indirect", UNIT_BYTES, .help = "bytes indirectly lost"},
    {"possible", "r.possible", UNIT_BYTES, .help = "bytes possibly lost"},
    {"reachable", "r.reachable", UNIT_BYTES, .help = "bytes still reachable"},
    {"command", "r.command", UNIT_TEXT, .flags = COLUMN_NAME | COLUMN_VERBATIM, .help = "its command line"},
    {"rank", "r.rank", UNIT_ID, .flags = COLUMN_PRIVATE},
    {"amount", "coalesce(r.bytes, r.occurrences, r.records)", UNIT_COUNT, .flags = COLUMN_PRIVATE},
    {"name", "r.kind", UNIT_TEXT, .flags = COLUMN_PRIVATE | COLUMN_NAME},
    {"where", NULL, UNIT_TEXT, .flags = COLUMN_PRIVATE},
};

/* A sum of occurrences is known only if each record's is. */
#define GROUPED_BY(key)                                                                                                \
    "(SELECT run, min(id) id, " key ", min(rank) rank, sum(records) records, sum(bytes) bytes, sum(blocks) blocks, "   \
    "CASE WHEN NOT max(records AND occurrences IS NULL) THEN sum(occurrences) END occurrences FROM record "            \
    "GROUP BY run, " key ") r"

#define WORST_FIRST "rank:asc,bytes,occurrences"

static const struct grouping groupings[] = {
    {NULL, "record r", .shown = "kind message function file line occurrences bytes blocks pid",
     .extra = "records object stack stacks rank amount where", .screen = "occurrences bytes blocks kind where",
     .sort = WORST_FIRST, .diff_name = "kind function file", .diff_value = "amount", .sql_view = "memcheck"},
    {"function", GROUPED_BY("function, file"), .shown = "function file records occurrences bytes blocks",
     .extra = "rank amount", .screen = "records occurrences bytes blocks file function",
     .sort = WORST_FIRST ",function", .diff_name = "function file", .diff_value = "amount"},
    {"kind", GROUPED_BY("kind"), .shown = "kind records occurrences bytes blocks", .extra = "rank amount name",
     .screen = "records occurrences bytes blocks kind", .sort = WORST_FIRST ",kind",
     .diff_name = "kind", .diff_value = "amount"},
    {"process", "process r",
     .shown = "pid errors contexts in_use allocs frees allocated definite indirect possible reachable",
     .extra = "command", .screen = "pid errors definite indirect possible reachable allocs frees command",
     .sort = "errors,definite", .diff_name = "command", .diff_value = "contexts", .sql_view = "processes"},
};
/* clang-format on */

static const char *const leaks[][2] = {{"Leak_DefinitelyLost", "definitely lost"},
                                       {"Leak_IndirectlyLost", "indirectly lost"},
                                       {"Leak_PossiblyLost", "possibly lost"},
                                       {"Leak_StillReachable", "still reachable"}};

static unsigned column_parts(struct span column)
{
    return span_among(column, "stack stacks") ? PART_STACK_TEXT : 0U;
}

/* What the heading and the notes need, which one pass over the records gives. Ranks 3 to 6 are those of `leaks`. */
enum {
    ERRORS,
    LEAKS,
    LEAK_ROWS,
    UNPLACED,
    UNCOUNTED,
    FORKED,
    ONLY_FUNCTION,
    LEAKED,
    FIGURES = LEAKED + COUNT_OF(leaks)
};

static pk_error *sum_up(const struct query *query, int64_t figures[FIGURES])
{
#define OF_LEAKS " FILTER (WHERE leak AND records)"
    AUTO(db_finalize) sqlite3_stmt *row = NULL;
    pk_error *error = db_prepare(
        query->profile->db, &row,
        "SELECT sum(records) FILTER (WHERE NOT leak), sum(records)" OF_LEAKS ", sum(leak), "
        "sum(bytes) FILTER (WHERE NOT records AND rank IN (3, 5)), count(*) FILTER (WHERE occurrences IS NULL AND "
        "records), "
        "min(pid)" OF_LEAKS " < max(pid)" OF_LEAKS ", "
        "CASE min(function)" OF_LEAKS " WHEN max(function)" OF_LEAKS " THEN min(function)" OF_LEAKS " END, "
        "sum(bytes) FILTER (WHERE rank = 3), sum(bytes) FILTER (WHERE rank = 4), sum(bytes) FILTER (WHERE rank = 5), "
        "sum(bytes) FILTER (WHERE rank = 6) FROM record");
    if (db_next(row, &error))
        for (int i = 0; i < FIGURES; i++)
            figures[i] = amount_or_zero(db_amount(row, i));
    return error;
}

/* One leak that is reported for each kind or process is no sign of a wrapper. */
static pk_error *suggest_hiding(const struct query *query, text_id function)
{
    struct span name = name_stem(facts_text(query->facts, function));
    int64_t most;
    TRY(db_value(query->profile->db, &most,
                 "SELECT count(*) FROM record WHERE leak AND records GROUP BY kind, pid ORDER BY 1 DESC"));
    if (most > 1 && !span_among(name, "main ???"))
        note(query->options,
             "every leak is placed in %.*s; if that wraps the allocator, --hide '^%.*s' shows its callers",
             SPAN_SHOWN(name), SPAN_SHOWN(name));
    return NULL;
}

static pk_error *advise(const struct query *query, const int64_t figures[FIGURES])
{
    const pk_options *options = query->options;
    if (figures[ONLY_FUNCTION])
        TRY(suggest_hiding(query, (text_id)figures[ONLY_FUNCTION]));
    if (figures[UNPLACED])
        note(options, "some leaks are only in the summary; run with --leak-check=full to see where they come from");
    if (figures[FORKED] && query->table->inputs.len == 1)
        note(options, "a forked child reports the blocks that it inherited, so a sum can count one more than once; see "
                      "--by process");
    /* Here an unknown cell is no good news: the error did happen. */
    if (figures[UNCOUNTED] && options->fail_if && span_find(span_of(options->fail_if), "occurrences"))
        return errorf(PK_ERROR_INPUT, "the gate cannot be decided: the log does not say how often each error happened; "
                                      "run Valgrind with -s, or gate on records");
    return NULL;
}

static void add_findings(struct text *heading, const int64_t figures[FIGURES])
{
    const char *separator = ": ";
    if (figures[ERRORS])
        figure_counted(heading, figures[ERRORS], "memory error, ", "memory errors, ");
    else
        text_put(heading, "no memory errors, ");
    if (figures[LEAKS])
        figure_counted(heading, figures[LEAKS], "leak", "leaks");
    else
        text_put(heading, figures[LEAK_ROWS] ? "in the leak summary" : "no leaks reported");
    for (size_t i = 0; i < COUNT_OF(leaks); i++)
        if (figures[LEAKED + i]) {
            text_put(heading, separator);
            figure_cost(heading, (double)figures[LEAKED + i], "bytes");
            text_printf(heading, " %s", leaks[i][1]);
            separator = ", ";
        }
}

static pk_error *head(struct query *query)
{
    struct span command = facts_text(query->facts, facts_first_input(query->facts, FAMILY_MEMCHECK)->subject);
    struct text *heading = query_heading(query);
    int64_t figures[FIGURES] = {0}, allocs, frees;
    TRY(sum_up(query, figures));
    TRY(db_value(query->profile->db, &allocs, "SELECT sum(allocs) FROM process"));
    TRY(db_value(query->profile->db, &frees, "SELECT sum(frees) FROM process"));
    if (command.len && query->table->inputs.len == 1)
        text_printf(heading, "%.60s, ", command.at);
    add_findings(heading, figures);
    if (allocs != UNKNOWN && frees != UNKNOWN) {
        text_put(&query->table->footer, "heap: ");
        figure_counted(&query->table->footer, allocs, "allocation, ", "allocations, ");
        figure_counted(&query->table->footer, frees, "free\n", "frees\n");
    }
    return advise(query, figures);
}

static struct cell place_of(pk_table *table, struct row *row)
{
    struct cell function = table_get(table, row, "function"), file = table_get(table, row, "file"),
                object = table_get(table, row, "object");
    if (file.type == PK_TEXT)
        row->prefix =
            table_printf(table, "%s:%lld  ", file.text, (long long)table_get(table, row, "line").integer).text;
    else if (object.type == PK_TEXT)
        row->prefix = table_printf(table, "%s  ", span_base_name(cell_span(object)).at).text;
    return function.type == PK_TEXT ? function : table_get(table, row, "message");
}

/* Each stack on one line, under the caption that it belongs to. */
static void add_stacks(pk_table *table, row_vec *rows, const struct row *row)
{
    AUTO(text_free) struct text line = {0};
    for (struct span rest = cell_span(table_get(table, row, "stacks")); rest.len;) {
        struct span text = span_until(&rest, '\n');
        if (!span_take(&text, "  at ") && !span_take(&text, "  by ")) {
            screen_row(table, rows, ROW_DETAIL, table_text(table, text));
            continue;
        }
        const char *place = span_ends(text, ")") ? span_find_last(text, " (") : NULL;
        struct span where = span_between(place ? place : span_end(text), span_end(text));
        int64_t number;
        text_put(&line, line.len ? " < " : "");
        name_brief(&line, span_between(text.at, where.at));
        if (span_take_end(&where, ")") && span_take_last_number(&where, &number) && span_ends(where, ":") &&
            !span_find(where, "vg_replace"))
            text_printf(&line, ":%lld", (long long)number);
        if (span_starts(rest, "  by "))
            continue;
        struct row *detail = screen_row(table, rows, ROW_DETAIL, table_text(table, text_span(&line)));
        if (detail)
            detail->prefix = "  ";
        line.len = 0;
    }
    table->arena.failed |= line.failed;
}

static pk_error *lay_out(struct query *query)
{
    enum { SCREEN_RECORDS = 12 };
    pk_table *table = query->table;
    row_vec rows = {0};
    if (query->grouping->key) {
        screen_rows(table, query->top);
        return NULL;
    }
    size_t top = query->top, pids = 0;
    if (query->options->width && !query->options->all && query->options->top == NOT_GIVEN && top > SCREEN_RECORDS + 3)
        top = SCREEN_RECORDS;
    for (size_t i = 0; i < top; i++) {
        struct row *row = table->rows.at[i];
        pids += table_get(table, row, "pid").integer != table_get(table, table->rows.at[0], "pid").integer;
        table_set(table, row, "where", place_of(table, row));
        for (size_t leak = 0; leak < COUNT_OF(leaks); leak++)
            if (span_is(cell_span(table_get(table, row, "kind")), leaks[leak][0])) {
                table_set(table, row, "kind", cell_text(span_of(leaks[leak][1])));
                table_set(table, row, "occurrences", (struct cell){0});
            }
    }
    screen_columns(table, pids ? "occurrences bytes blocks pid kind where" : query->grouping->screen, top);
    for (size_t i = 0; i < top; i++) {
        table_keep_row(table, &rows, table->rows.at[i]);
        if (table_get(table, table->rows.at[i], "bytes").type == PK_UNKNOWN)
            screen_row(table, &rows, ROW_DETAIL, table_get(table, table->rows.at[i], "message"));
        add_stacks(table, &rows, table->rows.at[i]);
    }
    screen_rest(table, &rows, top, table->rows.len, true);
    table_replace_rows(table, &rows);
    return NULL;
}

const struct view memcheck_view = {"memcheck",
                                   PART_RECORDS,
                                   ALL_OF(columns),
                                   ALL_OF(groupings),
                                   head,
                                   .screen_needs = "message file line object pid stacks",
                                   .may_be_empty = true,
                                   .column_parts = column_parts,
                                   .lay_out = lay_out};
