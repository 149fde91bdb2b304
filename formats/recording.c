#include "formats/recording.h"

uint32_t profile_metric(struct builder *builder, struct span name, struct span unit, int64_t scale)
{
    struct metric wanted = {
        .name = builder_text(builder, name),
        .content = CONTENT_PROFILE,
        .unit = builder_text(builder, unit),
        .scale = scale,
    };
    uint32_t id = builder_metric(builder, wanted);
    const struct facts *facts = builder_facts(builder);
    const struct metric *found = &facts->metrics.at[id];
    if (id && found->unit != wanted.unit)
        builder_fail(builder, errorf(PK_ERROR_INPUT,
                                     "it measures %.*s in %.*s and an earlier input in %s, which cannot be added up; "
                                     "give one at a time, or record both alike",
                                     SPAN_SHOWN(name), SPAN_SHOWN(unit), facts_text(facts, found->unit).at));
    else if (id && found->scale != scale)
        builder_fail(builder, errorf(PK_ERROR_INPUT,
                                     "it measures %.*s in another unit than the input before it, so they cannot be "
                                     "added up; give one at a time",
                                     SPAN_SHOWN(name)));
    return id;
}

uint32_t recording_metric(struct builder *builder, struct span event)
{
    struct span modified = event, base = span_until(&modified, ':');
    struct span terms = base;
    base = span_until(&terms, '/');
    if (span_starts(base, "cpu_") || span_is(base, "cpu") || span_starts(base, "armv")) /* cpu_core/cycles/ */
        base = span_until(&terms, '/');
    bool is_time = span_among(base, "cpu-clock task-clock offcpu-time " OFF_CPU_EVENT);
    const char *unit = is_time                                 ? "seconds"
                       : span_among(base, "cycles cpu-cycles") ? "cycles"
                       : span_is(base, "instructions")         ? "instructions"
                                                               : "events";
    return profile_metric(builder, event, span_of(unit), is_time ? SECOND : 1);
}

void recording_name_unnamed(struct text *name, struct span object)
{
    bool has_brackets = span_starts(object, "[") && span_ends(object, "]");
    if (has_brackets || !object.len) {
        text_add(name, has_brackets ? object : span_of(UNKNOWN_FRAME));
        return;
    }
    text_char(name, '[');
    text_add(name, span_base_name(object));
    text_char(name, ']');
}

/* Seconds, or nothing. */
static bool parse_moment(struct span text, uint64_t *moment)
{
    enum { DECIMALS = 9 };
    int64_t nanoseconds;
    text = span_trim(text);
    if (!text.len)
        return true;
    if (!span_take_fixed(&text, DECIMALS, &nanoseconds))
        return false;
    *moment = (uint64_t)nanoseconds;
    return !text.len || span_is(text, "s");
}

pk_error *time_window_start(const pk_options *options, struct time_window *window)
{
    *window = (struct time_window){.to = UINT64_MAX};
    if (!options->during)
        return NULL;
    struct span to = span_of(options->during), from = span_until(&to, ',');
    if (!strchr(options->during, ',') || !parse_moment(from, &window->from) || !parse_moment(to, &window->to) ||
        window->from >= window->to)
        return errorf(
            PK_ERROR_USAGE,
            "--during takes FROM,TO in seconds after the first sample, such as 2,3.5 or 10, (from then to the "
            "end), not '%s'",
            options->during);
    return NULL;
}

uint64_t time_window_overlap(const struct time_window *window, uint64_t start, uint64_t end)
{
    start = start > window->first ? start - window->first : 0;
    end = end > window->first ? end - window->first : 0;
    start = start > window->from ? start : window->from;
    end = end < window->to ? end : window->to;
    return end > start ? end - start : 0;
}

pk_error *time_window_finish(const struct reading *reading, const struct time_window *window)
{
    const char *during = reading->options->during;
    if (during && !window->last)
        return errorf(PK_ERROR_INPUT,
                      "%s: its samples have no times, so --during cannot choose among them; leave it out",
                      reading->path);
    if (during && !window->kept_any)
        return errorf(PK_ERROR_INPUT, "%s: no sample lies within --during %s; the last is %.3f s after the first",
                      reading->path, during, (double)(window->last - window->first) / SECOND);
    return NULL;
}
