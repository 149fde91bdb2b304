#include "model/leaks.h"

const char *const leak_kinds[LEAK_KINDS] = {"Leak_DefinitelyLost", "Leak_IndirectlyLost", "Leak_PossiblyLost",
                                            "Leak_StillReachable"};
const char *const leak_phrases[LEAK_KINDS] = {"definitely lost", "indirectly lost", "possibly lost", "still reachable"};

enum leak_kind kind_of_leak(struct span kind)
{
    enum leak_kind leak = LEAK_DEFINITE;
    while (leak < LEAK_KINDS && !span_is(kind, leak_kinds[leak]))
        leak++;
    return leak;
}
