#include "formats/gmon/instructions.h"

#include "io/cursor.h"

enum { LONGEST_CALL = 7 };

static const struct call_instruction no_call = {.kind = CALL_NONE}, indirect_call = {.kind = CALL_INDIRECT};

/* `offset` is a signed number of `bits` bits. */
static struct call_instruction direct_call(uint64_t base, uint64_t offset, unsigned bits)
{
    uint64_t sign = (uint64_t)1 << (bits - 1);
    return (struct call_instruction){.kind = CALL_DIRECT, .target = base + ((offset & (2 * sign - 1)) ^ sign) - sign};
}

static uint64_t word_before(const unsigned char *end, bool big_endian)
{
    return cursor_uint(&(struct cursor){.bytes = {(const char *)end - 4, 4}, .big_endian = big_endian}, 4);
}

/* The length of `call *operand` from its ModRM byte on, or 0 if that is some other instruction's. */
static unsigned x86_operand_length(const unsigned char *modrm)
{
    unsigned mode = *modrm >> 6, base = *modrm & 7, has_index = mode != 3 && base == 4;
    if ((*modrm & 0x38) != 0x10)
        return 0;
    bool is_absolute = mode == 0 && (has_index ? modrm[1] & 7U : base) == 5;
    return 1 + has_index + (mode == 1 ? 1 : mode == 2 || is_absolute ? 4 : 0);
}

static struct call_instruction x86_call(const unsigned char *end, uint64_t address)
{
    if (end[-5] == 0xE8)
        return direct_call(address, word_before(end, false), 32);
    if (end[-2] == 0xFF && (end[-1] & 0x38) == 0x10)
        return indirect_call;
    for (unsigned length = 2; length < LONGEST_CALL; length++)
        if (*(end - length - 1) == 0xFF && x86_operand_length(end - length) == length)
            return indirect_call;
    return no_call;
}

static struct call_instruction thumb_call(uint64_t word, uint64_t address)
{
    uint64_t first = word & 0xFFFF, second = word >> 16, sign = first >> 10 & 1;
    if ((first & 0xF800) != 0xF000 || (second & 0xC000) != 0xC000)
        return second >> 8 == 0x47 ? indirect_call : no_call;
    uint64_t high_bits = (second >> 12 & 2) | (second >> 11 & 1); /* each is inverted, unless the sign is set */
    uint64_t offset = sign << 24 | (sign ? high_bits : high_bits ^ 3) << 22 | (first & 0x3FF) << 12;
    bool stays_in_thumb = second & 0x1000;
    return direct_call(stays_in_thumb ? address : address & ~(uint64_t)3, offset | (second & 0x7FF) << 1, 25);
}

static struct call_instruction arm_call(uint64_t word, uint64_t address)
{
    if (word >> 25 == 0x7D) /* blx, into Thumb code */
        return direct_call(address + 4, word << 2 | (word >> 23 & 2), 26);
    if ((word >> 24 & 0xF) == 0xB)
        return direct_call(address + 4, word << 2, 26);
    return word >> 16 == 0xE12F ? indirect_call : no_call;
}

static struct call_instruction aarch64_call(uint64_t word, uint64_t address)
{
    if (word >> 26 == 0x25)
        return direct_call(address - 4, word << 2, 28);
    return (word & 0xFEFF0000) == 0xD63F0000 ? indirect_call : no_call;
}

/* Any branch that sets the link register. */
static struct call_instruction powerpc_call(uint64_t word, uint64_t address)
{
    if ((word & 0xFC000003) == 0x48000001)
        return direct_call(address - 4, word - 1, 26);
    return (word & 0xFC000001) == 0x4C000001 ? indirect_call : no_call;
}

static struct call_instruction decode(const struct binary *binary, const unsigned char *end, uint64_t address,
                                      bool is_thumb)
{
    uint64_t word = word_before(end, binary->big_endian);
    if (binary->machine == EM_386 || binary->machine == EM_X86_64)
        return x86_call(end, address);
    if (binary->machine == EM_PPC || binary->machine == EM_PPC64)
        return address % 4 ? no_call : powerpc_call(word, address);
    if (binary->machine == EM_AARCH64 && !binary->big_endian)
        return address % 4 ? no_call : aarch64_call(word, address);
    if (binary->machine != EM_ARM || binary->big_endian)
        return (struct call_instruction){.kind = CALL_UNREADABLE};
    /* Some recorders clear the bit that marks Thumb code. */
    struct call_instruction call = is_thumb || address % 4 ? no_call : arm_call(word, address);
    return call.kind == CALL_NONE ? thumb_call(word, address) : call;
}

struct call_instruction call_before(const struct binary *binary, uint64_t return_address)
{
    bool is_thumb = binary->machine == EM_ARM && (return_address & 1);
    uint64_t address = return_address - is_thumb;
    for (const struct code_range *code = binary->code.at; code != binary->code.at + binary->code.len; code++) {
        uint64_t offset = address - code->start;
        if (address >= code->start && offset >= LONGEST_CALL && offset <= code->bytes.len)
            return decode(binary, (const unsigned char *)code->bytes.at + offset, address, is_thumb);
    }
    return (struct call_instruction){.kind = CALL_UNREADABLE};
}
