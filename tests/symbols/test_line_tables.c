/* The line tables of real compilers, in each encoding, against what readelf reads from them. */
#include "frames.h"

/* Code from a header in a relative folder, lines that jump far in both directions, and long gaps between addresses. */
static void write_program(void)
{
    output("mkdir -p include src");
    put("include/twice.h", "static inline int twice(int n)\n{\n    return n > 3 ? 2 * n : n - 7;\n}\n");
    put("src/other.c", "int other(volatile int n)\n{\n    while (n % 7)\n        n += 3;\n    return n;\n}\n");
    put("src/main.c", "#include \"twice.h\"\nint other(int);\nint main(int count, char **words)\n{\n"
                      "    int sum = twice(count);\n#line 90000\n    sum += other(sum);\n"
                      "    __asm__(\".skip 20\");\n    sum += twice(sum);\n    __asm__(\".skip 70000\");\n"
                      "#line 12 \"/generated/parser.y\"\n    return sum + (words != 0);\n}\n");
}

/* Each row that has a line and some code, as "start end file line", in the order of the text. */
static char *rows_by_readelf(const char *path)
{
    return output("readelf -W --debug-dump=decodedline %s | awk '$3 ~ /^0x/ { sub(/.*\\//, \"\", $1);"
                  "if (line > 0 && start != $3) print start, $3, file, line; start = $3; file = $1; line = $2 + 0 }' | "
                  "LC_ALL=C sort",
                  path);
}

static char *our_rows(const char *path)
{
    struct binary *binary = open_binary(path);
    assert_ok(binary_read_symbols(binary));
    assert_ok(binary_read_lines(binary, true));
    char *rows = format("%s", ""), *places = rows;
    for (size_t i = 0; i < binary->lines.len; i++) {
        struct line_range row = binary->lines.at[i];
        struct span file = strings_get(&binary->files, row.file);
        rows = format("%s%#llx %#llx %s %u\n", rows, (unsigned long long)row.start, (unsigned long long)row.end,
                      span_base_name(file).at, row.line);
        places = format("%s\n%s:%u\n", places, file.at, row.line);
    }
    const char *here = replace(output("pwd -P"), "\n", "");
    assert_has(places, format("\n%s/include/twice.h:3\n", here));
    assert_has(places, format("\n%s/src/main.c:90000\n", here));
    assert_has(places, format("\n%s/src/other.c:4\n", here));
    assert_has(places, "\n/generated/parser.y:12\n");
    put("rows", rows);
    return output("LC_ALL=C sort rows");
}

static void compile(const char *compiler, const char *flags)
{
    if (run("%s %s -Iinclude src/main.c src/other.c -o a && grep -q ELF a", compiler, flags).status)
        skip();
}

TEST(every_version_gives_the_rows_of_readelf)
{
    static const char *const flags[] = {"-gdwarf-2", "-gdwarf-3 -O2", "-gdwarf-4", "-gdwarf-5",
                                        "-gdwarf-5 -O2 -ffunction-sections"};
    need_tools("gcc clang readelf");
    write_program();
    for (size_t i = 0; i < 2 * LENGTH_OF(flags); i++) {
        compile(i % 2 ? "gcc" : "clang", flags[i / 2]);
        assert_string_equal(our_rows("a"), rows_by_readelf("a"));
    }
}

TEST(the_64_bit_form_is_read)
{
    need_tools("clang readelf");
    write_program();
    compile("clang", "-gdwarf-5 -gdwarf64");
    assert_string_equal(our_rows("a"), rows_by_readelf("a"));
}

TEST(compressed_sections_are_read)
{
    need_tools("gcc objcopy readelf");
    write_program();
    compile("gcc", "-gdwarf-5");
    output("objcopy --compress-debug-sections=zlib a gabi && objcopy --compress-debug-sections=zlib-gnu a gnu");
    assert_string_equal(our_rows("gabi"), rows_by_readelf("a"));
    assert_string_equal(our_rows("gnu"), rows_by_readelf("a"));
}

TEST(a_path_of_windows_is_absolute_and_a_first_name_is_no_mark_of_compression)
{
    need_tools("gcc");
    put("ZLIB.c", "int main(void)\n{\n#line 7 \"C:/src/game.c\"\n    return 0;\n}\n");
    if (run("gcc -gdwarf-5 -fdebug-prefix-map=\"$PWD\"=ZLIB ZLIB.c -o a && grep -q ELF a").status)
        skip();
    struct binary *binary = open_binary("a");
    assert_ok(binary_read_symbols(binary));
    assert_ok(binary_read_lines(binary, true));
    assert_true(binary->lines.len >= 2);
    assert_string_equal(strings_get(&binary->files, binary->lines.at[0].file).at, "ZLIB/ZLIB.c");
    assert_string_equal(strings_get(&binary->files, binary->lines.at[1].file).at, "C:/src/game.c");
}
