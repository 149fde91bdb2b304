/* Each sample was written by its program as it ran. On arm64 its return addresses are signed, and on ARM they are
 * Thumb's and the rules are in .debug_frame. */
#include "frames.h"
#include "io/cursor.h"
#include "symbols/unwind.h"

enum { REGISTERS = 33 };

struct sample {
    struct binary *binary;
    uint64_t registers[REGISTERS];
    struct stack_copy copy;
};

static void read_sample(const char *machine, struct sample *sample)
{
    struct cursor cursor = {0};
    sample->binary = open_binary(format(SYMBOLS "sample-%s", machine));
    cursor.bytes.at = slurp(format(SYMBOLS "sample-%s.bin", machine), &cursor.bytes.len);
    for (size_t i = 0; i < REGISTERS; i++)
        sample->registers[i] = cursor_uint(&cursor, sample->binary->word_size);
    sample->copy = (struct stack_copy){.machine = sample->binary->machine,
                                       .register_mask = sample->binary->machine == EM_ARM ? 0xFFFF : 0x1FFFFFFFF,
                                       .registers = sample->registers,
                                       .bytes = cursor_bytes(&cursor, cursor_left(&cursor))};
    if (unwind_obstacle(sample->copy.machine)) {
        assert_has(unwind_obstacle(sample->copy.machine), "without libdw");
        skip();
    }
}

static pk_error *locate(void *context, uint64_t ip, struct binary **binary, uint64_t *address)
{
    *binary = context && binary_code_at(context, ip) ? context : NULL;
    *address = ip;
    return NULL;
}

static char *unwound(const struct sample *sample, struct binary *mapped, enum unwind_end end)
{
    struct unwound_stack stack = {0};
    char *text = format("%s", "");
    assert_ok(unwind(&sample->copy, locate, mapped, &stack));
    for (size_t i = 0; i < stack.ips.len; i++)
        text = format("%s%s; ", text, frames_at(sample->binary, stack.ips.at[i], LOOKUP_INLINED));
    vec_free(&stack.ips);
    assert_int_equal(stack.end, end);
    return text;
}

#define TWO_FRAMES "capture; helper sample.c:8 < middle sample.c:14; "

TEST(every_machine_unwinds_to_its_first_function)
{
    const char *const machines[] = {"x86_64", "i386", "aarch64", "arm"};
    for (size_t i = 0; i < LENGTH_OF(machines); i++) {
        struct sample sample;
        read_sample(machines[i], &sample);
        assert_string_equal(unwound(&sample, sample.binary, UNWIND_COMPLETE), TWO_FRAMES "outer sample.c:20; _start; ");
    }
}

TEST(a_short_copy_says_that_it_ends)
{
    struct sample sample;
    read_sample("x86_64", &sample);
    sample.copy.bytes.len = 8;
    assert_string_equal(unwound(&sample, sample.binary, UNWIND_COPY_ENDS), TWO_FRAMES);
}

TEST(a_missing_binary_breaks_the_stack)
{
    struct sample sample;
    read_sample("aarch64", &sample);
    assert_string_equal(unwound(&sample, NULL, UNWIND_BROKEN), "capture; ");
}

TEST(registers_are_found_by_their_rank_in_the_mask)
{
    struct sample sample;
    read_sample("x86_64", &sample);
    sample.copy.register_mask = 7 << 6; /* bp, sp and ip */
    sample.copy.registers = sample.registers + 6;
    assert_has(unwound(&sample, sample.binary, UNWIND_COMPLETE), "outer sample.c:20; _start; ");
}
