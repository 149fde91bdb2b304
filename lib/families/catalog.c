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
    .if_unknown = "nothing that profkit knows; it reads gmon.out, gprof's text, Callgrind, Massif, DHAT and Memcheck "
                  "output, Kotlin phase logs, LLVM and GCC timers, Ninja logs, Gradle and Kotlin reports, and klibs "
                  "(--format names one)",
    .if_no_flow =
        "nothing with calls or nested times; give a gmon.out, a Callgrind file, a build log or a Memcheck log",
};
