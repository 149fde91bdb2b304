#include "model/defect_kinds.h"

const char *const tool_names[TOOLS] = {
    [TOOL_MEMCHECK] = "memcheck", [TOOL_HELGRIND] = "helgrind", [TOOL_DRD] = "drd",
    [TOOL_ASAN] = "asan",         [TOOL_HWASAN] = "hwasan",     [TOOL_LSAN] = "lsan",
    [TOOL_MSAN] = "msan",         [TOOL_TSAN] = "tsan",         [TOOL_UBSAN] = "ubsan"};

enum tool tool_named(struct span name)
{
    enum tool tool = TOOL_MEMCHECK;
    while (tool < TOOLS && !span_is(name, tool_names[tool]))
        tool++;
    return tool;
}
