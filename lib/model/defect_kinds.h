/* The tools that report defects, and what is known of the kinds that they report. */
#pragma once

#include "model/leaks.h"

enum tool {
    TOOL_MEMCHECK, /* of a record that names none */
    TOOL_HELGRIND,
    TOOL_DRD,
    TOOL_ASAN,
    TOOL_HWASAN,
    TOOL_LSAN,
    TOOL_MSAN,
    TOOL_TSAN,
    TOOL_UBSAN,
    TOOLS
};

/* As the `tool` column spells them, and as they are stored. */
extern const char *const tool_names[TOOLS];

/* The tool of that name, or TOOLS. */
enum tool tool_named(struct span name);

/* Valgrind prints an error once for each stack and counts its repeats. A sanitizer prints it again in each process. */
static inline bool tool_repeats_reports(enum tool tool)
{
    return tool >= TOOL_ASAN;
}

#define UNKNOWN_KIND "Unknown"
