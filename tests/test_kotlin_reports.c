/* The Kotlin plugin's build reports, the compiler's own, and their place in the build's tree. */
#include "support/support.h"

#define CASES "$DATA/kotlin-reports/"
#define TEXT "$SAMPLES/gradle/kotlin-report.txt"
#define JSON CASES "json-2.0/input"
#define JVM ":shared:compileKotlinJvm"
#define LINK ":shared:linkReleaseFrameworkIosArm64"

TEST(recorded_reports)
{
    static const char *const cases[] = {"file-2.3-german", "json-2.0", "json-2.3", "report-perf-2.0-german",
                                        "dump-perf-2.3-json"};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        assert_agrees(view("phases " CASES "%s/input --by=task", cases[i]), format(CASES "%s/expected.tsv", cases[i]),
                      "task|name", "total_ms", 0);
        assert_string_equal(warnings(), "");
    }
    assert_row(view("phases " CASES "invalid-tail.json"), "name|total_ms", "IR SERIALIZATION", "1276");
}

TEST(the_catalogue_is_not_containment)
{
    assert_row(view("build " TEXT " --where='total_ms = 11650'"), "name|depth", "Run compilation in Gradle worker",
               "1");
    assert_near(sum(view("build " TEXT), "self_ms"), 98380, 1e-6);
    assert_rows(view("build " JSON), "depth|total_ms", rows(view("build " TEXT), "depth|total_ms"));
    assert_row(view("build " CASES "json-2.3/input --where='total_ms = 1480'"), "name|depth", "BACKEND", "6");
}

TEST(generate_contains_two_rows)
{
    assert_rows(view("build " CASES "dump-perf-2.0/input --exclude=other"), "depth|name",
                "0|ANALYZE\n0|INIT\n0|GENERATE\n1|IR GENERATION\n1|IR LOWERING\n0|IR TRANSLATION\n");
}

TEST(the_wording_of_kotlin_1_3)
{
    put("log", "info: PERF: INIT: Compiler initialized in 3118 ms\n"
               "info: PERF: ANALYZE: 3 files (23 lines) in targets [main]in 4876 ms - 4.717 loc/s\n"
               "info: PERF: JIT time is 2400 ms\n");
    assert_rows(view("phases log"), "name|total_ms", "INIT|3118\nANALYZE|4876\n");
}

TEST(a_log_with_phase_lines_is_read_for_those)
{
    put("log", "Lowering: 40 msec\nlogging: PERF: main 1 files (8 lines)\nlogging: PERF:   IR LOWERING   50 ms\n");
    assert_rows(view("phases log"), "name|total_ms", "Lowering|40\n");
    assert_rows(view("phases log --format=kotlin-report"), "name|total_ms", "IR LOWERING|50\n");
}

TEST(why_a_task_ran)
{
    assert_row(view("tasks " TEXT " --columns=task,reason,gc_ms"), "task|reason|gc_ms", JVM,
               "Unknown Gradle changes|410");
    assert_row(view("timeline " JSON " --columns=task,start_ms,gc_ms"), "task|start_ms|gc_ms", JVM, "20|410");
    assert_has(refusal(PK_ERROR_INPUT, "timeline " TEXT), "no start times");
}

TEST(the_text_and_the_json_of_one_build_count_once)
{
    assert_near(sum(view("tasks " TEXT " " JSON), "duration_ms"), 98380, 0);
    assert_rows(view("build " TEXT " " JSON), NULL, rows(view("build " JSON), NULL));
    assert_near(sum(view("phases " JSON " " TEXT " --columns=self_ms"), "self_ms"),
                sum(view("phases " JSON " --columns=self_ms"), "self_ms"), 0);
    assert_string_equal(notes(), "");
}

TEST(a_log_goes_under_the_stage_that_ran_it)
{
    put("log", "> Task " LINK "\nLinker: 60000 msec\n> Task " JVM "\nLowering: 1000 msec\nBUILD SUCCESSFUL in 83s\n");
    pk_table *tree = view("build log " TEXT);
    assert_row(tree, "name|path", "Linker", LINK " > Run native in process > Run entry point > Linker");
    assert_has(row(tree, "name|path", "Lowering"), "Compiler code generation > Lowering");
    assert_row(tree, "name|total_ms", "Compiler IR lowering", "280"); /* the other task's alone */
    assert_near(sum(tree, "self_ms"), 98380, 1e-6);
    assert_string_equal(notes(), "");
    assert_row(view("phases log " TEXT " --columns=name,percent"), "name|percent", "Linker", "61.4691");
}

TEST(gradles_own_time_comes_before_the_plugins)
{
    pk_table *tree = view("build " TEXT " " BUILD_PAGE);
    assert_has(notes(), "another build");
    assert_row(tree, "name|count", LINK, "1");
    assert_near(sum(view("tasks " TEXT " " BUILD_PAGE), "duration_ms"), 75000, 0);
}

TEST(a_report_that_lost_a_task_warns)
{
    char *report = slurp(TEXT, NULL);
    put_bytes("cut", report, (size_t)(strstr(report, "Task ':app:compileKotlin'") - report));
    assert_near(sum(view("tasks cut"), "duration_ms"), 94880, 0);
    assert_has(warnings(), "it states 98380 ms");
}
