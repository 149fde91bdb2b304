/* DWARF through libdwarf, for systems without libdw. It builds with Debian 12's release of 2021 and with version 2. */
#include "symbols/debug_info.h"

#ifdef HAVE_LIBDWARF

#include "base/bounds.h"
#include "symbols/line_table.h"

#include <dwarf.h>
#include <libdwarf.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef DW_LIBDWARF_VERSION_MAJOR
#define dwarf_init_b(fd, ...) dwarf_init_b(fd, DW_DLC_READ, __VA_ARGS__)
#define dwarf_finish(dwarf) dwarf_finish(dwarf, NULL)
#define dwarf_dealloc_ranges dwarf_ranges_dealloc
#endif

#define OK(call) ((call) == DW_DLV_OK)

/* How far references to an abstract origin or a specification are followed, as they could lead in a circle. */
enum { MOST_REFERENCES = 8 };

struct debug_info {
    FILE *stream;
    Dwarf_Debug dwarf;
    struct line_tables tables;
};

/* Without a handler, or a place for the error, libdwarf's older releases end the process. */
static void drop_error(Dwarf_Error error, Dwarf_Ptr context)
{
    const struct debug_info *info = context;
    if (info->dwarf)
        dwarf_dealloc_error(info->dwarf, error);
}

static void free_die(Dwarf_Die *die)
{
    if (*die)
        dwarf_dealloc_die(*die);
}

static void free_attribute(Dwarf_Attribute *attribute)
{
    if (*attribute)
        dwarf_dealloc_attribute(*attribute);
}

/* libdwarf reads from a descriptor, so a binary that is small, or came from a pipe or an archive, is written out. */
static FILE *open_stream(const struct binary *holder)
{
    FILE *stream = holder->file.mapped ? fopen(holder->path, "rb") : tmpfile();
    if (stream && !holder->file.mapped &&
        (fwrite(holder->file.at, 1, holder->file.len, stream) != holder->file.len || fflush(stream) != 0)) {
        fclose(stream);
        return NULL;
    }
    return stream;
}

pk_error *debug_info_open(struct binary *binary, struct debug_info **info)
{
    const struct binary *holder = binary_dwarf_holder(binary);
    Dwarf_Debug dwarf = NULL;
    Dwarf_Error error = NULL;
    *info = NULL;
    if (!holder->has_lines)
        return NULL;
    TRY_ALLOC(*info = calloc(1, sizeof **info));
    (*info)->tables.binary = binary;
    (*info)->stream = open_stream(holder);
    if ((*info)->stream &&
        OK(dwarf_init_b(fileno((*info)->stream), DW_GROUPNUMBER_ANY, drop_error, *info, &dwarf, &error))) {
        (*info)->dwarf = dwarf;
        return NULL;
    }
    if (error)
        dwarf_dealloc_error(NULL, error);
    debug_info_close(info);
    return NULL;
}

void debug_info_close(struct debug_info **info)
{
    if (!*info)
        return;
    if ((*info)->dwarf)
        dwarf_finish((*info)->dwarf);
    if ((*info)->stream)
        fclose((*info)->stream);
    line_tables_free(&(*info)->tables);
    free(*info);
    *info = NULL;
}

static uint64_t offset_of(Dwarf_Die die)
{
    Dwarf_Off offset;
    return OK(dwarf_dieoffset(die, &offset, NULL)) ? offset : 0;
}

static Dwarf_Die die_at(const struct debug_info *info, uint64_t offset)
{
    Dwarf_Die die;
    return OK(dwarf_offdie_b(info->dwarf, offset, true, &die, NULL)) ? die : NULL;
}

static Dwarf_Attribute attribute_of(Dwarf_Die die, Dwarf_Half name)
{
    Dwarf_Attribute attribute;
    return die && OK(dwarf_attr(die, name, &attribute, NULL)) ? attribute : NULL;
}

static const char *string_of(Dwarf_Die die, Dwarf_Half name)
{
    AUTO(free_attribute) Dwarf_Attribute attribute = attribute_of(die, name);
    char *string;
    return attribute && OK(dwarf_formstring(attribute, &string, NULL)) ? string : NULL;
}

/* Leaves `*number` alone if there is none. */
static bool find_number(Dwarf_Die die, Dwarf_Half name, uint32_t *number)
{
    AUTO(free_attribute) Dwarf_Attribute attribute = attribute_of(die, name);
    Dwarf_Unsigned value;
    Dwarf_Signed constant; /* DW_FORM_implicit_const is signed */
    if (attribute && OK(dwarf_formudata(attribute, &value, NULL)))
        *number = (uint32_t)value;
    else if (attribute && OK(dwarf_formsdata(attribute, &constant, NULL)))
        *number = (uint32_t)constant;
    else
        return false;
    return true;
}

static Dwarf_Half version_of(Dwarf_Die die)
{
    Dwarf_Half version = 0, offset_size;
    dwarf_get_version_of_die(die, &version, &offset_size);
    return version;
}

/* What a walk through a unit needs. */
struct walk {
    const struct debug_info *info;
    Dwarf_Addr base; /* the unit's, from which range lists count */
    entry_ranges *ranges;
};

static struct walk walk_of(const struct debug_info *info, Dwarf_Die unit, entry_ranges *ranges)
{
    Dwarf_Addr base;
    return (struct walk){.info = info, .base = OK(dwarf_lowpc(unit, &base, NULL)) ? base : 0, .ranges = ranges};
}

static bool add_range(const struct walk *walk, struct entry_range range, uint64_t start, uint64_t end)
{
    range.start = start;
    range.end = end;
    return vec_push(walk->ranges, range);
}

static pk_error *add_dwarf_4_list(const struct walk *walk, Dwarf_Die die, Dwarf_Off offset, struct entry_range range)
{
    Dwarf_Ranges *list;
    Dwarf_Signed count;
    Dwarf_Unsigned size;
    Dwarf_Off real_offset;
    Dwarf_Addr base = walk->base;
    bool added = true;
    if (!OK(dwarf_get_ranges_b(walk->info->dwarf, offset, die, &real_offset, &list, &count, &size, NULL)))
        return NULL;
    for (const Dwarf_Ranges *item = list; added && item != list + count; item++)
        if (item->dwr_type == DW_RANGES_ADDRESS_SELECTION)
            base = item->dwr_addr2;
        else if (item->dwr_type == DW_RANGES_ENTRY)
            added = add_range(walk, range, base + item->dwr_addr1, base + item->dwr_addr2);
    dwarf_dealloc_ranges(walk->info->dwarf, list, count);
    TRY_ALLOC(added);
    return NULL;
}

static pk_error *add_dwarf_5_list(const struct walk *walk, Dwarf_Attribute attribute, Dwarf_Half form,
                                  Dwarf_Unsigned reference, struct entry_range range)
{
    Dwarf_Rnglists_Head list;
    Dwarf_Unsigned count, offset, raw[2], start, end;
    Dwarf_Addr base = walk->base;
    Dwarf_Bool unavailable;
    unsigned size, kind;
    bool added = true;
    if (!OK(dwarf_rnglists_get_rle_head(attribute, form, reference, &list, &count, &offset, NULL)))
        return NULL;
    for (Dwarf_Unsigned i = 0; added && i < count; i++) {
        if (!OK(dwarf_get_rnglists_entry_fields_a(list, i, &size, &kind, &raw[0], &raw[1], &unavailable, &start, &end,
                                                  NULL)))
            break;
        if (kind == DW_RLE_base_address || kind == DW_RLE_base_addressx)
            base = start;
        else if (kind == DW_RLE_offset_pair) /* some releases forget the unit's base */
            added = add_range(walk, range, base + raw[0], base + raw[1]);
        else if (kind != DW_RLE_end_of_list && !unavailable)
            added = add_range(walk, range, start, end);
    }
    dwarf_dealloc_rnglists_head(list);
    TRY_ALLOC(added);
    return NULL;
}

static pk_error *add_ranges(const struct walk *walk, Dwarf_Die die, uint64_t function)
{
    struct entry_range range = {.entry = offset_of(die), .function = function};
    Dwarf_Addr start, end;
    Dwarf_Half form;
    enum Dwarf_Form_Class class;
    if (OK(dwarf_lowpc(die, &start, NULL)) && OK(dwarf_highpc_b(die, &end, &form, &class, NULL))) {
        TRY_ALLOC(add_range(walk, range, start, class == DW_FORM_CLASS_CONSTANT ? start + end : end));
        return NULL;
    }
    AUTO(free_attribute) Dwarf_Attribute list = attribute_of(die, DW_AT_ranges);
    Dwarf_Unsigned reference;
    if (!list || !OK(dwarf_whatform(list, &form, NULL)) ||
        !OK(form == DW_FORM_sec_offset ? dwarf_global_formref(list, &reference, NULL)
                                       : dwarf_formudata(list, &reference, NULL)))
        return NULL;
    return version_of(die) < 5 ? add_dwarf_4_list(walk, die, reference, range)
                               : add_dwarf_5_list(walk, list, form, reference, range);
}

pk_error *debug_info_units(struct debug_info *info, entry_ranges *ranges)
{
    Dwarf_Unsigned next;
    Dwarf_Half type;
    while (OK(dwarf_next_cu_header_d(info->dwarf, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, &next, &type,
                                     NULL))) {
        AUTO(free_die) Dwarf_Die unit = NULL;
        if (!OK(dwarf_siblingof_b(info->dwarf, NULL, true, &unit, NULL)))
            continue;
        struct walk walk = walk_of(info, unit, ranges);
        TRY(add_ranges(&walk, unit, 0));
    }
    return NULL;
}

static bool find_table(const struct debug_info *info, uint64_t unit, struct line_table_place *place)
{
    AUTO(free_die) Dwarf_Die die = die_at(info, unit);
    AUTO(free_attribute) Dwarf_Attribute attribute = attribute_of(die, DW_AT_stmt_list);
    Dwarf_Off offset;
    if (!attribute || !OK(dwarf_global_formref(attribute, &offset, NULL)))
        return false;
    *place = (struct line_table_place){.offset = offset, .directory = string_of(die, DW_AT_comp_dir)};
    return true;
}

pk_error *debug_info_rows(struct debug_info *info, uint64_t unit, line_ranges *rows)
{
    struct line_table_place place;
    return find_table(info, unit, &place) ? line_table_rows(&info->tables, place, rows) : NULL;
}

static pk_error *add_children(const struct walk *walk, Dwarf_Die parent, uint64_t function, int depth)
{
    Dwarf_Die next;
    bool more = depth <= LIMIT_NESTING && OK(dwarf_child(parent, &next, NULL));
    while (more) {
        AUTO(free_die) Dwarf_Die die = next;
        Dwarf_Half tag = 0;
        dwarf_tag(die, &tag, NULL);
        uint64_t holder = tag == DW_TAG_subprogram ? offset_of(die) : function;
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
            TRY(add_ranges(walk, die, holder));
        if (tag_may_hold_code(tag))
            TRY(add_children(walk, die, holder, depth + 1));
        more = OK(dwarf_siblingof_b(walk->info->dwarf, die, true, &next, NULL));
    }
    return NULL;
}

pk_error *debug_info_functions(struct debug_info *info, uint64_t unit, entry_ranges *ranges)
{
    AUTO(free_die) Dwarf_Die die = die_at(info, unit);
    if (!die)
        return NULL;
    struct walk walk = walk_of(info, die, ranges);
    return add_children(&walk, die, 0, 0);
}

/* Leaves a file that is already known. */
static pk_error *file_of(struct debug_info *info, Dwarf_Die die, Dwarf_Half name, text_id *file)
{
    Dwarf_Off unit;
    uint32_t number;
    struct line_table_place place;
    if (*file || !find_number(die, name, &number) || !OK(dwarf_CU_dieoffset_given_die(die, &unit, NULL)) ||
        !find_table(info, unit, &place))
        return NULL;
    return line_table_file(&info->tables, place, number, file);
}

/* The entry that this one completes or is a copy of, or 0. */
static uint64_t origin_of(Dwarf_Die die)
{
    AUTO(free_attribute) Dwarf_Attribute attribute = attribute_of(die, DW_AT_abstract_origin);
    Dwarf_Half form;
    Dwarf_Off offset;
    if (!attribute)
        attribute = attribute_of(die, DW_AT_specification);
    bool in_this_file = attribute && OK(dwarf_whatform(attribute, &form, NULL)) && form != DW_FORM_GNU_ref_alt;
    return in_this_file && OK(dwarf_global_formref(attribute, &offset, NULL)) ? offset : 0;
}

pk_error *debug_info_describe(struct debug_info *info, uint64_t entry, struct function_entry *function)
{
    const char *mangled = NULL, *plain = NULL;
    *function = (struct function_entry){0};
    for (int step = 0; entry && step < MOST_REFERENCES; step++) {
        AUTO(free_die) Dwarf_Die die = die_at(info, entry);
        mangled = mangled ? mangled : string_of(die, DW_AT_linkage_name);
        mangled = mangled ? mangled : string_of(die, DW_AT_MIPS_linkage_name);
        plain = plain ? plain : string_of(die, DW_AT_name);
        if (!function->line)
            find_number(die, DW_AT_decl_line, &function->line);
        find_number(die, DW_AT_call_line, &function->call_line);
        TRY(file_of(info, die, DW_AT_decl_file, &function->file));
        TRY(file_of(info, die, DW_AT_call_file, &function->call_file));
        entry = origin_of(die);
    }
    function->name = mangled ? mangled : plain;
    return NULL;
}

#endif
