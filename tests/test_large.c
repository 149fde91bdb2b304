/* Shapes that overflow a recursive walk or a fixed buffer. */
#include "support/support.h"

/* f0 calls f1, and so on. Each costs 1; in a ring the last calls the first. */
static void put_chain(int length, bool ring)
{
    output("awk -v n=%d -v ring=%d 'BEGIN { print \"events: A\"; for (i = 0; i < n; i++) { print \"fn=f\" i \"\\n1 1\";"
           "if (i + 1 < n || ring) print \"cfn=f\" (i + 1) %% n \"\\ncalls=1 1\\n1 \" (ring ? n : n - i - 1) } }' >in",
           length, ring);
}

static void assert_dot_accepts_the_graph(void)
{
    put("graph.dot", document("graph in"));
    need_tools("dot");
    struct outcome drawn = run("dot -Tsvg graph.dot");
    assert_string_equal(drawn.err, "");
    assert_has(drawn.out, "class=\"node\"");
}

TEST(a_chain_100000_deep)
{
    put_chain(100000, false);
    assert_rows(view("flat in --sort=inclusive --top=2"), "name|inclusive", "f0|100000\nf1|99999\n");
    assert_rows(view("flat in --hide='^f[1-9]'"), "name|self", "f0|100000\n");
    assert_dot_accepts_the_graph();
}

TEST(a_cycle_of_10000)
{
    put_chain(10000, true);
    assert_rows(view("sql 'SELECT count(*), max(inclusive) <= 10000 FROM functions WHERE cycle = 1' in"), NULL,
                "10000|1\n");
    assert_dot_accepts_the_graph();
}

TEST(a_name_of_100_kb)
{
    char *name = repeat("a\"b\\<c>, d", 10240);
    put("in", format("events: A\nfn=main\n1 1\ncfn=%s\ncalls=1 1\n1 9\nfn=%s\n1 9\n", name, name));
    import("in");
    assert_row(view("flat @1"), "name|self", name, "9");
    assert_dot_accepts_the_graph();
}
