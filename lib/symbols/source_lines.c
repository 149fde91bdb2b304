/* The lines of a whole binary at once, for a profile that has ranges of addresses and not single ones. */
#include "symbols/debug_info.h"

struct line_reader {
    struct binary *binary;
    bool ranges;
    entry_ranges units, unit_index;
    line_ranges rows; /* of one unit */
};

static void line_reader_free(struct line_reader *reader)
{
    vec_free(&reader->units);
    vec_free(&reader->unit_index);
    vec_free(&reader->rows);
}

/* Rows rise, so it is nearly always the symbol of the row before, or the next. */
static size_t symbol_from(const struct binary *binary, size_t last, uint64_t address)
{
    const struct symbol *symbols = binary->symbols.at;
    size_t at = last + (last < binary->symbols.len && address >= symbols[last].end);
    bool found = at < binary->symbols.len && address < symbols[at].end && (!at || address >= symbols[at - 1].end);
    return found ? at : binary_symbol_from(binary, address);
}

static pk_error *add_rows(struct line_reader *reader, uint64_t unit)
{
    struct binary *binary = reader->binary;
    const struct entry_range *owner = NULL;
    size_t at = 0;
    for (size_t i = 0; i < reader->rows.len; i++) {
        const struct line_range *row = &reader->rows.at[i];
        at = symbol_from(binary, at, row->start);
        if (!row->line || at == binary->symbols.len || row->start < binary->symbols.at[at].start)
            continue;
        /* A unit can have a last row at the address where its code ends, and another's begins. */
        if (!owner || row->start < owner->start || row->start >= owner->end)
            owner = entry_range_at(&reader->unit_index, row->start);
        if (!owner || owner->entry != unit)
            continue;
        struct symbol *symbol = &binary->symbols.at[at];
        if (!symbol->file && row->start == symbol->start) {
            symbol->file = row->file;
            symbol->line = row->line;
        }
        TRY_ALLOC(!reader->ranges || row->end <= row->start || vec_push(&binary->lines, *row));
    }
    return NULL;
}

static int by_start(const void *a, const void *b)
{
    return ORDER(((const struct line_range *)a)->start, ((const struct line_range *)b)->start);
}

pk_error *binary_read_lines(struct binary *binary, bool ranges)
{
    AUTO(debug_info_close) struct debug_info *info = NULL;
    AUTO(line_reader_free) struct line_reader reader = {.binary = binary, .ranges = ranges};
    TRY(debug_info_open(binary, &info));
    if (!info)
        return NULL;
    TRY(debug_info_units(info, &reader.units));
    for (size_t i = 0; i < reader.units.len; i++)
        TRY_ALLOC(vec_push(&reader.unit_index, reader.units.at[i]));
    entry_ranges_index(&reader.unit_index, binary);
    for (size_t i = 0; i < reader.units.len; i++) {
        uint64_t unit = reader.units.at[i].entry;
        if (i && unit == reader.units.at[i - 1].entry)
            continue;
        reader.rows.len = 0;
        TRY(debug_info_rows(info, unit, &reader.rows));
        TRY(add_rows(&reader, unit));
    }
    array_sort(binary->lines.at, binary->lines.len, sizeof(struct line_range), by_start);
    return NULL;
}
