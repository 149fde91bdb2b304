/* The timeline of a build: its figures, its pictures, and its way through the store and comparisons. */
#include "support/support.h"

#define NINJA "$SAMPLES/ninja/.ninja_log $SAMPLES/ninja/graph.dot"
#define FULL "$SAMPLES/gradle/full-log.txt.gz"
#define CACHED "$SAMPLES/gradle/cached-log.txt.gz"
#define FAILED "$DATA/timelines/gradle9-failed/input.txt.gz"

enum { STEPS = 40 };

struct build {
    unsigned durations[STEPS];
    bool waits[STEPS][STEPS]; /* [later][earlier] */
};

static unsigned next_random(unsigned *seed)
{
    *seed = *seed * 1103515245U + 12345U;
    return *seed >> 16;
}

/* With a worker for every step. Sets `starts`, and returns the time by the clock. */
static unsigned simulate(const struct build *build, unsigned *starts)
{
    unsigned last = 0;
    for (size_t step = 0; step < STEPS; step++) {
        starts[step] = 0;
        for (size_t other = 0; other < step; other++)
            if (build->waits[step][other] && starts[other] + build->durations[other] > starts[step])
                starts[step] = starts[other] + build->durations[other];
        last = starts[step] + build->durations[step] > last ? starts[step] + build->durations[step] : last;
    }
    return last;
}

/* A step of 0 ms is a phony one, which the log does not have. */
static void write_build(const struct build *build, const unsigned *starts, unsigned span)
{
    char *log = format("# ninja log v6\n"), *graph = format("digraph ninja {\n");
    for (unsigned end = 0; end <= span; end++)
        for (size_t step = 0; step < STEPS; step++)
            if (build->durations[step] && starts[step] + build->durations[step] == end)
                log = format("%s%u\t%u\t0\ts%zu\t%zx\n", log, starts[step], end, step, step);
    for (size_t step = 0; step < STEPS; step++) {
        graph =
            format("%s\"0x1%02zx\" [label=\"s%zu\"]\n\"0x2%02zx\" -> \"0x1%02zx\"\n", graph, step, step, step, step);
        for (size_t other = 0; other < step; other++)
            if (build->waits[step][other])
                graph = format("%s\"0x1%02zx\" -> \"0x2%02zx\" [arrowhead=none]\n", graph, other, step);
    }
    put("log", log);
    put("graph", format("%s}\n", graph));
}

TEST(slack_is_how_much_longer_a_step_can_take)
{
    for (unsigned round = 1; round <= 20; round++) {
        struct build build = {0};
        unsigned seed = round, starts[STEPS];
        for (size_t step = 0; step < STEPS; step++) {
            build.durations[step] = step && next_random(&seed) % 4 == 0 ? 0 : 1 + next_random(&seed) % 200;
            for (size_t other = 0; other < step; other++)
                build.waits[step][other] = next_random(&seed) % 12 == 0;
        }
        unsigned span = simulate(&build, starts);
        write_build(&build, starts, span);
        pk_table *table = view("timeline log graph");
        assert_near(sum(table, "weighted_ms"), span, 0.05);
        assert_near(sum(view("timeline log graph --where=critical"), "duration_ms"), span, 0);
        for (size_t step = 0; step < STEPS; step++) {
            struct build longer = build;
            if (!build.durations[step])
                continue;
            longer.durations[step] += (unsigned)strtoul(row(table, "task|slack_ms", format("s%zu", step)), NULL, 10);
            assert_int_equal(simulate(&longer, starts), span);
            longer.durations[step]++;
            assert_int_equal(simulate(&longer, starts), span + 1);
        }
    }
}

TEST(weights_and_lanes)
{
    put("log", "# ninja log v6\n10\t110\t0\ta\t1\n110\t110\t0\tnone\t2\n60\t210\t0\tb\t3\n110\t210\t0\tc\t4\n"
               "410\t510\t0\td\t5\n");
    pk_table *table = view("natural log");
    assert_rows(table, "task|start_ms|weighted_ms", "a|0|75\nb|50|75\nc|100|50\nnone|100|0\nd|400|100\n");
    assert_rows(view("timeline log --exclude=d"), "lane", "1\n2\n1\n1\n");
    assert_has(render(table, "text", ""), "no task was running for 200 ms");
    assert_rows(view("timeline log --top=2"), "task", "a\nd\n");
}

TEST(several_builds_are_laid_end_to_end)
{
    put("one", "# ninja log v6\n0\t100\t0\ta\t1\n");
    put("two", "# ninja log v6\n5\t55\t0\tb\t1\n");
    assert_rows(view("timeline one two --columns=task,start_ms,input"), NULL, "a|0|one\nb|100|two\n");
    assert_has(notes(), "end to end");
}

TEST(the_screen)
{
    char *screen = on_terminal(100, "NO_COLOR=1 profkit timeline " NINJA " --top 3");
    assert_has(screen, "10.5 s by the clock");
    assert_has(screen, "critical path (*) 9.37 s");
    assert_has(screen, "███  * notes");
    assert_has(screen, "8 more (--all)");
    assert_has(screen, "running at once");
}

TEST(the_graph_marks_the_path)
{
    char *dot = document("graph " NINJA);
    assert_has(dot, "* libstore.a\\n3.16 s");
    assert_has(dot, "\"libtext.a\\n3.81 s, slack ");
    assert_int_equal(occurrences(dot, " -> "), 12);
    assert_int_equal(occurrences(dot, "style=dashed"), 0);
    dot = document("graph " NINJA " --ignore=[.]o$");
    assert_int_equal(occurrences(dot, "style=dashed"), 1);
    assert_lacks(document("graph " NINJA " --focus=wrap"), "libstore");
    assert_has(document("graph $SAMPLES/ninja/.ninja_log"), "tasks, phases and passes");
    assert_has(notes(), "ninja -t graph");
}

TEST(the_trace_has_each_task_once)
{
    char *trace = document("trace " NINJA);
    assert_int_equal(occurrences(trace, "\"ph\":\"X\""), 11);
    assert_has(trace, "\"name\":\"notes\",\"cat\":\"critical\"");
    assert_has(trace, "\"ts\":9259000,\"dur\":1286000");
    assert_int_equal(occurrences(trace, "\"ph\":\"s\""), 3);
    assert_has(document("trace $DATA/timelines/ninja-v6-names/input.ninja_log"), "obj/say\\\"hi\\\".obj");
    assert_has(refusal(PK_ERROR_INPUT, "trace " BUILD_PAGE), "no start times");
}

TEST(the_tree_has_the_time_before_the_first_task)
{
    pk_table *tree = view("build " FULL);
    assert_row(tree, "name|kind|total_ms", "[before the first task]", "startup|7104");
    assert_row(tree, "name|depth", "Configure build", "1");
    assert_near(sum(tree, "self_ms"), 18347 + 7104, 1e-6);
}

TEST(a_stored_timeline)
{
    import(NINJA " --label=ninja");
    import(FULL " --label=gradle");
    assert_rows(view("natural @ninja"), NULL, rows(view("timeline " NINJA), NULL));
    assert_rows(view("build @gradle"), NULL, rows(view("build " FULL), NULL));
    assert_rows(view("sql 'SELECT sum(duration_ms) FROM timeline WHERE critical GROUP BY run'"), NULL, "9366\n9454\n");
    assert_has(document("graph @ninja"), "* libstore.a");
    assert_has(document("report @gradle"), ":app:link");
}

TEST(the_total_of_a_comparison_is_the_clock)
{
    assert_row(view("diff " FULL " --to " CACHED), "name|old|new", "[total]", "9590|7391");
}

TEST(a_comparison_says_what_came_from_the_cache)
{
    assert_row(view("diff " FULL " --to " CACHED), "name|status|old_outcome|new_outcome", ":db:compile",
               "changed||FROM-CACHE");
    char *screen = output("profkit diff " FULL " " CACHED);
    assert_has(screen, "ran -> FROM-CACHE");
    assert_has(screen, "unlike sides: 11 tasks ran in the old build and ");
    assert_has(output("profkit diff --view build " FULL " " CACHED), "unlike sides");
    assert_lacks(output("profkit diff " FULL " " FULL), "ran in the old");
}

TEST(an_incremental_build_passes_no_gate_against_a_full_one)
{
    put("one-step", "# ninja log v6\n0\t100\t0\tnotes\t1\n");
    const char *command = "profkit diff $SAMPLES/ninja/.ninja_log one-step --fail-if 'change_percent > 10'";
    assert_has(complaint(1, "%s", command), "less than half");
    output("%s --force", command);
}

TEST(a_failed_build_is_read_but_passes_no_gate)
{
    assert_has(output("profkit " FAILED " --strict"), "the build failed");
    assert_has(complaint(1, "profkit diff " FULL " " FAILED " --force --fail-if 'change > 1e9'"), "failed");
    assert_has(complaint(1, "profkit diff " FAILED " " FULL " --fail-if 'change > 1e9'"), "failed");
    complaint(3, "profkit diff " CACHED " " FULL " --fail-if 'change_of_total_percent > 29.5'");
}

TEST(a_graph_is_no_repetition)
{
    assert_row(view("diff " NINJA " --to " NINJA), "name|old_n|new|change", "[total]", "1|10545|0");
}
