/* Gradle, and the Kotlin compiler under it. The cures are those of Gradle's guide to performance and Kotlin's manual.
 */
#include "families/builds/joiner.h"
#include "families/builds/rules.h"

#include <math.h>

static const struct rows_wanted remarked_tasks = {.view = "tasks",
                                                  .columns = "duration_ms outcome reason uncached_reason gc_ms"};

/* The tasks that meet some condition. */
struct task_group {
    const struct query *tasks;
    const struct row *longest;
    double total_ms;
    size_t count;
};

static pk_error *group_tasks(struct advisor *advisor, bool (*belongs)(const struct query *, const struct row *),
                             struct task_group *group)
{
    *group = (struct task_group){0};
    TRY(advisor_rows(advisor, &remarked_tasks, &group->tasks));
    FOR_ROWS (row, group->tasks->table)
        if (belongs(group->tasks, row)) {
            group->longest = row_with_more(group->tasks, group->longest, row, "duration_ms");
            group->total_ms += row_number(group->tasks, row, "duration_ms");
            group->count++;
        }
    return NULL;
}

static const char *the_others(struct advisor *advisor, const struct task_group *group)
{
    return group->count > 1
               ? advisor_text(advisor, " The %s such tasks take %s together.",
                              advisor_count(advisor, (double)group->count), advisor_ms(advisor, group->total_ms))
               : "";
}

/* The parts of a build that Gradle times before its first task. */
struct stages {
    double total_ms, longest_ms;
    const char *longest;
};

static struct stages find_stages(const struct facts *facts)
{
    struct stages stages = {0};
    FOR_IDS (id, facts->wholes) {
        const struct metric *metric = &facts->metrics.at[facts->wholes.at[id].metric];
        struct span name = facts_text(facts, metric->name);
        double time = (double)facts->wholes.at[id].total / MILLISECOND;
        if (metric->content != CONTENT_TASKS || span_is(name, TASKS_WHOLE) || span_is(name, "Total Build Time") ||
            span_is(name, "Artifact Transforms"))
            continue;
        stages.total_ms += time;
        if (time > stages.longest_ms) {
            stages.longest_ms = time;
            stages.longest = name.at;
        }
    }
    return stages;
}

/* A trace tells when the first task started, but the stages go on past that if it is one of buildSrc's. */
pk_error *find_slow_startup(struct advisor *advisor)
{
    enum { LEAST_MS = 2000 };
    struct build_figures build;
    struct stages stages = find_stages(advisor->facts);
    double time = stages.total_ms;
    TRY(fetch_build(advisor, &build));
    FOR_ROWS (row, build.tree->table)
        if (span_is(row_text(build.tree, row, "kind"), STARTUP_KIND))
            time = fmax(time, row_number(build.tree, row, "total_ms"));
    double share = percent_of(time, build.clock_ms);
    if (!stages.longest || time < LEAST_MS || share <= 25)
        return NULL;
    const char *most = advisor_text(advisor, "; '%s' takes %s", stages.longest, advisor_ms(advisor, stages.longest_ms));
    advise(advisor,
           (struct finding){
               .subject = "configuration",
               .at_most_percent = share,
               .evidence = advisor_text(advisor, "%s of the build's %s go by before its own first task%s.",
                                        advisor_ms(advisor, time), advisor_ms(advisor, build.clock_ms), most),
               .advice = "Set org.gradle.configuration-cache=true in gradle.properties, keep the daemon on, and "
                         "apply plugins only where they are needed. Measure a second build, since the first "
                         "starts the daemon and fills the caches."});
    return NULL;
}

static bool has_no_outputs(const struct query *tasks, const struct row *row)
{
    return span_is(row_text(tasks, row, "uncached_reason"), "NO_OUTPUTS_DECLARED") ||
           span_find(row_text(tasks, row, "reason"), "has not declared any outputs");
}

static bool is_slow_and_never_reused(const struct query *tasks, const struct row *row)
{
    enum { SLOW_MS = 10000 };
    return !row_text(tasks, row, "outcome").len && row_number(tasks, row, "duration_ms") >= SLOW_MS &&
           (has_no_outputs(tasks, row) || span_is(row_text(tasks, row, "uncached_reason"), "BUILD_CACHE_DISABLED"));
}

pk_error *find_uncached_tasks(struct advisor *advisor)
{
    struct task_group group;
    struct build_figures build;
    TRY(group_tasks(advisor, is_slow_and_never_reused, &group));
    TRY(fetch_build(advisor, &build));
    if (share_of_build(&build, group.total_ms) <= 10)
        return NULL;
    const char *task = row_text(group.tasks, group.longest, "task").at;
    bool no_outputs = has_no_outputs(group.tasks, group.longest);
    advise(advisor,
           (struct finding){
               .subject = task,
               .at_most_percent = share_of_build(&build, group.total_ms),
               .evidence = advisor_text(advisor, "%s takes %s, and its work cannot be reused, since %s.%s", task,
                                        advisor_ms(advisor, row_number(group.tasks, group.longest, "duration_ms")),
                                        no_outputs ? "it declares no outputs" : "the build cache is off",
                                        the_others(advisor, &group)),
               .advice = no_outputs
                             ? "Declare the task's inputs and outputs, as with inputs.files() and outputs.file(), "
                               "so that Gradle can skip it when nothing has changed."
                             : "Set org.gradle.caching=true in gradle.properties, with a shared cache for CI."});
    return NULL;
}

/* It was up to date, or is one of the JVM's compiles and was incremental. */
static bool shows_an_earlier_build(const struct query *tasks, const struct row *row)
{
    struct span task = row_text(tasks, row, "task"), outcome = row_text(tasks, row, "outcome");
    bool is_for_jvm = span_find(task, ":compile") && (span_ends(task, "Kotlin") || span_ends(task, "KotlinJvm"));
    return span_is(outcome, "UP-TO-DATE") || (is_for_jvm && !outcome.len && !row_text(tasks, row, "reason").len);
}

static bool is_recompiled_whole(const struct query *tasks, const struct row *row)
{
    return row_text(tasks, row, "reason").len && span_find(row_text(tasks, row, "task"), "Kotlin");
}

/* The reasons in a trace of Gradle's say only why a task ran, which is no fault. */
static bool has_only_kotlin_reports(const struct facts *facts)
{
    FOR_IDS (id, facts->inputs)
        if (span_is(facts_text(facts, facts->inputs.at[id].format), "gradle-trace"))
            return false;
    return true;
}

/* A first build has a reason too, so some task must show that this was not one. */
pk_error *find_full_recompiles(struct advisor *advisor)
{
    enum { LEAST_MS = 2000 };
    struct task_group group, unchanged;
    struct build_figures build;
    TRY(group_tasks(advisor, is_recompiled_whole, &group));
    TRY(group_tasks(advisor, shows_an_earlier_build, &unchanged));
    TRY(fetch_build(advisor, &build));
    if (!has_only_kotlin_reports(advisor->facts) || !unchanged.count || group.total_ms < LEAST_MS ||
        share_of_build(&build, group.total_ms) <= 10)
        return NULL;
    const char *task = row_text(group.tasks, group.longest, "task").at;
    advise(
        advisor,
        (struct finding){
            .subject = task,
            .at_most_percent = share_of_build(&build, group.total_ms),
            .evidence = advisor_text(advisor,
                                     "%s compiled every file again in %s, although this was no first "
                                     "build. Kotlin's reason is '%s'.%s",
                                     task, advisor_ms(advisor, row_number(group.tasks, group.longest, "duration_ms")),
                                     row_text(group.tasks, group.longest, "reason").at, the_others(advisor, &group)),
            .advice = "Remove that reason, and check that kotlin.incremental is not false. If a change in another "
                      "project caused it, turn that api dependency into implementation."});
    return NULL;
}

static bool collects_much_garbage(const struct query *tasks, const struct row *row)
{
    enum { LEAST_MS = 1000 };
    double collecting = row_number(tasks, row, "gc_ms");
    return collecting >= LEAST_MS && percent_of(collecting, row_number(tasks, row, "duration_ms")) > 10;
}

pk_error *find_small_heap(struct advisor *advisor)
{
    struct task_group group;
    struct build_figures build;
    double collecting = 0;
    TRY(group_tasks(advisor, collects_much_garbage, &group));
    if (!group.count)
        return NULL;
    TRY(fetch_build(advisor, &build));
    FOR_ROWS (row, group.tasks->table)
        collecting += row_number(group.tasks, row, "gc_ms");
    struct span task = row_text(group.tasks, group.longest, "task");
    advise(advisor,
           (struct finding){
               .subject = task.at,
               .at_most_percent = share_of_build(&build, collecting),
               .evidence = advisor_text(advisor, "%s spends %s of its %s in collecting garbage.", task.at,
                                        advisor_ms(advisor, row_number(group.tasks, group.longest, "gc_ms")),
                                        advisor_ms(advisor, row_number(group.tasks, group.longest, "duration_ms"))),
               .advice = "Give the compiler more heap in gradle.properties: kotlin.daemon.jvmargs=-Xmx3g or more for "
                         "Kotlin's own daemon, and org.gradle.jvmargs=-Xmx3g for Native, which runs in Gradle's."});
    return NULL;
}
