#include "formats/callgrind/events.h"

static struct span known_unit(struct span event)
{
    static const char *const units[][2] = {
        {"Ir", "instructions"},
        {"Dr", "data reads"},
        {"Dw", "data writes"},
        {"I1mr", "first-level instruction misses"},
        {"D1mr", "first-level read misses"},
        {"D1mw", "first-level write misses"},
        {"ILmr", "last-level instruction misses"},
        {"DLmr", "last-level read misses"},
        {"DLmw", "last-level write misses"},
        {"Bc", "conditional branches"},
        {"Bcm", "mispredicted conditional branches"},
        {"Bi", "indirect branches"},
        {"Bim", "mispredicted indirect branches"},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(event, units[i][0]))
            return span_of(units[i][1]);
    return event;
}

/* Renames a metric by its line "NAME : long name (unit)", if it has one. */
static void take_long_name(struct callgrind *reader, struct span name, struct metric *metric)
{
    for (struct span rest = text_span(&reader->event_lines); rest.len;) {
        struct span line = span_until(&rest, '\n');
        if (!span_equal(span_trim(span_until(&line, ':')), name) || !span_take_end(&line, ")"))
            continue;
        const char *bracket = span_find_last(line, " (");
        if (!bracket)
            continue;
        struct span long_name = span_trim(span_between(line.at, bracket)),
                    unit = span_between(bracket + 2, span_end(line));
        metric->scale = span_is(unit, "nanoseconds") ? SECOND : 1;
        metric->name = builder_text(reader->builder, long_name);
        metric->unit = builder_text(reader->builder, metric->scale == SECOND  ? span_of("seconds")
                                                     : span_is(unit, "count") ? known_unit(long_name)
                                                                              : unit);
    }
}

static size_t add_event(struct callgrind *reader, struct span name)
{
    struct builder *builder = reader->builder;
    const char *unit = reader->event_count ? NULL : reader->producer->unit;
    struct metric metric = {.name = builder_text(builder, name),
                            .content = CONTENT_PROFILE,
                            .unit = builder_text(builder, unit ? span_of(unit) : known_unit(name)),
                            .scale = 1};
    if (reader->producer->long_names_have_units)
        take_long_name(reader, name, &metric);
    uint32_t id = builder_metric(builder, metric);
    if (!builder_fits(builder, reader->event_count < LIMIT_EVENTS))
        return 0;
    reader->metrics[reader->event_count] = id;
    reader->sums[reader->event_count] = 0;
    return reader->event_count++;
}

static size_t find_event(const struct callgrind *reader, struct span name)
{
    const struct facts *facts = builder_facts(reader->builder);
    size_t at = 0;
    while (at < reader->event_count &&
           !span_equal(facts_text(facts, facts->metrics.at[reader->metrics[at]].name), name))
        at++;
    return at;
}

/* "NAME = A + 2 * B : long name". One that names an event which this part lacks is passed over. */
static void derive_event(struct callgrind *reader, struct span line)
{
    struct span formula = span_until(&line, ':'), name = span_trim(span_until(&formula, '='));
    size_t first = reader->terms.len;
    if (!formula.len || !name.len || find_event(reader, name) < reader->event_count)
        return;
    while (formula.len) {
        struct span source = span_trim(span_until(&formula, '+'));
        struct term term = {.derived = (uint32_t)reader->event_count, .factor = 1};
        span_take_number(&source, &term.factor);
        source = span_trim(source);
        span_take(&source, "*");
        term.source = (uint32_t)find_event(reader, span_trim(source));
        if (term.source == reader->event_count || reader->terms.len - first == LIMIT_EVENTS ||
            !builder_allocated(reader->builder, vec_push(&reader->terms, term))) {
            reader->terms.len = first;
            return;
        }
    }
    add_event(reader, name);
    if (builder_failed(reader->builder))
        reader->terms.len = first;
}

void callgrind_start_events(struct callgrind *reader, struct span names)
{
    const char *ratio = reader->producer->ratio_event;
    reader->event_count = reader->column_count = reader->terms.len = 0;
    for (struct span name; (name = span_word(&names)).len && !builder_failed(reader->builder); reader->column_count++)
        if (!ratio || !span_is(name, ratio) || names.len)
            add_event(reader, name);
    reader->column_count = reader->column_count < LIMIT_EVENTS ? reader->column_count : LIMIT_EVENTS;
    reader->kept_columns = reader->event_count;
    reader->part.is_open = true;
    for (struct span rest = text_span(&reader->event_lines); rest.len;)
        derive_event(reader, span_until(&rest, '\n'));
}

void callgrind_define_event(struct callgrind *reader, struct span definition)
{
    enum { MOST_BYTES = 64 << 10 };
    if ((span_find(definition, "=") || reader->producer->long_names_have_units) &&
        reader->event_lines.len + definition.len < MOST_BYTES) {
        text_add(&reader->event_lines, definition);
        text_char(&reader->event_lines, '\n');
        builder_allocated(reader->builder, !reader->event_lines.failed);
        if (reader->part.is_open)
            derive_event(reader, definition);
    }
}
