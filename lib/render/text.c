/* An aligned table. With a width it is for a terminal: shares get bars, and text is shortened to fit. */
#include "base/utf8.h"
#include "render/render.h"
#include "table/names.h"

enum {
    BAR_WIDTH = 10,
    WIDEST_PADDED = 60, /* a longer cell pushes its row out, so that one huge name does not pad all the others */
    NARROWEST_TEXT = 24,
};

#define BOLD "\033[1m"
#define DIM "\033[2m"
#define PLAIN "\033[0m"

struct layout {
    const pk_table *table;
    const pk_options *options;
    struct text *out;
    size_t *widths;
    size_t inner_width, last_width; /* the most that text may take on a terminal */
    bool has_bars;
    struct text cell, shortened;
};

static const struct column *column_at(const struct layout *layout, size_t position)
{
    return &layout->table->columns.at[layout->table->shown.at[position]];
}

static bool has_bar(const struct layout *layout, size_t position)
{
    return layout->has_bars && (column_at(layout, position)->flags & COLUMN_BAR);
}

static void style(const struct layout *layout, const char *code)
{
    if (layout->options->color)
        text_put(layout->out, code);
}

/* The text of a cell, or of the header if there is no row; valid until the next call. */
static struct span cell_at(struct layout *layout, const struct row *row, size_t position, size_t room)
{
    if (row && row->cells[layout->table->shown.at[position]].type == PK_UNKNOWN)
        return span_of("");
    layout->cell.len = layout->shortened.len = 0;
    if (row)
        shown_cell(&layout->cell, layout->table, row, position);
    else
        text_printable(&layout->cell, span_of(shown_label(layout->table, position)));
    if (!layout->options->width || layout->options->full_names || shown_at_right(layout->table, position))
        return text_span(&layout->cell);
    struct span text = text_span(&layout->cell);
    if (!(column_at(layout, position)->flags & COLUMN_VERBATIM) && row && row->role != ROW_DETAIL) {
        name_shorten(&layout->shortened, text, room);
    } else {
        bool fits = utf8_width(text) <= room;
        text_add(&layout->shortened, fits ? text : utf8_fit(text, room - strlen("...")));
        text_put(&layout->shortened, fits ? "" : "...");
    }
    return text_span(&layout->shortened);
}

/* Returns the room that the column takes, with its gap. */
static size_t measure_column(struct layout *layout, size_t position)
{
    const pk_table *table = layout->table;
    for (size_t row = 0; row <= table->rows.len; row++) {
        size_t width = utf8_width(cell_at(layout, row ? table->rows.at[row - 1] : NULL, position, layout->inner_width));
        if (width > layout->widths[position] && width <= WIDEST_PADDED)
            layout->widths[position] = width;
    }
    return layout->widths[position] + 2;
}

/* Numbers take what they need. Text before the last column gets an even share of the rest, and the last what is left.
 */
static void measure(struct layout *layout)
{
    const pk_table *table = layout->table;
    size_t width = (size_t)layout->options->width, used = 0, texts = 0;
    for (size_t i = 0; i < table->shown.len; i++)
        if (shown_at_right(table, i))
            used += measure_column(layout, i);
        else
            texts++;
    size_t share = texts && width > used + 2 * texts ? (width - used) / texts - 2 : 0;
    layout->inner_width = share < NARROWEST_TEXT ? NARROWEST_TEXT : share < WIDEST_PADDED ? share : WIDEST_PADDED;
    for (size_t i = 0; i + 1 < table->shown.len; i++)
        used += shown_at_right(table, i) ? 0 : measure_column(layout, i);
    layout->has_bars = table->is_screen && width >= used + BAR_WIDTH + 2 + NARROWEST_TEXT;
    for (size_t i = 0; i < table->shown.len; i++)
        used += has_bar(layout, i) ? BAR_WIDTH + 2 : 0;
    layout->last_width = width > used + NARROWEST_TEXT ? width - used : NARROWEST_TEXT;
}

static void add_bar(const struct layout *layout, double percent)
{
    static const char *const parts[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t eighths = percent > 0 ? (size_t)((percent < 100 ? percent : 100) * BAR_WIDTH * 8 / 100) : 0;
    style(layout, percent >= 20 ? "\033[33m" : "\033[36m");
    text_repeat(layout->out, "█", eighths / 8);
    text_put(layout->out, parts[eighths % 8]);
    style(layout, "\033[39m");
    text_spaces(layout->out, BAR_WIDTH + 2 - (eighths + 7) / 8);
}

static void add_last(struct layout *layout, const struct row *row, size_t position)
{
    struct span prefix = span_of(row && row->prefix ? row->prefix : ""),
                suffix = span_of(row && row->suffix ? row->suffix : "");
    size_t around = utf8_width(prefix);
    if (suffix.len && layout->options->width && !layout->options->full_names) {
        size_t name = utf8_width(cell_at(layout, row, position, layout->last_width));
        if (around + (name < NARROWEST_TEXT ? name : NARROWEST_TEXT) + utf8_width(suffix) > layout->last_width)
            suffix.len = 0;
    }
    around += utf8_width(suffix);
    text_printable(layout->out, prefix);
    size_t room = layout->last_width > around + NARROWEST_TEXT / 2 ? layout->last_width - around : NARROWEST_TEXT / 2;
    text_add(layout->out, cell_at(layout, row, position, room));
    if (suffix.len)
        style(layout, DIM);
    text_printable(layout->out, suffix);
}

static void add_padded(struct layout *layout, const struct row *row, size_t position)
{
    struct span text = cell_at(layout, row, position, layout->inner_width);
    size_t width = utf8_width(text), padding = width < layout->widths[position] ? layout->widths[position] - width : 0;
    bool at_right = shown_at_right(layout->table, position);
    double value = row ? cell_number(row->cells[layout->table->shown.at[position]]) : 0;
    bool coloured = value != 0 && (column_at(layout, position)->flags & COLUMN_SIGNED);
    text_spaces(layout->out, at_right ? padding : 0);
    style(layout, !coloured ? "" : value > 0 ? "\033[33m" : "\033[36m");
    text_add(layout->out, text);
    style(layout, coloured ? "\033[39m" : "");
    text_spaces(layout->out, (at_right ? 0 : padding) + 2);
    if (has_bar(layout, position))
        add_bar(layout, row && row->role != ROW_REST ? value : 0);
}

static void add_line(struct layout *layout, const struct row *row)
{
    struct text *out = layout->out;
    size_t start = out->len, count = layout->table->shown.len;
    style(layout, !row || row->role == ROW_REST || row->role == ROW_DETAIL ? DIM : row->role == ROW_STRONG ? BOLD : "");
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count && !shown_at_right(layout->table, i))
            add_last(layout, row, i);
        else
            add_padded(layout, row, i);
    while (out->len > start && out->at[out->len - 1] == ' ')
        out->len--;
    style(layout, PLAIN);
    text_char(out, '\n');
}

static void add_prose(const struct layout *layout, struct span lines, const char *code)
{
    while (lines.len) {
        style(layout, code);
        text_printable(layout->out, span_until(&lines, '\n'));
        style(layout, PLAIN);
        text_char(layout->out, '\n');
    }
}

static void add_rows(struct layout *layout, struct sink *sink)
{
    const pk_table *table = layout->table;
    bool has_header = false;
    for (size_t i = 0; i < table->rows.len && sink_drain(sink); i++) {
        const struct row *row = table->rows.at[i];
        if (row->role == ROW_GAP || (row->role == ROW_SECTION && i) || (!i && table->heading.len))
            text_char(layout->out, '\n');
        if (row->role == ROW_SECTION) {
            add_prose(layout, cell_span(row->cells[table->shown.at[table->shown.len - 1]]), BOLD);
            has_header = false;
        } else if (row->role != ROW_GAP) {
            if (!has_header)
                add_line(layout, NULL);
            has_header = true;
            add_line(layout, row);
        }
    }
}

void render_text(const pk_table *table, const pk_options *options, struct sink *sink)
{
    AUTO(arena_free) struct arena arena = {0};
    struct layout layout = {table, options, &sink->out, .widths = arena_array(&arena, table->shown.len, size_t)};
    if (layout.widths) {
        measure(&layout);
        add_prose(&layout, text_span(&table->heading), BOLD);
        add_rows(&layout, sink);
        add_prose(&layout, text_span(&table->footer), DIM);
    }
    sink->out.failed |= arena.failed || layout.cell.failed || layout.shortened.failed;
    text_free(&layout.cell);
    text_free(&layout.shortened);
}
