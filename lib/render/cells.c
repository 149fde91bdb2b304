#include "render/cells.h"

#include "table/figures.h"

const char *shown_label(const pk_table *table, size_t position)
{
    const struct column *column = &table->columns.at[table->shown.at[position]];
    return table->is_screen && column->label ? column->label : column->name;
}

bool shown_at_right(const pk_table *table, size_t position)
{
    const struct column *column = &table->columns.at[table->shown.at[position]];
    return column->unit != UNIT_TEXT || (column->flags & COLUMN_RIGHT);
}

void shown_cell(struct text *out, const pk_table *table, const struct row *row, size_t position)
{
    size_t column = table->shown.at[position];
    struct cell cell = row->cells[column];
    bool last_part = table->is_screen && (table->columns.at[column].flags & COLUMN_PATH);
    if (cell.type == PK_TEXT)
        text_printable(out, last_part ? span_base_name(cell_span(cell)) : cell_span(cell));
    else if (cell.type != PK_UNKNOWN)
        figure_cell(out, table, row, column);
}

size_t plain_prefix(struct span text, char special, char also)
{
    /* Fast path: 16 bytes a step, since names are most of the output. The vector is the compiler's, for any machine. */
    typedef signed char bytes __attribute__((vector_size(16)));
    size_t len = 0;
    for (bytes some; len + sizeof some <= text.len; len += sizeof some) {
        memcpy(&some, text.at + len, sizeof some);
        some = (some < ' ') | (some == 0x7F) | (some == (signed char)special) | (some == (signed char)also);
        if (load_64(&some) | load_64((const char *)&some + 8))
            break;
    }
    while (len < text.len && (unsigned char)(text.at[len] - ' ') < 0x5F && text.at[len] != special &&
           text.at[len] != also)
        len++;
    return len;
}
