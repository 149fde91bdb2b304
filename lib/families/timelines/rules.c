/* The rules of `explain` for a build by the clock. The cures are those of the manuals of Gradle, CMake, Ninja and LLVM.
 * docs/explain.md gives each one's thresholds. */
#include "families/timelines/timelines.h"

enum { LEAST_GAIN = SECOND, LONE_PERCENT = 20, MANY_STEPS = 3 };

/* One build, as a rule sees it. */
struct timed {
    struct advisor *advisor;
    const struct scheduled_build *build;
    struct clock_totals totals;
    int64_t whole; /* the span of all builds */
    bool is_gradle;
};

#define FOR_TASKS(task, timed)                                                                                         \
    for (const struct scheduled_task *(task) = (timed)->build->tasks;                                                  \
         (task) != (timed)->build->tasks + (timed)->totals.tasks; (task)++)

static struct span node_name(const struct timed *timed, uint32_t node)
{
    return facts_text(timed->advisor->facts, node_item(timed->advisor->facts, node)->name);
}

static pk_error *for_each_build(struct advisor *advisor, pk_error *(*look)(const struct timed *timed))
{
    AUTO(schedule_free) struct schedule schedule = {0};
    TRY(schedule_work_out(advisor->facts, &schedule));
    FOR_BUILDS (build, &schedule) {
        struct timed timed = {
            .advisor = advisor, .build = build, .totals = build->totals, .whole = schedule.totals.span};
        timed.is_gradle = build->totals.tasks && span_starts(node_name(&timed, build->tasks->node), ":");
        TRY(look(&timed));
    }
    return NULL;
}

static double share_of(const struct timed *timed, int64_t time)
{
    return percent_of((double)time, (double)timed->whole);
}

static int64_t end_of(const struct scheduled_task *task)
{
    return task->interval.start + task->interval.duration;
}

static bool has_extension(struct span path, const char *extensions)
{
    const char *dot = span_find_last(span_base_name(path), ".");
    return dot && span_among(span_between(dot + 1, span_end(path)), extensions);
}

static bool is_object(struct span path)
{
    return has_extension(path, "o obj");
}

static bool is_library(struct span path)
{
    return has_extension(path, "a lib so dll dylib") || span_find(span_base_name(path), ".so.");
}

/* These go by the time in which any task ran. More workers do not fill a gap in which Gradle was configuring. */
static bool runs_serially(const struct timed *timed)
{
    return (double)timed->totals.work < 1.2 * (double)timed->totals.busy;
}

static pk_error *look_for_serial_build(const struct timed *timed)
{
    struct advisor *advisor = timed->advisor;
    struct clock_totals totals = timed->totals;
    if (!timed->is_gradle || totals.path == UNKNOWN || !runs_serially(timed) ||
        (double)totals.path >= 0.7 * (double)totals.busy || totals.busy - totals.path < LEAST_GAIN)
        return NULL;
    advise(advisor,
           (struct finding){
               .subject = "org.gradle.parallel",
               .at_most_percent = share_of(timed, totals.busy - totals.path),
               .evidence = advisor_text(advisor,
                                        "The tasks ran one at a time, for %s, although their longest chain of "
                                        "dependencies takes only %s.",
                                        advisor_time(advisor, totals.busy), advisor_time(advisor, totals.path)),
               .advice =
                   "Set org.gradle.parallel=true in gradle.properties; org.gradle.configuration-cache=true also runs "
                   "one project's tasks together. If parallel Native links overload the machine, set "
                   "org.gradle.workers.max."});
    return NULL;
}

static pk_error *look_for_few_workers(const struct timed *timed)
{
    struct advisor *advisor = timed->advisor;
    struct clock_totals totals = timed->totals;
    const struct scheduled_task *worst = NULL;
    if (totals.path == UNKNOWN || (timed->is_gradle && runs_serially(timed)) ||
        (double)totals.busy <= 1.3 * (double)totals.path || totals.busy - totals.path < LEAST_GAIN)
        return NULL;
    FOR_TASKS (task, timed)
        if (task->ready != UNKNOWN &&
            (!worst || task->interval.start - task->ready > worst->interval.start - worst->ready))
            worst = task;
    if (!worst || worst->interval.start - worst->ready < totals.busy / 10)
        return NULL;
    advise(advisor,
           (struct finding){
               .subject = node_name(timed, worst->node).at,
               .at_most_percent = share_of(timed, totals.busy - totals.path),
               .evidence = advisor_text(advisor,
                                        "The tasks run for %s with at most %u at a time, and their critical path only "
                                        "%s. %s waited %s after all that it needs was ready.",
                                        advisor_time(advisor, totals.busy), totals.lanes,
                                        advisor_time(advisor, totals.path), node_name(timed, worst->node).at,
                                        advisor_time(advisor, worst->interval.start - worst->ready)),
               .advice = advisor_text(advisor,
                                      timed->is_gradle
                                          ? "If cores and memory allow, raise org.gradle.workers.max above %u."
                                          : "If cores and memory allow, raise ninja's -j above %u, or the depth of "
                                            "that step's pool. From version 1.12, Ninja starts long chains first.",
                                      totals.lanes)});
    return NULL;
}

/* Ninja's log does not name rules, so a link is known by its output, and by coming after an object file. */
static bool is_link(const struct timed *timed, const struct scheduled_task *link)
{
    struct span name = node_name(timed, link->node);
    if (span_find(name, "CMakeFiles/") || has_extension(name, "a lib") ||
        (span_find(span_base_name(name), ".") && !is_library(name) && !has_extension(name, "exe")))
        return false;
    if (link->waits_for)
        return is_object(node_name(timed, link->waits_for)) || is_library(node_name(timed, link->waits_for));
    FOR_TASKS (task, timed)
        if (end_of(task) <= link->interval.start && is_object(node_name(timed, task->node)))
            return true;
    return false;
}

static bool fills_the_clock(const struct timed *timed, const struct scheduled_task *task)
{
    return task->interval.weighted >= LEAST_GAIN &&
           percent_of((double)task->interval.weighted, (double)timed->totals.span) > LONE_PERCENT;
}

static pk_error *look_for_slow_link(const struct timed *timed)
{
    struct advisor *advisor = timed->advisor;
    FOR_TASKS (task, timed) {
        const char *name = node_name(timed, task->node).at;
        if (timed->is_gradle || !fills_the_clock(timed, task) || !is_link(timed, task))
            continue;
        advise(advisor,
               (struct finding){
                   .subject = name,
                   .at_most_percent = share_of(timed, task->interval.duration),
                   .evidence = advisor_text(advisor, "Linking %s takes %s of the build's %s, with little beside it.",
                                            name, advisor_time(advisor, task->interval.duration),
                                            advisor_time(advisor, timed->totals.span)),
                   .advice =
                       "Link with -fuse-ld=lld, and in an ELF debug build compile with -gsplit-dwarf. If it uses LTO, "
                       "take -flto=thin with -Wl,--thinlto-cache-dir=DIR."});
    }
    return NULL;
}

static size_t objects_waiting_for(const struct timed *timed, const struct scheduled_task *step)
{
    size_t count = 0;
    FOR_TASKS (task, timed)
        count += task->waits_for == step->node && is_object(node_name(timed, task->node));
    return count;
}

/* No compile reads a library, and few read a given generated file; but CMake orders whole targets. */
static pk_error *look_for_needless_wait(const struct timed *timed)
{
    struct advisor *advisor = timed->advisor;
    FOR_TASKS (task, timed) {
        struct span name = node_name(timed, task->node);
        bool runs_alone = (double)task->interval.weighted > 0.8 * (double)task->interval.duration;
        if (!task->critical || !runs_alone || !fills_the_clock(timed, task) || has_extension(name, "pch gch"))
            continue;
        size_t waiting = objects_waiting_for(timed, task);
        if (waiting < MANY_STEPS)
            continue;
        advise(advisor,
               (struct finding){
                   .subject = name.at,
                   .at_most_percent = share_of(timed, end_of(task)),
                   .evidence = advisor_text(advisor, "%s runs alone for %s, while %s compiles wait for it.", name.at,
                                            advisor_time(advisor, task->interval.duration),
                                            advisor_count(advisor, (double)waiting)),
                   .advice =
                       is_library(name)
                           ? "A compile does not read a library. Set CMAKE_OPTIMIZE_DEPENDENCIES=ON (CMake 3.19), and "
                             "give the custom commands between them DEPENDS_EXPLICIT_ONLY (3.27)."
                           : "Move the sources that do not read that file to an OBJECT library that does not depend on "
                             "it, and give its add_custom_command DEPENDS_EXPLICIT_ONLY (CMake 3.27)."});
    }
    return NULL;
}

/* Only the first generator of the build is looked at, since the others may have run because of it. */
static pk_error *look_for_regenerated_file(const struct timed *timed)
{
    struct advisor *advisor = timed->advisor;
    const struct scheduled_task *generator = NULL;
    int64_t after = 0;
    FOR_TASKS (task, timed)
        if (!task->waits_for && has_extension(node_name(timed, task->node), "h hh hpp hxx inc def") &&
            (!generator || task->interval.start < generator->interval.start))
            generator = task;
    if (timed->is_gradle || !generator || timed->totals.ran >= timed->totals.known)
        return NULL;
    FOR_TASKS (task, timed)
        after += task->waits_for ? task->interval.duration : 0;
    size_t waiting = objects_waiting_for(timed, generator);
    if (waiting < MANY_STEPS || after < LEAST_GAIN || after < timed->totals.work / 2)
        return NULL;
    const char *name = node_name(timed, generator->node).at;
    advise(advisor,
           (struct finding){
               .subject = name,
               .at_most_percent = share_of(timed, timed->totals.span - generator->interval.duration),
               .evidence = advisor_text(advisor,
                                        "This build ran only %s of %s steps, but it made %s again, and then %s "
                                        "compiles that wait for it.",
                                        advisor_count(advisor, (double)timed->totals.ran),
                                        advisor_count(advisor, (double)timed->totals.known), name,
                                        advisor_count(advisor, (double)waiting)),
               .advice = "If the file's text did not change, make its generator write only on a change, as cmake -E "
                         "copy_if_different does, and set restat = 1 on its rule. For repeated clean builds, set "
                         "CMAKE_CXX_COMPILER_LAUNCHER=ccache."});
    return NULL;
}

#define FOR_EACH_BUILD(name)                                                                                           \
    static pk_error *find_##name(struct advisor *advisor)                                                              \
    {                                                                                                                  \
        return for_each_build(advisor, look_for_##name);                                                               \
    }

FOR_EACH_BUILD(serial_build)
FOR_EACH_BUILD(few_workers)
FOR_EACH_BUILD(slow_link)
FOR_EACH_BUILD(needless_wait)
FOR_EACH_BUILD(regenerated_file)

const struct advice_rule timeline_rules[] = {
    {.code = "serial-build", .contents = CONTENT_TIMELINE, .apply = find_serial_build},
    {.code = "few-workers", .contents = CONTENT_TIMELINE, .apply = find_few_workers},
    {.code = "slow-link", .contents = CONTENT_TIMELINE, .apply = find_slow_link},
    {.code = "needless-wait", .contents = CONTENT_TIMELINE, .apply = find_needless_wait},
    {.code = "regenerated-file", .contents = CONTENT_TIMELINE, .apply = find_regenerated_file},
    {0},
};
