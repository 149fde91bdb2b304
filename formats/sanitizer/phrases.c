#include "formats/sanitizer/phrases.h"

static struct span after(struct span line, const char *at)
{
    return span_between(at, span_end(line));
}

static uint32_t as_pid(int64_t number)
{
    return number <= UINT32_MAX ? (uint32_t)number : 0;
}

/* Under log_exe_name the prefix is "==NAME==7==". */
static uint32_t pid_at_end(struct span text)
{
    int64_t pid;
    return span_take_end(&text, "==") && span_take_last_number(&text, &pid) && span_ends(text, "==") ? as_pid(pid) : 0;
}

static bool take_tool_at_end(struct span *text, enum tool *tool)
{
    static const struct {
        const char *name;
        enum tool tool;
    } names[] = {{.name = "HWAddress", .tool = TOOL_HWASAN}, {.name = "Address", .tool = TOOL_ASAN},
                 {.name = "Leak", .tool = TOOL_LSAN},        {.name = "UndefinedBehavior", .tool = TOOL_UBSAN},
                 {.name = "Thread", .tool = TOOL_TSAN},      {.name = "Memory", .tool = TOOL_MSAN}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_take_end(text, names[i].name)) {
            *tool = names[i].tool;
            return true;
        }
    return false;
}

static bool take_pid_suffix(struct span *text, uint32_t *pid)
{
    struct span rest = *text;
    int64_t number;
    if (!span_take_end(&rest, ")") || !span_take_last_number(&rest, &number) || !span_take_end(&rest, " (pid="))
        return false;
    *text = rest;
    *pid = as_pid(number);
    return true;
}

/* The text on either side of "Sanitizer:". */
static struct marker tool_marker(struct span before, struct span text)
{
    struct marker marker = {.text = span_trim(text)};
    if (!take_tool_at_end(&before, &marker.tool))
        return marker;
    if (span_take_end(&before, "ERROR: ")) {
        marker.pid = pid_at_end(before);
        marker.kind = span_starts(marker.text, "detected memory leaks") ? MARKER_LEAK_CHECK : MARKER_ERROR;
    } else if (span_take_end(&before, "WARNING: ")) {
        marker.pid = pid_at_end(before);
        /* The tools give advice in this form too. */
        if (marker.tool == TOOL_TSAN && take_pid_suffix(&marker.text, &marker.pid))
            marker.kind = MARKER_WARNING;
        else if (marker.tool == TOOL_MSAN && span_starts(marker.text, "use-of-"))
            marker.kind = MARKER_ERROR;
    } else if (span_ends(before, "SUMMARY: ")) {
        marker.kind = MARKER_SUMMARY;
    } else if (span_take(&marker.text, "reported ")) {
        marker.kind = MARKER_COUNT;
    } else if (span_starts(marker.text, "DEADLYSIGNAL")) {
        marker.kind = MARKER_SIGNAL;
    } else if (span_ends(before, "FATAL: ") || span_starts(marker.text, "CHECK failed") ||
               span_starts(marker.text, "nested bug")) {
        marker.kind = MARKER_FAILURE;
    }
    return marker;
}

/* Go's panics say "runtime error" too, but not after a place. */
static struct marker undefined_marker(struct span before, struct span text)
{
    const char *start = span_find_last(before, span_ends(before, ")") ? "(" : " ");
    struct span place = start ? after(before, start + (*start == ' ')) : before, file = place;
    int64_t number;
    bool is_place = (span_take_last_number(&file, &number) && span_take_end(&file, ":") && !span_ends(file, ".go") &&
                     span_find(file, ".")) ||
                    span_is(place, "<unknown>") || (span_starts(place, "(") && span_find(place, "+0x"));
    return (struct marker){
        .kind = is_place ? MARKER_UNDEFINED : MARKER_NONE, .tool = TOOL_UBSAN, .text = span_trim(text), .place = place};
}

/* "add-overflow", or "add-overflow by 0x55d0c0de". */
static struct marker minimal_marker(struct span text)
{
    struct span rest = span_trim(text), name = span_word(&rest);
    span_take_end(&name, "'");
    bool is_name = span_find(name, "-") && (!rest.len || span_starts(rest, " by 0x"));
    for (size_t i = 0; i < name.len; i++)
        is_name &= is_letter(name.at[i]) || name.at[i] == '-';
    return (struct marker){.kind = is_name ? MARKER_MINIMAL : MARKER_NONE, .tool = TOOL_UBSAN, .text = name};
}

/* What follows "==7==" with no space between, where Valgrind has one. */
static struct marker prefixed_marker(struct span line)
{
    static const struct {
        const char *start, *within;
        enum marker_kind kind;
    } phrases[] = {
        {.start = "ABORTING", .kind = MARKER_ABORTING},
        {.start = "LeakSanitizer has encountered a fatal error", .kind = MARKER_FAILURE},
        {.start = "AddressSanitizer: detect_leaks is not supported", .kind = MARKER_FAILURE},
        {.start = "ASan runtime does not come first", .kind = MARKER_FAILURE},
        {.start = "Shadow memory range interleaves", .kind = MARKER_FAILURE},
        {.start = "ReserveShadowMemoryRange failed", .kind = MARKER_FAILURE},
        {.start = "ERROR: ", .within = "Sanitizer failed to", .kind = MARKER_FAILURE},
        {.start = "", .within = "Sanitizer CHECK failed", .kind = MARKER_FAILURE},
    };
    for (const char *at = span_find(line, "=="); at; at = span_find(after(line, at + 1), "==")) {
        struct span text = after(line, at + 2);
        int64_t pid;
        if (!span_take_number(&text, &pid) || !span_take(&text, "=="))
            continue;
        for (size_t i = 0; i < COUNT_OF(phrases) && !span_starts(text, " "); i++)
            if (span_starts(text, phrases[i].start) && (!phrases[i].within || span_find(text, phrases[i].within)))
                return (struct marker){.kind = phrases[i].kind, .tool = TOOL_ASAN, .pid = as_pid(pid), .text = text};
        break;
    }
    return (struct marker){.kind = MARKER_NONE};
}

/* Every line of every log comes here, so one pass over its colons finds most markers. */
struct marker find_marker(struct span line)
{
    bool in_crash_dump = false;
    for (const char *colon = span_find(line, ":"); colon; colon = span_find(after(line, colon + 1), ":")) {
        struct span before = span_between(line.at, colon), text = after(line, colon + 1);
        struct marker marker;
        if (span_take_end(&before, "Sanitizer")) {
            marker = tool_marker(before, text);
        } else if (span_take_end(&before, ": runtime error")) {
            marker = undefined_marker(before, text);
        } else if (span_take_end(&before, "ubsan") && (!before.len || !is_letter(span_end(before)[-1]))) {
            marker = minimal_marker(text);
        } else {
            in_crash_dump |= span_ends(before, "Abort message");
            continue;
        }
        marker.in_crash_dump = in_crash_dump;
        if (marker.kind)
            return marker;
    }
    return in_crash_dump ? (struct marker){.kind = MARKER_CRASH_DUMP} : prefixed_marker(line);
}

static const char *word_before(struct span line, const char *word)
{
    const char *space = word > line.at ? span_find_last(span_between(line.at, word - 1), " ") : NULL;
    return space ? space + 1 : line.at;
}

/* Where the sentence starts that has a known phrase at this word, or NULL. */
static const char *explanation_at(struct span line, const char *word)
{
    static const char *const openings[] = {"READ of size",
                                           "WRITE of size",
                                           "Read of size",
                                           "Write of size",
                                           "Atomic ",
                                           "Previous ",
                                           "previously allocated ",
                                           "allocated by thread",
                                           "allocated here",
                                           "freed by thread",
                                           "Thread T",
                                           "Location is ",
                                           "Mutex ",
                                           "Cycle in lock order",
                                           "As if synchronized",
                                           "Cause: ",
                                           "The signal is caused",
                                           "Uninitialized value was",
                                           "note: "};
    struct span rest = after(line, word);
    if (span_starts(rest, "is located in stack"))
        return word_before(line, word_before(line, word));
    if (span_starts(rest, "is located "))
        return word_before(line, word);
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (*word == *openings[i] && span_starts(rest, openings[i]))
            return word;
    return NULL;
}

struct span find_explanation(struct span line)
{
    const char *variable = span_find(line, "<== Memory access");
    if (variable) { /* "[32, 48) 'title' (line 32) <== Memory access at offset 48 overflows this variable" */
        const char *range = span_find_last(span_between(line.at, variable), ") '");
        return range ? after(line, range + 2) : line;
    }
    for (struct span rest = line, word; (word = span_word(&rest)).len;) {
        const char *start = is_letter(*word.at) ? explanation_at(line, word.at) : NULL;
        if (start)
            return after(line, start);
    }
    return span_from(line, line.len);
}

bool is_shadow_row(struct span line)
{
    line = span_trim_start(line);
    span_take(&line, "=>");
    if (!span_take(&line, "0x"))
        return false;
    struct span address = span_until(&line, ':');
    return address.len <= 16 && line.len >= 48 && line.len <= 66 && !span_find(line, ":");
}

bool find_leak_headline(struct span line, struct leak_headline *leak)
{
    const char *middle = span_find(line, "leak of ");
    if (!middle)
        return false;
    struct span before = span_between(line.at, middle), rest = after(line, middle + strlen("leak of "));
    leak->kind = span_take_end(&before, "Indirect ") ? LEAK_INDIRECT
                 : span_take_end(&before, "Direct ") ? LEAK_DEFINITE
                                                     : NOT_A_LEAK;
    if (leak->kind == NOT_A_LEAK || !span_take_number(&rest, &leak->bytes) || !span_take(&rest, " byte(s) in ") ||
        !span_take_number(&rest, &leak->blocks) || !span_take(&rest, " object(s)"))
        return false;
    leak->text = span_between(span_end(before), rest.at);
    return true;
}

bool parse_leak_total(struct span text, int64_t *bytes, int64_t *blocks)
{
    return span_take_number(&text, bytes) && span_take(&text, " byte(s) leaked in ") &&
           span_take_number(&text, blocks) && span_starts(text, " allocation");
}

static struct span cut_at(struct span text, const char *phrase)
{
    const char *found = span_find(text, phrase);
    return found ? span_between(text.at, found) : text;
}

struct span brief_headline(struct span text)
{
    text = cut_at(cut_at(text, " at pc 0x"), " (pc 0x");
    span_take_end(&text, ":");
    return text;
}

void add_kind(struct text *kind, const struct marker *marker)
{
    /* The headlines that do not start with their summary's word. */
    static const char *const worded[][2] = {
        {"attempting double-free", "double-free"},
        {"attempting free on", "bad-free"},
        {"attempting to call malloc_usable_size", "bad-malloc_usable_size"},
        {"requested allocation size", "allocation-size-too-big"},
        {"allocator is out of memory", "out-of-memory"},
        {"out of memory", "out-of-memory"},
        {"calloc parameters overflow", "calloc-overflow"},
        {"invalid allocation alignment", "invalid-allocation-alignment"},
    };
    struct span text = marker->text;
    if (marker->kind == MARKER_UNDEFINED) {
        text_put(kind, "undefined-behavior");
        return;
    }
    if (marker->tool == TOOL_TSAN && marker->kind != MARKER_ERROR) {
        text = cut_at(cut_at(text, " ("), " /");
        for (struct span word; (word = span_word(&text)).len;) {
            text_separate(kind, "-");
            text_add(kind, word);
        }
        return;
    }
    for (size_t i = 0; i < COUNT_OF(worded); i++)
        if (span_starts(text, worded[i][0]))
            text = span_of(worded[i][1]);
    struct span word = span_word(&text);
    span_take_end(&word, ":");
    text_add(kind, word);
}
