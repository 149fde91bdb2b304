/* Gradle's build-operation trace. */
#include "support/support.h"

#define CASES "$DATA/timelines/"
#define FULL "$SAMPLES/gradle/full-log.txt.gz"
#define PATH_OF(request) rows(view("timeline %s --where='critical = 1 AND duration_ms > 0'", request), "task")

static char *unpacked(void)
{
    return output("gzip -dc " FULL);
}

TEST(recorded_traces)
{
    static const char *const cases[] = {"gradle4-no-plan", "gradle7-two-workers", "gradle9-failed"};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        assert_agrees(view("timeline " CASES "%s/input.txt.gz", cases[i]), format(CASES "%s/expected.tsv", cases[i]),
                      "task|outcome", "start_ms|duration_ms", 0);
        assert_string_equal(warnings(), "");
    }
}

TEST(the_longest_task_is_not_on_the_path)
{
    assert_string_equal(PATH_OF(FULL), ":core:generate\n:core:compile\n:net:compile\n:app:compile\n:app:link\n:dist\n");
    assert_rows(view("timeline " FULL " --sort=duration_ms --top=1"), "critical", "0\n");
    assert_row(view("timeline " FULL " --columns=task,reason"), "task|reason", ":core:generate",
               "No history is available.");
    assert_has(render(view("timeline " FULL " --screen"), "text", "--screen"), "7.10 s more went by before the first");
}

TEST(without_a_plan_there_is_no_path)
{
    assert_rows(view("timeline " CASES "gradle4-no-plan/input.txt.gz --top=1"), "critical|slack_ms", "?|?\n");
    assert_has(notes(), "no critical path");
}

/* It also has an included build, a finalizer, and the plan twice, for the configuration cache. */
TEST(tasks_wait_for_those_of_build_src)
{
    pk_table *table = view("timeline " CASES "build-src/input.txt.gz");
    assert_row(table, "task|critical", ":buildSrc:compileJava", "1");
    assert_row(table, "task|critical", ":lib:compileJava", "1");
    assert_row(table, "task|critical", ":fin", "1");
    assert_has(render(table, "text", ""), "8 of 11 tasks ran");
    assert_has(output("profkit tasks " CASES "build-src/input.txt.gz"), ".gz: :jar; ");
    assert_string_equal(warnings(), "");
}

TEST(a_killed_build_names_what_was_running)
{
    assert_agrees(view("timeline " CASES "gradle9-killed/input.txt.gz"), CASES "gradle9-killed/expected.tsv", "task",
                  "start_ms|duration_ms", 0);
    assert_has(warnings(), ":net:compile");
    assert_has(warnings(), "still running");
}

TEST(lost_records_are_noticed)
{
    put("whole", unpacked());
    output("grep -v '^{\"displayName\":\"Task :app:link\"' whole > no-start");
    view("timeline no-start");
    assert_has(warnings(), "a task finishes that did not start");
    output("grep -v '^{\"id\":438,' no-start > no-task");
    view("timeline no-task");
    assert_has(warnings(), ":app:link of its plan has no record");
    output("tail -n +2 whole > no-head");
    view("timeline no-head");
    assert_has(warnings(), "start of the trace is missing");
}

TEST(the_fast_path_skips_nothing_that_matters)
{
    char *spaced = replace(replace(unpacked(), "{\"id\":", "{\"id\" :"), "{\"details\":", "{\"details\" :");
    put("spaced", replace(spaced, "\n{\"displayName\":", "\n{\"displayName\" :"));
    assert_rows(view("timeline spaced"), NULL, rows(view("timeline " FULL), NULL));
    assert_rows(view("build spaced"), NULL, rows(view("build " FULL), NULL));
}

TEST(a_plan_is_longer_than_any_buffer)
{
    put("long", replace(unpacked(), "\"taskPlan\":[", format("\"taskPlan\":[%s", repeat("{\"task\":{}},", 100000))));
    assert_string_equal(PATH_OF("long"), PATH_OF(FULL));
}

TEST(of_two_builds_in_a_file_the_last_is_taken)
{
    output("gzip -dc $SAMPLES/gradle/cached-log.txt.gz " FULL " > both");
    pk_table *last = view("timeline both");
    assert_has(notes(), "the last build");
    assert_rows(last, NULL, rows(view("timeline " FULL), NULL));
}

TEST(a_task_has_the_reason_of_its_own_outcome)
{
    const char *request = "tasks " FULL " $SAMPLES/gradle/cached-log.txt.gz --columns=outcome,reason --sort=outcome";
    assert_rows(view("%s --name=:core:compile", request), NULL, "|No history is available.\nUP-TO-DATE|?\n");
    assert_has(rows(view("%s --name=:db:docs", request), NULL), "FROM-CACHE|Output property 'result'");
}
