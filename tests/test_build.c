/* Gradle's page, and the tree of task, phase and pass. */
#include "support/support.h"

#define RELEASE ":shared:linkReleaseFrameworkIosArm64"
#define TREE "depth|kind|name|total_ms"

TEST(recorded_pages)
{
    static const char *const cases[] = {"gradle4-rebuild", "gradle9-parallel", "long-durations"};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        assert_agrees(view("tasks $DATA/gradle/%s/profile.html", cases[i]),
                      format("$DATA/gradle/%s/expected.tsv", cases[i]), "task|outcome", "duration_ms", 0);
        assert_string_equal(warnings(), "");
    }
}

TEST(tasks_by_project_and_outcome)
{
    assert_row(view("tasks " BUILD_PAGE), "task|duration_ms|project|percent", RELEASE, "57500|:shared|76.6667");
    assert_rows(view("tasks " BUILD_PAGE " --by=project"), "project|duration_ms", ":shared|74600\n:core|400\n");
    assert_rows(view("tasks " BUILD_PAGE " --by=outcome"), "outcome|duration_ms",
                "|74590\nFROM-CACHE|400\nNO-SOURCE|8\nDid No Work|2\n");
    assert_rows(view("tasks " BUILD_PAGE " --match=^:core"), "percent", "0.533333\n");
}

TEST(a_damaged_page_warns)
{
    char *page = slurp(BUILD_PAGE, NULL);
    put_bytes("cut.html", page, (size_t)(strstr(page, "6.290s") + 3 - page));
    assert_rows(view("tasks cut.html"), "duration_ms", "57500\n10800\n");
    assert_has(warnings(), "cut short");
    put("odd.html", replace(page, "6.290s", "soon"));
    assert_near(sum(view("tasks odd.html"), "duration_ms"), 75000 - 6290, 0);
    assert_has(warnings(), "'soon'");
}

TEST(a_page_and_a_log_make_one_tree)
{
    pk_table *tree = view("natural " BUILD_LOG " " BUILD_PAGE);
    assert_row(tree, "name|depth|kind|total_ms|path", "GlobalOptPass",
               "3|pass|12400|" RELEASE " > Compiler > LTOBitcodeOptimization > GlobalOptPass");
    assert_row(tree, "path|kind|total_ms", RELEASE " > [other]", "other|1500");
    assert_near(sum(tree, "self_ms"), 75000, 1e-6);
    assert_near(sum(view("build " BUILD_PAGE " " BUILD_LOG " --where='depth = 0'"), "total_ms"), 75000, 0);
    assert_rows(view("build " BUILD_PAGE " " BUILD_LOG), NULL, rows(tree, NULL));
}

TEST(interleaved_tasks_are_kept_apart)
{
    put("in", format("> Task :a\nX: 100 msec\n> Task :b\nX: 1000 msec\n%s> Task :a\nCompiler: 150 msec\n> Task "
                     ":b\nOpt: 3000 msec\nCompiler: 4000 msec\n",
                     timer_table("Pass execution timing report", "GVN=2")));
    assert_rows(view("build in"), TREE,
                "0|task|:b|4000\n1|phase|Opt|3000\n2|pass|GVN|2000\n2|other|[other]|1000\n1|phase|X|1000\n"
                "0|task|:a|150\n1|phase|X|100\n1|other|[other]|50\n");
}

TEST(only_the_pass_table_is_in_the_tree)
{
    put("in", format("%s%sOpt: 2000 msec\n%s", timer_table("Pass execution timing report", "GVN=2"),
                     timer_table("Analysis execution timing report", "AA=1"),
                     timer_table("Pass execution timing report", "Late=5")));
    assert_rows(view("build in"), TREE, "0|phase|Opt|2000\n1|pass|GVN|2000\n");
    assert_has(notes(), "in no phase");
}

TEST(a_log_without_headers_joins_only_when_told)
{
    put("link.log", "Linker: 900 msec\n");
    assert_row(view("build link.log " BUILD_PAGE), "name|depth", "Linker", "0");
    assert_has(notes(), "share no task");
    assert_row(view("build link.log " BUILD_PAGE " --task=" RELEASE), "name|path|percent", "Linker",
               RELEASE " > Linker|1.2");
    assert_lacks(notes(), "share no task");
}

TEST(a_log_with_more_time_than_the_page_gets_a_note)
{
    put("link.log", "> Task " RELEASE "\nLinker: 90000 msec\n");
    assert_rows(view("build link.log " BUILD_PAGE " --where='self_ms < 0 OR percent > 100'"), "name", "");
    assert_has(notes(), "different builds");
}

TEST(pass_tables_alone_make_a_tree)
{
    put("in", timer_table("Pass execution timing report", "GVN=3,DCE=1"));
    assert_rows(view("build in"), "name|total_ms|percent", "GVN|3000|75\nDCE|1000|25\n");
}

TEST(a_page_whose_rows_contradict_its_totals_warns)
{
    char *page = slurp(BUILD_PAGE, NULL);
    put("edited.html", replace(page, "6.290s", "1.290s"));
    view("tasks edited.html");
    assert_has(warnings(), "the tasks of :shared add up to 69600 ms, but the page states 74600 ms");
    put("no-project.html", replace(page, "0.400s", "0s"));
    view("tasks no-project.html");
    assert_has(warnings(), "the tasks of the build add up to 74600 ms");
    assert_has(complaint(1, "profkit tasks no-project.html --fail-if 'duration_ms > 1e9'"), "no-project.html");
}
