/* The heap as columns of block characters. Each column shows the highest level in its stretch of time, so the peak is
 * never smoothed away. */
#include "base/utf8.h"
#include "families/heap/heap.h"
#include "table/figures.h"

enum { HEIGHT = 6, EIGHTHS = 8, MOST_COLUMNS = 100, FEWEST_COLUMNS = 20 };

static size_t column_of(struct heap_run run, const struct snapshot *snapshot, size_t columns)
{
    int64_t end = run.last->time;
    return (size_t)amount_share((int64_t)columns - 1, amount_min(snapshot->time, end), end);
}

/* A level lasts until the next snapshot. */
static int64_t measure(struct heap_run run, int64_t *levels, size_t columns)
{
    int64_t top = 0;
    for (const struct snapshot *snapshot = run.first; snapshot <= run.last; snapshot++) {
        size_t from = column_of(run, snapshot, columns);
        size_t to = snapshot < run.last ? column_of(run, snapshot + 1, columns) : from;
        for (size_t column = from; column == from || column < to; column++)
            levels[column] = amount_max(levels[column], snapshot->heap);
        top = amount_max(top, snapshot->heap);
    }
    return top;
}

/* The part of a column that lies in a row, counted from the bottom. Any level above 0 shows. */
static const char *block_of(int64_t level, int64_t top, int64_t row)
{
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    int64_t height = amount_max(amount_share(HEIGHT * EIGHTHS, level, top), level > 0);
    return blocks[amount_min(amount_max(height - row * EIGHTHS, 0), EIGHTHS)];
}

static void add_time_axis(struct text *text, const struct facts *facts, struct heap_run run, size_t margin,
                          size_t columns)
{
    AUTO(text_free) struct text end = {0};
    const char *unit = facts_text(facts, run.last->time_unit).at;
    figure_amount(&end, (double)run.last->time, unit);
    text_put(&end, strcmp(unit, "bytes") == 0 ? " allocated and freed" : "");
    size_t width = utf8_width(text_span(&end));
    text_spaces(text, margin);
    text_char(text, '0');
    text_spaces(text, columns > width + 1 ? columns - width - 1 : 1);
    text_printable(text, text_span(&end));
    text_char(text, '\n');
    text->failed |= end.failed;
}

void heap_chart(struct text *text, const struct facts *facts, struct heap_run run, size_t width)
{
    AUTO(text_free) struct text label = {0};
    int64_t levels[MOST_COLUMNS] = {0}, top = measure(run, (int64_t[1]){0}, 1);
    figure_cost(&label, (double)top, "bytes");
    size_t margin = label.len + 2, room = width > margin + FEWEST_COLUMNS ? width - margin : FEWEST_COLUMNS;
    size_t columns = room < MOST_COLUMNS ? room : MOST_COLUMNS;
    measure(run, levels, columns);
    for (int64_t row = HEIGHT - 1; row >= 0; row--) {
        const char *figure = row == HEIGHT - 1 ? text_string(&label) : row ? "" : "0";
        text_printf(text, "%*s %s", (int)label.len, figure, *figure ? "┤" : "│");
        size_t end = text->len;
        for (size_t column = 0; column < columns; column++) {
            const char *block = block_of(levels[column], top, row);
            text_put(text, block);
            end = *block == ' ' ? end : text->len;
        }
        text->len = end;
        text_char(text, '\n');
    }
    add_time_axis(text, facts, run, margin, columns);
    text->failed |= label.failed;
}
