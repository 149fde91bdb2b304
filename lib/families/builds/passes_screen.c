/* The heading of passes, and its layout: a section for each report. */
#include "families/builds/passes.h"
#include "query/screen.h"
#include "table/figures.h"

enum { SCREEN_ROWS_OF_FIRST = 25, SCREEN_ROWS_OF_OTHERS = 3 };

/* "1.34 s wall", and for a trace with threads ", 4.81 s over its threads". */
static void add_total(struct text *text, const struct time_metric *metric, double total, double in_threads)
{
    figure_amount(text, total, "seconds");
    text_printf(text, " %s", metric->label);
    if (in_threads > 0) {
        text_put(text, ", ");
        figure_amount(text, in_threads, "seconds");
        text_put(text, " over its threads");
    }
}

static pk_error *add_counts(struct query *query, struct text *heading)
{
    int64_t passes, instances;
    sqlite3 *db = query->profile->db;
    text_id first = query->basis.metric;
    TRY(db_value(db, &passes, "SELECT count(DISTINCT id) FROM pass WHERE report = %u AND detail IS NULL", first));
    TRY(db_value(db, &instances, "SELECT CASE WHEN max(instance) THEN sum(count) END FROM pass WHERE report = %u",
                 first));
    figure_counted(heading, passes, "pass", "passes");
    if (instances > 0) {
        text_put(heading, " in ");
        figure_counted(heading, instances, "instance", "instances");
    }
    return NULL;
}

pk_error *passes_head(struct query *query)
{
    const struct time_metric *metric;
    int64_t wrappers, reports, in_threads;
    sqlite3 *db = query->profile->db;
    text_id wrapper = strings_find(&query->facts->strings, span_of("ModuleInlinerWrapperPass"));
    TRY(time_metric_of(query->options, &metric));
    TRY(db_value(db, &wrappers, "SELECT count(*) FROM pass WHERE name = %u AND wrapper", wrapper));
    TRY(db_value(db, &reports, "SELECT count(*) FROM report"));
    TRY(db_value(db, &in_threads, "SELECT thread_time FROM report_measure WHERE title = %u", query->basis.metric));
    struct text *heading = query_heading(query);
    if (query->options->input)
        text_printf(heading, "the files that match %s; ", query->options->input);
    text_printf(heading, "%s, ", facts_text(query->facts, query->basis.metric).at);
    add_total(heading, metric, query_whole(query), (double)amount_or_zero(in_threads) / SECOND);
    text_put(heading, ", ");
    if (wrappers > 0)
        note(query->options, "this LLVM counts some time twice: its wrapper passes, which contain the others, are set "
                             "aside, but a pass still includes the analyses that it asked for");
    if (in_threads > 0)
        note(query->options, "the work ran on several threads, so a row's time is added up over them and is no time by "
                             "the clock; its share is of the threads' time");
    if (reports > 1)
        text_put(&query->table->footer, "reports overlap, so their times must not be added\n");
    return add_counts(query, heading);
}

static void name_costliest(pk_table *table, struct row *row)
{
    AUTO(text_free) struct text time = {0};
    struct cell instance = table_get(table, row, "max_instance");
    if (instance.type != PK_INTEGER)
        return;
    figure_cost(&time, cell_number(table_get(table, row, "instance_s")), "seconds");
    table_set(table, row, "costliest",
              table_printf(table, "#%lld %7s", (long long)instance.integer, text_string(&time)));
    table->arena.failed |= time.failed;
}

static struct cell section_title(pk_table *table, const struct row *row, const struct time_metric *metric)
{
    AUTO(text_free) struct text time = {0};
    if (table_get(table, row, "wrapper").integer)
        return cell_text(span_of("set aside, since they contain other rows"));
    add_total(&time, metric, cell_number(table_get(table, row, "report_s")),
              cell_number(table_get(table, row, "threads_s")));
    const char *shown = text_string(&time);
    table->arena.failed |= time.failed;
    return table_printf(table, "%s, %s", table_get(table, row, "report").text, shown);
}

/* The first column, which is the time, follows --metric. Time that is added up over threads is not headed "wall". */
static void choose_columns(struct query *query, const struct time_metric *metric, bool by_input)
{
    pk_table *table = query->table;
    struct span rest = span_of(query->grouping->screen);
    span_word(&rest);
    struct cell list = table_printf(table, "%s%s", metric->column, rest.at);
    screen_columns(table, cell_span(list).at, table->rows.len);
    FOR_ROWS (row, table)
        if (!by_input && table_get(table, row, "threads_s").type != PK_UNKNOWN)
            table->columns.at[table_find(table, span_of("wall_s"))].label = "time";
}

static bool same_section(const pk_table *table, const struct row *a, const struct row *b)
{
    return table_get(table, a, "rank").integer == table_get(table, b, "rank").integer &&
           table_get(table, a, "wrapper").integer == table_get(table, b, "wrapper").integer;
}

/* A section for each report. --top counts rows over all of them; a terminal otherwise shows the start of each. */
pk_error *passes_lay_out(struct query *query)
{
    pk_table *table = query->table;
    const struct time_metric *metric;
    TRY(time_metric_of(query->options, &metric));
    bool brief = query->options->top == NOT_GIVEN && query->top < table->rows.len,
         by_input = query->grouping->parts & PART_FILE_TOTALS;
    row_vec rows = {0};
    FOR_ROWS (row, table)
        name_costliest(table, row);
    choose_columns(query, metric, by_input);
    size_t first = 0;
    for (size_t end; first < table->rows.len && (brief || first < query->top || !first); first = end) {
        const struct row *leader = table->rows.at[first];
        for (end = first; end < table->rows.len && same_section(table, leader, table->rows.at[end]);)
            end++;
        size_t shown = !brief ? query->top : first + (first ? SCREEN_ROWS_OF_OTHERS : SCREEN_ROWS_OF_FIRST);
        bool is_wrapper = table_get(table, leader, "wrapper").integer;
        if (first || is_wrapper || table_get(table, leader, "rank").integer != 1)
            screen_row(table, &rows, ROW_SECTION, section_title(table, leader, metric));
        for (size_t i = first; i < shown && i < end; i++)
            table_keep_row(table, &rows, table->rows.at[i]);
        screen_rest(table, &rows, shown, end, !is_wrapper && (by_input || !table_get(table, leader, "nested").integer));
    }
    if (first < table->rows.len)
        text_printf(&table->footer, "%s more rows, set aside or in other reports (--all)\n",
                    count_text((int64_t)(table->rows.len - first)).at);
    if (table->rows.len && table_get(table, table->rows.at[0], "nested").integer && !by_input)
        text_put(&table->footer, "these rows contain each other, so their shares add up to more than 100%\n");
    table_replace_rows(table, &rows);
    return NULL;
}
