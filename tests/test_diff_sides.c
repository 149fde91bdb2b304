/* A comparison compares like with like: what counts as a repetition, how inputs pair, and what the heading says. */
#include "support/support.h"

#include <sys/resource.h>

static void run_of(const char *path, const char *command, int pid, int thread, int cost)
{
    put(path, format("creator: callgrind-3.19.0\npid: %d\ncmd: %s\npart: 1\nthread: %d\nevents: Ir\nsummary: "
                     "%d\nfn=job\n1 %d\ntotals: %d\n",
                     pid, command, thread, cost, cost, cost));
}

static void timers(const char *path, double seconds)
{
    output("mkdir -p $(dirname %s)", path);
    put(path, timer_table("Pass execution timing report", format("GVN=%g", seconds)));
}

TEST(the_threads_of_a_run_are_added_up_and_its_runs_are_repetitions)
{
    run_of("a1", "./pool", 70, 1, 100);
    run_of("a2", "./pool", 70, 2, 100);
    run_of("b1", "./pool", 71, 1, 100);
    run_of("b2", "./pool", 71, 2, 900);
    run_of("c1", "./pool", 72, 1, 2000);
    assert_row(view("diff a1 a2 --to b1 b2"), "name|old|new|old_n|new_n", "[total]", "200|1000|1|1");
    assert_has(notes(), "so they are added up");
    assert_row(view("diff a1 a2 a1 a2 --to b1 c1 b2"), "name|old|new|old_n|new_n", "[total]", "200|1500|2|2");
}

TEST(different_commands_are_added_up_if_the_other_side_has_them_too)
{
    run_of("a1", "/old/test parse", 1, 1, 100);
    run_of("a2", "/old/test emit", 2, 1, 100);
    run_of("b1", "/new/test parse", 3, 1, 100);
    run_of("b2", "/new/test emit", 4, 1, 900);
    run_of("c", "/new/test link", 5, 1, 900);
    assert_row(view("diff a1 a2 --to b1 b2"), "name|old|new|old_n", "[total]", "200|1000|1");
    assert_has(refusal(PK_ERROR_INPUT, "diff a1 a1 a2 --to b1 b2 '--fail-if=change > 999'"),
               "a1 and a2 measure different things");
    assert_has(refusal(PK_ERROR_INPUT, "diff a1 a2 --to b1 '--fail-if=change > 0'"),
               "a1 and a2 measure different things");
    assert_has(output("profkit diff a1 a2 --to c"), "unlike runs");
    assert_row(view("diff a1 a2 --to c --force"), "name|old|old_n", "[total]", "100|2");
}

TEST(commands_that_differ_in_the_directory_of_an_argument_are_different_work)
{
    const char *parts[] = {"net", "ui", "db"};
    for (int i = 0; i < 3; i++) {
        run_of(format("a%d", i), format("./words data/%s/input.txt", parts[i]), i + 1, 1, 100);
        run_of(format("b%d", i), format("./words data/%s/input.txt", parts[i]), i + 4, 1, i ? 100 : 400);
    }
    assert_row(view("diff a0 a1 a2 --to b0 b1 b2"), "name|old|new", "[total]", "300|600");
}

TEST(source_files_are_no_repetitions_of_each_other)
{
    output("mkdir old new && for f in A B C; do echo 'val x = 1' | tee old/$f.kt >new/$f.kt; done && echo 'val y = 2' "
           ">>new/A.kt");
    assert_row(view("diff old/A.kt old/B.kt old/C.kt --to new/A.kt new/B.kt new/C.kt"), "name|old|new", "[total]",
               "3|4");
}

TEST(a_run_that_has_lost_its_threads_passes_no_gate)
{
    run_of("a-01", "./pool", 70, 1, 100);
    run_of("a-02", "./pool", 70, 2, 100);
    put("a", "");
    assert_null(pk_table_tripped(view("diff a a-01 a-02 --to a a-01 a-02 '--fail-if=change > 0'")));
    assert_has(refusal(PK_ERROR_INPUT, "diff a-01 a-02 --to a-01 '--fail-if=change > 0'"), "lacks 1 of the other's 2");
}

TEST(a_side_that_knows_only_the_names_of_its_files_pairs_by_those)
{
    timers("old/a.txt", 1);
    timers("old/b.txt", 2);
    timers("new/app/a.txt", 1);
    timers("new/app/b.txt", 3);
    assert_rows(view("diff old --to new --by=input"), "name|change", "[total]|1\napp/b.txt|1\napp/a.txt|0\n");
}

TEST(sides_that_ran_different_commands_say_so_first)
{
    run_of("a", "/old/words 3000", 1, 1, 100);
    run_of("b", "/new/words 3000", 2, 1, 100);
    run_of("c", "/new/words 30", 3, 1, 1);
    assert_lacks(output("profkit diff a b"), "unlike");
    assert_has(output("profkit diff a c | head -n 1"),
               "unlike sides: the old one is of 'words 3000' and the new one of 'words 30'");
}

TEST(a_side_that_lacks_most_files_is_not_faster)
{
    for (int i = 0; i < 4; i++)
        timers(format("whole/%d.txt", i), 1);
    timers("failed/0.txt", 1);
    assert_has(output("profkit diff whole failed | head -n 1"), "the new side lacks 3 of the other's 4 inputs");
    assert_has(refusal(PK_ERROR_INPUT, "diff whole --to failed '--fail-if=change > 0'"), "lacks 3");
    import("whole");
    import("failed");
    assert_has(refusal(PK_ERROR_INPUT, "history '--fail-if=change_percent > 0'"),
               "between @1 and @2, the new side lacks 3");
}

TEST(inputs_pair_by_their_path_within_the_side)
{
    timers("old/net/util.txt", 1);
    timers("old/ui/util.txt", 9);
    timers("elsewhere/new/net/util.txt", 9);
    timers("elsewhere/new/ui/util.txt", 1);
    import("old");
    const char *sides[] = {"old --to elsewhere/new/", "@1 --to elsewhere/new"};
    for (size_t i = 0; i < LENGTH_OF(sides); i++)
        assert_rows(view("diff %s --by=input", sides[i]), "name|old|new",
                    "[total]|10|10\nnet/util.txt|1|9\nui/util.txt|9|1\n");
}

TEST(the_heading_tells_of_time_outside_the_tasks)
{
    put("new.html", replace(replace(slurp(BUILD_PAGE, NULL), ">2.400s<", ">5m2.40s<"), ">1m19.20s<", ">6m19.20s<"));
    char *heading = output("profkit diff " BUILD_PAGE " new.html | head -n 2");
    assert_has(heading, "the same total");
    assert_has(heading, "Configuring Projects 2.40 s -> 302.4 s");
    assert_has(heading, "elapsed 79.2 s -> 379.2 s");
    assert_row(view("info new.html"), "metric|total", "elapsed", "379.2");
}

TEST(a_count_can_be_compared)
{
    put("a", "events: Ir\nfn=main\n1 5\ncfn=f\ncalls=10 1\n1 5\nfn=f\n1 5\n");
    put("b", "events: Ir\nfn=main\n1 5\ncfn=f\ncalls=30 1\n1 5\nfn=f\n1 5\n");
    assert_row(view("diff a --to b --metric=calls"), "name|old|new|unit", "f", "10|30|calls");
    import("a");
    import("b");
    assert_rows(view("history --metric=calls"), "value|change_percent", "10|?\n30|200\n");
}

TEST(a_metric_that_cannot_take_effect_is_an_error_and_another_option_gets_a_note)
{
    assert_has(refusal(PK_ERROR_USAGE, "diff " BUILD_LOG " --to " BUILD_LOG " --view=phases --metric=Ir"),
               "--metric has no effect on phases");
    assert_string_equal(complaint(0, "profkit diff " BUILD_PAGE " " BUILD_PAGE " --hide x --strict"),
                        "profkit: note: --hide has no effect on tasks\n");
    assert_has(refusal(PK_ERROR_USAGE, "natural " BUILD_PAGE " --metric=Ir"), "has no effect");
}

TEST(a_name_picks_the_rows_that_it_picks_in_the_view)
{
#define TRACE "$SAMPLES/compile/trace.json"
    size_t in_view = pk_table_rows(view("passes " TRACE " --by=detail --name=Source"));
    assert_true(in_view > 1);
    assert_int_equal(pk_table_rows(view("diff " TRACE " --to " TRACE " --by=detail --name=Source")), in_view + 1);
}

/* For each view, the totals and rows that history follows, from the stored tables or by replay, are those of diff. */
TEST(history_follows_what_diff_compares)
{
    static const char *const cases[][2] = {{"flat", APP},
                                           {"calls", APP},
                                           {"phases", BUILD_LOG},
                                           {"passes", BUILD_LOG},
                                           {"tasks", BUILD_PAGE},
                                           {"build", BUILD_LOG},
                                           {"memcheck", WORDS "memcheck.log"},
                                           {"size", "$SAMPLES/kotlin"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        const char *name = cases[i][0];
        int64_t run = import("%s", cases[i][1]);
        pk_table *changes = view("diff @%d --to @%d --view=%s --sort=name,new", (int)run, (int)run, name);
        char *followed =
            format("%s%s", rows(view("history --last=1 --view=%s", name), "name|value|unit"),
                   rows(view("history --last=1 --view=%s --match=. --sort=name,value", name), "name|value|unit"));
        assert_string_equal(followed, rows(changes, "name|new|unit"));
    }
}

TEST(history_follows_a_function_whose_parameters_changed)
{
    put("a", "events: Ir\nfn=f(int)\n1 100\n");
    put("b", "events: Ir\nfn=f(long)\n1 150\n");
    import("a");
    import("b");
    assert_rows(view("history --name=f"), "name|change_percent", "f(int)|?\nf(long)|50\n");
}

TEST(memory_does_not_grow_with_the_repetitions)
{
#if defined(__SANITIZE_ADDRESS__) || !defined(__linux__)
    skip();
#endif
    struct rusage usage;
    output("mkdir r && for i in $(seq 1000); do printf 'events: Ir\\nfn=f\\n1 %%s\\n' $i >r/$i; done");
    assert_has(output("profkit diff r/* --to r/* --csv"), "500.5,500.5");
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &usage), 0);
    assert_in_range(usage.ru_maxrss, 1, 100 * 1024);
}
