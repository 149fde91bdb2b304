/* Tables and their headings on a narrow terminal. */
#include "support/support.h"

static size_t widest_line(const char *text)
{
    size_t widest = 0;
    for (size_t width = 0; *text; text++) {
        width = *text == '\n' ? 0 : width + ((*text & 0xC0) != 0x80);
        widest = width > widest ? width : widest;
    }
    return widest;
}

static void put_wide_profile(void)
{
    put("in", "cmd: ./a-program --with-options and-more-arguments than-fit on-one-line of-a-terminal at-all\n"
              "events: Ir\nob=/lib/libsomething_with_a_very_long_name-x86-64.so.2\n"
              "fn=a_caller_with_quite_a_long_name_too\n1 600000\ncfn=callee\ncalls=1234567 1\n1 400000\n"
              "fn=callee\n1 400000\n");
}

TEST(bars_survive_a_wide_object_column)
{
    put_wide_profile();
    for (int width = 80; width <= 100; width += 20) {
        const char *screen = on_terminal(width, "NO_COLOR=1 profkit flat in");
        assert_has(screen, "60.0%  ███");
        assert_has(screen, "libsometh");
        assert_has(screen, "a_caller_with_quite_a");
        assert_in_range(widest_line(screen), 60, width);
    }
}

TEST(a_heading_is_broken_between_words)
{
    put_wide_profile();
    const char *heading = format("%s", strtok(output("profkit flat in"), "\n"));
    assert_true(widest_line(heading) > 100);
    for (int width = 40; width <= 100; width++) {
        char *screen = render(view("flat in --screen"), "text", format("--width=%d", width));
        *strstr(screen, "\n\n") = '\0';
        assert_in_range(widest_line(screen), 1, width);
        assert_string_equal(replace(screen, "\n", " "), heading);
    }
}

TEST(large_counts_have_separators)
{
    char *old = format("events: A\n");
    for (int i = 0; i < 1500; i++)
        old = format("%sfn=f%d\n1 1\n", old, i);
    put("old", old);
    put("new", format("%sfn=f1\n1 5000\n", old));
    const char *screen = on_terminal(100, "NO_COLOR=1 profkit diff old new");
    assert_has(screen, "+500,000%");
    assert_has(screen, "1,499 unchanged");
    assert_has(document("graph old"), "40 of 1,500 functions");
}
