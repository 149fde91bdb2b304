#include "formats/callgrind/callgrind.h"

bool callgrind_number(struct span *s, int64_t *value)
{
    struct span rest = *s;
    bool negative = span_take(&rest, "-");
    if (span_take(&rest, "0x")) {
        uint64_t number = 0;
        size_t digits = 0;
        for (const char *at; digits < rest.len && (at = memchr("0123456789abcdef", to_lower(rest.at[digits]), 16));
             digits++)
            number = number << 4 | (uint64_t)(is_digit(*at) ? *at - '0' : *at - 'a' + 10);
        if (!digits || digits > 16 || number > INT64_MAX)
            return false;
        *value = (int64_t)number;
        rest = span_from(rest, digits);
    } else if (!span_take_number(&rest, value)) {
        return false;
    }
    *value = negative ? -*value : *value;
    *s = rest;
    return true;
}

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

static size_t add_event(struct callgrind *reader, struct span name)
{
    struct builder *builder = reader->builder;
    struct metric metric = {builder_text(builder, name), CONTENT_PROFILE, builder_text(builder, known_unit(name)), 1};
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
        struct term term = {(uint32_t)reader->event_count, .factor = 1};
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

static bool is_cachegrind(const struct callgrind *reader)
{
    return reader->producer == PRODUCER_OTHER && reader->starts_as_cachegrind && !reader->has_calls && !reader->has_ids;
}

bool callgrind_states_totals(const struct callgrind *reader)
{
    return reader->producer != PRODUCER_OTHER || is_cachegrind(reader);
}

static void warn_of_cut(struct callgrind *reader, const char *sign)
{
    struct text *missing = &reader->scratch;
    missing->len = 0;
    if (reader->summary > reader->sums[0] && reader->sums[0] >= 0)
        text_printf(missing, ", and %.1f%% of the cost in its summary is missing",
                    100 * (double)(reader->summary - reader->sums[0]) / (double)reader->summary);
    builder_warn(reader->builder, reader->input, "%s:%" PRIu64 ": incomplete: %s%s; copy or record the file again",
                 reader->reading->path, reader->lines.number, sign, text_string(missing));
}

static void end_part(struct callgrind *reader)
{
    bool needs_totals = reader->producer != PRODUCER_OTHER && reader->producer != PRODUCER_XDEBUG_3;
    if (!reader->in_part)
        return;
    if (reader->next == NEXT_CALL)
        warn_of_cut(reader, "it ends in the middle of a call");
    else if (!reader->part_closed && callgrind_states_totals(reader))
        warn_of_cut(reader, needs_totals ? "it ends without a 'totals:' line" : "it ends without a 'summary:' line");
    for (size_t i = 0; i < reader->event_count; i++)
        builder_whole(reader->builder, reader->input, reader->metrics[i], reader->sums[i]);
    reader->in_part = reader->part_closed = reader->entered = false;
    reader->summary = UNKNOWN;
    reader->next = NEXT_SELF;
    reader->line = 0;
}

static void start_events(struct callgrind *reader, struct span names)
{
    reader->event_count = reader->terms.len = 0;
    for (struct span name; (name = span_word(&names)).len && !builder_failed(reader->builder);)
        add_event(reader, name);
    reader->column_count = reader->event_count;
    reader->in_part = true;
    for (struct span rest = text_span(&reader->event_lines); rest.len;)
        derive_event(reader, span_until(&rest, '\n'));
    if (!reader->has_creator && reader->event_count == 1 && find_event(reader, span_of("Hits")) == 0)
        builder_describe(reader->builder, reader->input,
                         (struct input){.flags = INPUT_UNCOUNTED}); /* gperftools counts samples */
}

static void take_event(struct callgrind *reader, struct span value)
{
    enum { MOST_BYTES = 64 << 10 };
    if (span_find(value, "=") && reader->event_lines.len + value.len < MOST_BYTES) {
        text_add(&reader->event_lines, value);
        text_char(&reader->event_lines, '\n');
        builder_allocated(reader->builder, !reader->event_lines.failed);
        if (reader->in_part)
            derive_event(reader, value);
    }
}

static void take_positions(struct callgrind *reader, struct span names)
{
    reader->positions = 0;
    reader->line_column = -1;
    for (struct span name; (name = span_word(&names)).len; reader->positions++)
        if (span_is(name, "line"))
            reader->line_column = (int)reader->positions;
}

/* `totals:` is a checksum. So is Cachegrind's `summary:`; anyone else's is only a hint. */
static void check_totals(struct callgrind *reader, struct span figures)
{
    const struct facts *facts = builder_facts(reader->builder);
    int64_t stated;
    for (size_t i = 0; i < reader->column_count && callgrind_number(&figures, &stated); i++) {
        figures = span_trim_start(figures);
        bool cut_number = reader->lines.unterminated && !figures.len;
        reader->part_closed |= stated == reader->sums[i] || !cut_number;
        if (stated == reader->sums[i] || (cut_number && !i))
            continue;
        builder_contradiction(reader->builder, reader->input,
                              "%s:%" PRIu64 ": the costs add up to %" PRId64 " %s, but this line "
                              "says %" PRId64 ", so lines are lost or damaged; copy the file again",
                              reader->reading->path, reader->lines.number, reader->sums[i],
                              facts_text(facts, facts->metrics.at[reader->metrics[i]].name).at, stated);
        return;
    }
}

static void take_creator(struct callgrind *reader, struct span name)
{
    reader->has_creator = true;
    reader->producer = span_starts(name, "callgrind")  ? PRODUCER_CALLGRIND
                       : span_starts(name, "xtree")    ? PRODUCER_XTREE
                       : span_starts(name, "xdebug 3") ? PRODUCER_XDEBUG_3
                       : span_starts(name, "profkit")  ? PRODUCER_PROFKIT
                                                       : PRODUCER_OTHER;
    builder_describe(reader->builder, reader->input,
                     (struct input){.producer = builder_text(reader->builder, name),
                                    .flags = reader->producer == PRODUCER_CALLGRIND ? INPUT_CONTEXTS : 0U});
}

static void take_description(struct callgrind *reader, struct span key, struct span value)
{
    struct input more = {0};
    reader->starts_as_cachegrind |= !reader->has_headers;
    if (span_is(key, "cmd") && !builder_facts(reader->builder)->inputs.at[reader->input].subject)
        more.subject = builder_text(reader->builder, (struct span){value.at, value.len < 1000 ? value.len : 1000});
    /* profkit's own exports say what the format cannot. */
    more.flags |= span_starts(value, "Calls: not counted") ? INPUT_UNCOUNTED : 0U;
    more.flags |= span_starts(value, "Call costs: estimated") ? INPUT_ESTIMATED : 0U;
    builder_describe(reader->builder, reader->input, more);
}

static void take_summary(struct callgrind *reader, struct span value)
{
    if (is_cachegrind(reader) && reader->in_part && reader->function)
        check_totals(reader, value);
    else if (!callgrind_number(&value, &reader->summary))
        reader->summary = UNKNOWN;
    else
        reader->part_closed |= reader->producer == PRODUCER_XDEBUG_3;
}

bool callgrind_header(struct callgrind *reader, struct span key, struct span value)
{
    value = span_trim(value);
    /* These start a part, except that a hand-written header may have them after `events:`. */
    if (span_among(key, "version pid part thread positions events") &&
        (reader->part_has_body || reader->part_closed || span_is(key, "events"))) {
        end_part(reader);
        reader->part_has_body = false;
    }
    if (span_is(key, "events"))
        start_events(reader, value);
    else if (span_is(key, "event"))
        take_event(reader, value);
    else if (span_is(key, "positions"))
        take_positions(reader, value);
    else if (span_is(key, "creator"))
        take_creator(reader, value);
    else if (span_among(key, "cmd desc"))
        take_description(reader, key, value);
    else if (span_is(key, "summary"))
        take_summary(reader, value);
    else if (span_is(key, "totals") && reader->in_part)
        check_totals(reader, value);
    else if (!span_among(key, "version pid part thread totals"))
        return false;
    reader->has_headers = true;
    return true;
}

void callgrind_end(struct callgrind *reader)
{
    struct builder *builder = reader->builder;
    if (!reader->in_part)
        warn_of_cut(reader, "it ends in the header of a part");
    end_part(reader);
    if (reader->producer != PRODUCER_CALLGRIND && !reader->has_counts)
        builder_describe(builder, reader->input, (struct input){.flags = INPUT_UNCOUNTED});
    if (!is_cachegrind(reader))
        return;
    builder_describe(builder, reader->input, (struct input){.producer = builder_string(builder, "cachegrind")});
    for (uint32_t id = reader->first_item; id < builder_facts(builder)->items.len; id++)
        builder_mark_item(builder, id, ITEM_BY_NAME, 0);
}
