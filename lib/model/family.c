#include "model/family.h"

#include <string.h>

#define NO_PROFILE "no profile; record one by running a program built with -pg, or with valgrind --tool=callgrind"
#define NO_CALLS "nothing with calls or nested times; give a gmon.out, a Callgrind file, a build log or a Memcheck log"
#define NOTHING                                                                                                        \
    "nothing that profkit knows; it reads gmon.out, gprof's text, Callgrind and Memcheck output, Kotlin phase logs, "  \
    "LLVM and GCC timers, Gradle reports and klibs (--format names one)"

static const struct need needs[] = {
    {"flat", FAMILY_PROFILE, DETAIL_NAMES, NO_PROFILE},
    {"calls", FAMILY_PROFILE, DETAIL_NAMES, NO_PROFILE},
    {"annotate", FAMILY_PROFILE, DETAIL_NAMES | DETAIL_LINES, NO_PROFILE},
    {"phases", FAMILY_PHASES, 0,
     "no Kotlin phase lines; add -Xprofile-phases to the compiler's freeCompilerArgs, and save the build's output"},
    {"passes", FAMILY_PASSES, 0,
     "no pass timers; compile with -ftime-report or -ftime-trace (opt and llc: -time-passes), and save standard error"},
    {"tasks", FAMILY_TASKS, 0,
     "no Gradle tasks; run Gradle with --profile, and give the page in build/reports/profile/"},
    {"build", FAMILY_BUILD, 0,
     "no tasks, phases or passes; give Gradle's --profile page, or the log of a build with -Xprofile-phases"},
    {"memcheck", FAMILY_MEMCHECK, 0,
     "no Memcheck output; run valgrind --leak-check=full --log-file=FILE (for the empty log of a clean run with -q, "
     "pass --format memcheck)"},
    {"size", FAMILY_SIZE, 0, "no Kotlin source or klib; give .kt files, .klib files or a directory of them"},
    {"graph", FAMILY_PROFILE | FAMILY_BUILD | FAMILY_MEMCHECK, DETAIL_NAMES, NO_CALLS},
    {"export", FAMILY_PROFILE | FAMILY_BUILD | FAMILY_MEMCHECK, DETAIL_NAMES, NO_CALLS},
    {"info", FAMILY_ANY, 0, NOTHING},
    {"natural", FAMILY_ANY, DETAIL_NAMES, NOTHING},
};

pk_error *need_of(const char *command, const struct need **need)
{
    for (*need = needs; *need < needs + COUNT_OF(needs); ++*need)
        if (strcmp((*need)->command, command) == 0)
            return NULL;
    *need = NULL;
    return error_unknown("view", command, "flat calls annotate phases passes tasks build memcheck size info");
}

const char *natural_view(unsigned families)
{
    switch (families & FAMILY_BUILD) {
    case FAMILY_PHASES:
        return "phases";
    case FAMILY_PASSES:
        return "passes";
    case FAMILY_TASKS:
        return "tasks";
    case 0:
        return families & FAMILY_PROFILE ? "flat" : families & FAMILY_MEMCHECK ? "memcheck" : "size";
    default:
        return "build";
    }
}

unsigned details_of_key(const char *key)
{
    return !key ? 0 : strcmp(key, "line") == 0 ? DETAIL_LINES : strcmp(key, "detail") == 0 ? DETAIL_EVENTS : 0U;
}
