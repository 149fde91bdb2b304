/* The views of a run-time profile: flat, calls, annotate, and --hide. */
#include "support/support.h"

TEST(flat)
{
    assert_rows(view("flat " APP " --sort=self,name"),
                "name|self|self_percent|cumulative|inclusive|inclusive_percent|calls|self_per_call|inclusive_per_call",
                "lex|50|50|50|50|50|10|5|5\nparse|30|30|80|70|70|2|15|35\nemit|10|10|90|20|20|1|10|20\nmain|10|10|100|"
                "100|100|0|?|?\n");
    assert_row(view("flat " APP " --metric=Dr"), "name|self|inclusive|self_percent", "parse", "3|7|30");
    assert_row(view("flat " APP " " APP), "name|self|calls|self_percent", "parse", "60|4|30");
}

TEST(calls)
{
    assert_rows(view("calls " APP), "caller|callee|calls|inclusive|inclusive_percent|estimated",
                "main|parse|2|70|70|0\nparse|lex|8|40|40|0\nmain|emit|1|20|20|0\nemit|lex|2|10|10|0\n");
    assert_rows(view("calls " APP " --name=emit"), "caller|callee", "main|emit\nemit|lex\n");
}

TEST(hide_charges_the_callers)
{
    assert_rows(view("flat " APP " --hide=lex"), "name|self|inclusive", "parse|70|70\nemit|20|20\nmain|10|100\n");
    assert_rows(view("flat " APP " --hide=parse --hide=emit --sort=name"), "name|self|inclusive",
                "lex|50|50\nmain|50|100\n");
    assert_rows(view("calls " APP " --hide=parse"), "caller|callee|inclusive",
                "main|lex|40\nmain|emit|20\nemit|lex|10\n");
    assert_lacks(document("graph " APP " --hide=parse"), "parse");
}

TEST(hide_loses_no_cost)
{
    static const char *const patterns[] = {"main", ".", "ping|pong", "^_", "fib|blue"};
    for (size_t i = 0; i < LENGTH_OF(patterns); i++)
        assert_near(sum(view("flat $DATA/callgrind/recursion/callgrind.out --hide='%s'", patterns[i]), "self"), 661877,
                    0);
}

TEST(annotate)
{
    output("mkdir src && awk 'BEGIN { for (i = 1; i <= 40; i++) print \"text \" i }' >src/app.c");
    assert_rows(view("annotate " APP " --source-dir=src --context=1 --match=lex"), "line|self|text",
                "29|?|text 29\n30|45|text 30\n31|5|text 31\n32|?|text 32\n");
    assert_rows(view("annotate " APP " --source-dir=src --context=0"), "line|self_percent|name",
                "1|10|main\n2|0|main\n3|0|main\n10|30|parse\n11|0|parse\n20|10|emit\n21|0|emit\n30|45|lex\n31|5|lex\n");
    assert_rows(view("annotate " APP " --source-dir=src --context=0 --top=2"), "line", "10\n30\n");
}

TEST(annotate_without_the_right_source)
{
    assert_rows(view("annotate " APP " --match=parse"), "file|line|self|text", "app.c|10|30|?\napp.c|11|0|?\n");
    assert_has(output("profkit annotate " APP), "not found (--source-dir)");
    put("app.c", "one line\n");
    view("annotate " APP);
    assert_has(notes(), "shorter");
}

TEST(annotate_puts_the_hottest_file_first)
{
    put("in", "events: A\nfl=/gone/a.c\nfn=f\n1 6\nfl=/gone/sub/b.c\nfn=g\n1 4\n2 4\n");
    output("mkdir sub && printf 'x\\ny\\n' >sub/b.c");
    assert_rows(view("annotate in --source-dir=."), "file|line|text",
                "/gone/sub/b.c|1|x\n/gone/sub/b.c|2|y\n/gone/a.c|1|?\n");
}

TEST(the_sample_agrees_across_its_three_profiles)
{
    const char *find = "Index::find(char const*) const";
    assert_row(view("flat " WORDS "gmon.out"), "name|calls|unit", find, "50000|seconds");
    assert_row(view("flat " WORDS "gprof.txt"), "name|calls|unit", find, "50000|seconds");
    assert_row(view("flat " WORDS "callgrind.out"), "name|calls", find, "6000");
    assert_rows(view("flat " WORDS "callgrind.out --name=Index::find"), "name", format("%s\n", find));
}
