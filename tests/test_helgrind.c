/* Helgrind's and DRD's text and XML. */
#include "support/support.h"

#define REPORTS "$DATA/sanitizers/"

TEST(recorded_runs_are_placed_at_their_lines)
{
    static const char *const cases[][2] = {
        {"helgrind-text", "txt"}, {"helgrind-xml", "xml"}, {"drd-text", "txt"}, {"drd-xml", "xml"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        pk_table *table = view("defects " REPORTS "%s/report.%s --columns=kind,function,line,occurrences,records,tool",
                               cases[i][0], cases[i][1]);
        assert_agrees(table, format(REPORTS "%s/expected.tsv", cases[i][0]), "kind|function|line", "occurrences", 0);
        assert_near(sum(table, "records"), i < 2 ? 4 : 3, 0);
        assert_has(rows(table, "tool"), i < 2 ? "helgrind" : "drd");
        assert_string_equal(warnings(), "");
    }
}

/* The kinds are those in the XML of the same program. */
TEST(the_text_gives_each_kind_its_name)
{
    assert_rows(view("defects " REPORTS "thread-kinds/helgrind.txt"), "kind",
                "Misc\nRace\nRace\nUnlockForeign\nUnlockBogus\nUnlockBogus\nMisc\nPthAPIerror\nMisc\nPthAPIerror\nPthAP"
                "Ierror\n");
    assert_rows(view("defects " REPORTS "thread-kinds/drd.txt"), "kind",
                "ConflictingAccess\nConflictingAccess\nMutexErr\nMutexErr\nMutexErr\nGenericErr\nMutexErr\nSemaphoreErr"
                "\nBarrierErr\n");
}

TEST(a_race_has_the_stack_of_the_other_thread)
{
    const char *request = "defects " REPORTS "%s --name=audit --columns=stacks";
    assert_has(rows(view(request, "helgrind-text/report.txt"), NULL), "by thread #2\n  at deposit (bank.c:13)");
    assert_has(rows(view(request, "helgrind-xml/report.xml"), NULL), "by thread #2\n  at deposit (bank.c:13)");
    assert_has(rows(view(request, "drd-text/report.txt"), NULL), "Other segment end (thread 2)\n  at clock_nanosleep");
    assert_has(rows(view(request, "drd-xml/report.xml"), NULL), "Other segment end\n  at clock_nanosleep");
}

TEST(a_quiet_run_is_known_by_its_words)
{
    output("sed '1,5d; /Use --history/,$d' " REPORTS "helgrind-text/report.txt >in");
    assert_rows(view("defects in --columns=tool,line"), NULL, "helgrind|17\nhelgrind|22\nhelgrind|30\nhelgrind|38\n");
}

TEST(a_check_of_threads_passes_no_gate_on_leaks)
{
#define RACES "defects " REPORTS "helgrind-xml/report.xml"
    assert_has(refusal(PK_ERROR_INPUT, RACES " --fail-if='bytes > 0'"), "threads and not memory");
    assert_null(pk_table_tripped(view(RACES " --fail-if='occurrences > 9'")));
    assert_null(pk_table_tripped(view(RACES " " WORDS "memcheck.log --fail-if='bytes > 20000'")));
}
