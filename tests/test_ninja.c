/* Ninja's log and its graph. */
#include "support/support.h"

#define CASES "$DATA/timelines/"
#define NAMES CASES "ninja-v6-names/"
#define HEADER "# ninja log v6\n"
#define OPENING "digraph ninja {\nrankdir=\"LR\"\n"
#define FILES "\"0xa\" [label=\"a\"]\n\"0xb\" [label=\"b\"]\n\"0xc\" [label=\"c\"]\n"
#define A_THEN_B_AND_C HEADER "0\t100\t0\ta\t1\n100\t300\t0\tb\t2\n100\t500\t0\tc\t3\n"
#define ARROW(from, to) "\"0x" from "\" -> \"0x" to "\" [label=\" cc\"]\n"

TEST(the_last_build_of_recorded_logs)
{
    static const struct {
        const char *name, *path;
    } cases[] = {{.name = "ninja-v5-restat", .path = "2.82 s"},
                 {.name = "ninja-v5-seconds", .path = "2.32 s"},
                 {.name = "ninja-v6-rising", .path = "3.25 s"},
                 {.name = "ninja-v7-cmake-rerun", .path = "1.94 s"},
                 {.name = "ninja-v5-compact-then-build", .path = "861 ms"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        const char *folder = format(CASES "%s", cases[i].name);
        pk_table *table = view("timeline %s/input.ninja_log %s/graph.dot", folder, folder);
        assert_agrees(table, format("%s/expected.tsv", folder), "task", "start_ms|duration_ms", 0);
        assert_string_equal(warnings(), "");
        assert_has(notes(), "the last build is shown");
        assert_has(render(table, "text", ""), format("critical path (*) %s", cases[i].path));
    }
}

TEST(a_recompacted_log_warns)
{
    assert_agrees(view("timeline " CASES "ninja-v7-recompacted/input.ninja_log"),
                  CASES "ninja-v7-recompacted/expected.tsv", "task", "start_ms|duration_ms", 0);
    assert_has(warnings(), "recompacted");
}

TEST(a_run_that_only_regenerated_is_no_build)
{
    put("log", A_THEN_B_AND_C "0\t900\t0\tbuild.ninja\t9\n0\t900\t0\tcmake_install.cmake\t9\n");
    assert_rows(view("timeline log"), "task", "a\nb\nc\n");
}

TEST(damaged_lines_warn)
{
    put("torn", A_THEN_B_AND_C "500\t600\t0\td\t4");
    assert_rows(view("timeline torn"), "task", "a\nb\nc\n");
    assert_has(warnings(), "torn:5: the last line is cut short");
    put("odd", A_THEN_B_AND_C "700\t600\t0\td\t4\n");
    assert_rows(view("timeline odd"), "task", "a\nb\nc\n");
    assert_has(warnings(), "odd:5: this is no line");
    put("spaces", replace(A_THEN_B_AND_C, "\t", "    "));
    assert_has(refusal(PK_ERROR_INPUT, "timeline spaces"), "tabs");
    put("empty", HEADER);
    assert_has(refusal(PK_ERROR_INPUT, "timeline empty"), "no step");
}

TEST(odd_names_and_a_pool)
{
    pk_table *table = view("timeline " NAMES "graph.dot " NAMES "input.ninja_log --format=ninja "
                           "--columns=task,weighted_ms,critical,slack_ms,start_ms,ready_ms,waits_for");
    assert_row(table, "task|weighted_ms|critical|slack_ms", "bin/one.dll", "1122|0|242");
    assert_row(table, "task|critical|start_ms|ready_ms|waits_for", "bin/two.exe", "1|2999|2111|obj/say\"hi\".obj");
}

static void expect_unused(const char *graph, const char *warning)
{
    put("log", A_THEN_B_AND_C);
    put("graph", graph);
    assert_rows(view("timeline log graph"), "task|critical|slack_ms", "a|?|?\nb|?|?\nc|?|?\n");
    assert_has(warnings(), warning);
}

TEST(a_graph_that_cannot_be_used_is_named)
{
    expect_unused(OPENING FILES ARROW("a", "b") ARROW("b", "c") ARROW("c", "b") "}\n", "graph: the graph has a cycle");
    expect_unused(OPENING FILES ARROW("b", "c") "}\n",
                  "graph: the graph does not belong to log, where c starts before");
    expect_unused(OPENING "\"0xa\" [label=\"a\"]\n}\n",
                  "graph: the graph does not belong to log, as it has 1 of its 3");
    expect_unused(OPENING FILES ARROW("a", "b"), "graph:6: the graph is cut short");
    expect_unused(OPENING FILES "nonsense\n}\n", "graph:6: this is no line");
    assert_has(refusal(PK_ERROR_INPUT, "timeline graph"), ".ninja_log");
}

TEST(steps_that_the_graph_lacks_are_counted)
{
    put("log", A_THEN_B_AND_C);
    put("graph", replace(OPENING FILES ARROW("a", "b") "}\n", "\"c\"", "\"other\""));
    assert_rows(view("timeline log graph"), "task|slack_ms", "a|100\nb|100\nc|0\n");
    assert_has(notes(), "lacks 1 of the 3 steps");
    assert_string_equal(warnings(), "");
}

TEST(a_backslash_is_a_slash_in_the_graph)
{
    put("log", HEADER "0\t100\t0\tx\\a\t1\n100\t300\t0\tx\\b\t2\n");
    put("graph", OPENING "\"0xa\" [label=\"x/a\"]\n\"0xb\" [label=\"x/b\"]\n" ARROW("a", "b") "}\n");
    assert_rows(view("timeline log graph"), "critical", "1\n1\n");
}

TEST(a_directory_gives_its_log_and_graph_but_no_inner_build)
{
    output("mkdir -p out/_deps/zlib-subbuild");
    put("out/.ninja_log", A_THEN_B_AND_C);
    put("out/graph.dot", OPENING FILES ARROW("a", "b") ARROW("a", "c") "}\n");
    put("out/_deps/zlib-subbuild/.ninja_log", HEADER "0\t7\t0\tinner\t1\n");
    const char *expected = "task,critical\r\na,1\r\nb,0\r\nc,1\r\n";
    assert_string_equal(output("profkit out --csv --columns task,critical"), expected);
    assert_string_equal(output("profkit timeline out/ --csv --columns task,critical"), expected);
    assert_string_equal(output("cd out && profkit timeline . --csv --columns task,critical"), expected);
    assert_string_equal(output("cd out && profkit timeline --csv --columns task"), "task\r\na\r\nb\r\nc\r\n");
    assert_string_equal(output("profkit tasks out/_deps --csv --columns task"), "task\r\ninner\r\n");
}

TEST(a_directory_with_traces_keeps_its_view)
{
    assert_string_equal(output("profkit $SAMPLES/ninja --csv"), output("profkit passes $SAMPLES/ninja --csv"));
    import("$SAMPLES/ninja --label=main");
    assert_rows(view("natural @main"), NULL, rows(view("passes $SAMPLES/ninja"), NULL));
    assert_has(output("profkit diff @main $SAMPLES/ninja"), "passes, total; the same total");
    assert_has(output("profkit history"), "passes through the runs");
    assert_near(sum(view("timeline @main"), "duration_ms"), 26742, 0);
}

#define STORE_UTIL "CMakeFiles/store.dir/src/util.c"

static pk_table *compilers_of(const char *inputs)
{
    return view("build %s --name=ExecuteCompiler --sort=path", inputs);
}

TEST(each_step_has_its_own_trace)
{
    pk_table *tree = view("build $SAMPLES/ninja");
    assert_near(sum(tree, "self_ms"), 26742, 1e-3);
    assert_string_equal(notes(), "");
    assert_int_equal(occurrences(rows(compilers_of("$SAMPLES/ninja"), "path"), ".c.o > ExecuteCompiler\n"), 6);
    assert_string_equal(row(tree, "path|total_ms", STORE_UTIL ".o > ExecuteCompiler"),
                        row(compilers_of("$SAMPLES/ninja/" STORE_UTIL ".json"), "name|total_ms", "ExecuteCompiler"));
    import("$SAMPLES/ninja");
    assert_rows(view("build @1"), NULL, rows(tree, NULL));
}

TEST(a_copied_log_finds_its_traces)
{
    output("cp $SAMPLES/ninja/.ninja_log saved.log");
    assert_rows(compilers_of("saved.log $SAMPLES/ninja/CMakeFiles"), NULL, rows(compilers_of("$SAMPLES/ninja"), NULL));
}

TEST(stale_traces_and_probes_are_left_out)
{
    output("cp -R $SAMPLES/ninja out && mkdir out/CMakeFiles/CompilerIdC");
    char *trace = slurp("out/" STORE_UTIL ".json", NULL);
    put("out/CMakeFiles/CompilerIdC/CMakeCCompilerId.json", trace);
    put("out/CMakeFiles/old.c.json", trace);
    put("out/" STORE_UTIL ".json", replace(trace, "\"beginningOfTime\":1798318", "\"beginningOfTime\":1798317"));
    put("out/.ninja_log", replace(slurp("out/.ninja_log", NULL), "5333\t7711\t", "7710\t7711\t"));
    char *paths = rows(compilers_of("out"), "path");
    assert_int_equal(occurrences(paths, "ExecuteCompiler"), 4);
    assert_lacks(paths, STORE_UTIL);
    assert_lacks(paths, "main.c");
    assert_has(notes(), "2 steps have only a stale one");
    assert_near(sum(view("build out"), "self_ms"), 26742 - 2377, 1e-3);
}
