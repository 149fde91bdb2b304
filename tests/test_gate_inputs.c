/* What a gate makes of inputs that tell less than all, by each route. trust/test_gates.c tries damage at random. */
#include "support/support.h"

#define UNDECIDED "the gate cannot be decided"
#define TASKS "> Task :a:link\nLinker: 900 msec\n> Task :b:link\nLinker: 100 msec\n"

static void profile(const char *path, int parse, int emit)
{
    put(path, format("events: Ir\nfn=parse\n1 %d\nfn=emit\n1 %d\ntotals: %d\n", parse, emit, parse + emit));
}

static void unchecked_run(const char *path, int bytes)
{
    put(path, format("==1== Memcheck, a memory error detector\n==1== Command: ./x\n==1== \n==1== HEAP SUMMARY:\n"
                     "==1==     in use at exit: %d bytes in 1 blocks\n"
                     "==1==   total heap usage: 1 allocs, 0 frees, %d bytes allocated\n==1== \n"
                     "==1== ERROR SUMMARY: 0 errors from 0 contexts (suppressed: 0 from 0)\n",
                     bytes, bytes));
}

TEST(a_gradle_log_without_its_closing_line_is_incomplete)
{
    put("whole.log", TASKS "BUILD SUCCESSFUL in 2s\n");
    put("cut.log", TASKS);
    put("second.log", TASKS "BUILD SUCCESSFUL in 2s\n" TASKS);
    view("phases whole.log --strict");
    assert_rows(view("info cut.log"), "complete", "no\n");
    assert_has(warnings(), "cut.log:3: no BUILD SUCCESSFUL or BUILD FAILED line follows");
    assert_rows(view("info second.log"), "complete", "no\n");
    assert_has(refusal(PK_ERROR_INPUT, "diff whole.log --to cut.log '--fail-if=change > 0'"), UNDECIDED);
}

TEST(a_failed_build_can_trip_a_gate_but_not_pass_one)
{
    put("whole.log", TASKS "BUILD SUCCESSFUL in 2s\n");
    put("failed.log", TASKS "BUILD FAILED in 2s\n");
    put("ninja.log",
        format("%sninja: build stopped: subcommand failed.\n", timer_table("Pass execution timing report", "GVN=0.5")));
    assert_non_null(pk_table_tripped(view("phases failed.log '--fail-if=total_ms > 10'")));
    assert_has(refusal(PK_ERROR_INPUT, "diff whole.log --to failed.log '--fail-if=change > 0'"),
               "failed.log is of a build that failed");
    assert_has(refusal(PK_ERROR_INPUT, "passes ninja.log '--fail-if=wall_s > 9'"), "a build that failed");
}

TEST(an_empty_file_among_the_inputs_stops_a_gate_by_every_route)
{
    output("mkdir runs && : >runs/b.out");
    profile("runs/a.out", 10, 5);
    assert_null(pk_table_tripped(view("flat runs/a.out '--fail-if=self > 99'")));
    assert_has(refusal(PK_ERROR_INPUT, "flat runs/a.out runs/b.out '--fail-if=self > 99'"), "runs/b.out is empty");
    assert_has(refusal(PK_ERROR_INPUT, "flat runs '--fail-if=self > 99'"), "runs/b.out is empty");
    assert_has(complaint(1, "profkit diff runs/a.out --to runs/a.out runs/b.out --fail-if 'change > 0'"),
               "runs/b.out is empty");
    import("runs");
    assert_has(refusal(PK_ERROR_INPUT, "flat @1 '--fail-if=self > 99'"), "runs/b.out is empty");
    assert_has(refusal(PK_ERROR_INPUT, "history '--fail-if=value > 99'"), "run 1's runs/b.out is empty");
    assert_has(refusal(PK_ERROR_INPUT, "sql 'SELECT self FROM functions' '--fail-if=self > 99'"), "is empty");
}

TEST(an_empty_file_of_another_kind_in_a_build_directory_does_not)
{
    output("mkdir build && : >build/done.stamp && echo text >build/notes.txt");
    profile("build/a.out", 10, 5);
    assert_null(pk_table_tripped(view("flat build '--fail-if=self > 99'")));
}

TEST(the_empty_log_of_a_quiet_run_is_clean_if_the_format_is_named)
{
    output("mkdir logs && : >logs/a.log && : >logs/b.log");
    assert_null(pk_table_tripped(view("memcheck logs --format=memcheck '--fail-if=bytes > 0'")));
}

TEST(a_file_in_a_directory_that_is_cut_before_its_first_block_warns)
{
    output("mkdir runs");
    profile("runs/a.out", 10, 5);
    output("gzip -c runs/a.out | head -c 12 >runs/b.gz");
    assert_rows(view("flat runs"), "self", "10\n5\n");
    assert_has(warnings(), "runs/b.gz: the gzip stream is cut short");
    assert_has(refusal(PK_ERROR_INPUT, "flat runs '--fail-if=self > 99'"), "runs/b.gz is incomplete");
    import("runs");
    assert_rows(view("runs"), "complete", "no\n");
}

TEST(runs_without_a_leak_check_leave_a_gate_on_leaks_undecided)
{
    unchecked_run("old.log", 8);
    unchecked_run("new.log", 9000000);
    assert_has(refusal(PK_ERROR_INPUT, "diff old.log --to new.log '--fail-if=change > 0'"), "did not check for leaks");
    assert_null(pk_table_tripped(view("diff old.log --to new.log \"--fail-if=unit != 'bytes' and change > 0\"")));
    import("old.log");
    import("new.log");
    assert_has(refusal(PK_ERROR_INPUT, "history '--fail-if=value > 0'"), "did not check for leaks");
    assert_has(refusal(PK_ERROR_INPUT, "sql 'SELECT count(*) n FROM memcheck' '--fail-if=n > 0'"),
               "did not check for leaks");
    import(APP);
    assert_null(pk_table_tripped(view("sql 'SELECT self FROM functions' '--fail-if=self > 999'")));
}

TEST(history_does_not_pass_on_the_earlier_runs_alone)
{
    profile("good.out", 100, 5);
    put("other.out", "events: Ir\nfn=emit\n1 9000\ntotals: 9000\n");
    put("cut.out", "creator: callgrind-3.19.0\nevents: Ir\nsummary: 9005\nfn=emit\n1 5\n");
    import("good.out");
    import("good.out");
    assert_null(pk_table_tripped(view("history --name=parse '--fail-if=change_percent > 5'")));
    import("other.out");
    assert_has(refusal(PK_ERROR_INPUT, "history --name=parse '--fail-if=change_percent > 5'"),
               "the latest run, @3, has no such row");
    import("cut.out");
    assert_has(refusal(PK_ERROR_INPUT, "history --name=parse '--fail-if=change_percent > 5'"),
               "run 4's cut.out is incomplete");
    import("good.out");
    import("good.out");
    assert_null(pk_table_tripped(view("history --name=parse --last=2 '--fail-if=change_percent > 5'")));
}

TEST(a_row_that_appears_trips_a_gate_on_history)
{
    put("old.out", "events: Ir\nfn=emit\n1 5\n");
    profile("new.out", 100, 5);
    import("old.out");
    import("new.out");
    assert_has(pk_table_tripped(view("history --match=. '--fail-if=change_percent > 5'")), "parse");
}

TEST(a_gate_that_names_the_total_tests_it_whatever_the_filters)
{
    profile("a", 100, 100);
    profile("b", 100, 300);
    assert_has(pk_table_tripped(view("diff a --to b --match=parse \"--fail-if=name = '[total]' and change > 0\"")),
               "[total]");
    assert_has(
        pk_table_tripped(view("diff a --to b '--where=change = 0' \"--fail-if=name LIKE '%%total%%' and change > 0\"")),
        "[total]");
    assert_null(pk_table_tripped(view("diff a --to b --match=parse '--fail-if=change > 0'")));
}

TEST(history_needs_the_latest_run_to_be_of_the_same_kind)
{
    import(APP " --label=main");
    import(APP " --label=main");
    import(WORDS "gmon.out " WORDS "words --label=main");
    assert_has(refusal(PK_ERROR_INPUT, "history '--fail-if=change_percent > 2'"),
               "no earlier run is in the unit of the latest");
    import(APP " --label=main");
    import(BUILD_PAGE " --label=main");
    assert_null(pk_table_tripped(view("history --view=flat '--fail-if=change_percent > 2'")));
    assert_has(refusal(PK_ERROR_INPUT, "history --only-label=main --view=flat '--fail-if=change_percent > 2'"),
               "@5, has nothing for flat");
}

TEST(a_query_does_not_pass_on_a_view_that_nothing_fills)
{
    import(APP);
    assert_has(refusal(PK_ERROR_INPUT, "sql 'SELECT count(*) n FROM memcheck' '--fail-if=n > 0'"),
               "no input has anything");
    assert_has(refusal(PK_ERROR_INPUT, "sql 'SELECT total(duration_ms) n FROM tasks' " APP " '--fail-if=n > 0'"),
               "no input has anything");
}

TEST(the_totals_of_a_clean_run_are_measured)
{
    put("clean.log", "==1== Memcheck, a memory error detector\n==1== Command: ./x\n==1== \n==1== HEAP SUMMARY:\n"
                     "==1==     in use at exit: 0 bytes in 0 blocks\n==1== \n==1== All heap blocks were freed -- no "
                     "leaks are possible\n"
                     "==1== ERROR SUMMARY: 0 errors from 0 contexts (suppressed: 0 from 0)\n");
    assert_null(pk_table_tripped(view("diff clean.log --to clean.log --view=info '--fail-if=change > 0'")));
}
