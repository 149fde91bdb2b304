#include "formats/ninja/last_build.h"

#include "base/amount.h"
#include "base/error.h"

/* The unit of an mtime shows in its size. Ninja 1.8 wrote seconds, and on Windows it counts from the end of 2000. */
static const int64_t least_nanoseconds = 100000000000000000, least_windows_ticks = 10000000000000,
                     least_unix_seconds = 1000000000, windows_epoch_ms = 978296800000;

int64_t ninja_mtime_ms(const struct ninja_log *log, const struct log_line *line)
{
    if (!line->mtime)
        return 0;
    if (log->latest_mtime >= least_nanoseconds)
        return line->mtime / MILLISECOND;
    if (log->latest_mtime >= least_windows_ticks)
        return line->mtime / 10000 + windows_epoch_ms;
    return line->mtime * 1000 + (log->latest_mtime < least_unix_seconds ? windows_epoch_ms : 0);
}

/* CMake's and Meson's step that writes build.ninja has other outputs too, and GN's has only a stamp. */
static void mark_regeneration(struct ninja_log *log)
{
    text_id manifest = strings_find(&log->outputs, span_of("build.ninja")),
            stamp = strings_find(&log->outputs, span_of("build.ninja.stamp"));
    struct log_line *lines = log->lines.at;
    for (size_t first = 0, end; first < log->lines.len; first = end) {
        bool regenerates = false;
        for (end = first; end < log->lines.len && same_step(&lines[first], &lines[end]); end++)
            regenerates |= lines[end].output == manifest || lines[end].output == stamp;
        for (size_t i = first; i < end; i++)
            lines[i].regenerates = regenerates;
    }
}

/* Steps are logged as they end, and each once in a run. Ninja starts its clock again once it has regenerated. */
static size_t find_tail(const struct log_line *lines, size_t count, bool *seen)
{
    size_t tail = count;
    for (; tail; tail--) {
        const struct log_line *line = &lines[tail - 1];
        if (line->regenerates || seen[line->output] || (tail < count && line->end > lines[tail].end))
            break;
        seen[line->output] = true;
    }
    return tail;
}

/* The earliest moment, less the error of an mtime, at which the last run can have begun. */
static int64_t find_origin(const struct ninja_log *log)
{
    int64_t origin = -INT64_MAX / 2;
    for (size_t i = 0; i < log->lines.len; i++) {
        const struct log_line *line = &log->lines.at[i];
        if (line->mtime && !line->regenerates)
            origin = amount_max(origin, ninja_mtime_ms(log, line) - line->end);
    }
    return origin - (log->latest_mtime < least_windows_ticks ? 1100 : 100);
}

/* Whether a line's mtime places it in the last run. A step of that run can also leave an old mtime, or none. */
static bool is_fresh(const struct ninja_log *log, const struct log_line *line, int64_t origin)
{
    return line->mtime && !line->regenerates && ninja_mtime_ms(log, line) - line->start >= origin;
}

/* An earlier run that was shorter than the last one's first step continues the tail backwards. */
static size_t skip_earlier_run(const struct ninja_log *log, size_t tail, size_t count, int64_t origin)
{
    const struct log_line *lines = log->lines.at;
    int64_t first_start = INT64_MAX;
    for (size_t i = tail; i < count; i++)
        if (is_fresh(log, &lines[i], origin))
            first_start = amount_min(first_start, lines[i].start);
    while (tail < count && lines[tail].mtime && !is_fresh(log, &lines[tail], origin) && first_start < lines[tail].end)
        tail++;
    return tail;
}

bool ninja_find_last_build(struct ninja_log *log, bool *recompacted)
{
    AUTO(arena_free) struct arena arena = {0};
    bool *seen = arena_array(&arena, log->outputs.texts.len + 1, bool);
    if (!seen)
        return false;
    mark_regeneration(log);
    struct log_line *lines = log->lines.at;
    size_t count = log->lines.len;
    while (count && lines[count - 1].regenerates) /* a run that did nothing else is no build */
        count--;
    size_t tail = find_tail(lines, count, seen);
    int64_t origin = find_origin(log);
    bool outputs_repeat = log->outputs.texts.len <= log->lines.len;
    *recompacted = false;
    for (size_t i = 0; i < tail && !outputs_repeat; i++)
        *recompacted |= is_fresh(log, &lines[i], origin);
    tail = skip_earlier_run(log, tail, count, origin);
    for (size_t i = 0; i < count; i++)
        lines[i].taken = *recompacted ? is_fresh(log, &lines[i], origin) : i >= tail;
    return true;
}
