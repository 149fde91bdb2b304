#include "table/figures.h"

#include <math.h>
#include <stdlib.h>

static void add_decimals(struct text *text, double value, int most, int least)
{
    static const int64_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
    double size = fabs(value);
    while (most > 0 && size * (double)powers[most] >= 1e15) /* a double has no more digits than that */
        most--;
    if (size >= 1e15) {
        text_printf(text, "%.0f", value);
        return;
    }
    int64_t scaled = (int64_t)(size * (double)powers[most] + 0.5), whole = scaled / powers[most];
    uint32_t fraction = (uint32_t)(scaled - whole * powers[most]);
    for (; most > least && fraction % 10 == 0; most--)
        fraction /= 10;
    if (value < 0 && scaled)
        text_char(text, '-');
    text_integer(text, whole);
    if (!most || !text_reserve(text, 10))
        return;
    text->at[text->len] = '.';
    for (int i = most; i; i--, fraction /= 10)
        text->at[text->len + (size_t)i] = (char)('0' + fraction % 10);
    text->len += (size_t)most + 1;
}

void figure_plain(struct text *text, struct cell cell, enum unit unit)
{
    if (cell.type == PK_INTEGER)
        text_integer(text, cell.integer);
    else if (unit == UNIT_NUMBER)
        text_printf(text, "%.15g", cell.real);
    else if (unit == UNIT_PERCENT)
        add_decimals(text, cell.real, 4, 2);
    else
        add_decimals(text, cell.real, unit == UNIT_MS ? 6 : 9, 0);
}

struct count_text count_text(int64_t count)
{
    struct count_text text = {0};
    char *start = text.at + sizeof text.at - 1;
    uint64_t left = count < 0 ? -(uint64_t)count : (uint64_t)count;
    for (int digits = 0; left || !digits; left /= 10, digits++) {
        if (digits && digits % 3 == 0)
            *--start = ',';
        *--start = (char)('0' + left % 10);
    }
    if (count < 0)
        *--start = '-';
    memmove(text.at, start, strlen(start) + 1);
    return text;
}

void figure_count(struct text *text, int64_t count)
{
    text_put(text, count_text(count).at);
}

void figure_counted(struct text *text, int64_t count, const char *one, const char *many)
{
    figure_count(text, count);
    text_printf(text, " %s", count == 1 ? one : many);
}

void figure_percent(struct text *text, double percent)
{
    if (percent > 0 && percent < 0.05)
        text_put(text, "<0.1%");
    else
        text_printf(text, "%.1f%%", percent);
}

static bool is_whole(double value)
{
    return fabs(value - round(value)) < 1e-6;
}

/* Figures that came in seconds stay so down to a tenth, since a column of one unit is easier to scan. */
static void add_seconds(struct text *text, double seconds, bool came_in_ms)
{
    double size = fabs(seconds);
    if (size == 0)
        text_char(text, '0');
    else if (size >= (came_in_ms ? 0.9995 : 0.09995))
        text_printf(text, size >= 9.995 ? "%.1f s" : "%.2f s", seconds);
    else if (size >= 0.0000995)
        text_printf(text, size >= 0.00995 || is_whole(size * 1e3) ? "%.0f ms" : "%.1f ms", seconds * 1e3);
    else
        text_printf(text, size >= 0.9995e-6 ? "%.0f µs" : "%.0f ns", seconds * (size >= 0.9995e-6 ? 1e6 : 1e9));
}

static bool shows_unit(const char *unit)
{
    return span_among(span_of(unit), "seconds ms bytes");
}

void figure_cost(struct text *text, double value, const char *unit)
{
    static const char prefixes[] = "kMGTPE";
    double size = fabs(value);
    if (strcmp(unit, "seconds") == 0 || strcmp(unit, "ms") == 0) {
        add_seconds(text, *unit == 'm' ? value / 1000 : value, *unit == 'm');
    } else if (strcmp(unit, "bytes") == 0 && size < 9e18) {
        figure_count(text, llround(value));
        text_put(text, " B");
    } else if (size < 100 && value != round(value)) {
        text_printf(text, size < 1 ? "%.2g" : "%.1f", value);
    } else if (size < 99999.5) {
        figure_count(text, llround(value));
    } else {
        size_t step = 0;
        for (value /= 1000; fabs(value) >= 999.95 && prefixes[step + 1]; step++)
            value /= 1000;
        text_printf(text, "%.1f%c", value, prefixes[step]);
    }
}

void figure_amount(struct text *text, double value, const char *unit)
{
    figure_cost(text, value, unit);
    if (!shows_unit(unit) || (value == 0 && *unit != 'b'))
        text_printf(text, " %s", unit);
}

/* A change is not rounded to nothing, nor to all. */
static void add_change(struct text *text, double percent)
{
    if (percent != 0 && fabs(percent) < 0.05) {
        text_put(text, percent < 0 ? "-<0.1%" : "<0.1%");
    } else if (fabs(percent) >= 999.95 && fabs(percent) < 9e18) {
        figure_count(text, llround(percent));
        text_char(text, '%');
    } else {
        text_printf(text, "%.1f%%", percent > -100 && percent < -99.9 ? -99.9 : percent);
    }
}

static const char *unit_of_row(const pk_table *table, const struct row *row)
{
    struct cell own = table_get(table, row, "unit");
    return own.type == PK_TEXT ? own.text : table->unit;
}

void figure_cell(struct text *text, const pk_table *table, const struct row *row, size_t column)
{
    const struct column *described = &table->columns.at[column];
    struct cell cell = row->cells[column];
    double value = cell_number(cell);
    if (!isfinite(value))
        return;
    if ((row->estimated || row->is_bound) && (described->flags & COLUMN_ESTIMATE))
        text_put(text, row->is_bound ? "≤" : "~");
    if (value > 0 && (described->flags & COLUMN_SIGNED))
        text_char(text, '+');
    if (described->unit == UNIT_PERCENT && (described->flags & COLUMN_SIGNED))
        add_change(text, value);
    else if (described->unit == UNIT_PERCENT)
        figure_percent(text, value);
    else if (described->unit == UNIT_COST)
        figure_cost(text, value, unit_of_row(table, row));
    else if (described->unit >= UNIT_MS && described->unit <= UNIT_BYTES)
        figure_cost(text, value,
                    described->unit == UNIT_MS      ? "ms"
                    : described->unit == UNIT_BYTES ? "bytes"
                                                    : "seconds");
    else if (cell.type != PK_INTEGER)
        text_printf(text, described->unit == UNIT_COUNT ? "%.1f" : "%.10g", value);
    else if (described->unit == UNIT_COUNT)
        figure_count(text, cell.integer);
    else
        text_integer(text, cell.integer);
}
