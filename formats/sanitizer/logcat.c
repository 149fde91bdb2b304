#include "formats/sanitizer/logcat.h"

static bool is_priority(struct span word)
{
    return word.len == 1 && memchr("VDIWEFA", *word.at, strlen("VDIWEFA"));
}

/* "[2024-]03-14 09:26:53.101 " */
static bool take_logcat_time(struct span *line)
{
    struct span rest = *line, date = span_word(&rest), time = span_word(&rest);
    if (date.len < strlen("03-14") || span_end(date)[-3] != '-' || time.len < strlen("09:26:53") || time.at[2] != ':')
        return false;
    *line = rest;
    return true;
}

/* "  3618  3618 I tag: ", or as Android Studio has it, "3618-3618 tag package I ". */
static bool take_threadtime(struct span *line, int64_t *pid)
{
    struct span ids = span_word(line);
    if (!span_take_number(&ids, pid))
        return false;
    if (span_starts(ids, "-")) {
        for (int words = 0; words < 4; words++)
            if (is_priority(span_word(line)))
                return true;
        return false;
    }
    span_word(line);
    const char *colon = !ids.len && is_priority(span_word(line)) ? span_find(*line, ":") : NULL;
    if (colon)
        *line = span_between(colon + 1, span_end(*line));
    return colon != NULL;
}

/* "I/tag( 3618): " */
static bool take_brief(struct span *line, int64_t *pid)
{
    struct span rest = span_trim_start(*line);
    const char *end = rest.len > 2 && rest.at[1] == '/' ? span_find(rest, "):") : NULL;
    if (!end || !is_priority((struct span){.at = rest.at, .len = 1}))
        return false;
    *line = span_between(end + 2, span_end(rest));
    rest = span_between(rest.at, end);
    return span_take_last_number(&rest, pid);
}

uint32_t take_logcat_prefix(struct span *line)
{
    struct span start = span_trim_start(*line); /* a time with a year has been taken off already */
    if (start.len < 3 || (start.at[1] != '/' && !(is_digit(start.at[0]) && is_digit(start.at[1]))))
        return 0;
    take_logcat_time(&start);
    struct span rest = start;
    int64_t pid;
    if (!take_threadtime(&rest, &pid)) {
        rest = start;
        if (!take_brief(&rest, &pid))
            return 0;
    }
    *line = rest;
    return pid <= UINT32_MAX ? (uint32_t)pid : 0;
}
