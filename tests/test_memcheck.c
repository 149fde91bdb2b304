/* Memcheck's text and XML. */
#include "support/support.h"

#define LOGS "$DATA/memcheck/"

TEST(recorded_runs_by_kind)
{
    static const char *const files[] = {
        "bad-jump/report.*",          "clean/report.*",        "errors-3.27/report.*",
        "exec-nested-xml/report.*",   "fork/report.*",         "fork-interleaved/report.txt",
        "leaks-3.19/report.*",        "leaks-3.27/report.*",   "logcat-assembled/report.txt",
        "new-kinds/report.*",         "quiet/report.txt",      "segv/report.*",
        "show-error-list/report.txt", "suppressions/report.*", "threads/report.*",
        "time-stamps/report.txt",     "killed/report.*",       "exec-overwritten-xml/report.xml"};
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        bool damaged = strstr(files[i], "killed") || strstr(files[i], "overwritten") || strstr(files[i], "segv") ||
                       strstr(files[i], "bad-jump") || strstr(files[i], "logcat");
        char *expected = format(LOGS "%.*s/expected.tsv", (int)strcspn(files[i], "/"), files[i]);
        for (char *rest = output("ls " LOGS "%s", files[i]), *path; (path = strsep(&rest, "\n")) && *path;) {
            assert_agrees(view("memcheck '%s' --by=kind --where='records > 0'", path), expected, "kind",
                          "records|bytes|blocks", 0);
            if (damaged || strstr(path, ".txt"))
                assert_int_equal(*warnings() != '\0', damaged);
        }
    }
}

TEST(recorded_summaries_by_process)
{
    static const char *const cases[] = {"clean",
                                        "errors-3.27",
                                        "fork",
                                        "fork-interleaved",
                                        "leak-deltas",
                                        "leaks-3.19",
                                        "leaks-summary-only",
                                        "logcat-assembled",
                                        "time-stamps"};
    for (size_t i = 0; i < LENGTH_OF(cases); i++)
        assert_agrees(view("memcheck " LOGS "%s/report.txt --by=process", cases[i]),
                      format(LOGS "%s/summary.tsv", cases[i]), "pid",
                      "errors|contexts|in_use|allocs|frees|allocated|definite|indirect|possible|reachable", 0);
    assert_rows(view("memcheck " LOGS "leaks-3.27/report.xml --by=process"),
                "in_use|allocs|definite|indirect|possible|reachable", "1238276|1213|1228816|5064|300|4096\n");
}

/* 26 words of one letter, 650 of two and 2,324 of three, each with its NUL, are 11,298 bytes. */
TEST(the_sample_is_placed_at_its_own_lines_in_text_and_xml)
{
    const char *expected =
        "InvalidRead|summarize(Index const&, int)|116|?|?\nLeak_DefinitelyLost|Index::add(char const*)|61|11298|3000\n"
        "Leak_DefinitelyLost|query(Index const&, int)|98|8|1\n";
    assert_rows(view("memcheck " WORDS "memcheck.log"), "kind|function|line|bytes|blocks", expected);
    assert_rows(view("memcheck " WORDS "memcheck.xml"), "kind|function|line|bytes|blocks", expected);
}

TEST(nothing_is_counted_twice)
{
    assert_rows(view("memcheck " LOGS "leaks-3.27/report.txt --by=function --name=push"), "records|bytes|blocks",
                "3|5080|10\n");
    assert_near(sum(view("memcheck " LOGS "leak-deltas/report.txt"), "bytes"), 3000, 0);
    assert_near(sum(view("memcheck " LOGS "leak-deltas/report.xml"), "bytes"), 3000, 0);
}

TEST(occurrences_are_known_only_where_they_are_printed)
{
    assert_row(view("memcheck " LOGS "show-error-list/report.txt"), "function|occurrences", "read_past(int*)", "7");
    assert_row(view("memcheck " LOGS "errors-3.27/report.xml"), "function|occurrences", "read_past(int*)", "7");
    assert_row(view("memcheck " LOGS "errors-3.27/report.txt"), "function|occurrences", "read_past(int*)", "?");
    assert_has(refusal(PK_ERROR_INPUT, "memcheck " LOGS "errors-3.27/report.txt --fail-if='occurrences > 5'"), "-s");
}

TEST(bytes_only_in_the_summary_get_a_row_but_are_no_record)
{
    assert_row(view("memcheck " LOGS "leaks-summary-only/report.txt --by=kind"), "kind|records|bytes|blocks",
               "Leak_DefinitelyLost", "0|1228816|1202");
    assert_has(notes(), "--leak-check=full");
    assert_near(sum(view("memcheck " LOGS "leaks-default-kinds/report.txt"), "bytes"), 1238276, 0);
}

TEST(a_log_pasted_from_a_web_page)
{
    put("in", "==9== HEAP SUMMARY:\n==9== in use at exit: 1,024 bytes in 1 blocks\n==9== total heap usage: 7 allocs,6 "
              "frees,12,500 bytes allocated\n"
              "==9== LEAK SUMMARY:\n==9== definitely lost: 1,024 bytes in 1 blocks\n==9== ERROR SUMMARY: 0 errors from "
              "0 contexts (suppressed: 0 from 0)\n");
    assert_rows(view("memcheck in --by=process"), "pid|allocs|frees|allocated|definite", "9|7|6|12500|1024\n");
}

TEST(an_unknown_kind_is_kept)
{
    put("in", replace(slurp(WORDS "memcheck.xml", NULL), "InvalidRead", "FutureKind"));
    assert_row(view("memcheck in"), "kind|line", "FutureKind", "116");
}

TEST(cut_xml_keeps_its_whole_records)
{
    char *xml = slurp(WORDS "memcheck.xml", NULL);
    put_bytes("cut.xml", xml, (size_t)(strstr(xml, "<leakedbytes>") - xml));
    assert_rows(view("memcheck cut.xml"), "kind", "InvalidRead\n");
    assert_has(warnings(), "cut.xml");
}

TEST(another_tools_output_is_refused_by_name)
{
    put("text", "==7== Massif, a heap profiler\n==7== Command: ./a\n==7== \n==7== ERROR SUMMARY: 0 errors "
                "from 0 contexts (suppressed: 0 from 0)\n");
    assert_has(refusal(PK_ERROR_INPUT, "memcheck text"), "Massif");
    put("xml", replace(slurp(WORDS "memcheck.xml", NULL), ">memcheck<", ">exp-bbv<"));
    assert_has(refusal(PK_ERROR_INPUT, "memcheck xml"), "another tool");
}

TEST(xml_loads_no_external_entity)
{
    put("other.txt", "from another file");
    char *xml = replace(slurp(WORDS "memcheck.xml", NULL), "Invalid read", "&other;");
    put("in", replace(xml, "<valgrindoutput>",
                      "<!DOCTYPE valgrindoutput [<!ENTITY other SYSTEM \"other.txt\">]>\n<valgrindoutput>"));
    struct outcome outcome = run("profkit memcheck in --csv");
    assert_lacks(outcome.out, "from another file");
    assert_has(outcome.err, "DOCTYPE");
}

TEST(a_clean_run_passes_a_gate_and_a_killed_one_does_not)
{
    put("empty", "");
    assert_rows(view("memcheck " LOGS "clean/report.txt"), "kind", "");
    assert_null(pk_table_tripped(view("memcheck " LOGS "clean/report.xml --fail-if='bytes > 0'")));
    assert_null(pk_table_tripped(view("memcheck empty --format=memcheck --fail-if='bytes > 0'")));
    assert_has(refusal(PK_ERROR_INPUT, "memcheck empty"), "--format");
    assert_has(pk_table_tripped(view("memcheck " WORDS "memcheck.log --fail-if='bytes > 100'")), "Index::add");
    refusal(PK_ERROR_INPUT, "memcheck " LOGS "killed/report.txt --fail-if='bytes > 0'");
}

TEST(a_frame_that_mail_wrapped_is_joined)
{
    put("in", "> ==5== Invalid read of size 1\n> ==5==    at 0x1: parse(char const*,\nint) (app.c:7)\n> ==5==    by "
              "0x2: main (app.c:9)\n> ==5== \n");
    assert_rows(view("memcheck in"), "function|file|line", "parse(char const*, int)|app.c|7\n");
}

TEST(a_run_that_stopped_reporting_is_incomplete)
{
    put("in", replace(slurp(WORDS "memcheck.log", NULL),
                      "== HEAP SUMMARY:", "== More than 1000 different errors detected.  I'm not reporting any more."));
    view("memcheck in");
    assert_has(warnings(), "--error-limit=no");
}

TEST(a_leaks_headline_that_mail_wrapped_is_joined)
{
    static const char *const breaks[][2] = {{"are definitely lost", "are definitely \nlost"},
                                            {"lost in loss record", "lost in loss\nrecord"},
                                            {"bytes in 1 blocks are", "bytes in 1\nblocks are"}};
    const char *expected = rows(view("memcheck " WORDS "memcheck.log"), NULL);
    for (size_t i = 0; i < LENGTH_OF(breaks); i++) {
        put("in", replace(slurp(WORDS "memcheck.log", NULL), breaks[i][0], breaks[i][1]));
        assert_rows(view("memcheck in"), NULL, expected);
    }
}

/* Lines that start with their prefix are taken in runs, and the others one at a time. */
TEST(the_fast_path_agrees_with_the_plain_one)
{
    static const char *const cases[] = {"errors-3.27", "fork-interleaved", "leak-deltas", "show-error-list"};
    const char *request = "memcheck %s --columns=kind,message,occurrences,bytes,pid,stacks";
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        char *log = slurp(format(LOGS "%s/report.txt", cases[i]), NULL);
        put("fast", log);
        put("plain", replace(log, "\n==", "\nout: =="));
        assert_rows(view(request, "fast"), NULL, rows(view(request, "plain"), NULL));
    }
}

TEST(a_leak_has_the_message_of_its_last_check)
{
    assert_has(rows(view("memcheck " LOGS "leak-deltas/report.txt"), "message"), "3,000 bytes in 6 blocks");
}

TEST(indirect_bytes_that_only_a_message_has_count_for_the_process)
{
    put("in", replace(slurp(WORDS "memcheck.xml", NULL), "8 bytes in 1 blocks",
                      "1,032 (8 direct, 1,024 indirect) bytes in 1 blocks"));
    assert_rows(view("memcheck in --by=process"), "definite|indirect", "11306|1024\n");
    assert_has(notes(), "--show-leak-kinds");
    assert_near(sum(view("memcheck in"), "bytes"), 11306, 0);
    assert_has(output("profkit memcheck in"), "1,024 B indirectly lost");
}

TEST(the_graph_leaves_out_reachable_bytes_that_have_no_stack)
{
    char *log = replace(slurp(WORDS "memcheck.log", NULL), "still reachable: 0 bytes in 0",
                        "still reachable: 72,704 bytes in 1");
    put("in", log);
    assert_has(document("graph in"), "11,306 B leaked");
    assert_string_equal(notes(), "");
    put("in", replace(log, "indirectly lost: 0 bytes in 0", "indirectly lost: 5,000 bytes in 1"));
    assert_has(document("graph in"), "16,306 B leaked");
    assert_has(notes(), "--show-leak-kinds");
    assert_has(output("profkit memcheck in --by function"), "[no stack]");
}

TEST(history_picks_a_record_by_its_function)
{
    import(WORDS "memcheck.log");
    assert_rows(view("history --name=Index::add"), "value|unit", "11298|bytes\n");
}

TEST(a_lost_list_is_ranked_and_drawn_with_all_that_it_holds)
{
    assert_rows(view("memcheck " LOGS "leaked-list/report.txt --columns=function,bytes,indirect_bytes"), NULL,
                "lose_list|16|799984\nlose_buffer|2000|?\n?|799984|?\n");
    assert_rows(view("memcheck " LOGS "leaked-list/report.txt --by=function"), "function",
                "lose_list\nlose_buffer\n?\n");
    assert_lacks(output("profkit memcheck " LOGS "leaked-list/report.txt"), "summary only");
    assert_string_equal(document("folded " LOGS "leaked-list/report.txt"),
                        "main;lose_list;malloc 800000\nmain;lose_buffer;malloc 2000\n");
}

TEST(text_that_valgrind_does_not_escape)
{
    const char *messages = rows(view("memcheck " LOGS "sockets/report.xml"), "message");
    assert_string_equal(warnings(), "");
    assert_has(messages, "Open AF_INET socket 3: <unbound> <-> <unbound>\n");
    assert_has(messages, "Open file descriptor 4: R&D.txt\n");
    assert_rows(view("memcheck " LOGS "sockets/report.xml"), "kind|line",
                rows(view("memcheck " LOGS "sockets/report.txt"), "kind|line"));
    put("in", replace(slurp(LOGS "sockets/report.xml", NULL), "R&D.txt", "<stack>&#;]]>"));
    assert_has(rows(view("memcheck in"), "message"), "4: <stack>&#;]]>\n");
}

TEST(references_in_xml_become_their_characters)
{
    put("in", replace(slurp(WORDS "memcheck.xml", NULL), "Invalid read",
                      "&lt;&amp;gt;&quot;&#65;&#xe9;&#x20AC;&#x1F600;&#x110000;"));
    assert_has(rows(view("memcheck in"), "message"), "<&gt;\"A\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80&#x110000; of size");
}

TEST(xml_whose_tags_do_not_nest_loses_only_that_record)
{
    put("in",
        replace(slurp(WORDS "memcheck.xml", NULL), "<kind>InvalidRead</kind>", "<kind>InvalidRead</kind></frame>"));
    assert_rows(view("memcheck in"), "line", "61\n98\n");
    assert_has(warnings(), "damaged");
}
