#include "formats/memcheck/phrases.h"

/* The first letter turns most phrases of a table away, without a loop. */
static inline bool starts(struct span line, const char *phrase)
{
    return !*phrase || (line.len && (*line.at | 0x20) == (*phrase | 0x20) && span_take_any_case(&line, phrase));
}

bool take_pid_prefix(struct span *line, uint32_t *pid)
{
    const char *first = span_starts(*line, "==") ? line->at : span_find(*line, "=="); /* most lines need no search */
    for (const char *at = first; at; at = span_find(span_between(at + 1, span_end(*line)), "==")) {
        struct span rest = span_between(at + 2, span_end(*line));
        int64_t number;
        bool found = span_take_number(&rest, &number);
        if (found && span_starts(rest, ":")) { /* --time-stamp=yes */
            while (rest.len && (is_digit(*rest.at) || *rest.at == ':' || *rest.at == '.'))
                rest = span_from(rest, 1);
            found = span_take(&rest, " ") && span_take_number(&rest, &number);
        }
        if (found && number > 0 && number <= UINT32_MAX && span_take(&rest, "==")) {
            *pid = (uint32_t)number;
            *line = rest;
            return true;
        }
    }
    return false;
}

static const struct error_kind kinds[] = {
    {.start = "Invalid read of size", .name = "InvalidRead"},
    {.start = "Invalid write of size", .name = "InvalidWrite"},
    {.start = "Invalid free()", .name = "InvalidFree"},
    {.start = "Mismatched free()", .name = "MismatchedFree"},
    {.start = "Conditional jump or move", .name = "UninitCondition"},
    {.start = "Use of uninitialised value", .name = "UninitValue"},
    {.start = "Syscall param ", .name = "SyscallParam"},
    {.start = "Uninitialised byte(s) found", .name = "ClientCheck"},
    {.start = "Unaddressable byte(s) found", .name = "ClientCheck"},
    {.start = "Source and destination overlap", .name = "Overlap"},
    {.start = "Jump to the invalid address", .name = "InvalidJump"},
    {.start = "Illegal memory pool address", .name = "InvalidMemPool"},
    {.start = "Argument '", .within = "fishy", .name = "FishyValue"},
    {.start = "realloc() with size 0", .name = "ReallocSizeZero"},
    {.start = "Invalid alignment value", .name = "InvalidAlignment"},
    {.start = "Invalid size value", .name = "InvalidSizeAndAlignment"},
    {.start = "Unsafe allocation with size of zero", .name = "InvalidSize"},
    {.start = "Mismatched ", .within = " size value", .name = "MismatchedAllocateDeallocateSize"},
    {.start = "Mismatched ", .within = " alignment", .name = "MismatchedAllocateDeallocateAlignment"},
    {.start = "File descriptor ", .within = "is already closed", .name = "FdBadClose"},
    {.start = "File descriptor ", .name = "FdBadUse"},
    {.start = "Invalid file descriptor ", .name = "FdBadUse"},
    {.start = "Open file descriptor ", .name = "FdNotClosed"},
    {.start = "Open ", .within = " socket ", .name = "FdNotClosed"},
    {.start = "Possible data race", .name = "Race", .tool = TOOL_HELGRIND},
    {.start = "Thread #", .within = ": lock order", .name = "LockOrder", .tool = TOOL_HELGRIND},
    {.start = "Thread #", .within = " unlocked a not-locked", .name = "UnlockUnlocked", .tool = TOOL_HELGRIND},
    {.start = "Thread #", .within = " unlocked an invalid", .name = "UnlockBogus", .tool = TOOL_HELGRIND},
    {.start = "Thread #", .within = " unlocked lock", .name = "UnlockForeign", .tool = TOOL_HELGRIND},
    {.start = "Thread #", .within = "'s call to ", .name = "PthAPIerror", .tool = TOOL_HELGRIND},
    {.start = "Thread #", .within = ": dubious", .name = "Dubious", .tool = TOOL_HELGRIND},
    {.start = "Thread #", .within = ": ", .name = "Misc", .tool = TOOL_HELGRIND},
    {.start = "Conflicting ", .within = " by thread ", .name = "ConflictingAccess", .tool = TOOL_DRD},
    {.start = "Probably a race condition", .name = "CondRaceErr", .tool = TOOL_DRD},
    {.start = "Inconsistent association of", .name = "CondWaitErr", .tool = TOOL_DRD},
    {.start = "Lock on ", .within = " was held during ", .name = "HoldtimeErr", .tool = TOOL_DRD},
    {.start = "The object at address ", .within = " is not a mutex", .name = "MutexErr", .tool = TOOL_DRD},
    {.start = "", .within = ": mutex 0x", .name = "MutexErr", .tool = TOOL_DRD},
    {.start = "", .within = ", mutex 0x", .name = "CondDestrErr", .tool = TOOL_DRD},
    {.start = "", .within = ": cond 0x", .name = "CondErr", .tool = TOOL_DRD},
    {.start = "", .within = ": semaphore 0x", .name = "SemaphoreErr", .tool = TOOL_DRD},
    {.start = "", .within = ": barrier 0x", .name = "BarrierErr", .tool = TOOL_DRD},
    {.start = "", .within = ": rwlock 0x", .name = "RwlockErr", .tool = TOOL_DRD},
    {.start = "", .within = " invalid size value", .name = "InvalidSize"},
    {.start = "", .within = " contains unaddressable byte(s)", .name = "CoreMemError"},
};

const struct error_kind *error_kind(struct span headline)
{
    if (!headline.len || is_digit(*headline.at)) /* a leak */
        return NULL;
    for (const struct error_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (starts(headline, kind->start) && (!kind->within || span_find(headline, kind->within)))
            return kind;
    return NULL;
}

enum tool banner_tool(struct span line)
{
    return starts(line, "Memcheck,")   ? TOOL_MEMCHECK
           : starts(line, "Helgrind,") ? TOOL_HELGRIND
           : starts(line, "drd,")      ? TOOL_DRD
                                       : TOOLS;
}

bool is_headline(struct span line)
{
    return error_kind(line) || parse_leak(line).kind != NOT_A_LEAK;
}

static bool starts_any(struct span line, const char *const *phrases, size_t count)
{
    while (count--)
        if (starts(line, phrases[count]))
            return true;
    return false;
}

bool is_caption(struct span line)
{
    static const char *const phrases[] = {"Address ",          "Block was ",         "Uninitialised value was created",
                                          "Previously closed", "Originally opened",  "in frame #",
                                          "Location 0x",       "declared at ",       "This conflicts with",
                                          "but before",        "Required order was", "followed by a later",
                                          "Lock at 0x",        "Allocation context", "Other segment "};
    return starts_any(line, phrases, COUNT_OF(phrases)) || span_ends(line, " was first observed at:");
}

bool is_aside(struct span line)
{
    static const char *const phrases[] = {"Process terminating",    "Warning",        "valgrind:",          "Thread ",
                                          "host stacktrace",        "Stack overflow", "Can't extend stack", "Block 0x",
                                          "Searching for pointers", "Acquired at"};
    return starts_any(line, phrases, COUNT_OF(phrases));
}

const char *other_tool(struct span line)
{
#define NOT_MEMCHECK(tool) "it is the output of " tool ", not of Memcheck; run valgrind --tool=memcheck"
    static const char *const signs[][2] = {
        {"Massif,", "it is what Massif printed, not its profile; give the file massif.out.PID"},
        {"DHAT,", "it is what DHAT printed, not its profile; give the file dhat.out.PID"},
        {"Lackey,", NOT_MEMCHECK("Lackey")},
        {"Nulgrind,", NOT_MEMCHECK("Nulgrind")},
        {"Callgrind,", "it is what Callgrind printed, not its profile; give the file callgrind.out.PID"},
        {"Cachegrind,", "it is what Cachegrind printed, not its profile; give the file cachegrind.out.PID"},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (starts(line, signs[i][0]))
            return signs[i][1];
    return NULL;
}

bool take_frame_lead(struct span *line)
{
    return span_take(line, "by 0x") || span_take_any_case(line, "at 0x") || span_take_any_case(line, "by 0x");
}

/* Takes the next count that `unit` follows, so that one that was cut is not taken. */
static bool take_figure(struct span *s, const char *unit, int64_t *figure)
{
    int64_t count;
    while (s->len && !is_digit(*s->at))
        *s = span_from(*s, 1);
    if (!take_count(s, &count) || !span_take_any_case(s, unit))
        return false;
    *figure = count;
    return true;
}

static bool parse_leak_line(struct span line, struct process *process)
{
    for (size_t kind = 0; kind < LEAK_KINDS; kind++)
        if (span_take_any_case(&line, leak_phrases[kind]))
            return span_take(&line, ":") && take_figure(&line, "bytes", &FIGURE(process, METRIC_DEFINITE + kind)) &&
                   take_figure(&line, "blocks", &process->leaked_blocks[kind]);
    return false;
}

bool parse_summary(struct span line, struct process *process)
{
    if (starts(line, "HEAP SUMMARY:")) {
        process_start_check(process); /* the one at exit, even if it has no records */
        process->has_heap_summary = true;
        return true;
    }
    if (starts(line, "LEAK SUMMARY:"))
        process_start_summary(process);
    else if (starts(line, "All heap blocks were freed"))
        process->has_heap_summary = true;
    else if (starts(line, "Rerun with --leak-check=full to see details"))
        process->lists_no_leaks = true;
    else if (starts(line, "FILE DESCRIPTORS:"))
        process->counts_inherited = span_find(line, " inherited)") != NULL;
    else if (span_take_any_case(&line, "in use at exit:"))
        return take_figure(&line, "bytes", &FIGURE(process, METRIC_IN_USE));
    else if (span_take_any_case(&line, "total heap usage:"))
        return take_figure(&line, "allocs", &FIGURE(process, METRIC_ALLOCS)) &&
               take_figure(&line, "frees", &FIGURE(process, METRIC_FREES)) &&
               take_figure(&line, "bytes", &FIGURE(process, METRIC_ALLOCATED));
    else if (span_take_any_case(&line, "ERROR SUMMARY:"))
        return take_figure(&line, "errors", &FIGURE(process, METRIC_ERRORS)) &&
               take_figure(&line, "contexts", &FIGURE(process, METRIC_CONTEXTS));
    else
        return parse_leak_line(line, process);
    return true;
}
