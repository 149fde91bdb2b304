/* What a person sees, in a pipe and on a terminal. */
#include "support/support.h"

#define BAR "█"
#define ESCAPE "\033["

/* The output with each run of spaces as one, so that a test states a line's content and not its padding. */
static char *screen(const char *arguments)
{
    return output("cd $SAMPLES && profkit %s | tr -s ' ' | sed 's/^ //'", arguments);
}

static size_t widest_line(const char *text)
{
    size_t widest = 0;
    for (size_t width = 0; *text; text++) {
        width = *text == '\n' ? 0 : width + ((*text & 0xc0) != 0x80);
        widest = width > widest ? width : widest;
    }
    return widest;
}

TEST(flat_is_aligned_under_a_heading_with_the_name_last)
{
    assert_string_equal(output("cd $DATA/callgrind && profkit flat app.out --top 2"),
                        "app.out: 100 instructions (Ir), 4 functions\n\n"
                        "self  self%  incl%  calls  name\n"
                        "  50  50.0%  50.0%     10  lex\n"
                        "  30  30.0%  70.0%      2  parse\n"
                        "  20  20.0%                2 more (--all)\n");
}

TEST(gmon_says_what_is_estimated_and_what_is_not_seen)
{
    char *text = screen("flat words/gmon.out");
    assert_has(text, "4.25 s in 425 samples of 10 ms; time in shared libraries is not sampled");
    assert_has(text, "\n4.24 s 99.8% 99.8% 50,000 Index::find(char const*) const\n");
    assert_has(text, "~100.0% main\n");
    assert_has(text, "\n~ estimated");
}

TEST(calls_shows_callers_above_and_callees_below)
{
    assert_has(
        screen("calls " APP " --match parse"),
        "\ncaller 70 70.0% 2 35 main\nfunction 70 70.0% 2 35 parse app.c:10\nself 30 30.0%\ncallee 40 40.0% 8 5 lex\n");
}

TEST(annotate_shows_the_source)
{
    assert_has(screen("annotate words/callgrind.out --source-dir words --top 3"), "while (*a && *a == *b)\n");
}

TEST(build_reports)
{
    char *phases = screen("phases kotlin/build.log");
    assert_has(phases, "66.0 s in 2 tasks");
    assert_has(phases, "\n14.4 s 21.8% 2 7.20 s 4.80 s 9.60 s ObjectFiles\n");
    assert_has(phases, "[in no phase]\n");
    assert_lacks(phases, " Compiler\n");
    char *tasks = screen("tasks kotlin/profile.html");
    assert_has(tasks, "75.0 s in 6 tasks; the build took 79.2 s");
    assert_has(tasks, "\n400 ms 0.5% FROM-CACHE :core:compileKotlinIosArm64\n");
    char *tree = screen("build kotlin");
    assert_has(tree, "\n57.5 s 76.7% * :shared:linkReleaseFrameworkIosArm64\n");
    assert_has(tree, "─ * GlobalOptPass\n");
    assert_lacks(tree, "* ObjectFiles");
}

TEST(passes_name_the_costliest_instance_and_set_wrappers_aside)
{
    assert_has(screen("passes $DATA/llvm/opt14-newpm/report.txt"), "set aside");
    put("in", timer_table("Pass execution timing report", "GVN #3=6,GVN=1.5,DCE=2.5"));
    assert_has(output("profkit passes in | tr -s ' '"), "7.50 s 75.0% 2 #3 6.00 s GVN\n");
}

TEST(memcheck_shows_places_and_stacks)
{
    char *text = screen("memcheck words/memcheck.log");
    assert_has(text, "1 memory error, 2 leaks: 11,306 B definitely lost");
    assert_has(text, "\n11,298 B 3,000 definitely lost words.cpp:61 Index::add(char const*)\nmalloc < strdup");
    assert_has(text, "Block was alloc'd at");
    assert_has(screen("memcheck $DATA/memcheck/clean/report.txt"), "no memory errors");
}

TEST(diff_and_size)
{
    char *text = screen("diff words/callgrind.out words/callgrind-fixed.out --top 3");
    assert_has(text, "\n377.6M ");
    assert_has(text, "more changed (--all)");
    assert_has(screen("size kotlin/Shapes.kt"), "1 25 15 5 5 ");
}

TEST(a_terminal_gets_bars_colour_and_40_rows)
{
    output("awk 'BEGIN { for (i = 100; i > 0; i--) print \"step\" i \": \" i * i * i \" msec\" }' >in");
    char *text = on_terminal(100, "profkit phases in"), *piped = output("profkit phases in");
    assert_int_equal(occurrences(text, "step"), 40);
    assert_has(text, "60 more (--all)");
    assert_has(text, ESCAPE);
    assert_has(on_terminal(100, "profkit flat " APP), BAR BAR BAR BAR BAR);
    assert_int_equal(occurrences(on_terminal(100, "profkit phases in --all"), "step"), 100);
    assert_int_equal(occurrences(on_terminal(100, "profkit phases in --csv"), "step"), 100);
    assert_int_equal(occurrences(piped, "step"), 100);
    assert_lacks(piped, ESCAPE);
    assert_lacks(output("profkit flat " APP), BAR);
}

TEST(colour_can_be_chosen)
{
    assert_lacks(on_terminal(100, "export NO_COLOR=1; profkit flat " APP), ESCAPE);
    assert_lacks(on_terminal(100, "profkit flat " APP " --color=never"), ESCAPE);
    assert_has(output("profkit flat " APP " --color=always"), ESCAPE);
    assert_lacks(output("profkit flat " APP " --color=always --csv"), ESCAPE);
}

TEST(names_are_shortened_to_the_width)
{
    char *name = format("std::map<std::string, %sint%s>::find(std::string const&) const", repeat("std::vector<", 9),
                        repeat(">", 9));
    put("in", format("events: A\nfn=%s\n1 5\nfn=%s\n1 5\n", name, repeat("größe", 60)));
    for (int width = 60; width <= 120; width += 30) {
        char *text = on_terminal(width, "profkit flat in --color=never");
        assert_true(widest_line(text) <= (size_t)width);
        assert_has(text, "::find");
    }
    assert_has(on_terminal(60, "profkit flat in --full-names"), name);
    assert_has(output("profkit flat in"), name);
}

TEST(the_tables_of_the_samples_fit_80_columns)
{
    static const char *const commands[] = {"flat words/callgrind.out",
                                           "calls words/callgrind.out",
                                           "phases kotlin/build.log",
                                           "build kotlin",
                                           "passes compile/llvm.txt",
                                           "passes compile/trace.json --by detail",
                                           "tasks kotlin",
                                           "memcheck words/memcheck.log",
                                           "diff words/callgrind.out words/callgrind-fixed.out",
                                           "annotate words/callgrind.out --source-dir words"};
    for (size_t i = 0; i < LENGTH_OF(commands); i++) {
        char *text = strstr(on_terminal(80, "cd $SAMPLES && profkit %s -q --color=never", commands[i]), "\n\n");
        if (widest_line(text) > 80)
            fail_msg("%s is too wide:%s", commands[i], text);
    }
}

TEST(a_terminal_is_spared_binary_output)
{
    assert_has(on_terminal(80, "! profkit export --to pprof " APP), "-o FILE");
}

TEST(a_short_tree_keeps_the_hottest_path_and_sums_up_the_rest)
{
    char *tree = screen("build kotlin --top 8");
    assert_has(tree, "─ * GlobalOptPass\n");
    assert_has(tree, "\n5.90 s 7.9% │ │ └─ 3 more, and time in no child (--all)\n");
    assert_has(screen("build kotlin --match ^GlobalOpt"), " > LTOBitcodeOptimization > GlobalOptPass\n");
}

TEST(diff_shows_how_a_name_changed)
{
    put("old", "events: A\nfn=f(int)\n1 10\n");
    put("new", "events: A\nfn=f(long)\n1 15\n");
    assert_has(output("profkit diff old new"), "+50.0%  f({int => long})\n");
}
