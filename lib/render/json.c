#include "base/utf8.h"
#include "render/cells.h"
#include "render/render.h"
#include "table/figures.h"

#include <math.h>

void json_string(struct text *out, struct span text, bool in_html)
{
    text_char(out, '"');
    while (text.len) {
        size_t plain = in_html ? 0 : plain_prefix(text, '"', '\\');
        text_add(out, (struct span){text.at, plain});
        text = span_from(text, plain);
        const char *start = text.at;
        if (!text.len)
            break;
        uint32_t code = utf8_next(&text);
        if (code == '"' || code == '\\')
            text_add(out, (struct span){code == '"' ? "\\\"" : "\\\\", 2});
        else if (code == UTF8_INVALID)
            text_put(out, UTF8_REPLACEMENT);
        else if (utf8_is_control(code) || (in_html && code == '<'))
            text_printf(out, "\\u%04x", code);
        else
            text_add(out, span_between(start, text.at));
    }
    text_char(out, '"');
}

void json_cell(struct text *out, struct cell cell, enum unit unit, bool in_html)
{
    if (cell.type == PK_TEXT)
        json_string(out, cell_span(cell), in_html);
    else if (cell.type == PK_UNKNOWN || !isfinite(cell_number(cell)))
        text_put(out, "null");
    else
        figure_plain(out, cell, unit);
}

static void add_row(struct text *out, const pk_table *table, const struct row *row)
{
    for (size_t i = 0; i < table->shown.len; i++) {
        const struct column *column = &table->columns.at[table->shown.at[i]];
        text_put(out, i ? ", " : "{");
        json_string(out, span_of(column->name), false);
        text_put(out, ": ");
        json_cell(out, row->cells[table->shown.at[i]], column->unit, false);
    }
    text_char(out, '}');
}

void render_json(const pk_table *table, const pk_options *options, struct sink *sink)
{
    (void)options;
    struct text *out = &sink->out;
    text_put(out, "{\"rows\": [");
    for (size_t i = 0; i < table->rows.len && sink_drain(sink); i++) {
        text_put(out, i ? ",\n  " : "\n  ");
        add_row(out, table, table->rows.at[i]);
    }
    text_put(out, "],\n \"inputs\": [");
    for (size_t i = 0; i < table->inputs.len; i++) {
        text_put(out, i ? ",\n  {\"input\": " : "\n  {\"input\": ");
        json_string(out, span_of(table->inputs.at[i].path), false);
        text_put(out, ", \"format\": ");
        json_string(out, span_of(table->inputs.at[i].format), false);
        text_put(out, table->inputs.at[i].complete ? ", \"complete\": true}" : ", \"complete\": false}");
    }
    text_put(out, "],\n \"warnings\": [");
    for (size_t i = 0; i < table->warnings.len; i++) {
        text_put(out, i ? ",\n  " : "\n  ");
        json_string(out, span_of(table->warnings.at[i]), false);
    }
    text_put(out, "]}\n");
}
