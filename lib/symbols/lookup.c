#include "symbols/lookup.h"

#include "symbols/debug_info.h"
#include "symbols/demangle.h"
#include "symbols/plt.h"

#include <stdlib.h>

/* A compilation unit that has been read. */
struct unit {
    uint64_t entry;
    line_ranges rows;       /* by address */
    entry_ranges functions; /* by address */
    entry_ranges calls;     /* the inlined ones: by function, and outermost first */
};

struct described_entry {
    uint64_t entry;
    struct function_entry function; /* without its name, which is in `name` */
    text_id name;
};

struct lookups {
    struct strings mangled, names;
    id_vec name_of_mangled, name_of_symbol;
    struct text scratch;
    struct plt plt;

    bool dwarf_tried;
    struct debug_info *dwarf;
    entry_ranges unit_index;
    SET(struct unit, 2) units;
    SET(struct described_entry, 2) entries;
};

static void free_lookups(void *state)
{
    struct lookups *lookups = state;
    for (size_t i = 0; i < lookups->units.len; i++) {
        vec_free(&lookups->units.at[i].rows);
        vec_free(&lookups->units.at[i].functions);
        vec_free(&lookups->units.at[i].calls);
    }
    set_free(&lookups->units);
    set_free(&lookups->entries);
    vec_free(&lookups->unit_index);
    debug_info_close(&lookups->dwarf);
    plt_free(&lookups->plt);
    text_free(&lookups->scratch);
    vec_free(&lookups->name_of_mangled);
    vec_free(&lookups->name_of_symbol);
    strings_free(&lookups->mangled);
    strings_free(&lookups->names);
    free(lookups);
}

bool binary_address_of_offset(const struct binary *binary, uint64_t offset, uint64_t *address)
{
    for (size_t i = 0; i < binary->segments.len; i++) {
        const struct segment *segment = &binary->segments.at[i];
        if (offset >= segment->offset && offset - segment->offset < segment->size) {
            *address = segment->address + (offset - segment->offset);
            return true;
        }
    }
    return false;
}

/* A function is inlined in many places, and is demangled once. */
static pk_error *add_name(struct lookups *lookups, struct span mangled, text_id *name)
{
    text_id id = strings_add(&lookups->mangled, mangled);
    TRY_ALLOC(id && vec_extend(&lookups->name_of_mangled, (size_t)id + 1));
    if (!lookups->name_of_mangled.at[id])
        lookups->name_of_mangled.at[id] = strings_add(&lookups->names, demangle(mangled, &lookups->scratch));
    *name = lookups->name_of_mangled.at[id];
    TRY_ALLOC(*name && !lookups->scratch.failed);
    return NULL;
}

static pk_error *name_stub(struct lookups *lookups, const struct binary *binary, uint64_t address, text_id *name)
{
    AUTO(text_free) struct text stub = {0};
    const char *target;
    TRY(plt_target(&lookups->plt, binary, address, &target));
    if (!target)
        return NULL;
    text_printf(&stub, "%s@plt", target);
    TRY_ALLOC(!stub.failed);
    return add_name(lookups, text_span(&stub), name);
}

/* Only some of a library's tables have the version in a name such as memcpy@@GLIBC_2.14. */
static struct span without_version(struct span name)
{
    const char *version = span_find(name, "@@");
    version = version ? version : span_find(name, "@GLIBC");
    return version ? span_between(name.at, version) : name;
}

/* In a stripped binary, what follows a symbol's stated size is some other function. */
static pk_error *name_symbol(struct lookups *lookups, const struct binary *binary, uint64_t address, text_id *name)
{
    size_t at = binary_symbol_from(binary, address);
    const struct symbol *symbol = at < binary->symbols.len ? &binary->symbols.at[at] : NULL;
    *name = 0;
    if (!symbol || address < symbol->start || (binary_is_stripped(binary) && address >= symbol->end - symbol->assumed))
        return name_stub(lookups, binary, address, name);
    TRY_ALLOC(vec_extend(&lookups->name_of_symbol, binary->symbols.len));
    if (!lookups->name_of_symbol.at[at])
        TRY(add_name(lookups, without_version(span_of(symbol->name)), &lookups->name_of_symbol.at[at]));
    *name = lookups->name_of_symbol.at[at];
    return NULL;
}

static int by_start(const void *a, const void *b)
{
    return ORDER(((const struct line_range *)a)->start, ((const struct line_range *)b)->start);
}

static int by_function(const void *a, const void *b)
{
    const struct entry_range *left = a, *right = b;
    return left->function != right->function ? ORDER(left->function, right->function)
                                             : ORDER(left->entry, right->entry);
}

static pk_error *read_unit(struct lookups *lookups, const struct binary *binary, struct unit *unit)
{
    size_t kept = 0;
    TRY(debug_info_rows(lookups->dwarf, unit->entry, &unit->rows));
    for (size_t i = 0; i < unit->rows.len; i++)
        if (unit->rows.at[i].start < unit->rows.at[i].end)
            unit->rows.at[kept++] = unit->rows.at[i];
    unit->rows.len = kept;
    array_sort(unit->rows.at, unit->rows.len, sizeof *unit->rows.at, by_start);

    kept = 0;
    TRY(debug_info_functions(lookups->dwarf, unit->entry, &unit->calls));
    for (size_t i = 0; i < unit->calls.len; i++)
        if (unit->calls.at[i].entry == unit->calls.at[i].function)
            TRY_ALLOC(vec_push(&unit->functions, unit->calls.at[i]));
        else
            unit->calls.at[kept++] = unit->calls.at[i];
    unit->calls.len = kept;
    array_sort(unit->calls.at, unit->calls.len, sizeof *unit->calls.at, by_function);
    entry_ranges_index(&unit->functions, binary);
    return NULL;
}

/* Gives NULL if no unit holds the address. */
static pk_error *find_unit(struct lookups *lookups, struct binary *binary, uint64_t address, const struct unit **unit)
{
    *unit = NULL;
    if (!lookups->dwarf_tried) {
        lookups->dwarf_tried = true;
        TRY(debug_info_open(binary, &lookups->dwarf));
        if (lookups->dwarf)
            TRY(debug_info_units(lookups->dwarf, &lookups->unit_index));
        entry_ranges_index(&lookups->unit_index, binary);
    }
    const struct entry_range *range = entry_range_at(&lookups->unit_index, address);
    if (!range)
        return NULL;
    struct unit key = {.entry = range->entry};
    uint32_t id = set_find(&lookups->units, &key);
    if (!id) {
        TRY_ALLOC(id = set_add(&lookups->units, &key));
        TRY(read_unit(lookups, binary, &lookups->units.at[id]));
    }
    *unit = &lookups->units.at[id];
    return NULL;
}

static struct line_range row_at(const struct unit *unit, uint64_t address)
{
    size_t after = 0;
    for (size_t count = unit->rows.len; count; count /= 2)
        after += unit->rows.at[after + count / 2].start <= address ? count - count / 2 : 0;
    return after && address < unit->rows.at[after - 1].end ? unit->rows.at[after - 1] : (struct line_range){0};
}

static pk_error *describe(struct lookups *lookups, uint64_t entry, struct described_entry *described)
{
    *described = (struct described_entry){.entry = entry};
    uint32_t id = set_find(&lookups->entries, described);
    if (id) {
        *described = lookups->entries.at[id];
        return NULL;
    }
    TRY(debug_info_describe(lookups->dwarf, entry, &described->function));
    if (described->function.name && *described->function.name)
        TRY(add_name(lookups, span_of(described->function.name), &described->name));
    described->function.name = NULL;
    TRY_ALLOC(set_add(&lookups->entries, described));
    return NULL;
}

static struct source_frame frame_of(const struct lookups *lookups, const struct binary *binary,
                                    const struct described_entry *described)
{
    return (struct source_frame){.function = strings_get(&lookups->names, described->name),
                                 .file = span_of(""),
                                 .function_file = strings_get(&binary->files, described->function.file),
                                 .function_line = described->function.line};
}

static void set_place(struct source_frame *frame, const struct binary *binary, text_id file, uint32_t line)
{
    frame->file = strings_get(&binary->files, file);
    frame->line = line;
}

/* Adds the calls that were inlined at the address, outermost first, and gives each frame but the last its line. */
static pk_error *add_inlined(struct lookups *lookups, const struct binary *binary, const struct unit *unit,
                             uint64_t function, uint64_t address, source_frames *frames)
{
    size_t at = 0;
    for (size_t count = unit->calls.len; count; count /= 2)
        at += unit->calls.at[at + count / 2].function < function ? count - count / 2 : 0;
    for (; at < unit->calls.len && unit->calls.at[at].function == function; at++) {
        struct described_entry call;
        if (address < unit->calls.at[at].start || address >= unit->calls.at[at].end)
            continue;
        TRY(describe(lookups, unit->calls.at[at].entry, &call));
        if (!call.name)
            continue;
        set_place(&frames->at[frames->len - 1], binary, call.function.call_file, call.function.call_line);
        TRY_ALLOC(vec_push(frames, frame_of(lookups, binary, &call)));
        frames->at[frames->len - 1].inlined = true;
    }
    return NULL;
}

static void reverse(source_frames *frames)
{
    for (size_t i = 0; i < frames->len / 2; i++) {
        struct source_frame outer = frames->at[i];
        frames->at[i] = frames->at[frames->len - 1 - i];
        frames->at[frames->len - 1 - i] = outer;
    }
}

/* Assembly, and code with only a line table, has no entry for a function. Its first row then says where it is. */
static void place_by_first_row(const struct binary *binary, const struct unit *unit, uint64_t address,
                               struct function_entry *function)
{
    size_t at = binary_symbol_from(binary, address);
    if (at < binary->symbols.len && binary->symbols.at[at].start <= address) {
        struct line_range first = row_at(unit, binary->symbols.at[at].start);
        function->file = first.file;
        function->line = first.line;
    }
}

pk_error *binary_lookup(struct binary *binary, uint64_t address, enum lookup_detail detail, source_frames *frames)
{
    frames->len = 0;
    if (!binary->lookups.state)
        binary->lookups = (struct binary_cache){.state = calloc(1, sizeof(struct lookups)), .free = free_lookups};
    struct lookups *lookups = binary->lookups.state;
    TRY_ALLOC(lookups);
    TRY(binary_read_symbols(binary));

    text_id symbol_name;
    const struct unit *unit = NULL;
    struct described_entry outer = {0};
    TRY(name_symbol(lookups, binary, address, &symbol_name));
    TRY(find_unit(lookups, binary, address, &unit));
    const struct entry_range *function = unit ? entry_range_at(&unit->functions, address) : NULL;
    if (function)
        TRY(describe(lookups, function->entry, &outer));
    if (unit && !outer.function.file)
        place_by_first_row(binary, unit, address, &outer.function);
    outer.name = symbol_name ? symbol_name : outer.name;
    if (!outer.name)
        return NULL;
    TRY_ALLOC(vec_push(frames, frame_of(lookups, binary, &outer)));
    if (!unit)
        return NULL;

    if (function)
        TRY(add_inlined(lookups, binary, unit, function->entry, address, frames));
    struct line_range row = row_at(unit, address);
    set_place(&frames->at[frames->len - 1], binary, row.file, row.line);
    frames->len = detail == LOOKUP_INLINED ? frames->len : 1;
    reverse(frames);
    return NULL;
}
