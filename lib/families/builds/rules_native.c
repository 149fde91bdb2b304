/* The links of Kotlin/Native. The cures are those of Kotlin's manual, on compilation time and on LLVM's passes. */
#include "families/builds/rules.h"

enum { NOTABLE_PERCENT = 10, LEAST_GAIN_MS = 1000 };

/* The link tasks that ran. A task is named "link", its build type, the kind of binary and the target. */
struct links {
    const struct row *release, *debug; /* the longest of each */
    const struct row *shortest;
    double release_ms, total_ms;
    size_t count, releases;
    bool several_targets;
};

/* What follows "linkRelease" or "linkDebug" in a task's name; or nothing. */
static struct span linked_binary(struct span task, const char *build_type)
{
    const char *colon = span_find_last(task, ":");
    struct span name = span_between(colon ? colon + 1 : task.at, span_end(task));
    if (!span_take(&name, "link"))
        return span_of("");
    span_take(&name, "Pod");
    return span_take(&name, build_type) ? name : span_of("");
}

static struct span target_of(struct span binary)
{
    static const char *const kinds[] = {"Framework", "Executable", "Shared", "Static", "Test"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_take(&binary, kinds[i]))
            break;
    return binary;
}

static struct links find_links(const struct build_figures *build)
{
    const struct query *tree = build->tree;
    struct links links = {0};
    struct span first_target = {0};
    FOR_ROWS (row, tree->table) {
        struct span name = row_text(tree, row, "name"), release = linked_binary(name, "Release"),
                    binary = release.len ? release : linked_binary(name, "Debug");
        double time = row_number(tree, row, "total_ms");
        if (!span_is(row_text(tree, row, "kind"), "task") || !binary.len || time < LEAST_GAIN_MS)
            continue;
        const struct row **longest = release.len ? &links.release : &links.debug;
        *longest = row_with_more(tree, *longest, row, "total_ms");
        links.shortest = links.shortest && row_number(tree, links.shortest, "total_ms") <= time ? links.shortest : row;
        links.release_ms += release.len ? time : 0;
        links.releases += release.len > 0;
        links.total_ms += time;
        first_target = links.count++ ? first_target : target_of(binary);
        links.several_targets |= !span_equal(first_target, target_of(binary));
    }
    return links;
}

static bool is_mostly_release(const struct build_figures *build, const struct links *links)
{
    return links->release && share_of_build(build, links->release_ms) > 50;
}

pk_error *find_release_link(struct advisor *advisor)
{
    struct build_figures build;
    TRY(fetch_build(advisor, &build));
    struct links links = find_links(&build);
    if (!is_mostly_release(&build, &links))
        return NULL;
    struct span task = row_text(build.tree, links.release, "name"), binary = linked_binary(task, "Release");
    const char *against = links.debug
                              ? advisor_text(advisor, ", against %s for the debug link",
                                             advisor_ms(advisor, row_number(build.tree, links.debug, "total_ms")))
                              : "";
    const char *others = links.releases > 1 ? advisor_text(advisor, " The %zu release links take %s together.",
                                                           links.releases, advisor_ms(advisor, links.release_ms))
                                            : "";
    advise(advisor, (struct finding){
                        .subject = task.at,
                        .at_most_percent = share_of_build(&build, links.release_ms),
                        .evidence = advisor_text(advisor, "%s is a release link, and takes %s%s.%s", task.at,
                                                 advisor_ms(advisor, row_number(build.tree, links.release, "total_ms")),
                                                 against, others),
                        .advice = advisor_text(
                            advisor,
                            "While you develop, run only %.*sDebug%s; build and assemble link both. For a real "
                            "release, try the experimental kotlin.native.binary.smallBinary=true.",
                            (int)(task.len - binary.len - strlen("Release")), task.at, binary.at)});
    return NULL;
}

pk_error *find_many_links(struct advisor *advisor)
{
    struct build_figures build;
    TRY(fetch_build(advisor, &build));
    struct links links = find_links(&build);
    bool both_types = links.release && links.debug && !is_mostly_release(&build, &links);
    if (!links.several_targets && !both_types)
        return NULL;
    double one = row_number(build.tree, links.shortest, "total_ms"),
           gain = share_of_build(&build, links.total_ms - one);
    const char *task = row_text(build.tree, links.shortest, "name").at;
    if (gain > NOTABLE_PERCENT)
        advise(advisor,
               (struct finding){
                   .subject = task,
                   .at_most_percent = gain,
                   .evidence = advisor_text(advisor, "%zu links for %s take %s, where %s alone takes %s.", links.count,
                                            links.several_targets ? "several targets" : "both Debug and Release",
                                            advisor_ms(advisor, links.total_ms), task, advisor_ms(advisor, one)),
                   .advice =
                       "Run the one linkDebug task that you need, or embedAndSignAppleFrameworkForXcode, in place of "
                       "build, assemble or an XCFramework task. Drop unused targets, such as iosX64()."});
    return NULL;
}

/* The costliest pass of LLVM's two pipelines. */
struct pipelines {
    double total_ms, pass_ms, pass_in_lto_ms;
    struct span pass;
};

static bool is_lto(struct span phase)
{
    return span_is(phase, "LTOBitcodeOptimization") || span_is(phase, "Runs llvm lto pipeline");
}

static bool is_pipeline(struct span phase)
{
    return is_lto(phase) || span_is(phase, "ModuleBitcodeOptimization") || span_is(phase, "Optimize bitcode");
}

static bool is_pipeline_pass(const struct query *passes, const struct row *row)
{
    return is_pipeline(row_text(passes, row, "phase")) && row_number(passes, row, "rank") == 1 &&
           row_number(passes, row, "wrapper") == 0;
}

static const struct rows_wanted phases_by_task = {.view = "phases", .by = "task", .columns = "task total_ms count"};

static pk_error *measure_pipelines(struct advisor *advisor, struct pipelines *found)
{
    static const struct rows_wanted by_phase = {
        .view = "passes", .by = "phase", .columns = "phase wall_s rank wrapper"};
    const struct query *phases, *passes;
    const struct row *costliest = NULL;
    *found = (struct pipelines){0};
    TRY(advisor_rows(advisor, &phases_by_task, &phases));
    FOR_ROWS (row, phases->table)
        found->total_ms += is_pipeline(row_text(phases, row, "name")) ? row_number(phases, row, "total_ms") : 0;
    if (!(advisor->facts->contents & CONTENT_PASSES))
        return NULL;
    TRY(advisor_rows(advisor, &by_phase, &passes));
    FOR_ROWS (row, passes->table)
        if (is_pipeline_pass(passes, row))
            costliest = row_with_more(passes, costliest, row, "wall_s");
    found->pass = row_text(passes, costliest, "name");
    FOR_ROWS (row, passes->table)
        if (is_pipeline_pass(passes, row) && span_equal(row_text(passes, row, "name"), found->pass)) {
            found->pass_ms += 1000 * row_number(passes, row, "wall_s");
            found->pass_in_lto_ms +=
                is_lto(row_text(passes, row, "phase")) ? 1000 * row_number(passes, row, "wall_s") : 0;
        }
    return NULL;
}

static bool has_dominant_pass(const struct pipelines *pipelines)
{
    return percent_of(pipelines->pass_ms, pipelines->total_ms) > 25 && pipelines->pass_ms >= LEAST_GAIN_MS;
}

pk_error *find_dominant_pass(struct advisor *advisor)
{
    struct build_figures build;
    struct pipelines found;
    TRY(measure_pipelines(advisor, &found));
    if (!has_dominant_pass(&found))
        return NULL;
    TRY(fetch_build(advisor, &build));
    advise(advisor,
           (struct finding){
               .subject = found.pass.at,
               .at_most_percent = share_of_build(&build, found.pass_ms),
               .evidence = advisor_text(advisor, "%s takes %s of the %s in LLVM's two pipelines.", found.pass.at,
                                        advisor_ms(advisor, found.pass_ms), advisor_ms(advisor, found.total_ms)),
               .advice = advisor_text(
                   advisor,
                   "List the pipeline with opt -print-pipeline-passes, and give it without that pass "
                   "to %s. The program may get slower, so benchmark it.",
                   2 * found.pass_in_lto_ms > found.pass_ms ? "-Xllvm-lto-passes" : "-Xllvm-module-passes")});
    return NULL;
}

/* Most lowerings run once for each file, the libraries' included, so their count says how much IR goes in. */
pk_error *find_wide_exports(struct advisor *advisor)
{
    enum { SLOW_LINK_MS = 60000, MANY_FILES = 2000 };
    const struct query *phases;
    const struct row *lowering = NULL;
    struct build_figures build;
    struct pipelines pipelines;
    TRY(fetch_build(advisor, &build));
    struct links links = find_links(&build);
    const struct row *link = row_with_more(build.tree, links.release, links.debug, "total_ms");
    struct span task = row_text(build.tree, link, "name");
    double time = row_number(build.tree, link, "total_ms");
    if (time < SLOW_LINK_MS || !span_find(task, "Framework"))
        return NULL;
    TRY(measure_pipelines(advisor, &pipelines));
    TRY(advisor_rows(advisor, &phases_by_task, &phases));
    FOR_ROWS (row, phases->table)
        if (span_equal(row_text(phases, row, "task"), task))
            lowering = row_with_more(phases, lowering, row, "count");
    if (!has_dominant_pass(&pipelines) && row_number(phases, lowering, "count") >= MANY_FILES)
        advise(advisor,
               (struct finding){
                   .subject = task.at,
                   .at_most_percent = share_of_build(&build, time),
                   .evidence = advisor_text(
                       advisor, "%s takes %s with no one pass to blame, and lowers up to %s files.", task.at,
                       advisor_ms(advisor, time), advisor_count(advisor, row_number(phases, lowering, "count"))),
                   .advice = "What a framework exports is never removed as dead code. Remove transitiveExport = true, "
                             "and export() only the modules that Swift calls."});
    return NULL;
}

/* With the compiler's caches, a debug link after a small edit redoes little more than the module that was edited. */
pk_error *find_uncached_debug_link(struct advisor *advisor)
{
    enum { SLOW_LINK_MS = 30000 };
    static const struct rows_wanted wanted = {.view = "tasks", .columns = "outcome duration_ms"};
    const struct query *tasks;
    struct build_figures build;
    double compiling = 0, unchanged = 0;
    TRY(fetch_build(advisor, &build));
    TRY(advisor_rows(advisor, &wanted, &tasks));
    FOR_ROWS (row, tasks->table)
        if (span_find(row_text(tasks, row, "task"), ":compileKotlin")) {
            compiling += row_number(tasks, row, "duration_ms");
            unchanged += span_is(row_text(tasks, row, "outcome"), "UP-TO-DATE");
        }
    const struct row *link = find_links(&build).debug;
    const char *task = row_text(build.tree, link, "name").at;
    double time = row_number(build.tree, link, "total_ms");
    if (unchanged > 0 && time >= SLOW_LINK_MS && time > 5 * compiling)
        advise(advisor,
               (struct finding){
                   .subject = task,
                   .at_most_percent = share_of_build(&build, time),
                   .evidence = advisor_text(advisor,
                                            "%s takes %s, although compiling took only %s, with %s of its tasks "
                                            "up to date.",
                                            task, advisor_ms(advisor, time), advisor_ms(advisor, compiling),
                                            advisor_count(advisor, unchanged)),
                   .advice = "The compiler's caches seem to be off or lost. Remove disableNativeCache, "
                             "kotlin.native.cacheKind=none and kotlin.native.disableCompilerDaemon=true, keep ~/.konan "
                             "between runs of CI, and try kotlin.incremental.native=true."});
    return NULL;
}
