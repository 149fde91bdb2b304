/* Source files and lines, from DWARF. libdw is optional, and is only given the file at hand: its own search for debug
 * files could use the network. */
#include "symbols/binary.h"

#ifndef HAVE_LIBDW

pk_error *binary_read_lines(struct binary *binary, bool ranges)
{
    (void)binary;
    (void)ranges;
    return NULL;
}

#else

#include "io/files.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* libdw keeps every line table that it has read, so it is started afresh after this many rows. */
enum { ROWS_HELD = 50000 };

struct line_reader {
    struct binary *binary;
    bool ranges;
    const char *directory; /* the unit's */
    const char *last_name;
    text_id last_file;
    size_t symbol; /* the first that ends after the last row */
    size_t rows_held;
    struct text path;
};

static text_id file_of(struct line_reader *reader, Dwarf_Line *row)
{
    const char *name = dwarf_linesrc(row, NULL, NULL);
    if (name && name != reader->last_name) {
        bool relative = *name != '/' && reader->directory && !span_starts(span_of(name), reader->directory);
        path_join(&reader->path, span_of(relative ? reader->directory : "."), span_of(name));
        reader->last_file = strings_add(&reader->binary->files, text_span(&reader->path));
        reader->path.failed |= !reader->last_file;
        reader->last_name = name;
    }
    return name ? reader->last_file : 0;
}

static struct symbol *symbol_at(struct line_reader *reader, uint64_t address)
{
    const struct binary *binary = reader->binary;
    struct symbol *symbols = binary->symbols.at;
    size_t at = reader->symbol;
    /* Rows rise, so it is nearly always this symbol or the next. */
    at += at < binary->symbols.len && address >= symbols[at].end;
    bool found = at < binary->symbols.len && address < symbols[at].end && (!at || address >= symbols[at - 1].end);
    reader->symbol = found ? at : binary_symbol_from(binary, address);
    return reader->symbol < binary->symbols.len && address >= symbols[reader->symbol].start ? &symbols[reader->symbol]
                                                                                            : NULL;
}

static pk_error *read_row(struct line_reader *reader, Dwarf_Line *row, Dwarf_Line *next)
{
    Dwarf_Addr start, end;
    bool ends_sequence;
    int line;
    if (dwarf_lineaddr(row, &start) != 0)
        return NULL;
    struct symbol *symbol = symbol_at(reader, start);
    if (!symbol || (symbol->file && !reader->ranges) || dwarf_lineendsequence(row, &ends_sequence) != 0 ||
        ends_sequence || dwarf_lineno(row, &line) != 0 || line <= 0 || dwarf_lineaddr(next, &end) != 0)
        return NULL;
    text_id file = file_of(reader, row);
    if (!symbol->file && start == symbol->start) {
        symbol->file = file;
        symbol->line = (uint32_t)line;
    }
    TRY_ALLOC(!reader->ranges || end <= start ||
              vec_push(&reader->binary->lines, (struct line_range){start, end, file, (uint32_t)line}));
    return NULL;
}

static pk_error *read_unit(struct line_reader *reader, Dwarf_Die *unit)
{
    Dwarf_Lines *rows;
    Dwarf_Attribute attribute;
    size_t count;
    if (dwarf_getsrclines(unit, &rows, &count) != 0)
        return NULL;
    reader->directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    reader->last_name = NULL;
    reader->rows_held += count;
    for (size_t i = 0; i + 1 < count; i++)
        TRY(read_row(reader, dwarf_onesrcline(rows, i), dwarf_onesrcline(rows, i + 1)));
    TRY_ALLOC(!reader->path.failed);
    return NULL;
}

static int by_start(const void *a, const void *b)
{
    return ORDER(((const struct line_range *)a)->start, ((const struct line_range *)b)->start);
}

pk_error *binary_read_lines(struct binary *binary, bool ranges)
{
    const struct binary *holder = binary->has_lines || !binary->debug ? binary : binary->debug;
    struct line_reader reader = {binary, .ranges = ranges};
    Dwarf *dwarf = holder->has_lines ? dwarf_begin_elf(holder->elf, DWARF_C_READ, NULL) : NULL;
    pk_error *error = NULL;
    size_t header_size;
    for (Dwarf_Off at = 0, next; dwarf && !error && dwarf_nextcu(dwarf, at, &next, &header_size, NULL, NULL, NULL) == 0;
         at = next) {
        Dwarf_Die unit;
        if (dwarf_offdie(dwarf, at + header_size, &unit))
            error = read_unit(&reader, &unit);
        if (reader.rows_held > ROWS_HELD) {
            dwarf_end(dwarf);
            dwarf = dwarf_begin_elf(holder->elf, DWARF_C_READ, NULL);
            reader.rows_held = 0;
        }
    }
    dwarf_end(dwarf);
    text_free(&reader.path);
    array_sort(binary->lines.at, binary->lines.len, sizeof(struct line_range), by_start);
    return error;
}

#endif
