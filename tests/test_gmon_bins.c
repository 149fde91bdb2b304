/* The arithmetic of gmon.out, on a made-up binary whose functions lie where the test puts them. */
#include "support/support.h"

#include <libelf.h>

enum { LOW = 0x1000, HIGH = 0x1200, MOST_BINS = (HIGH - LOW) / 2, FUNCTIONS = 4 };

/* Two bins straddle the end of a function, and nothing lies from the end of c to d. */
static const struct function {
    char name;
    unsigned start, end;
} functions[FUNCTIONS] = {{'a', 0x1000, 0x1036}, {'b', 0x1036, 0x1070}, {'c', 0x1070, 0x10a2}, {'d', 0x1100, HIGH}};

struct image {
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    Elf64_Shdr sections[4];
    Elf64_Sym symbols[FUNCTIONS + 2];
    char names[64];
};

static void put_program(void)
{
    const uint16_t one = 1;
    struct image image = {
        .header = {{0x7f, 'E', 'L', 'F', ELFCLASS64, *(const char *)&one ? ELFDATA2LSB : ELFDATA2MSB, EV_CURRENT},
                   ET_EXEC,
                   EM_X86_64,
                   EV_CURRENT,
                   LOW,
                   offsetof(struct image, segment),
                   offsetof(struct image, sections),
                   0,
                   sizeof(Elf64_Ehdr),
                   sizeof(Elf64_Phdr),
                   1,
                   sizeof(Elf64_Shdr),
                   4,
                   3},
        .segment = {.p_type = PT_LOAD, .p_flags = PF_R | PF_X, .p_vaddr = LOW, .p_memsz = HIGH - LOW},
        .sections = {{0},
                     {15, SHT_NOBITS, SHF_ALLOC | SHF_EXECINSTR, LOW, .sh_size = HIGH - LOW},
                     {21, SHT_SYMTAB, 0, 0, offsetof(struct image, symbols), sizeof image.symbols, 3, 1, 8,
                      sizeof(Elf64_Sym)},
                     {29, SHT_STRTAB, 0, 0, offsetof(struct image, names), .sh_size = sizeof image.names}},
        .names = "\0a\0b\0c\0d\0etext\0.text\0.symtab\0.strtab"};
    for (unsigned i = 0; i < FUNCTIONS; i++)
        image.symbols[i + 1] = (Elf64_Sym){1 + 2 * i,          ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),  0, 1,
                                           functions[i].start, functions[i].end - functions[i].start};
    image.symbols[FUNCTIONS + 1] = (Elf64_Sym){9, ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE), 0, 1, HIGH, 0};
    put_bytes("program", &image, sizeof image);
}

static void emit(FILE *file, const void *bytes, size_t size)
{
    assert_int_equal(fwrite(bytes, 1, size, file), size);
}

/* `arcs` is like "ab3bc1": a calls b three times, and b calls c once. */
static void put_profile(const char *path, const uint16_t *bins, uint32_t count, uint32_t rate, const char *arcs)
{
    FILE *file = fopen(path, "wb");
    emit(file, "gmon", 4);
    emit(file, (uint32_t[4]){1}, 16);
    emit(file, "", 1);
    emit(file, (uint64_t[]){LOW, HIGH}, 16);
    emit(file, (uint32_t[]){count, rate}, 8);
    emit(file, "seconds\0\0\0\0\0\0\0\0s", 16);
    emit(file, bins, count * sizeof *bins);
    for (; *arcs; arcs += 3) {
        emit(file, "\1", 1);
        emit(file, (uint64_t[]){functions[arcs[0] - 'a'].start + 0x20, functions[arcs[1] - 'a'].start + 8}, 16);
        emit(file, &(uint32_t){(uint32_t)(arcs[2] - '0')}, 4);
    }
    assert_int_equal(fclose(file), 0);
}

static double samples_of(const pk_table *flat, char name)
{
    return strtod(row(flat, "name|samples", format("%c", name)), NULL);
}

TEST(a_lone_bin_at_every_offset_goes_to_the_functions_under_it)
{
    put_program();
    for (unsigned at = 0; at < MOST_BINS / 2; at++) {
        uint16_t bins[MOST_BINS / 2] = {0};
        bins[at] = at % 2 ? 256 : 2; /* a count in either byte alone */
        put_profile("gmon.out", bins, LENGTH_OF(bins), 100, "ab1");
        pk_table *flat = view("flat gmon.out program");
        assert_near(sum(flat, "samples"), bins[at], 1e-6);
        unsigned inside[FUNCTIONS] = {0}, covered = 0;
        for (unsigned byte = LOW + 4 * at; byte < LOW + 4 * at + 4; byte++)
            for (size_t i = 0; i < FUNCTIONS; i++)
                if (byte >= functions[i].start && byte < functions[i].end)
                    inside[i]++, covered++;
        /* Padding never runs, so it takes no share of a bin that also holds code. */
        for (size_t i = 0; i < FUNCTIONS; i++)
            assert_near(samples_of(flat, functions[i].name), covered ? 1.0 * bins[at] * inside[i] / covered : 0, 1e-6);
    }
}

TEST(samples_in_no_function_get_a_row)
{
    uint16_t bins[MOST_BINS] = {[0] = 1, [0x60] = 3};
    put_program();
    put_profile("gmon.out", bins, MOST_BINS, 100, "ab1");
    assert_rows(view("flat gmon.out program --match='^\\['"), "self|self_percent", "0.03|75\n");
}

TEST(each_file_keeps_its_own_rate)
{
    uint16_t bins[MOST_BINS] = {[0] = 100};
    put_program();
    put_profile("slow.out", bins, MOST_BINS, 100, "ab1");
    put_profile("fast.out", bins, MOST_BINS, 1000, "ab2");
    assert_rows(view("flat slow.out fast.out program"), "name|self|calls", "a|1.1|?\nb|0|3\n");
    put_profile("zero.out", bins, MOST_BINS, 0, "ab1");
    assert_has(refusal(PK_ERROR_INPUT, "flat zero.out program"), "--rate");
    assert_row(view("flat zero.out program --rate=50"), "name|self", "a", "2");
}

TEST(a_callee_is_shared_by_call_counts)
{
    uint16_t bins[MOST_BINS] = {[0x20] = 10, [0x40] = 20, [0x90] = 80};
    put_program();
    put_profile("gmon.out", bins, MOST_BINS, 100, "ab1ac1bd1cd3dd9");
    assert_rows(view("flat gmon.out program --sort=name"), "name|self|inclusive|calls|estimated",
                "a|0|1.1|?|1\nb|0.1|0.3|1|1\nc|0.2|0.8|1|1\nd|0.8|0.8|4|0\n");
    assert_rows(view("calls gmon.out program --name=d --sort=caller"), "caller|calls|inclusive",
                "b|1|0.2\nc|3|0.6\nd|9|?\n");
    assert_rows(view("flat gmon.out program --hide=d --sort=name"), "name|self", "a|0\nb|0.3\nc|0.8\n");
}

TEST(a_cycle_with_most_of_the_time_gets_a_note)
{
    uint16_t bins[MOST_BINS] = {[0] = 40, [0x20] = 30, [0x40] = 30};
    put_program();
    put_profile("gmon.out", bins, MOST_BINS, 100, "ab1bc5cb4");
    assert_row(view("flat gmon.out program"), "name|inclusive", "a", "1");
    assert_has(notes(), "a cycle holds 60%");
    assert_has(notes(), "Callgrind");
    bins[0] = 70;
    put_profile("gmon.out", bins, MOST_BINS, 100, "ab1bc5cb4");
    view("flat gmon.out program");
    assert_lacks(notes(), "cycle");
}
