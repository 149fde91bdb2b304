/* The ways in which a log of Valgrind's can hide a defect. */
#include "support/support.h"

#define LOGS "$DATA/memcheck/"
#define NEVER " --fail-if=\"kind = 'InvalidFree'\""

static void put_with_option(const char *path, const char *option)
{
    put(path, replace(slurp(WORDS "memcheck.xml", NULL), "</vargv>", format("<arg>%s</arg></vargv>", option)));
}

TEST(errors_that_only_a_summary_counts)
{
    static const char *const edits[] = {"tail -n 9 " WORDS "memcheck.log", "tail -n 1 " WORDS "memcheck.log",
                                        "sed '/Invalid read/,/^==[0-9]*== $/d' " WORDS "memcheck.log",
                                        "sed '/Invalid read/,/LEAK SUMMARY/d' " WORDS "memcheck.log",
                                        "sed '1,/FINISHED/{/<error>/,/<\\/error>/d;}' " WORDS "memcheck.xml"};
    for (size_t i = 0; i < LENGTH_OF(edits); i++) {
        output("%s >in", edits[i]);
        view("memcheck in");
        assert_has(warnings(), "than the log has records of");
        assert_has(output("profkit memcheck in"), "with no record");
        refusal(PK_ERROR_INPUT, "memcheck in" NEVER);
    }
}

TEST(leaks_that_count_and_are_not_shown_are_no_damage)
{
    put("in", replace(replace(slurp(WORDS "memcheck.log", NULL), "possibly lost: 0 bytes in 0",
                              "possibly lost: 9 bytes in 1"),
                      "3 errors from 3", "4 errors from 4"));
    put("in", replace(slurp("in", NULL), " of 2\n", " of 3\n"));
    assert_null(pk_table_tripped(view("memcheck in" NEVER)));
    assert_string_equal(warnings(), "");
}

TEST(a_forked_childs_errors_are_found_in_its_parents_file)
{
    assert_null(pk_table_tripped(view("memcheck " LOGS "fork-own-files" NEVER)));
    assert_string_equal(warnings(), "");
    view("memcheck " LOGS "fork-own-files/m.1896.log");
    assert_has(warnings(), "forked child's parent");
    assert_has(output("cd " LOGS "fork-own-files && profkit diff * --to * --csv --columns name,new,new_n"),
               "[total],3,1");
}

TEST(a_record_without_its_stack)
{
    put("in", "==7== Invalid read of size 4\n==7== \n");
    assert_rows(view("memcheck in"), "kind|function", "InvalidRead|?\n");
    assert_has(warnings(), "no stack");
}

TEST(an_inherited_descriptor_is_an_error_only_if_valgrind_counts_it)
{
    char *log = slurp(LOGS "inherited/report.txt", NULL), *older = replace(log, "(5 inherited)", "(3 std)");
    put("in", log);
    assert_row(view("memcheck in --by=kind"), "kind|records", "FdNotClosed", "5");
    put("in", older);
    assert_row(view("memcheck in --by=kind"), "kind|records", "FdNotClosed", "5");
    put("in", replace(older, "5 errors from 5", "0 errors from 0"));
    assert_rows(view("memcheck in"), "kind", "");
    assert_string_equal(warnings(), "");
}

TEST(a_run_that_exits_at_its_first_error_is_whole_and_passes_no_gate)
{
    static const char *const files[] = {LOGS "first-error/report.txt", LOGS "first-error/report.xml"};
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        assert_rows(view("memcheck %s", files[i]), "kind", "InvalidRead\n");
        assert_string_equal(warnings(), "");
        assert_has(notes(), "--exit-on-first-error");
        assert_has(refusal(PK_ERROR_INPUT, "memcheck %s" NEVER, files[i]), "stopped at its first error");
    }
}

TEST(a_last_line_alone_shows_no_leak_check)
{
    put("in", "==7== ERROR SUMMARY: 0 errors from 0 contexts (suppressed: 0 from 0)\n");
    refusal(PK_ERROR_INPUT, "memcheck in --fail-if='bytes > 0'");
    assert_null(pk_table_tripped(view("memcheck in --format=memcheck --fail-if='bytes > 0'")));
}

TEST(what_valgrinds_options_left_out_passes_no_gate_on_it)
{
    static const char *const cases[][2] = {{"--undef-value-errors=no", "UninitCondition"},
                                           {"--show-leak-kinds=definite", "Leak_PossiblyLost"},
                                           {"--show-possibly-lost=no", "Leak_PossiblyLost"},
                                           {"-v", "Leak_StillReachable"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        put_with_option("in", cases[i][0]);
        refusal(PK_ERROR_INPUT, "memcheck in --fail-if=\"kind = '%s'\"", cases[i][1]);
        assert_null(pk_table_tripped(view("memcheck in" NEVER)));
        assert_null(pk_table_tripped(view("diff in --to in --fail-if='change > 0'")));
    }
    put_with_option("in", "--undef-value-errors=no");
    refusal(PK_ERROR_INPUT, "diff " WORDS "memcheck.xml --to in --fail-if='change > 0'");
    put_with_option("in", "--show-leak-kinds=none");
    refusal(PK_ERROR_INPUT, "memcheck in --fail-if='bytes > 20000'");
    import(WORDS "memcheck.xml");
    assert_null(pk_table_tripped(view("sql 'SELECT bytes FROM memcheck' --fail-if='bytes > 20000'")));
}

TEST(leaks_with_no_stack_pass_no_gate_on_their_place)
{
#define SUMMARY LOGS "leaks-summary-only/report.txt"
    assert_has(refusal(PK_ERROR_INPUT, "memcheck " SUMMARY " --fail-if=\"function = 'push'\""), "--leak-check=full");
    refusal(PK_ERROR_INPUT, "diff " SUMMARY " --to " SUMMARY " --fail-if=\"status = 'added'\"");
    assert_null(pk_table_tripped(view("memcheck " SUMMARY " --fail-if='bytes > 2000000'")));
}

TEST(xml_does_not_say_that_it_reached_the_limit_of_errors)
{
    put("in", replace(slurp(WORDS "memcheck.xml", NULL), "<count>1<", "<count>10000000<"));
    view("memcheck in");
    assert_has(warnings(), "--error-limit=no");
}

TEST(a_comparison_tells_of_the_bytes_that_a_list_holds)
{
    char *xml = slurp(WORDS "memcheck.xml", NULL);
    put("old", replace(xml, ">8 bytes in", ">108 (8 direct, 100 indirect) bytes in"));
    put("new", replace(xml, ">8 bytes in", ">900,008 (8 direct, 900,000 indirect) bytes in"));
    assert_has(pk_table_tripped(view("diff old --to new --fail-if='change > 0'")), "query");
    assert_has(output("profkit diff old new"), "indirectly lost 100 B -> 900,000 B");
}
