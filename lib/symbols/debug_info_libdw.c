/* DWARF through libdw. It is only given the file at hand: its own search for debug files could use the network. */
#include "symbols/debug_info.h"

#ifdef HAVE_LIBDW

#include "base/bounds.h"
#include "io/cursor.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

/* libdw keeps every line table that it has read, so it is started afresh after this many rows that are done with. */
enum { ROWS_HELD = 50000 };

struct known_file {
    const char *name; /* libdw's, which is one pointer for each file of each unit */
    text_id file;
};

struct debug_info {
    struct binary *binary;
    Dwarf *dwarf;
    size_t rows_held;
    SET(struct known_file, sizeof(char *) / 4) files;
};

/* Replaces the 0 of each DW_LNE_set_address in a line program. */
static void move_sequences(char *program, size_t size, const struct binary *binary)
{
    const char pattern[11] = {0, (char)(1 + binary->word_size), DW_LNE_set_address};
    size_t length = 3 + binary->word_size;
    for (char *at = program, *end = program + size; (at = memchr(at, 0, (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= length && at[1] == pattern[1] && memcmp(at, pattern, length) == 0)
            at[binary->big_endian ? 3 : length - 1] = (char)0xF0;
}

/* A linker that discards a function leaves its rows, starting at address 0, and a long one runs on over real code.
 * libdw sorts a unit's rows by address and forgets their sequences, so these are first moved far away, in this
 * process's copy of the section. */
static void move_discarded_rows(Elf_Data *section, const struct binary *binary)
{
    struct cursor programs = {.bytes = {section->d_buf, section->d_size}, .big_endian = binary->big_endian};
    while (cursor_left(&programs) && !programs.ran_out) {
        uint64_t length = cursor_uint(&programs, 4);
        unsigned width = length == UINT32_MAX ? 8 : 4;
        struct cursor program = {.bytes = cursor_bytes(&programs, width == 8 ? cursor_uint(&programs, 8) : length),
                                 .big_endian = binary->big_endian};
        cursor_bytes(&program, cursor_uint(&program, 2) >= 5 ? 2 : 0);
        cursor_bytes(&program, cursor_uint(&program, width)); /* the rest of the header */
        if (!program.ran_out)
            move_sequences((char *)program.bytes.at + program.position, cursor_left(&program), binary);
    }
}

/* To be called once libdw has unpacked the sections. */
static void hide_discarded_code(const struct binary *binary)
{
    const struct binary *holder = binary_dwarf_holder(binary);
    for (Elf_Scn *section = NULL; !binary_code_at(binary, 0) && (section = elf_nextscn(holder->elf, section));) {
        GElf_Shdr header;
        struct span name, bytes;
        if (!binary_section(holder, section, &header, &name, &bytes) || !span_ends(name, "debug_line"))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (data && data->d_buf)
            move_discarded_rows(data, binary);
    }
}

pk_error *debug_info_open(struct binary *binary, struct debug_info **info)
{
    const struct binary *holder = binary_dwarf_holder(binary);
    *info = NULL;
    if (!holder->has_lines)
        return NULL;
    TRY_ALLOC(*info = calloc(1, sizeof **info));
    (*info)->binary = binary;
    (*info)->dwarf = dwarf_begin_elf(holder->elf, DWARF_C_READ, NULL);
    if ((*info)->dwarf)
        hide_discarded_code(binary);
    else
        debug_info_close(info);
    return NULL;
}

void debug_info_close(struct debug_info **info)
{
    if (*info) {
        dwarf_end((*info)->dwarf);
        set_free(&(*info)->files);
    }
    free(*info);
    *info = NULL;
}

static pk_error *add_ranges(Dwarf_Die *die, uint64_t function, entry_ranges *ranges)
{
    struct entry_range range = {.entry = dwarf_dieoffset(die), .function = function};
    Dwarf_Addr base;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &range.start, &range.end)) > 0;)
        TRY_ALLOC(vec_push(ranges, range));
    return NULL;
}

pk_error *debug_info_units(struct debug_info *info, entry_ranges *ranges)
{
    size_t header_size;
    Dwarf_Die unit;
    for (Dwarf_Off at = 0, next; dwarf_nextcu(info->dwarf, at, &next, &header_size, NULL, NULL, NULL) == 0; at = next)
        if (dwarf_offdie(info->dwarf, at + header_size, &unit))
            TRY(add_ranges(&unit, 0, ranges));
    return NULL;
}

static pk_error *find_file(struct debug_info *info, Dwarf_Die *unit, const char *name, text_id *file)
{
    struct known_file known = {.name = name};
    Dwarf_Attribute attribute;
    uint32_t id = set_find(&info->files, &known);
    *file = id ? info->files.at[id].file : 0;
    if (id || !name)
        return NULL;
    known.file = source_file_add(info->binary, dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute)), name);
    TRY_ALLOC(known.file && set_add(&info->files, &known));
    *file = known.file;
    return NULL;
}

static void release_tables(struct debug_info *info)
{
    dwarf_end(info->dwarf);
    set_free(&info->files);
    info->dwarf = dwarf_begin_elf(binary_dwarf_holder(info->binary)->elf, DWARF_C_READ, NULL);
    info->rows_held = 0;
}

pk_error *debug_info_rows(struct debug_info *info, uint64_t unit, bool last_use, line_ranges *rows)
{
    Dwarf_Die die;
    Dwarf_Lines *table;
    size_t count;
    if (!dwarf_offdie(info->dwarf, unit, &die) || dwarf_getsrclines(&die, &table, &count) != 0)
        return NULL;
    TRY_ALLOC(vec_reserve(rows, rows->len + count));
    struct line_range row = {0};
    const char *last_name = NULL;
    for (size_t i = 0; i + 1 < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(table, i);
        bool ends_sequence;
        int number;
        if (dwarf_lineendsequence(line, &ends_sequence) != 0 || ends_sequence || dwarf_lineno(line, &number) != 0 ||
            dwarf_lineaddr(line, &row.start) != 0 || dwarf_lineaddr(dwarf_onesrcline(table, i + 1), &row.end) != 0)
            continue;
        const char *name = dwarf_linesrc(line, NULL, NULL);
        if (name != last_name)
            TRY(find_file(info, &die, last_name = name, &row.file));
        row.line = number > 0 ? (uint32_t)number : 0;
        rows->at[rows->len++] = row;
    }
    if (last_use && (info->rows_held += count) > ROWS_HELD)
        release_tables(info);
    return NULL;
}

static pk_error *add_children(Dwarf_Die *parent, uint64_t function, int depth, entry_ranges *ranges)
{
    Dwarf_Die die;
    if (depth > LIMIT_NESTING || dwarf_child(parent, &die) != 0)
        return NULL;
    do {
        int tag = dwarf_tag(&die);
        uint64_t holder = tag == DW_TAG_subprogram ? dwarf_dieoffset(&die) : function;
        if (tag == DW_TAG_subprogram && dwarf_hasattr(&die, DW_AT_declaration))
            continue;
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
            TRY(add_ranges(&die, holder, ranges));
        if (tag_may_hold_code((unsigned)tag))
            TRY(add_children(&die, holder, depth + 1, ranges));
    } while (dwarf_siblingof(&die, &die) == 0);
    return NULL;
}

pk_error *debug_info_functions(struct debug_info *info, uint64_t unit, entry_ranges *ranges)
{
    Dwarf_Die die;
    return dwarf_offdie(info->dwarf, unit, &die) ? add_children(&die, 0, 0, ranges) : NULL;
}

static uint32_t number_of(Dwarf_Attribute *attribute)
{
    Dwarf_Word value;
    return dwarf_formudata(attribute, &value) == 0 && value <= UINT32_MAX ? (uint32_t)value : 0;
}

/* The attribute's own unit has the table of files, and after link-time optimisation that is not the entry's unit. */
static pk_error *file_of(struct debug_info *info, Dwarf_Attribute *attribute, text_id *file)
{
    Dwarf_Die unit;
    Dwarf_Files *files;
    Dwarf_Half version;
    if (!attribute || !dwarf_cu_die(attribute->cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0 || (version < 5 && !number_of(attribute)))
        return NULL;
    return find_file(info, &unit, dwarf_filesrc(files, number_of(attribute), NULL, NULL), file);
}

pk_error *debug_info_describe(struct debug_info *info, uint64_t entry, struct function_entry *function)
{
    static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    Dwarf_Die die;
    Dwarf_Attribute attribute;
    *function = (struct function_entry){0};
    if (!dwarf_offdie(info->dwarf, entry, &die))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !function->name; i++)
        function->name = dwarf_formstring(dwarf_attr_integrate(&die, names[i], &attribute));
    function->line = number_of(dwarf_attr_integrate(&die, DW_AT_decl_line, &attribute));
    function->call_line = number_of(dwarf_attr(&die, DW_AT_call_line, &attribute));
    TRY(file_of(info, dwarf_attr_integrate(&die, DW_AT_decl_file, &attribute), &function->file));
    return file_of(info, dwarf_attr(&die, DW_AT_call_file, &attribute), &function->call_file);
}

#endif
