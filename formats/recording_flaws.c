/* Saying when a recording misleads: which share of it is affected, and how to record a better one. */
#include "formats/recording.h"

#include "model/stacks.h"

/* A flaw that touches less than this many percent of the samples changes no conclusion. Some stacks of every recording
 * are broken, as in the loader or while a function sets up its frame. */
enum { NOTABLE_CUT = 1, NOTABLE_BROKEN = 10, NOTABLE_THROTTLES = 1 };

/* What a frame says about where its stack began. */
enum frame_role {
    ROLE_NOT_LOOKED_AT,
    ROLE_ORDINARY,
    ROLE_MAIN,
    ROLE_START,       /* where a thread begins */
    ROLE_BESIDE_MAIN, /* what runs before main() or after it */
    ROLE_KERNEL,
    ROLE_UNNAMED,
    ROLE_NO_CODE, /* an address in no binary, which is what a chain runs into past its last true frame */
};

struct stack_check {
    const struct facts *facts;
    struct measured_stacks measured;
    VEC(uint8_t) roles; /* by location */
};

static void stack_check_free(struct stack_check *check)
{
    vec_free(&check->roles);
}

static enum frame_role role_by_name(struct span name, struct span object)
{
    struct span file = span_base_name(object);
    if (span_starts(object, "[kernel") || span_find(file, ".ko") || span_starts(file, "vmlinux"))
        return ROLE_KERNEL;
    if (span_is(name, "main"))
        return ROLE_MAIN;
    if (span_starts(file, "ld-") || span_starts(file, "linker") ||
        span_among(name, "exit __run_exit_handlers __libc_csu_init call_init _dl_init _dl_start _dl_start_user"))
        return ROLE_BESIDE_MAIN;
    if (span_among(name, "_start _start_main __libc_init __libc_start_main __libc_start_main_impl "
                         "__libc_start_call_main libc_start_main_stage2 start_thread __start_thread clone __clone "
                         "clone3 __clone3 __GI___clone __GI___clone3 thread_start start __start_context") ||
        span_starts(name, "__pthread_start") || span_starts(name, "runtime.goexit") ||
        span_starts(name, "runtime.mstart") || span_starts(name, "runtime.mcall"))
        return ROLE_START;
    if (span_is(name, UNKNOWN_FRAME) && (!object.len || span_is(object, UNKNOWN_FRAME)))
        return ROLE_NO_CODE;
    return span_starts(name, "[") ? ROLE_UNNAMED : ROLE_ORDINARY;
}

static enum frame_role role_of(struct stack_check *check, uint32_t location)
{
    if (check->roles.at[location] == ROLE_NOT_LOOKED_AT) {
        const struct item *function = &check->facts->items.at[check->measured.locations.at[location].function];
        check->roles.at[location] =
            (uint8_t)role_by_name(facts_text(check->facts, function->name), facts_text(check->facts, function->object));
    }
    return (enum frame_role)check->roles.at[location];
}

enum stack_root {
    ROOT_MAIN,
    ROOT_ELSEWHERE, /* it rightly lacks main(), or has no callers to lack */
    ROOT_START,     /* it reaches the start of a thread, or may do so in code that has no names */
    ROOT_MISSING,
};

static enum stack_root root_of(struct stack_check *check, const struct call_stack *stack)
{
    enum stack_root root = ROOT_MISSING;
    size_t user_frames = 0;
    bool ends_unnamed = false;
    if (stack->extent != STACK_WHOLE)
        return ROOT_ELSEWHERE;
    for (size_t i = stack->frames.len; i-- > 0;) {
        enum frame_role role = role_of(check, stack->frames.at[i]);
        if (role == ROLE_MAIN || role == ROLE_BESIDE_MAIN)
            return role == ROLE_MAIN ? ROOT_MAIN : ROOT_ELSEWHERE;
        if (role == ROLE_KERNEL && i + 1 == stack->frames.len)
            return ROOT_ELSEWHERE;
        if (role == ROLE_START)
            root = ROOT_START;
        if (role != ROLE_KERNEL && role != ROLE_NO_CODE && !user_frames++)
            ends_unnamed = role == ROLE_UNNAMED;
    }
    return ends_unnamed && user_frames > 1 ? ROOT_START : root;
}

struct thread_roots {
    int64_t samples[ROOT_MISSING + 1];
};

/* Of an input's samples. */
struct root_counts {
    int64_t all, under_main, broken;
};

/* A function that sets up no frame hides its caller. That shows only where the caller is main(): the stack then
 * reaches the start of a thread in which others have main(), and has none. */
static bool count_roots(const struct facts *facts, uint32_t input, bool is_unwound, struct root_counts *counts)
{
    AUTO(stack_check_free) struct stack_check check = {.facts = facts, .measured = facts_measured_stacks(facts)};
    AUTO(vec_free) VEC(struct thread_roots) threads = {0};
    const struct measured_stacks *measured = &check.measured;
    if (!vec_extend(&check.roles, measured->locations.len) || !vec_extend(&threads, measured->threads.len))
        return false;
    FOR_IDS (id, measured->costs) {
        const struct stack_cost *cost = &measured->costs.at[id];
        if (measured->threads.at[cost->thread].input != input || cost->samples == UNKNOWN ||
            span_is(facts_text(facts, facts->metrics.at[cost->metric].name), OFF_CPU_EVENT))
            continue;
        int64_t *sum = &threads.at[cost->thread].samples[root_of(&check, &measured->stacks.at[cost->stack])];
        *sum = amount_capped_sum(*sum, cost->samples);
        counts->all = amount_capped_sum(counts->all, cost->samples);
    }
    FOR_IDS (id, threads) {
        const int64_t *samples = threads.at[id].samples;
        counts->under_main = amount_capped_sum(counts->under_main, samples[ROOT_MAIN]);
        counts->broken = amount_capped_sum(counts->broken, samples[ROOT_MISSING]);
        if (samples[ROOT_MAIN] && !is_unwound)
            counts->broken = amount_capped_sum(counts->broken, samples[ROOT_START]);
    }
    return true;
}

static double percent_of(int64_t part, int64_t whole)
{
    return whole > 0 ? 100.0 * (double)part / (double)whole : 0;
}

static void warn_of_lost(struct reading *reading, uint32_t input, const struct recording_flaws *flaws)
{
    const double least = 0.1;
    double share = percent_of(flaws->lost, amount_capped_sum(flaws->samples, flaws->lost));
    builder_warn(reading->builder, input,
                 "%s: %s%.1f%% of the samples were lost while recording, so the figures cover only the rest; record "
                 "with a larger buffer (-m 1024) or at a lower rate (%s 500)",
                 reading->path, share < least ? "under " : "", share < least ? least : share,
                 flaws->is_simpleperf ? "-f" : "-F");
}

static void note_cut(const struct reading *reading, const struct recording_flaws *flaws, double share)
{
    if (flaws->depth_limit)
        note(reading->options,
             "%s: %.1f%% of the stacks are cut off at the kernel's limit of %" PRIu32
             " frames, so the outer functions' "
             "inclusive costs are too low; raise it with sysctl kernel.perf_event_max_stack=1024",
             reading->path, share, flaws->depth_limit);
    else
        note(reading->options,
             "%s: %.1f%% of the stacks are cut off where the recorded copy of the stack ends, so the outer functions' "
             "inclusive costs are too low; record with --call-graph dwarf,65528",
             reading->path, share);
}

static void note_broken(const struct reading *reading, const struct recording_flaws *flaws, double share)
{
    const char *cure = flaws->obstacle      ? flaws->obstacle
                       : !flaws->is_unwound ? "build with -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer, or "
                                              "record with --call-graph dwarf"
                       : flaws->is_simpleperf
                           ? "build with -funwind-tables, or give simpleperf the unstripped libraries with --symfs"
                           : "give each binary of the recorded build with --debug-dir";
    note(reading->options,
         "%s: %.1f%% of the stacks are broken before they reach main or their thread's start, so callers' inclusive "
         "costs are too low, though self costs hold; %s",
         reading->path, share, cure);
}

void recording_report(struct reading *reading, uint32_t input, const struct recording_flaws *flaws)
{
    struct root_counts roots = {0};
    if (!builder_allocated(reading->builder,
                           count_roots(builder_facts(reading->builder), input, flaws->is_unwound, &roots)))
        return;
    if (flaws->lost > 0)
        warn_of_lost(reading, input, flaws);
    /* A stack that is cut off beyond main() has lost nothing of interest. */
    double cut = percent_of(amount_min(flaws->cut, roots.all - roots.under_main), flaws->samples);
    double otherwise_broken = percent_of(roots.broken, roots.all) - cut;
    if (cut >= NOTABLE_CUT)
        note_cut(reading, flaws, cut);
    if (otherwise_broken >= NOTABLE_BROKEN)
        note_broken(reading, flaws, otherwise_broken);
    if (percent_of(flaws->throttles, flaws->samples) >= NOTABLE_THROTTLES)
        note(reading->options,
             "%s: the kernel paused the sampling after %.1f%% of the samples, as they came too fast, so the totals are "
             "too low; record at a lower rate (%s 1000)",
             reading->path, percent_of(flaws->throttles, flaws->samples), flaws->is_simpleperf ? "-f" : "-F");
}
