/* The arithmetic of gmon.out, on a made-up binary whose functions lie where the test puts them. */
#include "support/support.h"

#include <libelf.h>

enum { LOW = 0x1000, HIGH = 0x1200, MOST_BINS = (HIGH - LOW) / 2, FUNCTIONS = 4 };

/* Two bins straddle the end of a function, and nothing lies from the end of c to d. */
static const struct function {
    char name;
    unsigned start, end;
} functions[FUNCTIONS] = {{.name = 'a', .start = 0x1000, .end = 0x1036},
                          {.name = 'b', .start = 0x1036, .end = 0x1070},
                          {.name = 'c', .start = 0x1070, .end = 0x10a2},
                          {.name = 'd', .start = 0x1100, .end = HIGH}};

/* How a test's program differs from the plain one, which has no code and nothing before its functions. */
struct program {
    uint16_t machine;
    unsigned gap;         /* the functions lie this much higher */
    const uint8_t *code;  /* from LOW to HIGH */
    const char *d_symbol; /* another name for d */
};

struct image {
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    Elf64_Shdr sections[4];
    Elf64_Sym symbols[FUNCTIONS + 2];
    char names[64];
    uint8_t code[HIGH - LOW];
};

static Elf64_Ehdr header_for(uint16_t machine)
{
    const uint16_t one = 1;
    return (Elf64_Ehdr){
        .e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, *(const char *)&one ? ELFDATA2LSB : ELFDATA2MSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_machine = machine ? machine : EM_X86_64,
        .e_version = EV_CURRENT,
        .e_entry = LOW,
        .e_phoff = offsetof(struct image, segment),
        .e_shoff = offsetof(struct image, sections),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_phentsize = sizeof(Elf64_Phdr),
        .e_phnum = 1,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = 4,
        .e_shstrndx = 3};
}

static void put_special_program(struct program program)
{
    enum { OTHER_NAME = 40 };
    unsigned size = HIGH - LOW + program.gap;
    struct image image = {.header = header_for(program.machine),
                          .segment = {.p_type = PT_LOAD, .p_flags = PF_R | PF_X, .p_vaddr = LOW, .p_memsz = size},
                          .sections = {{0},
                                       {.sh_name = 15,
                                        .sh_type = program.code ? SHT_PROGBITS : SHT_NOBITS,
                                        .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                                        .sh_addr = LOW,
                                        .sh_offset = offsetof(struct image, code),
                                        .sh_size = size},
                                       {.sh_name = 21,
                                        .sh_type = SHT_SYMTAB,
                                        .sh_offset = offsetof(struct image, symbols),
                                        .sh_size = sizeof image.symbols,
                                        .sh_link = 3,
                                        .sh_info = 1,
                                        .sh_entsize = sizeof(Elf64_Sym)},
                                       {.sh_name = 29,
                                        .sh_type = SHT_STRTAB,
                                        .sh_offset = offsetof(struct image, names),
                                        .sh_size = sizeof image.names}},
                          .names = "\0a\0b\0c\0d\0etext\0.text\0.symtab\0.strtab"};
    for (unsigned i = 0; i < FUNCTIONS; i++)
        image.symbols[i + 1] = (Elf64_Sym){.st_name = 1 + 2 * i,
                                           .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                                           .st_shndx = 1,
                                           .st_value = functions[i].start + program.gap,
                                           .st_size = functions[i].end - functions[i].start};
    image.symbols[FUNCTIONS + 1] = (Elf64_Sym){
        .st_name = 9, .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE), .st_shndx = 1, .st_value = LOW + size};
    if (program.code)
        memcpy(image.code, program.code, sizeof image.code);
    if (program.d_symbol) {
        snprintf(image.names + OTHER_NAME, sizeof image.names - OTHER_NAME, "%s", program.d_symbol);
        image.symbols[FUNCTIONS].st_name = OTHER_NAME;
    }
    put_bytes("program", &image, sizeof image);
}

static void put_program(void)
{
    put_special_program((struct program){0});
}

static void emit(FILE *file, const void *bytes, size_t size)
{
    assert_int_equal(fwrite(bytes, 1, size, file), size);
}

static FILE *start_profile(const char *path, uint64_t high, const uint16_t *bins, uint32_t count, uint32_t rate)
{
    FILE *file = fopen(path, "wb");
    emit(file, "gmon", 4);
    emit(file, (uint32_t[4]){1}, 16);
    emit(file, "", 1);
    emit(file, (uint64_t[]){LOW, high}, 16);
    emit(file, (uint32_t[]){count, rate}, 8);
    emit(file, "seconds\0\0\0\0\0\0\0\0s", 16);
    emit(file, bins, count * sizeof *bins);
    return file;
}

static void emit_arc(FILE *file, uint64_t from, uint64_t self, uint32_t count)
{
    emit(file, "\1", 1);
    emit(file, (uint64_t[]){from, self}, 16);
    emit(file, &count, 4);
}

/* `arcs` is like "ab3bc1": a calls b three times, and b calls c once. */
static void put_profile(const char *path, const uint16_t *bins, uint32_t count, uint32_t rate, const char *arcs)
{
    FILE *file = start_profile(path, HIGH, bins, count, rate);
    for (; *arcs; arcs += 3)
        emit_arc(file, functions[arcs[0] - 'a'].start + 0x20, functions[arcs[1] - 'a'].start + 8,
                 (uint32_t)(arcs[2] - '0'));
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

/* glibc rounds the number of bins up by three here, and yet each is exactly four bytes. */
TEST(the_last_bins_of_a_large_program_do_not_drift)
{
    enum { GAP = (1 << 20) + 4, COUNT = (HIGH - LOW + GAP) / 4 + 3 };
    uint16_t *bins = keep(calloc(COUNT, sizeof *bins), free);
    bins[(functions[2].start + GAP - LOW) / 4] = 5;
    bins[(functions[2].start + GAP - LOW) / 4 - 1] = 3;
    put_special_program((struct program){.gap = GAP});
    assert_int_equal(fclose(start_profile("gmon.out", HIGH + GAP, bins, COUNT, 100)), 0);
    assert_rows(view("flat gmon.out program"), "name|samples", "c|5\nb|3\n");
}

/* Writes a call to d, or through a register, that returns to the address. */
static void put_call(uint8_t *code, uint16_t machine, uint32_t address, bool direct)
{
    uint32_t offset = functions[3].start - address, word;
    if (machine == EM_X86_64) {
        code[address - LOW - 5] = direct ? 0xE8 : 0x90;
        word = direct ? offset : 0x1850FF90; /* call *0x18(%rax) */
    } else if (machine == EM_ARM) {
        word = direct ? 0xF800F000 | offset / 2 << 16 : 0x4798BF00; /* Thumb */
    } else if (machine == EM_PPC64) {
        word = direct ? 0x48000001 | (offset + 4) : 0x4E800421;
    } else {
        word = direct ? 0x94000000 | (offset + 4) / 4 : 0xD63F0020;
    }
    memcpy(code + address - LOW - 4, &word, sizeof word);
}

/* The window from 0x1030 holds the end of a and the start of b. Each has a call there, of which one fits better. */
TEST(a_rounded_return_address_goes_to_the_function_that_makes_the_call)
{
    enum { AARCH64 = 183, WINDOW = 0x1030, IN_A = 0x1034, IN_B = 0x103c, SELF = 0x1108 };
    static const uint16_t machines[] = {EM_X86_64, EM_ARM, AARCH64, EM_PPC64};
    static const struct {
        uint32_t direct, indirect;
        const char *caller;
    } cases[] = {{.direct = IN_B, .indirect = IN_A, .caller = "b\n"},
                 {.direct = IN_A, .indirect = IN_B, .caller = "a\n"},
                 {.indirect = IN_B, .caller = "b\n"},
                 {.indirect = IN_A, .caller = "a\n"}};
    FILE *file = start_profile("gmon.out", HIGH, (uint16_t[MOST_BINS]){0}, MOST_BINS, 100);
    emit_arc(file, WINDOW, SELF, 7);
    assert_int_equal(fclose(file), 0);
    for (size_t i = 0; i < LENGTH_OF(machines) * LENGTH_OF(cases); i++) {
        uint16_t machine = machines[i / LENGTH_OF(cases)];
        size_t at = i % LENGTH_OF(cases);
        uint8_t code[HIGH - LOW] = {0};
        put_call(code, machine, SELF, false);
        put_call(code, machine, cases[at].indirect, false);
        if (cases[at].direct)
            put_call(code, machine, cases[at].direct, true);
        put_special_program((struct program){.machine = machine, .code = code});
        assert_rows(view("calls gmon.out program"), "caller", cases[at].caller);
    }
}

TEST(without_code_to_read_the_caller_is_the_function_that_ran)
{
    FILE *file = start_profile("gmon.out", HIGH, (uint16_t[MOST_BINS]){0}, MOST_BINS, 100);
    emit_arc(file, 0x1030, 0x1108, 7);
    emit_arc(file, 0x1080, 0x103a, 1);
    assert_int_equal(fclose(file), 0);
    put_program();
    assert_rows(view("calls gmon.out program --sort=caller"), "caller|callee", "b|d\nc|b\n");
}

TEST(a_range_that_ends_early_is_another_build_only_for_a_c_library)
{
    uint16_t bins[MOST_BINS / 4] = {[0] = 1};
    assert_int_equal(fclose(start_profile("gmon.out", LOW + 4 * LENGTH_OF(bins), bins, LENGTH_OF(bins), 100)), 0);
    put_program();
    assert_rows(view("flat gmon.out program --strict"), "name", "a\n");
    assert_has(notes(), "nothing shows that program is the very build");
    put_special_program((struct program){.d_symbol = "__gmon_start__"});
    assert_has(refusal(PK_ERROR_INPUT, "flat gmon.out program"), "does not end where");
}

TEST(threads_get_a_note)
{
    put_profile("gmon.out", (uint16_t[MOST_BINS]){0}, MOST_BINS, 100, "ab1");
    put_special_program((struct program){.d_symbol = "pthread_create"});
    view("flat gmon.out program");
    assert_has(notes(), "with threads the calls are too few");
    put_program();
    view("flat gmon.out program");
    assert_lacks(notes(), "threads");
}
