/* The rules of explain for builds. Each has a case in which it fires, and a near one in which it does not. */
#include "support/support.h"
#include "support/traces.h"

#define PASSES "Pass execution timing report"

/* The subject and the bound of a rule's finding in the text, or "" if there is none. */
static char *found(const char *code, const char *text)
{
    put("in", text);
    return rows(view("explain in --where=\"code = '%s'\"", code), "subject|at_most_percent");
}

static char *said(const char *request)
{
    return rows(view("explain %s", request), "evidence|advice");
}

static char *linked(const char *task, int seconds)
{
    return format("> Task :a:%s\nCompiler: %d000 msec\n", task, seconds);
}

static char *gradle_log(const char *first, const char *second)
{
    return format("%s%sBUILD SUCCESSFUL in 100s\n", first, second);
}

TEST(the_sample_has_its_findings_in_the_order_of_their_gain)
{
    pk_table *table = view("explain " BUILD_LOG);
    assert_rows(table, "code|subject|at_most_percent",
                "release-link|:shared:linkReleaseFrameworkIosArm64|84.8485\ndominant-pass|GlobalOptPass|18.7879\n");
    assert_has(rows(table, "evidence"), "56.0 s, against 10.0 s for the debug link");
    assert_has(rows(table, "advice"), "run only :shared:linkDebugFrameworkIosArm64;");
    complaint(3, "profkit explain " BUILD_LOG " --fail-if \"code = 'release-link'\"");
    assert_has(on_terminal(60, "profkit explain " BUILD_LOG " --color=never"), "benchmark");
}

TEST(a_healthy_input_has_no_finding_and_passes_a_gate)
{
    assert_has(output("profkit explain $SAMPLES/compile/trace.json --fail-if 'at_most_percent > 0'"), "no finding");
    assert_rows(view("explain $SAMPLES/compile/gcc.txt $SAMPLES/compile/llvm.txt"), NULL, "");
    assert_has(refusal(PK_ERROR_INPUT, "explain " WORDS "memcheck.log"), "has rules for");
    put_bytes("cut", slurp(BUILD_LOG, NULL), 600);
    assert_int_not_equal(run("profkit explain cut --fail-if 'at_most_percent > 100'").status, 0);
}

TEST(a_stored_run_has_the_same_findings)
{
    import(BUILD_LOG " --label=main");
    assert_string_equal(said("@main"), said(BUILD_LOG));
}

TEST(release_link)
{
    char *compile = linked("compileKotlinIosArm64", 49);
    assert_string_equal(found("release-link", gradle_log(linked("linkReleaseFrameworkIosArm64", 51), compile)),
                        ":a:linkReleaseFrameworkIosArm64|51\n");
    assert_string_equal(found("release-link", gradle_log(linked("linkReleaseFrameworkIosArm64", 48), compile)), "");
    assert_string_equal(found("release-link", gradle_log(linked("linkDebugFrameworkIosArm64", 51), compile)), "");
}

TEST(many_links)
{
    char *arm = linked("linkDebugFrameworkIosArm64", 30);
    assert_string_equal(found("many-links", gradle_log(arm, linked("linkDebugFrameworkIosX64", 45))),
                        ":a:linkDebugFrameworkIosArm64|60\n");
    assert_string_equal(found("many-links", gradle_log(arm, linked("linkDebugTestIosArm64", 45))), "");
}

static char *pipeline(const char *passes, int files)
{
    return gradle_log("> Task :a:linkDebugFrameworkIosArm64\n",
                      format("%s%sLTOBitcodeOptimization: 40000 msec\nCompiler: 80000 msec\n",
                             repeat("Autobox: 1 msec\n", (size_t)files), timer_table(PASSES, passes)));
}

TEST(dominant_pass)
{
    assert_string_equal(found("dominant-pass", pipeline("GVN #3=10,GVN=2,DCE=9", 1)), "GVN|15\n");
    assert_has(said("in"), "-Xllvm-lto-passes");
    assert_string_equal(found("dominant-pass", pipeline("GVN=9.5,DCE=9", 1)), "");
}

TEST(wide_exports)
{
    assert_string_equal(found("wide-exports", pipeline("GVN=9", 2000)), ":a:linkDebugFrameworkIosArm64|100\n");
    assert_string_equal(found("wide-exports", pipeline("GVN=9", 1900)), "");
    assert_string_equal(found("wide-exports", pipeline("GVN=12", 2000)), "");
}

static char *kotlin_task(const char *name, int seconds, const char *more)
{
    return format("Task '%s' finished in %d.00 s\nTime metrics:\n  Total Gradle task time: %d.00 s\n%s\n", name,
                  seconds, seconds, more);
}

static char *kotlin_report(const char *tasks, const char *last_outcome)
{
    return format("Gradle start parameters:\n  tasks = [assemble]\n\n%sTask ':core:compileKotlin' was skipped: %s\n"
                  "Time metrics:\n  Total Gradle task time: 0.00 s\n\n",
                  tasks, last_outcome);
}

TEST(uncached_debug_link)
{
    char *tasks = format("%s%s", kotlin_task(":a:linkDebugFrameworkIosArm64", 45, ""),
                         kotlin_task(":a:compileKotlinIosArm64", 5, ""));
    assert_string_equal(found("uncached-debug-link", kotlin_report(tasks, "UP-TO-DATE")),
                        ":a:linkDebugFrameworkIosArm64|90\n");
    assert_string_equal(found("uncached-debug-link", kotlin_report(tasks, "NO-SOURCE")), "");
}

TEST(full_recompile)
{
    char *task = kotlin_task(":a:compileKotlin", 20, "Build attributes:\n  REBUILD_REASON: Dependency changed\n");
    assert_string_equal(found("full-recompile", kotlin_report(task, "UP-TO-DATE")), ":a:compileKotlin|100\n");
    assert_has(said("in"), "'Dependency changed'");
    assert_string_equal(found("full-recompile", kotlin_report(task, "NO-SOURCE")), "");
}

TEST(small_heap)
{
    char *report =
        kotlin_report(kotlin_task(":a:compileKotlin", 20, "Size metrics:\n  Time spent in GC: 3000\n"), "SKIPPED");
    assert_string_equal(found("small-heap", report), ":a:compileKotlin|15\n");
    assert_string_equal(found("small-heap", replace(report, "GC: 3000", "GC: 1900")), "");
}

TEST(slow_startup)
{
    char *page = slurp(BUILD_PAGE, NULL);
    assert_has(found("slow-startup", replace(page, ">2.400s", ">22.400s")), "configuration|29.9");
    assert_has(said("in"), "'Configuring Projects' takes 22.4 s");
    assert_string_equal(found("slow-startup", replace(page, ">2.400s", ">17.400s")), "");
    assert_has(said("$DATA/timelines/gradle7-two-workers/input.txt.gz"), "before its own first task");
}

/* A trace of two tasks that do not depend on each other. The first lasts 12 s. */
static char *gradle_trace(int second_start, const char *first_result)
{
    const char *task = "{'displayName':'Task :%c','details':{'buildPath':':','taskPath':':%c'},'detailsClassName':"
                       "'x.ExecuteTaskBuildOperationDetails','id':%d,'parentId':1,'startTime':%d}\n"
                       "{'id':%d,'result':{%s},'resultClassName':'x.ExecuteTaskBuildOperationResult','endTime':%d}\n";
    int start = 1000 * second_start + 1000;
    return replace(format("{'displayName':'Run build','id':1,'startTime':1000}\n"
                          "{'displayName':'Calculate task graph','id':2,'parentId':1,'startTime':1000}\n"
                          "{'id':2,'result':{'taskPlan':[{'dependencies':[],'task':{'buildPath':':','taskPath':':a'}},"
                          "{'dependencies':[],'task':{'buildPath':':','taskPath':':b'}}]},'endTime':1000}\n"
                          "%s%s{'id':1,'endTime':%d}\n",
                          format(task, 'a', 'a', 3, 1000, 3, first_result, 13000),
                          format(task, 'b', 'b', 4, start, 4, "", start + 8000),
                          start + 8000 > 13000 ? start + 8000 : 13000),
                   "'", "\"");
}

TEST(serial_build)
{
    assert_string_equal(found("serial-build", gradle_trace(12, "")), "org.gradle.parallel|40\n");
    assert_string_equal(found("serial-build", gradle_trace(4, "")), "");
    assert_string_equal(found("serial-build", gradle_trace(32, "")), "org.gradle.parallel|20\n"); /* not the gap */
}

TEST(uncached_task)
{
    assert_string_equal(
        found("uncached-task", gradle_trace(12, "'cachingDisabledReasonCategory':'BUILD_CACHE_DISABLED'")), ":a|60\n");
    assert_has(said("in"), "org.gradle.caching=true");
    found("uncached-task", gradle_trace(12, "'cachingDisabledReasonCategory':'NO_OUTPUTS_DECLARED'"));
    assert_has(said("in"), "declares no outputs");
    assert_string_equal(found("uncached-task", gradle_trace(12, "'cachingDisabledReasonCategory':'NOT_CACHEABLE'")),
                        "");
}

/* Ninja names a file by its address. */
static char *address_of(const char *name)
{
    char *address = "0x";
    for (; *name; name++)
        address = format("%s%x", address, *name);
    return address;
}

/* `steps` is like "a.o 0 2 gen.h,app 2 5 a.o": an output, its start and end in seconds, and its one input.  */
static char *found_in_ninja(const char *code, const char *steps)
{
    const char *log = "# ninja log v6\n";
    const char *graph = format("digraph ninja {\n\"%s\" [label=\"source\"]\n", address_of("source"));
    char *rest = format("%s", steps);
    for (char *step; (step = strsep(&rest, ","));) {
        char *output = strsep(&step, " ");
        long start = strtol(step, &step, 10), end = strtol(step, &step, 10);
        log = format("%s%ld\t%ld\t0\t%s\t%zx\n", log, 1000 * start, 1000 * end, output, strlen(log));
        graph = format("%s\"%s\" [label=\"%s\"]\n\"%s\" -> \"%s\" [label=\" cc\"]\n", graph, address_of(output), output,
                       address_of(step + 1), address_of(output));
    }
    put("log", log);
    put("graph.dot", format("%s}\n", graph));
    return rows(view("explain log graph.dot --where=\"code = '%s'\"", code), "subject|at_most_percent");
}

TEST(few_workers)
{
    assert_string_equal(found_in_ninja("few-workers", "a.o 0 6 source,b.o 6 10 source"), "b.o|40\n");
    assert_string_equal(found_in_ninja("few-workers", "a.o 0 6 source,b.o 6 10 a.o"), "");
}

TEST(slow_link)
{
    assert_string_equal(found_in_ninja("slow-link", "a.o 0 7 source,bin/app 7 10 a.o"), "bin/app|30\n");
    assert_string_equal(found_in_ninja("slow-link", "a.o 0 17 source,bin/app 17 20 a.o"), "");
    assert_string_equal(found_in_ninja("slow-link", "a.o 0 7 source,a.zip 7 10 a.o"), "");
}

TEST(needless_wait)
{
    assert_string_equal(found_in_ninja("needless-wait", "l.a 0 4 source,a.o 4 10 l.a,b.o 4 10 l.a,c.o 4 10 l.a"),
                        "l.a|40\n");
    assert_string_equal(found_in_ninja("needless-wait", "l.a 0 4 source,c.o 0 6 source,a.o 4 10 l.a,b.o 4 10 l.a"), "");
}

TEST(regenerated_file)
{
    const char *steps = "g.h 0 1 source,a.o 1 10 g.h,b.o 1 10 g.h,c.o 1 10 g.h";
    assert_string_equal(found_in_ninja("regenerated-file", format("old.o 0 99 source,%s", steps)), "g.h|90\n");
    assert_string_equal(found_in_ninja("regenerated-file", steps), "");
}

static char *found_in_traces(const char *code, size_t files, const char *events)
{
    output("rm -rf out && mkdir out");
    for (size_t i = 0; i < files; i++)
        put(format("out/%zu.json", i), trace_json(format("%zu.cc", i), 4000, events));
    return rows(view("explain out --where=\"code = '%s'\"", code), "subject|at_most_percent");
}

TEST(repeated_headers)
{
    char *events = format("%s%s%s", INCLUDE("/usr/include/c++/12/bits/regex.h", 10, 1000),
                          INCLUDE("/usr/include/c++/12/regex", 0, 1200),
                          event_json(1, "PerformPendingInstantiations", "", 2000, 400));
    assert_string_equal(found_in_traces("repeated-headers", 3, events), "/usr/include/c++/12/regex|40\n");
    assert_has(said("out"), "target_precompile_headers(TARGET PRIVATE <regex>)");
    assert_string_equal(found_in_traces("repeated-headers", 2, events), "");
    assert_string_equal(found_in_traces("repeated-headers", 3, INCLUDE("a.h", 0, 900)), "");
}

TEST(heavy_include)
{
    char *events = format("%s%s%s", INCLUDE("/usr/include/bits/x.h", 20, 1100), INCLUDE("/usr/include/x.h", 10, 1200),
                          INCLUDE("own.h", 0, 1300));
    assert_string_equal(found_in_traces("heavy-include", 1, events), "/usr/include/x.h|30\n");
    assert_has(said("out"), "If own.h can do");
    assert_string_equal(found_in_traces("heavy-include", 3, events), ""); /* it is among the repeated headers */
    assert_string_equal(found_in_traces("heavy-include", 1, INCLUDE("own.h", 0, 950)), "");
    assert_string_equal(found("heavy-include", trace_json("cmake_pch.hxx.cxx", 4000, events)), "");
}

TEST(heavy_template)
{
    assert_string_equal(
        found_in_traces("heavy-template", 1, format("%s%s", INSTANCE("h<1>", 0, 600), INSTANCE("h<2>", 600, 600))),
        "h<$>|30\n");
    assert_string_equal(
        found_in_traces("heavy-template", 1, format("%s%s", INSTANCE("h<1>", 1, 600), INSTANCE("h<2>", 0, 700))), "");
}

TEST(heavy_function)
{
    char *optimiser = event_json(1, "PassManager<Function>", "_Z1fv", 0, 600);
    assert_string_equal(found_in_traces("heavy-function", 1,
                                        format("%s%s", optimiser, event_json(1, "OptFunction", "_Z1fv", 700, 600))),
                        "f()|30\n");
    assert_string_equal(found_in_traces("heavy-function", 1,
                                        format("%s%s", optimiser, event_json(1, "OptFunction", "_Z1gv", 700, 600))),
                        "");
}

TEST(full_lto)
{
    char *lto = event_json(1, "LTO", "", 0, 3000);
    assert_string_equal(found_in_traces("full-lto", 1, lto), "out/0.json|75\n");
    assert_string_equal(found_in_traces("full-lto", 1, format("%s%s", lto, event_json(2, "OptModule", "", 10, 2000))),
                        "");
}
