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

static char *ended_by(const char *signal, const char *log)
{
    char *pid = format("%.*s", (int)strcspn(log, " "), log);
    return replace(log, "HEAP SUMMARY:",
                   format("Process terminating with default action of signal 1 (%s)\n%s HEAP SUMMARY:", signal, pid));
}

TEST(a_closed_pipe_and_a_stopped_worker_are_usual_ends)
{
    put("in", ended_by("SIGPIPE", sample_as(7, 1)));
    assert_null(pk_table_tripped(view("memcheck in --fail-if='bytes > 20000'")));
    assert_has(notes(), "SIGPIPE");
    put("in", format("%s%s", sample_as(7, 1), ended_by("SIGTERM", without_banner(sample_as(8, 7)))));
    assert_null(pk_table_tripped(view("memcheck in --fail-if='bytes > 20000'")));
    assert_has(notes(), "SIGTERM");
    put("in", format("%s%s", sample_as(7, 1), ended_by("SIGABRT", without_banner(sample_as(8, 7)))));
    refusal(PK_ERROR_INPUT, "memcheck in --fail-if='bytes > 20000'");
    put("in", ended_by("SIGTERM", sample_as(7, 1)));
    refusal(PK_ERROR_INPUT, "memcheck in --fail-if='bytes > 20000'");
}

static void put_unchecked(const char *path)
{
    char *log = sample_as(7, 1);
    *strstr(log, "==7== 8 bytes") = '\0';
    put(path, format("%s==7== ERROR SUMMARY: 1 errors from 1 contexts (suppressed: 0 from 0)\n", log));
}

TEST(a_run_with_no_leak_check_passes_no_gate_that_a_leak_could_trip)
{
    static const char *const undecided[] = {"'bytes > 0'", "'records > 1'", "\"function = 'load'\"",
                                            "\"kind LIKE '%Lost'\"", "'definite > 0' --by=process"};
    static const char *const passed[] = {"\"kind = 'InvalidWrite'\"", "'occurrences > 5'", "'errors > 1' --by=process",
                                         "'records > 1' --where=\"kind NOT LIKE 'Leak%'\""};
    put_unchecked("in");
    assert_has(output("profkit memcheck in"), "no leak check");
    for (size_t i = 0; i < LENGTH_OF(undecided); i++)
        assert_has(refusal(PK_ERROR_INPUT, "memcheck in --fail-if=%s", undecided[i]), "--leak-check=full");
    for (size_t i = 0; i < LENGTH_OF(passed); i++)
        assert_null(pk_table_tripped(view("memcheck in --fail-if=%s", passed[i])));
    assert_has(pk_table_tripped(view("memcheck in --fail-if='records > 0'")), "InvalidRead");
}

TEST(leaks_that_were_not_looked_for_are_not_gone)
{
    put_unchecked("new");
    view("diff " WORDS "memcheck.log --to new");
    assert_has(notes(), "may only be hidden");
    refusal(PK_ERROR_INPUT, "diff " WORDS "memcheck.log --to new --fail-if='change > 0'");
    refusal(PK_ERROR_INPUT, "diff new --to new --fail-if='change > 0'");
    assert_null(pk_table_tripped(view("diff new --to new --fail-if=\"change > 0 AND unit != 'bytes'\"")));
}

TEST(every_leak_check_counts_among_a_processs_errors)
{
    put("in", replace(slurp(LOGS "leak-deltas/report.xml", NULL), "error_summary>", "other>"));
    assert_rows(view("memcheck in --by=process"), "errors|contexts",
                rows(view("memcheck " LOGS "leak-deltas/report.txt --by=process"), "errors|contexts"));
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
    output("grep -av 'Parent PID' in >with_output");
    view("memcheck with_output");
    assert_string_equal(warnings(), "");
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
