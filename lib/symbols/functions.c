/* From a symbol table to the extents of functions. Unlike gprof, this keeps every function, clones included, and
 * believes its size; so code without a symbol is not charged to whatever precedes it. */
#include "io/cursor.h"
#include "symbols/binary.h"

/* Of aliases, a global beats a local, then a function a label, then fewer underscores, then the earlier. */
enum { RANK_LOCAL = 1U << 30, RANK_LABEL = 1U << 29, RANK_UNDERSCORE = 1U << 27, RANK_POSITION = RANK_UNDERSCORE - 1 };

/* What alignment leaves between two functions. gprof's bins give it to the first, and so must we, to agree. */
enum { MOST_PADDING = 15 };

static const struct code_range *code_at(const struct binary *binary, uint64_t address)
{
    for (const struct code_range *code = binary->code.at; code != binary->code.at + binary->code.len; code++)
        if (address >= code->start && address < code->end)
            return code;
    return NULL;
}

static uint64_t code_address(const struct binary *binary, const GElf_Sym *entry)
{
    const struct code_range *descriptors = &binary->descriptors;
    uint64_t value = entry->st_value;
    if (GELF_ST_TYPE(entry->st_info) != STT_FUNC)
        return value;
    if (value < descriptors->start || value >= descriptors->end)
        return binary->machine == EM_ARM ? value & ~(uint64_t)1 : value; /* the Thumb bit */
    struct cursor cursor = {descriptors->bytes, .big_endian = binary->big_endian};
    cursor_bytes(&cursor, value - descriptors->start);
    return cursor_uint(&cursor, 8);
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
    const struct code_range *code = code_at(binary, start);
    if (!code)
        return NULL;
    uint32_t rank = (GELF_ST_BIND(entry->st_info) == STB_LOCAL ? RANK_LOCAL : 0U) | (is_function ? 0U : RANK_LABEL) |
                    (name[0] != '_'   ? 0U
                     : name[1] != '_' ? RANK_UNDERSCORE
                                      : 2U * RANK_UNDERSCORE) |
                    (position & RANK_POSITION);
    uint64_t size = entry->st_size < code->end - start ? entry->st_size : code->end - start;
    TRY_ALLOC(vec_push(&binary->symbols, (struct symbol){start, start + size, name, .rank = rank}));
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
        bool open_ended =
            last && last->end == last->start && code_at(binary, last->start) == code_at(binary, symbol.start);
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
        uint64_t limit = code_at(binary, symbol->start)->end;
        if (i + 1 < binary->symbols.len && symbol[1].start < limit)
            limit = symbol[1].start;
        if (symbol->end == symbol->start || symbol->end >= limit || limit - symbol->end <= MOST_PADDING)
            symbol->end = limit;
    }
}

pk_error *binary_read_symbols(struct binary *binary)
{
    const struct binary *holder = !binary->symbol_table && !binary_is_stripped(binary) ? binary->debug : binary;
    Elf_Scn *table = holder->symbol_table ? holder->symbol_table : holder->dynamic_symbols;
    Elf_Data *data = table ? elf_getdata(table, NULL) : NULL;
    GElf_Shdr header;
    GElf_Sym entry;
    if (!data || !gelf_getshdr(table, &header))
        return NULL;
    for (int i = 0; gelf_getsym(data, i, &entry); i++)
        TRY(add_symbol(binary, &entry, elf_strptr(holder->elf, header.sh_link, entry.st_name), (uint32_t)i));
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
