/* From a symbol table to the extents of functions. Unlike gprof, this keeps every function, clones included, and
 * believes its size; so code without a symbol is not charged to whatever precedes it. */
#include "io/cursor.h"
#include "symbols/binary.h"

/* Of aliases, a global beats a local, then a function a label, then the plainer name, then the earlier. */
enum { RANK_LOCAL = 1U << 30, RANK_LABEL = 1U << 29, RANK_OBSCURITY = 1U << 27, RANK_POSITION = RANK_OBSCURITY - 1 };

/* What alignment leaves between two functions. gprof's bins give it to the first, and so must we, to agree. */
enum { MOST_PADDING = 15 };

static uint64_t code_address(const struct binary *binary, const GElf_Sym *entry)
{
    const struct code_range *descriptors = &binary->descriptors;
    uint64_t value = entry->st_value;
    if (GELF_ST_TYPE(entry->st_info) != STT_FUNC)
        return value;
    if (value < descriptors->start || value >= descriptors->end)
        return binary->machine == EM_ARM ? value & ~(uint64_t)1 : value; /* the Thumb bit */
    struct cursor cursor = {.bytes = descriptors->bytes, .big_endian = binary->big_endian};
    cursor_bytes(&cursor, value - descriptors->start);
    return cursor_uint(&cursor, 8);
}

/* Names such as .LTHUNK0 are the compiler's own. */
static uint32_t obscurity(const char *name)
{
    return name[0] == '.' ? 3 : name[0] != '_' ? 0 : name[1] != '_' ? 1 : 2;
}

static pk_error *add_symbol(struct binary *binary, const GElf_Sym *entry, const char *name, uint32_t position)
{
    bool is_function = GELF_ST_TYPE(entry->st_info) == STT_FUNC;
    if (!name || !*name || entry->st_shndx == SHN_UNDEF)
        return NULL;
    if (!is_function && strcmp(name, "etext") == 0)
        binary->text_end = entry->st_value;
    /* $a, $t, $d and $x tell ARM's instruction sets apart. */
    if (!is_function &&
        (GELF_ST_TYPE(entry->st_info) != STT_NOTYPE || entry->st_shndx == SHN_ABS || *name == '$' || *name == '.'))
        return NULL;
    uint64_t start = code_address(binary, entry);
    const struct code_range *code = binary_code_at(binary, start);
    if (!code)
        return NULL;
    uint32_t rank = (GELF_ST_BIND(entry->st_info) == STB_LOCAL ? RANK_LOCAL : 0U) | (is_function ? 0U : RANK_LABEL) |
                    obscurity(name) * RANK_OBSCURITY | (position & RANK_POSITION);
    uint64_t size = entry->st_size < code->end - start ? entry->st_size : code->end - start;
    TRY_ALLOC(
        vec_push(&binary->symbols, (struct symbol){.start = start, .end = start + size, .name = name, .rank = rank}));
    return NULL;
}

static int by_address(const void *a, const void *b)
{
    const struct symbol *left = a, *right = b;
    return left->start != right->start ? ORDER(left->start, right->start) : ORDER(left->rank, right->rank);
}

/* Aliases become one symbol with the largest of their sizes, and labels inside a function go. */
static void merge_symbols(struct binary *binary)
{
    struct symbol *symbols = binary->symbols.at;
    size_t kept = 0;
    for (size_t i = 0; i < binary->symbols.len; i++) {
        struct symbol *last = kept ? &symbols[kept - 1] : NULL, symbol = symbols[i];
        if (last && last->start == symbol.start) {
            last->end = symbol.end > last->end ? symbol.end : last->end;
            continue;
        }
        bool open_ended = last && last->end == last->start &&
                          binary_code_at(binary, last->start) == binary_code_at(binary, symbol.start);
        bool inside = last && (symbol.start < last->end ||
                               (open_ended && (symbol.rank & RANK_LOCAL) && !(last->rank & RANK_LABEL)));
        if (!inside || !(symbol.rank & RANK_LABEL))
            symbols[kept++] = symbol;
    }
    binary->symbols.len = kept;
}

/* A symbol without a size, as assembly leaves, reaches to the next or to the end of its section. */
static void settle_extents(struct binary *binary)
{
    for (size_t i = 0; i < binary->symbols.len; i++) {
        struct symbol *symbol = &binary->symbols.at[i];
        uint64_t limit = binary_code_at(binary, symbol->start)->end;
        if (i + 1 < binary->symbols.len && symbol[1].start < limit)
            limit = symbol[1].start;
        if (symbol->end == symbol->start || symbol->end >= limit || limit - symbol->end <= MOST_PADDING) {
            uint64_t assumed = limit > symbol->end ? limit - symbol->end : 0;
            symbol->assumed = assumed < UINT32_MAX ? (uint32_t)assumed : UINT32_MAX;
            symbol->end = limit;
        }
    }
}

static pk_error *add_table(struct binary *binary, const struct binary *holder)
{
    Elf_Scn *table = holder->symbol_table ? holder->symbol_table : holder->dynamic_symbols;
    Elf_Data *data = table ? elf_getdata(table, NULL) : NULL;
    GElf_Shdr header;
    GElf_Sym entry;
    if (!data || !gelf_getshdr(table, &header))
        return NULL;
    for (int i = 0; gelf_getsym(data, i, &entry); i++)
        TRY(add_symbol(binary, &entry, elf_strptr(holder->elf, header.sh_link, entry.st_name), (uint32_t)i));
    return NULL;
}

/* Android's and Fedora's system libraries have their other functions here. A damaged section is done without. */
static pk_error *add_packed_table(struct binary *binary)
{
    AUTO(source_close) struct source *source = NULL;
    pk_error *error = source_open_memory(binary->path, binary->packed_symbols, options_or_defaults(NULL), &source);
    TRY(error_unless_input(error ? error : binary_open(source, &binary->unpacked_symbols)));
    return binary->unpacked_symbols ? add_table(binary, binary->unpacked_symbols) : NULL;
}

pk_error *binary_read_symbols(struct binary *binary)
{
    if (binary->symbols_read)
        return NULL;
    binary->symbols_read = true;
    TRY(add_table(binary, !binary->symbol_table && !binary_is_stripped(binary) ? binary->debug : binary));
    if (binary_is_stripped(binary) && binary->packed_symbols.len)
        TRY(add_packed_table(binary));
    array_sort(binary->symbols.at, binary->symbols.len, sizeof(struct symbol), by_address);
    merge_symbols(binary);
    settle_extents(binary);
    return NULL;
}

size_t binary_symbol_from(const struct binary *binary, uint64_t address)
{
    size_t low = 0;
    for (size_t count = binary->symbols.len; count; count /= 2)
        low += binary->symbols.at[low + count / 2].end <= address ? count - count / 2 : 0;
    return low;
}
