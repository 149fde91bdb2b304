/* From addresses to functions and lines. The same results are wanted of libdw and of libdwarf. */
#include "frames.h"

static const char *const machines[] = {"x86_64", "i386", "aarch64", "arm"};

TEST(inlined_frames_come_first_and_their_container_has_the_call)
{
    for (size_t i = 0; i < LENGTH_OF(machines); i++) {
        struct binary *binary = open_binary(format(SYMBOLS "sample-%s", machines[i]));
        const char *inlined = all_frames(binary, LOOKUP_INLINED), *lines = all_frames(binary, LOOKUP_LINE);
        assert_has(inlined, "\nhelper sample.c:8 < middle sample.c:14\nhelper sample.c:9 < middle sample.c:14\n");
        assert_has(inlined, "\nouter sample.c:20\n");
        assert_has(lines, "\nmiddle sample.c:14\n");
        assert_lacks(lines, "helper");
    }
}

TEST(a_function_is_defined_in_one_place)
{
    AUTO(vec_free) source_frames frames = {0};
    struct binary *binary = open_binary(SYMBOLS "sample-aarch64");
    assert_ok(binary_lookup(binary, 0x21039b, LOOKUP_INLINED, &frames));
    assert_int_equal(frames.len, 2);
    assert_string_equal(frames.at[0].function_file.at, "/src/sample.c");
    assert_int_equal(frames.at[0].function_line, 6);
    assert_int_equal(frames.at[1].function_line, 12);
}

TEST(stubs_are_named_for_their_targets)
{
    for (size_t i = 0; i < LENGTH_OF(machines); i++) {
        struct binary *binary = open_binary(format(SYMBOLS "library-%s.so", machines[i]));
        const char *frames = all_frames(binary, LOOKUP_LINE);
        assert_has(frames, "\nhidden library.c:4\n");
        assert_string_equal(strstr(frames, "\n-\n"), "\n-\nfirst@plt\nsecond@plt\n");
    }
    struct binary *binary = open_binary(SYMBOLS "library-aarch64.so"); /* the addresses are llvm-objdump's */
    assert_string_equal(frames_at(binary, 0x104fc, LOOKUP_LINE), "-");
    assert_string_equal(frames_at(binary, 0x10500, LOOKUP_LINE), "first@plt");
    assert_string_equal(frames_at(binary, 0x10514, LOOKUP_LINE), "first@plt");
    assert_string_equal(frames_at(binary, 0x10518, LOOKUP_LINE), "second@plt");
}

TEST(a_stripped_binary_gives_no_code_to_a_neighbour)
{
    struct binary *binary = open_binary(SYMBOLS "stripped.so");
    assert_string_equal(frames_at(binary, 0x104bb, LOOKUP_INLINED), "exported");
    assert_string_equal(frames_at(binary, 0x104bc, LOOKUP_INLINED), "-");
}

TEST(packed_symbols_add_to_the_exported_ones)
{
    assert_has(all_frames(open_binary(SYMBOLS "packed.so"), LOOKUP_INLINED), "exported\nhidden\n");
}

TEST(a_debug_file_alone_maps_offsets_as_its_binary_does)
{
    const char *const paths[] = {SYMBOLS "stripped.so", SYMBOLS "library.debug"};
    for (size_t i = 0; i < LENGTH_OF(paths); i++) {
        uint64_t address;
        assert_true(binary_address_of_offset(open_binary(paths[i]), 0x4bc, &address));
        assert_int_equal(address, 0x104bc);
        assert_false(binary_address_of_offset(open_binary(paths[i]), 1 << 20, &address));
    }
}

/* The discarded function is so long that its rows, which start at 0, run on over the others of the same unit. */
TEST(discarded_code_has_no_lines)
{
    need_tools("cc");
    put("a.c",
        format("int kept(int n) { return n + 1; }\nint main(int n) { return kept(n); }\nvoid unused(void) {\n%s}",
               repeat("__asm__(\".skip 3\");\n", 3000)));
    for (int version = 4; version <= 5; version++) {
        if (run("cc -w -gdwarf-%d -fPIE -pie -ffunction-sections -Wl,--gc-sections a.c -o a && grep -q ELF a", version)
                .status)
            skip();
        struct binary *binary = open_binary("a");
        const char *frames = all_frames(binary, LOOKUP_INLINED);
        assert_has(frames, "\nkept a.c:1\nmain a.c:2\n");
        assert_int_equal(occurrences(frames, "a.c:"), 2);
        binary = open_binary("a");
        assert_ok(binary_read_symbols(binary));
        assert_ok(binary_read_lines(binary, true));
        assert_true(binary->lines.len >= 2);
        for (size_t i = 0; i < binary->lines.len; i++)
            assert_in_range(binary->lines.at[i].line, 1, 2);
    }
}
