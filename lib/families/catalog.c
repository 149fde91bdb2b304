#include "families/catalog.h"

/* The list. Its order is that of the help and of the page; a graph is of the first family that has one. */
#define FAMILIES(X)                                                                                                    \
    X(functions)                                                                                                       \
    X(timelines)                                                                                                       \
    X(heap)                                                                                                            \
    X(builds)                                                                                                          \
    X(defects)                                                                                                         \
    X(size)                                                                                                            \
    X(explain)                                                                                                         \
    X(inputs)

#define DECLARATION(name) extern const struct family name##_family;
#define ADDRESS(name) &name##_family,

FAMILIES(DECLARATION)

const struct catalog profkit_catalog = {
    .families = (const struct family *const[]){FAMILIES(ADDRESS) NULL},
    .if_unknown = "nothing that profkit knows; it reads perf.data, pprof, Callgrind, gmon.out and other profiles, "
                  "reports of Valgrind and the sanitizers, compilers' timers, and Ninja's and Gradle's logs (--format "
                  "names one, and profkit "
                  "--help lists them)",
    .if_no_flow = "nothing with calls or nested times; give a profile, a build log or a report of leaks",
};
