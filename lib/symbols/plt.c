/* Linkers lay stubs out in many ways, so a stub is not known by its position. Its instructions are decoded, to find the
 * slot that it jumps through. */
#include "symbols/plt.h"

#include "io/cursor.h"

static pk_error *read_slots(struct plt *plt, const struct binary *binary, Elf_Scn *section, bool has_addends)
{
    Elf_Data *relocations = elf_getdata(section, NULL), *symbols = elf_getdata(binary->dynamic_symbols, NULL);
    GElf_Shdr table;
    GElf_Rela with;
    GElf_Rel without;
    GElf_Sym symbol;
    if (!relocations || !symbols || !gelf_getshdr(binary->dynamic_symbols, &table))
        return NULL;
    for (int i = 0; has_addends ? !!gelf_getrela(relocations, i, &with) : !!gelf_getrel(relocations, i, &without);
         i++) {
        uint64_t index = GELF_R_SYM(has_addends ? with.r_info : without.r_info);
        if (!index || index > INT32_MAX || !gelf_getsym(symbols, (int)index, &symbol))
            continue;
        struct plt_slot slot = {.address = has_addends ? with.r_offset : without.r_offset,
                                .name = elf_strptr(binary->elf, table.sh_link, symbol.st_name)};
        TRY_ALLOC(!slot.name || !*slot.name || set_add(&plt->slots, &slot));
    }
    return NULL;
}

static pk_error *read_plt(struct plt *plt, const struct binary *binary)
{
    plt->read = true;
    for (Elf_Scn *section = NULL; binary->dynamic_symbols && (section = elf_nextscn(binary->elf, section));) {
        GElf_Shdr header;
        struct span name, bytes;
        if (!binary_section(binary, section, &header, &name, &bytes))
            continue;
        struct code_range range = {.start = header.sh_addr, .end = header.sh_addr + bytes.len, .bytes = bytes};
        if (span_starts(name, ".plt"))
            TRY_ALLOC(vec_push(&plt->sections, range));
        else if (span_is(name, ".got.plt") || (span_is(name, ".got") && !plt->table))
            plt->table = header.sh_addr;
        else if (header.sh_type == SHT_RELA || header.sh_type == SHT_REL)
            TRY(read_slots(plt, binary, section, header.sh_type == SHT_RELA));
    }
    return NULL;
}

/* Instructions are little-endian on all these machines. Outside the section they read as 0. */
static uint32_t word_at(const struct code_range *code, uint64_t address, unsigned width)
{
    struct cursor cursor = {.bytes = code->bytes};
    cursor_bytes(&cursor, address - code->start);
    return (uint32_t)cursor_uint(&cursor, width);
}

/* Each of these gives the slot of a stub that starts at the address, or 0. */
static uint64_t x86_slot(const struct plt *plt, const struct code_range *code, uint64_t at, bool is_64_bit)
{
    enum { BND = 0xF2, JUMP = 0x25FF, JUMP_BY_EBX = 0xA3FF };
    at += (word_at(code, at, 4) | 1U << 24) == 0xFB1E0FF3 ? 4 : 0; /* endbr32 or endbr64 */
    at += word_at(code, at, 1) == BND;
    uint32_t opcode = word_at(code, at, 2), operand = word_at(code, at + 2, 4);
    if (opcode == JUMP)
        return is_64_bit ? at + 6 + (uint64_t)(int32_t)operand : operand;
    return opcode == JUMP_BY_EBX ? (uint32_t)(plt->table + operand) : 0;
}

/* [bti c]; adrp x16, PAGE; ldr x17, [x16, OFFSET] */
static uint64_t aarch64_slot(const struct code_range *code, uint64_t at)
{
    at += word_at(code, at, 4) == 0xD503245F ? 4 : 0;
    uint32_t adrp = word_at(code, at, 4), load = word_at(code, at + 4, 4);
    if ((adrp & 0x9F00001F) != 0x90000010 || (load & 0xFFC003FF) != 0xF9400211)
        return 0;
    uint64_t pages = (adrp >> 5 & 0x7FFFF) << 2 | (adrp >> 29 & 3), sign = 1 << 20;
    return (at & ~(uint64_t)0xFFF) + (((pages ^ sign) - sign) << 12) + (uint64_t)(load >> 10 & 0xFFF) * 8;
}

/* add ip, pc, #A << 20; add ip, ip, #B << 12; ldr pc, [ip, #C]! */
static uint64_t arm_slot(const struct code_range *code, uint64_t at)
{
    uint32_t high = word_at(code, at, 4), middle = word_at(code, at + 4, 4), low = word_at(code, at + 8, 4);
    if (high >> 8 != 0xE28FC6 || middle >> 8 != 0xE28CCA || low >> 12 != 0xE5BCF)
        return 0;
    return at + 8 + ((high & 0xFF) << 20) + ((middle & 0xFF) << 12) + (low & 0xFFF);
}

static uint64_t slot_of(const struct plt *plt, const struct binary *binary, const struct code_range *code, uint64_t at)
{
    if (binary->machine == EM_X86_64 || binary->machine == EM_386)
        return x86_slot(plt, code, at, binary->machine == EM_X86_64);
    return binary->machine == EM_AARCH64 ? aarch64_slot(code, at) : binary->machine == EM_ARM ? arm_slot(code, at) : 0;
}

pk_error *plt_target(struct plt *plt, const struct binary *binary, uint64_t address, const char **name)
{
    enum { LONGEST_STUB = 24 };
    *name = NULL;
    if (!plt->read)
        TRY(read_plt(plt, binary));
    uint64_t step = binary->machine == EM_X86_64 || binary->machine == EM_386 ? 8 : 4;
    for (size_t i = 0; i < plt->sections.len; i++) {
        const struct code_range *code = &plt->sections.at[i];
        struct plt_slot slot = {0};
        for (uint64_t back = address % step; address < code->end && back < LONGEST_STUB && !slot.address; back += step)
            slot.address = address - back >= code->start ? slot_of(plt, binary, code, address - back) : 0;
        uint32_t id = slot.address ? set_find(&plt->slots, &slot) : 0;
        *name = id ? plt->slots.at[id].name : *name;
    }
    return NULL;
}

void plt_free(struct plt *plt)
{
    vec_free(&plt->sections);
    set_free(&plt->slots);
}
