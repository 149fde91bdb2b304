/* The Callgrind format, as Valgrind's tools, Xdebug, pprof and the Python and Ruby profilers write it. This file goes
 * along the lines, and follows the `key=` lines that say whose costs come next. */
#include "formats/callgrind/costs.h"
#include "formats/callgrind/header.h"
#include "formats/callgrind/names.h"
#include "formats/callgrind/omitted.h"
#include "formats/callgrind/scan.h"
#include "formats/callgrind/totals.h"
#include "io/prefix.h"

#include <stdlib.h>

static bool only_waits(const struct callgrind *reader, text_id name)
{
    const char *names = reader->producer->waiting_functions;
    return names && span_among(facts_text(builder_facts(reader->builder), name), names);
}

static void start_function(struct callgrind *reader, struct span value)
{
    struct numbered_name *slot;
    text_id name = callgrind_name(reader, FUNCTIONS, value, &slot);
    if (reader->part.is_closed)
        callgrind_reopen_part(reader);
    if (reader->producer->root_without_lines)
        omitted_end_function(reader);
    if (reader->has_waiting_functions && only_waits(reader, name))
        reader->next = NEXT_WAIT;
    reader->callee_slot = NULL;
    if (reader->has_fl) /* bzr's lsprof has only fi= */
        reader->file = reader->function_file;
    reader->function = callgrind_function(reader, name, reader->file, reader->object, slot);
    reader->entered = false;
}

static bool take_calls(struct span value, int64_t *calls)
{
    if (is_digit(value.at[0]) && value.at[1] == ' ') { /* fast path: one digit, as most counts have */
        *calls = value.at[0] - '0';
        return true;
    }
    value = span_trim_start(value);
    return callgrind_number(&value, calls) && *calls >= 0;
}

/* The callee is worked out here, since cfi= can follow cfn=. A count of 0 is still a call. */
static bool start_call(struct callgrind *reader, struct span value)
{
    if (!reader->callee_name || !take_calls(value, &reader->calls)) {
        reader->next = NEXT_LOST_CALL;
        return false;
    }
    reader->callee =
        callgrind_function(reader, reader->callee_name, reader->has_cfi ? reader->callee_file : reader->file,
                           reader->has_cob ? reader->callee_object : reader->object, reader->callee_slot);
    reader->has_cfi = reader->has_cob = false;
    reader->has_calls = true;
    reader->has_counts |= reader->calls > 0;
    reader->next = NEXT_CALL;
    return true;
}

static void warn_of_key(struct callgrind *reader, struct span key)
{
    if (!reader->warned_of_key)
        builder_warn(reader->builder, reader->input,
                     "%s:%" PRIu64 ": '%.*s=' is not known to profkit, and is passed over; "
                     "record without the option that adds it",
                     reader->reading->path, reader->lines.number, SPAN_SHOWN(key));
    reader->warned_of_key = true;
}

static bool assignment(struct callgrind *reader, struct span key, struct span value)
{
    struct numbered_name *slot;
    if (span_is(key, "jcnd") || span_is(key, "jump"))
        return true; /* no cost; the line after it has only a position */
    if (span_is(key, "calls") || span_is(key, "rcalls"))
        return start_call(reader, value);
    if (span_is(key, "cfn")) {
        reader->callee_name = callgrind_name(reader, FUNCTIONS, value, &reader->callee_slot);
    } else if (span_is(key, "fn")) {
        start_function(reader, value);
    } else if (span_is(key, "fi") || span_is(key, "fe")) {
        reader->file = callgrind_name(reader, FILES, value, &slot);
    } else if (span_is(key, "fl")) {
        reader->file = reader->function_file = callgrind_name(reader, FILES, value, &slot);
        reader->has_fl = true;
    } else if (span_is(key, "cfi") || span_is(key, "cfl")) {
        reader->callee_file = callgrind_name(reader, FILES, value, &slot);
        reader->has_cfi = true;
    } else if (span_is(key, "ob")) {
        reader->object = callgrind_name(reader, OBJECTS, value, &slot);
    } else if (span_is(key, "cob")) {
        reader->callee_object = callgrind_name(reader, OBJECTS, value, &slot);
        reader->has_cob = true;
    } else if (span_is(key, "jfi")) {
        callgrind_name(reader, FILES, value, &slot); /* any key can carry a definition */
    } else if (span_is(key, "jfn") || span_is(key, "frfn")) {
        callgrind_name(reader, FUNCTIONS, value, &slot);
        reader->callee_slot = NULL;
    } else if (!span_among(key, "rec bb ln")) {
        if (reader->part.is_closed)
            return false;
        warn_of_key(reader, key);
    }
    return true;
}

static bool word_line(struct callgrind *reader, struct span line)
{
    struct span key = {line.at, 0};
    while (is_letter(line.at[key.len]))
        key.len++;
    char separator = line.at[key.len];
    if (separator == ':')
        return callgrind_header(reader, key, span_from(line, key.len + 1));
    if (separator == '=' && key.len)
        return reader->part.is_open && assignment(reader, key, span_from(line, key.len + 1));
    return false;
}

/* Prose may come before and after a profile. Only between two records is it damage. */
static void track_junk(struct callgrind *reader, bool understood)
{
    if (understood)
        builder_warn(reader->builder, reader->input,
                     "%s:%" PRIu64 ": the line is not in Callgrind's format, and is "
                     "passed over; was other output written into the file?",
                     reader->reading->path, reader->junk_line);
    if (understood || (!reader->junk_line && reader->part.is_open && !reader->part.is_closed))
        reader->junk_line = understood ? 0 : reader->lines.number;
}

static const char *read_line(struct callgrind *reader, const char *at, const char *block_end)
{
    const char *end = NULL;
    at = skip_blanks(at);
    bool is_cost = starts_cost_line(*at);
    if (is_cost && reader->next != NEXT_LOST_CALL && !(reader->part.is_closed && reader->producer->closing_line))
        end = callgrind_cost_line(reader, at);
    bool understood = end != NULL;
    if (!end) {
        end = line_end(at, block_end);
        if (end == at || *at == '#' || *at == '=') /* the last is Xdebug's banner between runs */
            return end;
        reader->next = is_cost ? NEXT_SELF : reader->next;
        understood = !is_cost && word_line(reader, span_between(at, end));
    }
    if (!understood || reader->junk_line)
        track_junk(reader, understood);
    return end;
}

/* A cut number still parses. So in a file that must end with its totals, a last line without a line end is left out,
 * unless it is those totals. Hand-written files often just lack the line end. */
static bool is_fragment(const struct callgrind *reader, struct span line)
{
    return reader->lines.unterminated && apparent_producer(reader)->closing_line && !reader->producer->is_imitated &&
           !span_starts(line, "totals:") && !span_starts(line, "summary:");
}

static pk_error *read_lines(struct callgrind *reader)
{
    for (struct span block;;) {
        TRY(lines_block(&reader->lines, &block));
        if (!block.len || is_fragment(reader, block))
            break;
        for (const char *at = block.at, *end = span_end(block); at < end;) {
            reader->lines.number++;
            at = read_line(reader, at, end) + 1;
            if (!is_letter(*at))
                at = callgrind_known_lines(reader, at, end);
            TRY(reading_check(reader->reading, reader->lines.number));
        }
    }
    if (!reader->column_count)
        return errorf(PK_ERROR_INPUT,
                      "%s: no 'events:' line names its costs, so it is cut short or not in Callgrind's "
                      "format; copy or record it again",
                      reader->reading->path);
    callgrind_end(reader);
    return reading_check(reader->reading, reader->lines.number);
}

/* Finds the one line that the format requires, followed by a function unless a header vouches for it. */
static enum bid bid_by_lines(struct span text, bool *prefixed)
{
    bool has_header = false, has_events = false;
    while (text.len) {
        struct span raw = span_until(&text, '\n'), line = span_trim(prefix_strip(raw));
        if (span_starts(line, "events:") && !has_events) {
            has_events = true;
            *prefixed = prefix_strip(raw).len < raw.len;
        }
        has_header |= span_is(line, "# callgrind format") || span_starts(line, "creator: callgrind") ||
                      (has_events && (span_starts(line, "totals:") || span_starts(line, "summary:")));
        if (has_events && (has_header || span_starts(line, "fn=")))
            return BID_LIKELY;
    }
    return has_header ? BID_LIKELY : BID_NONE;
}

static enum bid callgrind_bid(const struct peek *peek)
{
    bool prefixed;
    bool possible = span_find(peek->text, "events:") || span_starts(peek->text, "# callgrind");
    return possible ? bid_by_lines(peek->text, &prefixed) : BID_NONE;
}

/* No-break spaces between its fields show that the text was copied from a page. In a name they are the name's. */
static bool is_pasted(struct span head)
{
    const char *space = span_find(head, "\xC2\xA0");
    return space && space > head.at && (is_digit(space[-1]) || space[-1] == ':' || space[-1] == '#');
}

static pk_error *callgrind_read(struct reading *reading)
{
    struct builder *builder = reading->builder;
    struct callgrind reader = {.reading = reading,
                               .builder = builder,
                               .lines = {.source = reading->source, .pasted = is_pasted(reading->peek->text)},
                               .input = reading_input(reading, FORMAT_CALLGRIND, 1),
                               .producer = &unknown_producer,
                               .unknown = builder_string(builder, "???"),
                               .part = {.summary = UNKNOWN},
                               .positions = 1,
                               .addresses = {.reading = reading},
                               .first_item = (uint32_t)builder_facts(builder)->items.len,
                               .known_layout = UINT64_MAX,
                               .keeps_lines = reading->details & DETAIL_LINES};
    bid_by_lines(reading->peek->text, &reader.lines.strip_prefixes);
    reader.known_lines = malloc(KNOWN_LINES * sizeof *reader.known_lines);
    pk_error *error = reader.known_lines ? read_lines(&reader) : error_no_memory();
    free(reader.known_lines);
    callgrind_forget_names(&reader);
    lines_free(&reader.lines);
    vec_free(&reader.terms);
    text_free(&reader.event_lines);
    text_free(&reader.totals);
    vec_free(&reader.unexplained);
    text_free(&reader.scratch);
    return error;
}

const struct reader callgrind_reader = {
    .formats = FORMAT_BIT(FORMAT_CALLGRIND), .bid = callgrind_bid, .read = callgrind_read};
