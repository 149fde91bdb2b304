/* Profiles recorded now, by the installed tools. */
#include "support/support.h"

static void compile(const char *tools, const char *flags)
{
    if (*EMULATOR)
        skip();
    need_tools(tools);
    output("cp $DATA/live.c . && cc -g -gdwarf-4 -O0 %s live.c -o live", flags);
}

static double figure(const pk_table *table, const char *column, const char *name)
{
    return strtod(row(table, format("name|%s", column), name), NULL);
}

TEST(gmon_agrees_with_gprof)
{
    compile("cc gprof", "-pg");
    output("./live 100000");
    pk_table *flat = view("flat gmon.out");
    assert_row(flat, "name|calls", "spin", "211");
    assert_row(flat, "name|calls", "heavy", "7");
    char *rest = output("gprof -b -p live gmon.out | awk '$NF == \"spin\" { print $3, $4 }'");
    assert_near(figure(flat, "self", "spin"), strtod(rest, &rest), 0.011 + 0.02 * sum(flat, "self"));
    assert_near(figure(flat, "calls", "spin"), strtod(rest, NULL), 0);
    output("gprof live gmon.out >report.txt");
    assert_rows(view("calls report.txt --sort=calls --name=spin"), "caller|calls", "heavy|210\nmain|1\n");
}

TEST(callgrind_agrees_with_callgrind_annotate)
{
    compile("cc valgrind callgrind_annotate", "");
    output("valgrind -q --tool=callgrind --callgrind-out-file=out ./live 100");
    pk_table *flat = view("flat out --strict");
    assert_row(flat, "name|calls", "spin", "211");
    for (int inclusive = 0; inclusive < 2; inclusive++) {
        output("callgrind_annotate --auto=no --threshold=100 --inclusive=%s out | tr -d , >report",
               inclusive ? "yes" : "no");
        for (char *rest = format("spin heavy main"), *name; (name = strsep(&rest, " "));) {
            double expected = strtod(output("grep 'live.c:%s ' report", name), NULL);
            assert_true(expected > 0);
            assert_near(figure(flat, inclusive ? "inclusive" : "self", name), expected, 0);
        }
    }
    assert_near(sum(flat, "self"), strtod(output("grep 'PROGRAM TOTALS' report"), NULL), 0);
}

TEST(memcheck_finds_the_faulty_lines_in_text_and_xml)
{
    compile("cc valgrind", "");
    output("valgrind --leak-check=full --log-file=text ./live 1 bad && valgrind --leak-check=full --xml=yes "
           "--xml-file=xml ./live 1 bad");
    const char *expected = "InvalidWrite|misbehave|22|?\nLeak_DefinitelyLost|misbehave|21|24\n";
    assert_rows(view("memcheck text --strict"), "kind|function|line|bytes", expected);
    assert_rows(view("memcheck xml --strict"), "kind|function|line|bytes", expected);
}

TEST(clangs_timers_and_trace)
{
    need_tools("clang");
    output("clang -O2 -c $DATA/live.c -o live.o -ftime-report -ftime-trace -ftime-trace-granularity=0 2>report");
    assert_true(figure(view("passes report --strict"), "count", "InstCombinePass") >= 1);
    assert_row(view("passes live.json --strict"), "name|percent", "ExecuteCompiler", "100");
    assert_has(rows(view("passes live.json --by=detail"), "detail"), "stdlib.h\n");
}
