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
