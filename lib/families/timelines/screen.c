/* The timeline for a person. On a terminal each task has a bar on one axis, and a last line shows how many ran. */
#include "query/screen.h"
#include "families/timelines/timelines.h"

#include <math.h>

enum { NARROWEST = 24, WIDEST = 48, OTHER_COLUMNS = 44 };

struct chart {
    pk_table *table;
    size_t width;
    double cell;          /* the milliseconds in one column */
    size_t start, length; /* positions of the table's columns */
    struct text text;
};

static void chart_free(struct chart *chart)
{
    text_free(&chart->text);
}

static struct cell take_text(struct chart *chart)
{
    struct cell cell = table_text(chart->table, text_span(&chart->text));
    chart->table->arena.failed |= chart->text.failed;
    chart->text.len = 0;
    return cell;
}

static size_t column_at(const struct chart *chart, double time)
{
    return (size_t)fmin(time / chart->cell + 0.5, (double)chart->width);
}

/* A task that is too short for a column gets a thin mark. */
static void draw_bar(struct chart *chart, struct row *row)
{
    double start = cell_number(row->cells[chart->start]);
    size_t first = column_at(chart, start), end = column_at(chart, start + cell_number(row->cells[chart->length]));
    text_spaces(&chart->text, first < chart->width ? first : chart->width - 1);
    text_repeat(&chart->text, end > first ? "█" : first < chart->width ? "▏" : "▕", end > first ? end - first : 1);
    table_set(chart->table, row, "chart", take_text(chart));
}

static void draw_axis(struct chart *chart, int64_t span)
{
    AUTO(text_free) struct text end = {0};
    add_time(&end, span);
    text_char(&chart->text, '0');
    text_spaces(&chart->text, chart->width > end.len + 1 ? chart->width - end.len - 1 : 1);
    text_add(&chart->text, text_span(&end));
    chart->text.failed |= end.failed;
    chart->table->columns.at[table_find(chart->table, span_of("chart"))].label = take_text(chart).text;
}

/* Each column's height is the mean number of the table's tasks that ran in it. Returns the greatest. */
static double draw_load(struct chart *chart)
{
    static const char *const heights[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double loads[WIDEST] = {0}, most = 0;
    FOR_ROWS (row, chart->table) {
        double start = cell_number(row->cells[chart->start]) / chart->cell;
        double end = start + cell_number(row->cells[chart->length]) / chart->cell;
        for (size_t column = (size_t)start; column < chart->width && (double)column < end; column++) {
            loads[column] += fmin(end, (double)column + 1) - fmax(start, (double)column);
            most = fmax(most, loads[column]);
        }
    }
    for (size_t column = 0; column < chart->width; column++)
        text_put(&chart->text, heights[loads[column] > 1e-9 ? (size_t)fmax(round(8 * loads[column] / most), 1) : 0]);
    return most;
}

static void mark_row(pk_table *table, struct row *row)
{
    struct cell critical = table_get(table, row, "critical"), outcome = table_get(table, row, "outcome");
    if (critical.type != PK_UNKNOWN)
        row->prefix = critical.integer ? "* " : "  ";
    row->role = critical.integer ? ROW_STRONG : ROW_DATA;
    if (cell_span(outcome).len)
        row->suffix = table_printf(table, " %.40s", outcome.text).text;
}

pk_error *lay_out_timeline(struct query *query)
{
    pk_table *table = query->table;
    size_t room = query->options->width > OTHER_COLUMNS ? ((size_t)query->options->width - OTHER_COLUMNS) / 2 : 0;
    AUTO(chart_free)
    struct chart chart = {.table = table,
                          .width = room < NARROWEST ? NARROWEST
                                   : room > WIDEST  ? WIDEST
                                                    : room,
                          .start = table_find(table, span_of("start_ms")),
                          .length = table_find(table, span_of("duration_ms"))};
    chart.cell = query_whole(query) / (double)chart.width;
    bool has_chart = query->options->width && chart.cell > 0 && query->top;
    for (size_t i = 0; i < query->top; i++) {
        mark_row(table, table->rows.at[i]);
        if (has_chart)
            draw_bar(&chart, table->rows.at[i]);
    }
    if (!has_chart) {
        screen_rows(table, query->top);
        return NULL;
    }
    screen_columns(table, "start_ms duration_ms slack_ms chart task", query->top);
    draw_axis(&chart, query->basis.total);
    double most = draw_load(&chart);
    screen_rows(table, query->top);
    struct row *load =
        screen_row(table, &table->rows, ROW_REST, table_printf(table, "running at once; the top is %.1f", most));
    table_set(table, load, "chart", take_text(&chart));
    return NULL;
}
