/* An aligned table. With a width it is for a terminal: shares get bars, and text is shortened to fit. */
#include "base/utf8.h"
#include "render/cells.h"
#include "render/render.h"
#include "table/names.h"

enum {
    GAP = 2, /* between columns */
    WIDEST_BAR = 10,
    NARROWEST_BAR = 5,
    WIDEST_PADDED = 60, /* a longer cell pushes its row out, so that one huge name does not pad all the others */
    NARROWEST_TEXT = 24,
    NARROWEST_PATH = 12,
    COMFORTABLE_NAME = 30, /* paths and bars give way until the last column has this much */
};

#define BOLD "\033[1m"
#define DIM "\033[2m"
#define PLAIN "\033[0m"

struct layout {
    const pk_table *table;
    const pk_options *options;
    struct text *out;
    size_t *widths;
    size_t inner_width, path_width, last_width; /* the most that text may take on a terminal */
    size_t bar_width;                           /* 0 for no bars */
    struct text cell, shortened;
};

static const struct column *column_at(const struct layout *layout, size_t position)
{
    return &layout->table->columns.at[layout->table->shown.at[position]];
}

static bool has_bar(const struct layout *layout, size_t position)
{
    return layout->bar_width && (column_at(layout, position)->flags & COLUMN_BAR);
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

static size_t room_for(const struct layout *layout, size_t position)
{
    return column_at(layout, position)->flags & COLUMN_PATH ? layout->path_width : layout->inner_width;
}

/* Returns the room that the column takes, with its gap. */
static size_t measure_column(struct layout *layout, size_t position)
{
    const pk_table *table = layout->table;
    layout->widths[position] = 0;
    for (size_t row = 0; row <= table->rows.len; row++) {
        const struct row *cells = row ? table->rows.at[row - 1] : NULL;
        size_t width = utf8_width(cell_at(layout, cells, position, room_for(layout, position)));
        if (width > layout->widths[position] && width <= WIDEST_PADDED)
            layout->widths[position] = width;
    }
    return layout->widths[position] + GAP;
}

/* Returns the room that the text before the last column takes. */
static size_t measure_inner_text(struct layout *layout)
{
    size_t used = 0;
    for (size_t i = 0; i + 1 < layout->table->shown.len; i++)
        used += shown_at_right(layout->table, i) ? 0 : measure_column(layout, i);
    return used;
}

static size_t less(size_t amount, size_t taken)
{
    return amount > taken ? amount - taken : 0;
}

static size_t within(size_t value, size_t least, size_t most)
{
    return value < least ? least : value > most ? most : value;
}

/* What the last column needs in order to be read. */
static size_t last_column_need(struct layout *layout)
{
    const pk_table *table = layout->table;
    size_t position = table->shown.len - 1, need = 0;
    for (size_t i = 0; i < table->rows.len && need < COMFORTABLE_NAME && !shown_at_right(table, position); i++) {
        const struct row *row = table->rows.at[i];
        size_t width = utf8_width(cell_at(layout, row, position, WIDEST_PADDED));
        need = within(width + utf8_width(span_of(row->prefix ? row->prefix : "")), need, COMFORTABLE_NAME);
    }
    return need;
}

/* Paths give way first, then the bars get shorter; the bars go only if the names could not be read beside them. `room`
 * is what the numbers leave. */
static void fit_terminal(struct layout *layout, size_t room, size_t inner)
{
    const pk_table *table = layout->table;
    size_t bars = 0, need = last_column_need(layout), widest_path = 0;
    for (size_t i = 0; i < table->shown.len; i++) {
        unsigned flags = column_at(layout, i)->flags;
        bars += table->is_screen && (flags & COLUMN_BAR);
        widest_path = flags & COLUMN_PATH ? within(layout->widths[i], widest_path, WIDEST_PADDED) : widest_path;
    }
    size_t lacking = less(inner + bars * (WIDEST_BAR + GAP) + need, room);
    if (lacking && widest_path > NARROWEST_PATH) {
        layout->path_width = within(less(widest_path, lacking), NARROWEST_PATH, widest_path);
        inner = measure_inner_text(layout);
    }
    size_t left = less(room, inner);
    layout->bar_width = bars ? within(less(less(left, need) / bars, GAP), NARROWEST_BAR, WIDEST_BAR) : 0;
    if (bars * (layout->bar_width + GAP) + within(need, 0, NARROWEST_TEXT) > left)
        layout->bar_width = 0;
    left -= layout->bar_width ? bars * (layout->bar_width + GAP) : 0;
    layout->last_width = within(left, NARROWEST_TEXT * 2 / 3, SIZE_MAX);
}

/* Numbers take what they need. Text before the last column gets an even share of the rest, and the last what is left.
 */
static void measure(struct layout *layout)
{
    const pk_table *table = layout->table;
    size_t room = (size_t)layout->options->width, texts = 0;
    for (size_t i = 0; i < table->shown.len; i++)
        if (shown_at_right(table, i))
            room = less(room, measure_column(layout, i));
        else
            texts++;
    layout->inner_width = within(texts ? less(room / texts, GAP) : 0, NARROWEST_TEXT, WIDEST_PADDED);
    layout->path_width = layout->inner_width;
    size_t inner = measure_inner_text(layout);
    if (layout->options->width && table->shown.len)
        fit_terminal(layout, room, inner);
}

static void add_bar(const struct layout *layout, double percent)
{
    static const char *const parts[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t eighths = percent > 0 ? (size_t)((percent < 100 ? percent : 100) * (double)layout->bar_width * 8 / 100) : 0;
    style(layout, percent >= 20 ? "\033[33m" : "\033[36m");
    text_repeat(layout->out, "█", eighths / 8);
    text_put(layout->out, parts[eighths % 8]);
    style(layout, "\033[39m");
    text_spaces(layout->out, layout->bar_width + GAP - (eighths + 7) / 8);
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
    struct span text = cell_at(layout, row, position, room_for(layout, position));
    size_t width = utf8_width(text), padding = width < layout->widths[position] ? layout->widths[position] - width : 0;
    bool at_right = shown_at_right(layout->table, position);
    double value = row ? cell_number(row->cells[layout->table->shown.at[position]]) : 0;
    bool coloured = value != 0 && (column_at(layout, position)->flags & COLUMN_SIGNED);
    text_spaces(layout->out, at_right ? padding : 0);
    style(layout, !coloured ? "" : value > 0 ? "\033[33m" : "\033[36m");
    text_add(layout->out, text);
    style(layout, coloured ? "\033[39m" : "");
    text_spaces(layout->out, (at_right ? 0 : padding) + GAP);
    if (has_bar(layout, position))
        add_bar(layout, row && row->role != ROW_REST ? value : 0);
}

static const char *last_clause(struct span text)
{
    const char *comma = span_find_last(text, ", "), *semicolon = span_find_last(text, "; ");
    return !comma || (semicolon && semicolon > comma) ? semicolon : comma;
}

/* Takes what fits on a line, up to a late comma or else a blank. A word that is longer than the line is broken after a
 * slash, if it has one.
 */
static struct span take_line(struct span *text, size_t width)
{
    struct span line = width ? utf8_fit(*text, width) : *text;
    if (line.len && line.len < text->len && text->at[line.len] != ' ') {
        const char *blank = span_find_last(line, " "), *slash = span_find_last(line, "/");
        const char *clause = last_clause(span_from(line, line.len / 2)), *last = clause  ? clause
                                                                                 : blank ? blank
                                                                                         : slash;
        line = last ? span_between(line.at, last + 1) : line;
    }
    line = line.len ? line : *text;
    *text = span_trim_start(span_from(*text, line.len));
    return text->len ? span_trim_end(line) : line;
}

/* The lines after the first start under it. */
static void add_wrapped(struct layout *layout, const struct row *row, size_t position)
{
    layout->cell.len = 0;
    shown_cell(&layout->cell, layout->table, row, position);
    for (struct span rest = text_span(&layout->cell); rest.len;) {
        text_add(layout->out, take_line(&rest, layout->last_width));
        text_put(layout->out, rest.len ? "\n" : "");
        text_spaces(layout->out, rest.len ? less((size_t)layout->options->width, layout->last_width) : 0);
    }
}

static void add_line(struct layout *layout, const struct row *row)
{
    struct text *out = layout->out;
    size_t start = out->len, count = layout->table->shown.len;
    style(layout, !row || row->role == ROW_REST || row->role == ROW_DETAIL ? DIM : row->role == ROW_STRONG ? BOLD : "");
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count && row && layout->options->width && (column_at(layout, i)->flags & COLUMN_PROSE))
            add_wrapped(layout, row, i);
        else if (i + 1 == count && !shown_at_right(layout->table, i))
            add_last(layout, row, i);
        else
            add_padded(layout, row, i);
    while (out->len > start && out->at[out->len - 1] == ' ')
        out->len--;
    style(layout, PLAIN);
    text_char(out, '\n');
}

static void add_prose(struct layout *layout, struct span lines, char line_end, const char *code)
{
    while (lines.len) {
        layout->cell.len = 0;
        text_printable(&layout->cell, span_until(&lines, line_end));
        struct span rest = text_span(&layout->cell);
        do {
            style(layout, code);
            text_add(layout->out, take_line(&rest, (size_t)layout->options->width));
            style(layout, PLAIN);
            text_char(layout->out, '\n');
        } while (rest.len);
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
            add_prose(layout, cell_span(row->cells[table->shown.at[table->shown.len - 1]]), HEADING_BREAK, BOLD);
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
    struct layout layout = {
        .table = table, .options = options, .out = &sink->out, .widths = arena_array(&arena, table->shown.len, size_t)};
    if (layout.widths) {
        measure(&layout);
        add_prose(&layout, text_span(&table->heading), HEADING_BREAK, BOLD);
        text_put(layout.out, table->chart.len ? "\n" : "");
        text_add(layout.out, text_span(&table->chart));
        add_rows(&layout, sink);
        add_prose(&layout, text_span(&table->footer), '\n', DIM);
    }
    sink->out.failed |= arena.failed || layout.cell.failed || layout.shortened.failed;
    text_free(&layout.cell);
    text_free(&layout.shortened);
}
