/* Graphs, read back with libcgraph, and their pictures. */
#include "support/support.h"

#include <cgraph.h>

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static char *title_of(Agnode_t *node)
{
    char *label = format("%s", agget(node, (char[]){"label"})), *end = strstr(label, "\\n");
    if (end)
        *end = '\0';
    return label;
}

/* The edges, sorted: "a>b " is solid and "a~b " is dashed. A node that has no edge is "a ". */
static char *shape(const char *request)
{
    Agraph_t *graph = agmemread(document("graph %s", request));
    assert_non_null(graph);
    char **parts = keep(calloc((size_t)agnedges(graph) + (size_t)agnnodes(graph), sizeof *parts), free),
         *all = format("%s", "");
    size_t count = 0;
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
        if (!agfstedge(graph, node))
            parts[count++] = title_of(node);
        for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge))
            parts[count++] =
                format("%s%c%s", title_of(node), strstr(agget(edge, (char[]){"style"}), "dashed") ? '~' : '>',
                       title_of(aghead(edge)));
    }
    agclose(graph);
    qsort(parts, count, sizeof *parts, by_text);
    for (size_t i = 0; i < count; i++)
        all = format("%s%s ", all, parts[i]);
    return all;
}

TEST(edges_run_from_caller_to_callee)
{
    assert_string_equal(shape(APP), "emit>lex main>emit main>parse parse>lex ");
    assert_has(document("graph " APP), "parse\\n70.0%, self 30.0%");
    assert_has(shape("$DATA/gmon/recursion/gmon.out"), "fib>fib ");
    assert_has(shape(WORDS "gmon.out"), "Index::add>Index::find ");
}

TEST(pruning_and_selection)
{
    assert_string_equal(shape(APP " --min-edge=15"), "main>emit main>parse parse>lex ");
    assert_string_equal(shape(APP " --min-node=25 --min-edge=15"), "main>parse parse>lex ");
    assert_string_equal(shape(APP " --min-node=25"), "main>parse main~lex parse>lex ");
    assert_string_equal(shape(APP " --focus=emit"), "emit>lex main>emit ");
    assert_string_equal(shape(APP " --ignore=parse"), "emit>lex main>emit ");
    assert_string_equal(shape(APP " --depth=1"), "main>emit main>parse ");
    assert_string_equal(shape(APP " --focus=lex --depth=1"), "emit>lex parse>lex ");
    assert_string_equal(shape(APP " --hide=parse"), "emit>lex main>emit main~lex ");
    assert_int_equal(occurrences(document("graph " APP " --top=2"), "tooltip="), 2 + 1);
    assert_has(refusal(PK_ERROR_INPUT, "graph " APP " --focus=nothing"), "--focus");
}

TEST(the_default_drops_what_is_under_half_a_per_cent)
{
    put("in",
        "events: A\nfn=main\n1 990\ncfn=kept\ncalls=1 1\n1 6\ncfn=tiny\ncalls=1 1\n1 4\nfn=kept\n1 6\nfn=tiny\n1 4\n");
    assert_string_equal(shape("in"), "main>kept ");
    assert_string_equal(shape("in --min-node=0"), "main>kept main>tiny ");
}

TEST(a_build_is_a_tree_and_leaks_are_their_stacks)
{
    put("in",
        format("> Task :a\nX: 1000 msec\n%sOpt: 3000 msec\n", timer_table("Pass execution timing report", "GVN=2")));
    assert_string_equal(shape("in"), ":a>Opt :a>X Opt>GVN ");
    assert_has(shape(WORDS "memcheck.log"), "Index::add>strdup ");
    assert_has(document("graph " WORDS "memcheck.xml"), "Index::add\\n11,298 B");
    assert_has(refusal(PK_ERROR_INPUT, "graph $DATA/memcheck/clean/report.txt"), "no bytes leaked");
}

TEST(pictures_need_no_dot)
{
    output("PATH=/nowhere; for type in svg png pdf dot; do profkit graph " APP " -o graph.$type || exit; done");
    assert_has(slurp("graph.svg", NULL), ">parse</text>");
    assert_memory_equal(slurp("graph.png", NULL), "\x89PNG", 4);
    assert_memory_equal(slurp("graph.pdf", NULL), "%PDF", 4);
    assert_has(slurp("graph.dot", NULL), "digraph");
    assert_has(complaint(2, "profkit graph " APP " -o graph.csv"), ".svg");
}

TEST(awkward_names_come_back_from_the_picture)
{
    static const char *const names[][2] = {{"a\"b", "a&quot;b"}, {"c\\nd\\", "c\\nd\\"}, {"e&amp;f", "e&amp;amp;f"},
                                           {"\\N\\G", "\\N\\G"}, {"<b>", "&lt;b&gt;"},   {"{g|h}", "{g|h}"},
                                           {"größe", "größe"},   {"node", "node"}};
    char *text = format("events: A\nfn=bad\xff\001bytes\n1 1\n");
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        text = format("%sfn=%s\n1 1\n", text, names[i][0]);
    put("in", text);
    assert_string_equal(complaint(0, "profkit graph in -q -o graph.svg"), "");
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        assert_has(slurp("graph.svg", NULL), format(">%s</text>", names[i][1]));
    assert_lacks(slurp("graph.svg", NULL), "\xff");
}

TEST(a_tooltip_keeps_its_backslashes)
{
    put("in", "events: A\nfn=App\\Node\\Graph\\new\n1 1\n");
    assert_has(output("profkit graph in -o graph.svg && cat graph.svg"), "title=\"App\\Node\\Graph\\new\"");
}

TEST(a_call_within_a_cycle_is_drawn_by_its_bound)
{
    put("in", "events: A\nfn=main\n1 10\ncfn=run\ncalls=1 1\n1 90\nfn=run\n1 50\ncfn=call\ncalls=9 1\n1 77\n"
              "fn=call\n1 40\ncfn=run\ncalls=2 1\n1 37\n");
    Agraph_t *graph = agmemread(document("graph in"));
    char *edges = format("%s", "");
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node))
        for (Agedge_t *edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge))
            edges = format("%s%s%s %s\n", edges, title_of(node), agget(edge, (char[]){"label"}),
                           agget(edge, (char[]){"penwidth"}));
    agclose(graph);
    assert_has(edges, "run  ≤77.0%\\n  9× 4.7\n");
    assert_has(edges, "call  ≤37.0%\\n  2× 2.7\n");
}

/* A chain of callers that do nothing, and then 150 callees side by side; and the same functions with no calls at all.
 */
TEST(a_large_graph_can_be_read_at_a_laptops_width)
{
    char *chain = format("events: A\nfn=main\n"), *calls = format("%s", ""), *leaves = format("%s", "");
    for (int i = 0; i < 10; i++)
        chain = format("%s1 0\ncfn=link%d\ncalls=1 1\n1 15000\nfn=link%d\n", chain, i, i);
    for (int i = 0; i < 150; i++) {
        calls = format("%scfn=a_function_with_a_name_%d\ncalls=5 1\n1 100\n", calls, i);
        leaves = format("%sfn=a_function_with_a_name_%d\n1 100\n", leaves, i);
    }
    put("fan", format("%s%s%s", chain, calls, leaves));
    put("flat", format("events: A\n%s", leaves));
    for (int i = 0; i < 2; i++) {
        const char *svg = output("profkit graph %s -o graph.svg && cat graph.svg", i ? "flat" : "fan");
        assert_int_equal(occurrences(svg, "class=\"node\""), 40);
        assert_in_range(strtol(strstr(svg, "<svg width=\"") + strlen("<svg width=\""), NULL, 10), 400, 1080);
        assert_true(strtod(strstr(svg, "scale(") + strlen("scale("), NULL) > 0.5);
    }
    assert_int_equal(occurrences(document("graph fan --top=100"), "tooltip="), 100 + 1);
}

/* "depth left width name: figures" for each bar, in per cent. */
static char *bars(const char *request)
{
    char *all = format("%s", "");
    for (char *at = document("graph --flame %s", request); (at = strstr(at, "<svg class=\"bar"));) {
        double left = strtod(strstr(at, " x=\"") + 4, NULL), width = strtod(strstr(at, " width=\"") + 8, NULL);
        long depth = (strtol(strstr(at, " y=\"") + 4, NULL, 10) - 76) / 18;
        at = strstr(at, "<title>") + strlen("<title>");
        const char *name = strsep(&at, "\n");
        all = format("%s%ld %g %g %s: %s\n", all, depth, left, width, name, strsep(&at, "<"));
    }
    return all;
}

TEST(a_flame_graph_has_the_costliest_callee_first)
{
    assert_string_equal(bars(APP), "0 0 100 all: 100 instructions, 100.0%\n"
                                   "1 0 100 main: ~100 instructions, ~100.0%\n"
                                   "2 0 70 parse: ~70 instructions, ~70.0%\n"
                                   "3 0 40 lex: ~40 instructions, ~40.0%\n"
                                   "2 70 20 emit: ~20 instructions, ~20.0%\n"
                                   "3 70 10 lex: ~10 instructions, ~10.0%\n");
    assert_has(document("graph --flame " APP), "Estimated: the stacks are inferred");
    assert_has(bars(APP " --focus=emit"), "2 0 100 emit: ~20 instructions, ~20.0%\n3 0 50 lex");
    assert_lacks(bars(APP " --ignore=lex"), "lex");
    assert_lacks(bars(APP " --depth=1"), "lex");
    assert_lacks(bars(APP " --min-node=25"), "emit");
    assert_has(refusal(PK_ERROR_INPUT, "graph --flame " APP " --ignore=main"), "no cost is left");
}

TEST(a_flame_graph_of_a_build_or_of_leaks_is_no_estimate)
{
    assert_has(bars(BUILD_LOG), " GlobalOptPass: 12.4 s, 18.8%\n");
    assert_has(bars(WORDS "memcheck.log"), " strdup: 11,298 B, 99.9%\n");
    assert_int_equal(occurrences(output("profkit graph --flame " APP " -o flame.svg && cat flame.svg"), "http"), 1);
    assert_has(complaint(2, "profkit graph --flame " APP " -o flame.png"), "SVG");
}
