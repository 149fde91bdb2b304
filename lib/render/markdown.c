/* A table for a pull request, in GitHub's dialect. */
#include "render/cells.h"
#include "render/render.h"

/* Nothing in a name may become markup, a link or a mention. */
static void add_escaped(struct text *out, struct span text)
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.at[i];
        if (c == '<' || c == '>' || c == '&') {
            text_put(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
            continue;
        }
        bool inside_word = c == '_' && i && i + 1 < text.len &&
                           (is_letter(text.at[i - 1]) || is_digit(text.at[i - 1])) &&
                           (is_letter(text.at[i + 1]) || is_digit(text.at[i + 1]));
        if ((memchr("\\`*_[]|~#$@", c, 11) && !inside_word) || span_starts(span_from(text, i), "://"))
            text_char(out, '\\');
        text_char(out, c);
    }
}

static void add_paragraphs(struct text *out, struct text *scratch, struct span lines, char line_end)
{
    while (lines.len) {
        scratch->len = 0;
        text_printable(scratch, span_until(&lines, line_end));
        add_escaped(out, text_span(scratch));
        text_put(out, "\n\n");
    }
}

static void add_header(struct text *out, struct text *scratch, const pk_table *table)
{
    for (size_t i = 0; i < table->shown.len; i++) {
        scratch->len = 0;
        text_printable(scratch, span_of(shown_label(table, i)));
        text_put(out, "| ");
        add_escaped(out, text_span(scratch));
        text_char(out, ' ');
    }
    text_put(out, "|\n");
    for (size_t i = 0; i < table->shown.len; i++)
        text_put(out, shown_at_right(table, i) ? "|--:" : "|---");
    text_put(out, "|\n");
}

/* A prefix can draw a tree, so its blanks must all show. */
static void add_prefix(struct text *out, struct span prefix)
{
    while (prefix.len) {
        size_t before = prefix.len;
        struct span word = span_until(&prefix, ' ');
        add_escaped(out, word);
        text_put(out, word.len < before ? "&nbsp;" : "");
    }
}

static void add_row(struct text *out, struct text *scratch, const pk_table *table, const struct row *row)
{
    for (size_t i = 0; i < table->shown.len; i++) {
        bool last = i + 1 == table->shown.len;
        text_put(out, "| ");
        scratch->len = 0;
        text_printable(scratch, span_of(last && row->prefix ? row->prefix : ""));
        add_prefix(out, text_span(scratch));
        scratch->len = 0;
        shown_cell(scratch, table, row, i);
        text_printable(scratch, span_of(last && row->suffix ? row->suffix : ""));
        add_escaped(out, text_span(scratch));
        text_char(out, ' ');
    }
    text_put(out, "|\n");
}

void render_markdown(const pk_table *table, const pk_options *options, struct sink *sink)
{
    (void)options;
    AUTO(text_free) struct text scratch = {0};
    struct text *out = &sink->out;
    bool has_header = false;
    add_paragraphs(out, &scratch, text_span(&table->heading), HEADING_BREAK);
    for (size_t i = 0; i < table->rows.len && sink_drain(sink); i++) {
        const struct row *row = table->rows.at[i];
        if (row->role == ROW_SECTION) {
            text_put(out, has_header ? "\n" : "");
            add_paragraphs(out, &scratch, cell_span(row->cells[table->shown.at[table->shown.len - 1]]), HEADING_BREAK);
            has_header = false;
            continue;
        }
        if (!has_header)
            add_header(out, &scratch, table);
        has_header = true;
        add_row(out, &scratch, table, row);
    }
    if (!table->rows.len)
        add_header(out, &scratch, table);
    text_put(out, table->footer.len ? "\n" : "");
    add_paragraphs(out, &scratch, text_span(&table->footer), '\n');
    out->failed |= scratch.failed;
}
