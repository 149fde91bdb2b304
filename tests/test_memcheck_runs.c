/* How Memcheck's processes begin and end: fork, exec, signals, and logs that hold several runs. */
#include "support/support.h"

#define LOGS "$DATA/memcheck/"
#define FORKED "a forked child"

/* The sample's log, as that of another process. */
static char *sample_as(int pid, int parent)
{
    char *log = replace(slurp(WORDS "memcheck.log", NULL), "==20885==", format("==%d==", pid));
    return replace(log, "PID: 20589", format("PID: %d", parent));
}

static char *without_banner(const char *log)
{
    return format("%s", strchr(strstr(log, "Parent PID"), '\n') + 1);
}

TEST(a_run_that_a_signal_ended_passes_no_gate)
{
    static const char *const files[] = {LOGS "segv/report.txt", LOGS "segv/report.xml"};
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        assert_near(sum(view("memcheck %s --by=kind", files[i]), "records"), 3, 0);
        assert_has(warnings(), "SIGSEGV");
        assert_has(refusal(PK_ERROR_INPUT, "memcheck %s --fail-if='bytes > 1000'", files[i]), "incomplete");
    }
}

TEST(a_quiet_run_that_a_signal_ended_is_incomplete_too)
{
    put("in", format("==7== Process terminating with default action of signal 15 (SIGTERM): dumping core\n"
                     "==7==    at 0x1: main (app.c:3)\n%s",
                     without_banner(sample_as(7, 1))));
    assert_int_equal(pk_table_rows(view("memcheck in")), 3);
    assert_has(warnings(), "in:1: a process was ended by SIGTERM,");
}

TEST(a_run_with_no_leak_check_passes_no_gate_on_leaks)
{
    put("in", "==7== Memcheck, a memory error detector\n==7== HEAP SUMMARY:\n"
              "==7==     in use at exit: 567 bytes in 8 blocks\n"
              "==7== ERROR SUMMARY: 0 errors from 0 contexts (suppressed: 0 from 0)\n");
    assert_has(output("profkit memcheck in"), "no leak check");
    assert_has(refusal(PK_ERROR_INPUT, "memcheck in --fail-if='BYTES > 0'"), "--leak-check=full");
    assert_has(refusal(PK_ERROR_INPUT, "memcheck in --by=process --fail-if='definite > 0'"), "--leak-check=full");
    assert_null(pk_table_tripped(view("memcheck in --by=process --fail-if='errors > 0'")));
}

TEST(a_log_that_two_processes_wrote_over_is_incomplete)
{
    put("in", format("%s%s", sample_as(8, 7), without_banner(sample_as(7, 1))));
    view("memcheck in");
    assert_has(warnings(), "--log-file=NAME.%p.log");
    put("first", sample_as(8, 1));
    put("rest", without_banner(sample_as(7, 1)));
    output("head -c 100 /dev/zero | cat first - rest >in");
    assert_int_equal(pk_table_rows(view("memcheck in")), 6);
    assert_has(warnings(), "in:45: one process wrote over");
    put("in", format("%s%s", sample_as(8, 7), sample_as(7, 1)));
    view("memcheck in");
    assert_string_equal(warnings(), "");
}

TEST(inherited_blocks_are_noted_for_a_fork_and_not_for_separate_runs)
{
    view("memcheck " LOGS "fork/report.txt");
    assert_has(notes(), FORKED);
    view("memcheck " LOGS "fork/report.xml");
    assert_has(notes(), FORKED);
    put("parent", sample_as(7, 1));
    put("child", sample_as(8, 7));
    view("memcheck parent child");
    assert_has(notes(), FORKED);
    put("in", format("%s%s", sample_as(7, 1), sample_as(8, 1)));
    view("memcheck in");
    assert_lacks(notes(), FORKED);
}

TEST(text_and_xml_agree_on_forked_processes)
{
    const char *columns = "errors|contexts|definite|command";
    assert_rows(view("memcheck " LOGS "fork/report.xml --by=process --columns=errors,contexts,definite,command"),
                columns,
                rows(view("memcheck " LOGS "fork/report.txt --by=process --columns=errors,contexts,definite,command"),
                     columns));
}

TEST(the_summary_after_an_exec_counts_no_error_from_before_it)
{
    char *before = sample_as(7, 1);
    *strstr(before, "==7== HEAP SUMMARY") = '\0';
    put("in", format("%s%s", replace(before, "Invalid read", "Invalid write"), sample_as(7, 1)));
    pk_table *table = view("memcheck in");
    assert_row(table, "kind|occurrences", "InvalidWrite", "?");
    assert_row(table, "kind|occurrences", "InvalidRead", "1");
}

TEST(runs_in_a_container_have_the_same_pids_and_still_add_up)
{
    char *log = slurp(LOGS "fork/report.txt", NULL);
    double once = sum(view("memcheck " LOGS "fork/report.txt"), "bytes");
    put("in", format("%s%s", log, log));
    assert_near(sum(view("memcheck in"), "bytes"), 2 * once, 0);
    assert_int_equal(pk_table_rows(view("memcheck in --by=process")), 8);
}

TEST(quiet_runs_under_one_pid_are_pointed_out)
{
    put("in", repeat("==7== 8 bytes in 1 blocks are definitely lost in loss record 1 of 1\n==7==    at 0x1: main "
                     "(app.c:3)\n==7== \n",
                     2));
    assert_rows(view("memcheck in"), "bytes", "8\n");
    assert_has(notes(), "only its last counts");
    view("memcheck " LOGS "leak-deltas/report.txt");
    assert_lacks(notes(), "only its last counts");
}
