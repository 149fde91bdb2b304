/* DWARF through libdw. It is only given the file at hand: its own search for debug files could use the network. */
#include "symbols/debug_info.h"

#ifdef HAVE_LIBDW

#include "base/bounds.h"
#include "symbols/line_table.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

struct debug_info {
    Dwarf *dwarf;
    struct line_tables tables;
};

pk_error *debug_info_open(struct binary *binary, struct debug_info **info)
{
    const struct binary *holder = binary_dwarf_holder(binary);
    *info = NULL;
    if (!holder->has_lines)
        return NULL;
    TRY_ALLOC(*info = calloc(1, sizeof **info));
    (*info)->tables.binary = binary;
    (*info)->dwarf = dwarf_begin_elf(holder->elf, DWARF_C_READ, NULL);
    if (!(*info)->dwarf)
        debug_info_close(info);
    return NULL;
}

void debug_info_close(struct debug_info **info)
{
    if (*info) {
        dwarf_end((*info)->dwarf);
        line_tables_free(&(*info)->tables);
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

static bool find_table(Dwarf_Die *unit, struct line_table_place *place)
{
    Dwarf_Attribute attribute;
    place->directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    return dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &place->offset) == 0;
}

pk_error *debug_info_rows(struct debug_info *info, uint64_t unit, line_ranges *rows)
{
    Dwarf_Die die;
    struct line_table_place place;
    bool has_table = dwarf_offdie(info->dwarf, unit, &die) && find_table(&die, &place);
    return has_table ? line_table_rows(&info->tables, place, rows) : NULL;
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

/* The attribute's own unit has the table of files, and after link-time optimisation that is not the entry's unit. It
 * may even be in the file into which dwz moved what several binaries share, whose tables are not at hand. */
static pk_error *file_of(struct debug_info *info, Dwarf_Attribute *attribute, text_id *file)
{
    Dwarf_Die unit;
    struct line_table_place place;
    if (!attribute || dwarf_cu_getdwarf(attribute->cu) != info->dwarf ||
        !dwarf_cu_die(attribute->cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) || !find_table(&unit, &place))
        return NULL;
    return line_table_file(&info->tables, place, number_of(attribute), file);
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
