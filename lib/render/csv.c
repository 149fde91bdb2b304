/* RFC 4180, in UTF-8. */
#include "base/utf8.h"
#include "render/cells.h"
#include "render/render.h"
#include "table/figures.h"

#include <math.h>

static void add_escaped(struct text *out, struct span text, bool for_terminal)
{
    while (text.len) {
        const char *start = text.at;
        uint32_t code = utf8_next(&text);
        if (code == '"')
            text_put(out, "\"\"");
        else if (code == UTF8_INVALID || code == 0)
            text_put(out, UTF8_REPLACEMENT);
        else if (for_terminal && code != '\n')
            text_printable(out, span_between(start, text.at));
        else
            text_add(out, span_between(start, text.at));
    }
}

static void add_text(struct text *out, struct span text, bool for_terminal)
{
    size_t plain = plain_prefix(text, '"', '"');
    struct span rest = span_from(text, plain);
    bool quoted = (text.len && memchr(text.at, ',', text.len)) ||
                  (rest.len && (span_find(rest, "\"") || span_find(rest, "\n") || span_find(rest, "\r")));
    if (quoted)
        text_char(out, '"');
    if (text.len && memchr("=+-@\t\r", *text.at, 6)) /* or a spreadsheet would take it for a formula */
        text_char(out, '\'');
    text_add(out, (struct span){text.at, plain});
    add_escaped(out, rest, for_terminal);
    if (quoted)
        text_char(out, '"');
}

static void add_cell(struct text *out, struct cell cell, const struct column *column, bool for_terminal)
{
    if (cell.type == PK_TEXT) {
        add_text(out, cell_span(cell), for_terminal);
    } else if (cell.type == PK_REAL && (column->flags & COLUMN_ROUNDED)) {
        text_printf(out, "%.2f", cell.real);
        out->len -= span_ends(text_span(out), "0");
    } else if (cell.type == PK_INTEGER || (cell.type == PK_REAL && isfinite(cell.real))) {
        figure_plain(out, cell, column->unit);
    }
}

/* Sorted rows lie scattered in memory, and so do their names, which are usually in the first column. */
static void prefetch_ahead(const pk_table *table, size_t row)
{
    enum { CACHE_LINE = 64, AHEAD = 4, OF_NAME = 6 * CACHE_LINE };
    if (row + 2 * (size_t)AHEAD >= table->rows.len)
        return;
    const char *later = (const char *)table->rows.at[row + 2 * (size_t)AHEAD];
    for (size_t at = 0; at < sizeof(struct row) + table->columns.len * sizeof(struct cell); at += CACHE_LINE)
        __builtin_prefetch(later + at);
    struct span name = cell_span(table->rows.at[row + AHEAD]->cells[0]);
    for (size_t at = 0; at < name.len && at < OF_NAME; at += CACHE_LINE)
        __builtin_prefetch(name.at + at);
}

void render_csv(const pk_table *table, const pk_options *options, struct sink *sink)
{
    struct text *out = &sink->out;
    for (size_t i = 0; i < table->shown.len; i++) {
        const struct column *column = &table->columns.at[table->shown.at[i]];
        text_put(out, i ? "," : "");
        add_text(out, span_of(column->csv_name ? column->csv_name : column->name), options->width);
    }
    text_put(out, "\r\n");
    for (size_t row = 0; row < table->rows.len && sink_drain(sink); row++) {
        size_t start = out->len;
        prefetch_ahead(table, row);
        for (size_t i = 0; i < table->shown.len; i++) {
            if (i)
                text_char(out, ',');
            add_cell(out, table->rows.at[row]->cells[table->shown.at[i]], &table->columns.at[table->shown.at[i]],
                     options->width);
        }
        text_put(out, out->len == start ? "\"\"\r\n" : "\r\n"); /* readers skip an empty line */
    }
}
