/* Kotlin's phase logs. */
#include "support/support.h"

#define CSV_HEADER "Phase Name,Count,Total (msec),Average (msec),Max (msec),Min (msec),Elapsed Times (msec)\r\n"

static pk_table *phases_of(const char *log, const char *options)
{
    put("build.log", log);
    return view("phases build.log %s", options);
}

TEST(recorded_logs)
{
    static const char *const cases[][2] = {{"jvm-1.9.24", "1270"},     {"jvm-2.0.21-threads", "847"},
                                           {"native-1.5", "22437"},    {"native-llvm-dotted", "69626"},
                                           {"gradle9-rich", "165392"}, {"gradle4-plain", "165392"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        char *log = format("$DATA/phases/%s/build.log", cases[i][0]);
        assert_agrees(view("phases %s", log), replace(log, "build.log", "expected.tsv"), "name",
                      "count|total_ms|min_ms|max_ms", 0);
        assert_string_equal(warnings(), "");
        assert_row(view("info %s", log), "format|total", "phases", cases[i][1]);
        assert_rows(view("phases %s --where='self_ms < 0'", log), "name", "");
    }
}

TEST(csv_is_that_of_the_old_script)
{
    put("build.log",
        format("x, \"y\": 1 msec\np: q: 007 msec\nx, \"y\": 2 msec\nx, \"y\": 2 msec\nr: 1 msec\ns: 3 msec\n%s"
               "a:6 msec\nb: -1 msec\nc: 1.5 msec\n: 4 msec\n",
               repeat("r: 0 msec\ns: 0 msec\n", 7)));
    assert_string_equal(output("profkit phases build.log --csv"), CSV_HEADER
                        "\"x, \"\"y\"\"\",3,5,1.67,2,1,\"1, 2, 2\"\r\np: q,1,7,7.0,7,7,7\r\n"
                        "r,8,1,0.12,1,0,\"1, 0, 0, 0, 0, 0, 0, 0\"\r\ns,8,3,0.38,3,0,\"3, 0, 0, 0, 0, 0, 0, 0\"\r\n");
    assert_string_equal(output("profkit phases build.log --csv --columns name,count --name r"),
                        "name,count\r\nr,8\r\n");
}

TEST(nesting_counts_nothing_twice)
{
    const char *columns = "--columns=name,self_ms,percent --sort=name";
    assert_rows(phases_of("\t\ta: 10 msec\n\tb: 30 msec\n\tc: 20 msec\nd: 80 msec\ne: 20 msec\n", columns), NULL,
                "a|10|10\nb|20|30\nc|20|20\nd|30|80\ne|20|20\n");
    assert_rows(phases_of("A: 30 msec\nB: 10 msec\nCompiler: 50 msec\nA: 40 msec\nCompiler: 50 msec\n", columns), NULL,
                "A|70|70\nB|10|10\nCompiler|20|100\n");
    assert_rows(phases_of("llvm-lto.X: 60 msec\nllvm-lto.X.Y: 45 msec\nZ: 100 msec\n", columns), NULL,
                "Z|40|100\nllvm-lto.X|15|60\nllvm-lto.X.Y|45|45\n");
}

TEST(spread)
{
    pk_table *table = phases_of("A: 2 msec\nA: 4 msec\nA: 9 msec\nA: 1 msec\nB: 5 msec\n",
                                "--columns=name,avg_ms,median_ms,p95_ms,stddev_ms");
    assert_row(table, "name|avg_ms|median_ms|stddev_ms", "A", "4|3|3.55903");
    assert_near(strtod(row(table, "name|p95_ms", "A"), NULL), 8.625, 0.375);
    assert_row(table, "name|median_ms|p95_ms", "B", "5|5");
}

TEST(prefixes_of_gradle_and_ci_services)
{
    static const char *const prefixes[] = {
        "2026-02-03T09:14:00.144+0000 [QUIET] [system.out] ",
        "2026-02-03T09:14:00.1234567Z ",
        "[2026-02-03T09:14:00.333Z] ",
        "09:14:00  ",
        "[09:14:00] :\t\t [Step 2/3] ",
        "[09:14:00]W:\t [Step 2/3] ",
        "<==> 33% EXECUTING\033[3A\033[0K",
        "2026-02-03T09:14:00.1234567Z 2026-02-03T09:14:00.144+0000 [QUIET] [system.out] "};
    for (size_t i = 0; i < LENGTH_OF(prefixes); i++)
        assert_rows(phases_of(replace("@> Task :a:link\n@\tIn: 3 msec\n@Out: 10 msec\033[0K\n", "@", prefixes[i]),
                              "--by=task --columns=task,name,self_ms"),
                    NULL, ":a:link|In|3\n:a:link|Out|7\n");
}

TEST(by_task_and_by_input)
{
    put("a.log", "> Task :a\nX: 1 msec\n> Task :b\nX: 20 msec\n> Task :a\nX: 2 msec\n");
    put("b.log", "X: 300 msec\n");
    assert_rows(view("phases a.log --by=task"), "task|count|total_ms|times_ms", ":a|2|3|1, 2\n:b|1|20|20\n");
    assert_rows(view("phases a.log b.log --by=input"), "input|total_ms|times_ms", "a.log|23|1, 20, 2\nb.log|300|300\n");
    assert_rows(view("phases a.log b.log"), "count|min_ms|max_ms|times_ms", "4|1|300|1, 20, 2, 300\n");
    assert_rows(view("phases b.log --by=task --task=:c"), "task", ":c\n");
}

/* The reader expects each title to follow the one that it followed before. These titles are prefixes of each other. */
TEST(the_order_of_lines_does_not_change_the_figures)
{
    enum { TITLES = 12, LINES = TITLES * 25 };
    static const unsigned strides[] = {1, 7, 149};
    for (size_t i = 0; i < LENGTH_OF(strides); i++) {
        char *log = format("%s", "");
        for (unsigned step = 0; step < LINES; step++) {
            unsigned line = strides[i] == 1 ? step : (step / 25 + step % 25 * TITLES) * strides[i] % LINES;
            log = format("%sP%s: %u msec\n", log, repeat(": 1", line % TITLES), line);
        }
        pk_table *table = phases_of(log, "");
        for (unsigned title = 0; title < TITLES; title++)
            assert_row(table, "name|count|total_ms|min_ms|max_ms", format("P%s", repeat(": 1", title)),
                       format("25|%u|%u|%u", 25 * title + 300 * TITLES, title, title + 24 * TITLES));
    }
}

TEST(logs_without_phases_say_what_to_do)
{
    put("plain.log", "> Task :a:link\nBUILD SUCCESSFUL in 3s\n");
    assert_has(refusal(PK_ERROR_INPUT, "phases plain.log"), "-Xprofile-phases");
    put("cached.log",
        "> Task :a:compileKotlinIosArm64 FROM-CACHE\n> Task :a:linkReleaseFrameworkIosArm64 UP-TO-DATE\n");
    assert_has(refusal(PK_ERROR_INPUT, "phases cached.log"), "--rerun-tasks");
    assert_has(refusal(PK_ERROR_INPUT, "build cached.log"), "up to date");
}

TEST(a_cut_log_warns_and_a_whole_last_line_counts)
{
    assert_rows(phases_of("A: 5 msec\nB: 12 ms", ""), "name", "A\n");
    assert_has(warnings(), "build.log:2");
    assert_rows(phases_of("A: 5 msec\nB: 12 msec", ""), "name", "A\nB\n");
    assert_string_equal(warnings(), "");
}

TEST(phases_without_a_root_are_said_to_be_a_part)
{
    put("jvm", "> Task :app:compileKotlin\n\tTailrec: 5 msec\nIR lowering: 9 msec\n");
    put("native", "Tailrec: 5 msec\nCompiler: 9 msec\n");
    view("phases native jvm");
    assert_has(notes(), "jvm: the phases of :app:compileKotlin have no line for the whole compilation");
    view("build jvm");
    assert_has(notes(), "only a part");
    view("phases native");
    assert_string_equal(notes(), "");
}
