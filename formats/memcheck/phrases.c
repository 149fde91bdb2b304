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

const char *error_kind(struct span headline)
{
    static const struct {
        const char *start, *within, *kind;
    } kinds[] = {
        {"Invalid read of size", NULL, "InvalidRead"},
        {"Invalid write of size", NULL, "InvalidWrite"},
        {"Invalid free()", NULL, "InvalidFree"},
        {"Mismatched free()", NULL, "MismatchedFree"},
        {"Conditional jump or move", NULL, "UninitCondition"},
        {"Use of uninitialised value", NULL, "UninitValue"},
        {"Syscall param ", NULL, "SyscallParam"},
        {"Uninitialised byte(s) found", NULL, "ClientCheck"},
        {"Unaddressable byte(s) found", NULL, "ClientCheck"},
        {"Source and destination overlap", NULL, "Overlap"},
        {"Jump to the invalid address", NULL, "InvalidJump"},
        {"Illegal memory pool address", NULL, "InvalidMemPool"},
        {"Argument '", "fishy", "FishyValue"},
        {"realloc() with size 0", NULL, "ReallocSizeZero"},
        {"Invalid alignment value", NULL, "InvalidAlignment"},
        {"Invalid size value", NULL, "InvalidSizeAndAlignment"},
        {"Unsafe allocation with size of zero", NULL, "InvalidSize"},
        {"Mismatched ", " size value", "MismatchedAllocateDeallocateSize"},
        {"Mismatched ", " alignment", "MismatchedAllocateDeallocateAlignment"},
        {"File descriptor ", "is already closed", "FdBadClose"},
        {"File descriptor ", NULL, "FdBadUse"},
        {"Invalid file descriptor ", NULL, "FdBadUse"},
        {"Open file descriptor ", NULL, "FdNotClosed"},
        {"Open ", " socket ", "FdNotClosed"},
        {"", " invalid size value", "InvalidSize"},
        {"", " contains unaddressable byte(s)", "CoreMemError"},
    };
    if (headline.len && is_digit(*headline.at)) /* a leak */
        return NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (starts(headline, kinds[i].start) && (!kinds[i].within || span_find(headline, kinds[i].within)))
            return kinds[i].kind;
    return NULL;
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
    static const char *const phrases[] = {"Address ",          "Block was ",        "Uninitialised value was created",
                                          "Previously closed", "Originally opened", "in frame #",
                                          "Location 0x",       "declared at "};
    return starts_any(line, phrases, COUNT_OF(phrases));
}

bool is_aside(struct span line)
{
    static const char *const phrases[] = {"Process terminating",   "Warning",        "valgrind:",          "Thread ",
                                          "host stacktrace",       "Stack overflow", "Can't extend stack", "Block 0x",
                                          "Searching for pointers"};
    return starts_any(line, phrases, COUNT_OF(phrases));
}

const char *other_tool(struct span line)
{
#define NOT_MEMCHECK(tool) "it is the output of " tool ", not of Memcheck; run valgrind --tool=memcheck"
    static const char *const signs[][2] = {
        {"Helgrind,", NOT_MEMCHECK("Helgrind")},
        {"---Thread-Announcement", NOT_MEMCHECK("Helgrind")},
        {"Possible data race", NOT_MEMCHECK("Helgrind")},
        {"Thread #", NOT_MEMCHECK("Helgrind")},
        {"drd,", NOT_MEMCHECK("DRD")},
        {"Conflicting ", NOT_MEMCHECK("DRD")},
        {"Massif,", NOT_MEMCHECK("Massif")},
        {"DHAT,", NOT_MEMCHECK("DHAT")},
        {"Lackey,", NOT_MEMCHECK("Lackey")},
        {"Nulgrind,", NOT_MEMCHECK("Nulgrind")},
        {"Callgrind,", "it is what Callgrind printed, not its profile; give the file callgrind.out.PID"},
        {"Cachegrind,", "it is what Cachegrind printed, not its profile; give the file cachegrind.out.PID"},
        {"ERROR: AddressSanitizer", NOT_MEMCHECK("AddressSanitizer")},
        {"ERROR: LeakSanitizer", NOT_MEMCHECK("LeakSanitizer")},
        {"WARNING: MemorySanitizer", NOT_MEMCHECK("MemorySanitizer")},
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

/* A function's name can hold spaces and parentheses, so the place is taken from the right. */
bool parse_frame(struct span line, struct frame_text *frame)
{
    *frame = (struct frame_text){.address = span_until(&line, ':')};
    struct span rest = frame->function = span_trim_start(line);
    if (!span_take_end(&rest, ")"))
        return span_is(rest, "???");
    struct span place = rest;
    bool has_line = span_take_last_number(&place, &frame->line) && span_take_end(&place, ":");
    const char *opening = span_find_last(rest, has_line ? " (" : " (in ");
    if (!opening)
        return span_is(frame->function, "(below main)");
    frame->function = span_between(rest.at, opening);
    if (has_line)
        frame->file = span_between(opening + strlen(" ("), span_end(place));
    else
        frame->object = span_between(opening + strlen(" (in "), span_end(rest));
    frame->line = has_line ? frame->line : 0;
    return true;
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
    if (starts(line, "HEAP SUMMARY:"))
        process_start_check(process); /* the one at exit, even if it has no records */
    else if (starts(line, "LEAK SUMMARY:"))
        process_start_summary(process);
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
