#include "formats/callgrind/callgrind.h"

#include "io/prefix.h"

#include <stdlib.h>

static const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static const char *line_end(const char *at, const char *block_end)
{
    return memchr(at, '\n', (size_t)(block_end - at));
}

static bool starts_cost_line(char c)
{
    return is_digit(c) || c == '+' || c == '-' || c == '*';
}

static bool ends_field(char c)
{
    return c == '\n' || is_blank(c);
}

/* Takes a number and the blanks after it; NULL if there is none. */
static inline const char *take_cost(struct callgrind *reader, const char *at, int64_t *cost)
{
    /* Fast path: a few decimal digits, which is nearly all that a profile holds. */
    const char *end = at;
    uint64_t value = 0;
    while (is_digit(*end))
        value = value * 10 + (uint64_t)(*end++ - '0');
    *cost = (int64_t)value;
    if (end > at && end - at <= 18 && ends_field(*end))
        return skip_blanks(end);
    while (!ends_field(*end))
        end++;
    struct span field = span_between(at, end);
    if (span_is(field, ".")) /* Cachegrind's zero */
        return skip_blanks(end);
    if (callgrind_number(&field, cost))
        return field.len ? NULL : skip_blanks(end);
    builder_fits(reader->builder, field.len < 19 || !is_digit(field.at[0]) || !is_digit(field.at[18]));
    return NULL;
}

/* Takes the position columns, each absolute, +n, -n or *. Addresses are only checked. */
static inline const char *take_position(struct callgrind *reader, const char *at, struct move *move)
{
    *move = (struct move){0, true};
    for (unsigned column = 0; at && column < reader->positions; column++) {
        char sign = *at;
        int64_t value;
        if (sign == '*') {
            at = ends_field(at[1]) ? skip_blanks(at + 1) : NULL;
        } else if (at[0] == '0' && at[1] == 'x' && (int)column != reader->line_column) {
            for (at += 2; is_digit(*at) || (unsigned char)((*at | 0x20) - 'a') < 6;)
                at++;
            at = ends_field(*at) ? skip_blanks(at) : NULL;
        } else if ((at = take_cost(reader, at + (sign == '+' || sign == '-'), &value)) &&
                   (int)column == reader->line_column) {
            *move = (struct move){sign == '-' ? -value : value, sign == '+' || sign == '-'};
        }
    }
    return at;
}

static size_t add_derived(struct callgrind *reader, int64_t *costs, size_t count)
{
    memset(costs + count, 0, (reader->event_count - count) * sizeof *costs);
    for (const struct term *term = reader->terms.at; term != reader->terms.at + reader->terms.len; term++) {
        int64_t part;
        builder_fits(reader->builder, !__builtin_mul_overflow(costs[term->source], term->factor, &part) &&
                                          amount_add(&costs[term->derived], part));
    }
    return reader->event_count;
}

static void charge_line(struct callgrind *reader, const int64_t *costs, size_t count)
{
    struct builder *builder = reader->builder;
    struct source_line place = {reader->function, reader->file,
                                (uint32_t)amount_min(amount_max(reader->line, 0), UINT32_MAX)};
    if (memcmp(&place, &reader->last_line, sizeof place) != 0) {
        reader->last_line = place;
        reader->last_line_id = builder_line(builder, place);
    }
    for (size_t i = 0; i < count; i++)
        builder_add(builder, &builder->facts.line_costs, reader->metrics[i], reader->last_line_id, costs[i]);
}

/* An fn= with no cost line after it only defines an id, so a function counts from its first cost line. */
static void enter_function(struct callgrind *reader, int64_t line)
{
    struct builder *builder = reader->builder;
    if (!reader->function)
        reader->function = callgrind_function(reader, (struct item){ITEM_FUNCTION, .name = reader->unknown}, NULL);
    struct item *item = &builder->facts.items.at[reader->function], *base = &builder->facts.items.at[item->base];
    item->flags |= ITEM_DEFINED;
    if (!item->line && reader->file == item->file && line > 0 && line <= UINT32_MAX)
        item->line = (uint32_t)line;
    if (item->base && !base->line)
        base->line = item->line;
    reader->entered = reader->part_has_body = true;
}

/* Returns the line's end, or NULL if it is no cost line. */
static inline const char *cost_line(struct callgrind *reader, const char *at)
{
    struct builder *builder = reader->builder;
    int64_t *costs = reader->costs;
    struct move move;
    size_t count = 0;
    for (at = take_position(reader, at, &move); at && *at != '\n' && count < reader->column_count;)
        at = take_cost(reader, at, &costs[count++]);
    if (!at || *at != '\n' || !reader->in_part)
        return NULL;
    int64_t line = amount_capped_sum(move.relative ? reader->line : 0, move.step);
    if (!reader->entered)
        enter_function(reader, line);
    if (reader->terms.len)
        count = add_derived(reader, costs, count);
    if (reader->next == NEXT_CALL) {
        /* The specification lets a call's line move the base position, but Valgrind does not. */
        reader->line = reader->producer == PRODUCER_CALLGRIND ? reader->line : line;
        uint32_t arc = builder_arc(builder, reader->function, reader->callee, reader->calls);
        for (size_t i = 0; i < count; i++)
            builder_add(builder, &builder->facts.arc_costs, reader->metrics[i], arc, costs[i]);
        reader->next = NEXT_SELF;
        return at;
    }
    reader->line = line;
    for (size_t i = 0; i < count; i++) {
        if (!amount_add(&reader->sums[i], costs[i]))
            builder_fits(builder, false);
        builder_add(builder, &builder->facts.self, reader->metrics[i], reader->function, costs[i]);
    }
    if (count && reader->keeps_lines)
        charge_line(reader, costs, count);
    return at;
}

static void start_function(struct callgrind *reader, struct span value)
{
    struct numbered_name *slot;
    text_id name = callgrind_name(reader, FUNCTIONS, value, &slot);
    reader->callee_slot = NULL;
    if (reader->has_fl) /* bzr's lsprof has only fi= */
        reader->file = reader->function_file;
    reader->function =
        callgrind_function(reader, (struct item){ITEM_FUNCTION, name, reader->file, .object = reader->object}, slot);
    reader->entered = false;
}

/* The callee is worked out here, since cfi= can follow cfn=. A count of 0 is still a call. */
static bool start_call(struct callgrind *reader, struct span value)
{
    value = span_trim_start(value);
    if (!reader->callee_name || !callgrind_number(&value, &reader->calls) || reader->calls < 0) {
        reader->next = NEXT_LOST_CALL;
        return false;
    }
    struct item callee = {ITEM_FUNCTION, reader->callee_name, reader->has_cfi ? reader->callee_file : reader->file,
                          .object = reader->has_cob ? reader->callee_object : reader->object};
    reader->callee = callgrind_function(reader, callee, reader->callee_slot);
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
        if (reader->part_closed)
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
        return reader->in_part && assignment(reader, key, span_from(line, key.len + 1));
    return false;
}

/* Prose may come before and after a profile. Only between two records is it damage. */
static void note_line(struct callgrind *reader, bool understood)
{
    if (understood)
        builder_warn(reader->builder, reader->input,
                     "%s:%" PRIu64 ": the line is not in Callgrind's format, and is "
                     "passed over; was other output written into the file?",
                     reader->reading->path, reader->junk_line);
    if (understood || (!reader->junk_line && reader->in_part && !reader->part_closed))
        reader->junk_line = understood ? 0 : reader->lines.number;
}

static const char *read_line(struct callgrind *reader, const char *at, const char *block_end)
{
    const char *end = NULL;
    at = skip_blanks(at);
    bool is_cost = starts_cost_line(*at);
    if (is_cost && reader->next != NEXT_LOST_CALL && !(reader->part_closed && reader->producer != PRODUCER_OTHER))
        end = cost_line(reader, at);
    bool understood = end != NULL;
    if (!end) {
        end = line_end(at, block_end);
        if (end == at || *at == '#' || *at == '=') /* the last is Xdebug's banner between runs */
            return end;
        reader->next = is_cost ? NEXT_SELF : reader->next;
        understood = !is_cost && word_line(reader, span_between(at, end));
    }
    if (!understood || reader->junk_line)
        note_line(reader, understood);
    return end;
}

static bool is_jump(const char *at)
{
    return memcmp(at, "jcnd=", 5) == 0 || memcmp(at, "jump=", 5) == 0;
}

static bool expects_own_costs(const struct callgrind *reader)
{
    return reader->entered && reader->next == NEXT_SELF && reader->in_part && !reader->part_closed &&
           !reader->junk_line && !reader->terms.len && reader->column_count && reader->line > INT32_MIN &&
           reader->line < UINT32_MAX;
}

/* Remembers a cost line of at most 16 bytes and one cost. Returns false for any other line. */
static bool learn_line(struct callgrind *reader, const char *at, const uint64_t key[2], struct known_line *slot)
{
    struct move move;
    int64_t cost = 0;
    const char *end = starts_cost_line(*at) ? take_position(reader, at, &move) : NULL;
    if (end && *end != '\n')
        end = take_cost(reader, end, &cost);
    if (!end || *end != '\n' || end - at >= (ptrdiff_t)sizeof slot->bytes || cost != (int32_t)cost ||
        move.step != (int32_t)move.step)
        return false;
    *slot = (struct known_line){{key[0], key[1]}, (int32_t)move.step, (int32_t)cost, move.relative ? -1 : 0};
    return true;
}

static void charge_run(struct callgrind *reader, int64_t cost)
{
    struct builder *builder = reader->builder;
    builder_fits(builder, amount_add(&reader->sums[0], cost));
    builder_add(builder, &builder->facts.self, reader->metrics[0], reader->function, cost);
}

/* Takes a run of a function's short cost lines and jumps, and returns the first line that is neither. A block has too
 * few lines for their sum or their steps to overflow. */
static const char *read_known_lines(struct callgrind *reader, const char *at, const char *block_end)
{
    struct known_line *table = reader->known_lines;
    uint64_t layout = (uint64_t)reader->positions << 32 | (uint32_t)reader->line_column, count = 0;
    if (layout != reader->known_layout)
        memset(table, 0, KNOWN_LINES * sizeof *table);
    reader->known_layout = layout;
    const bool keeps_lines = reader->keeps_lines;
    int64_t line = reader->line, sum = 0;
    for (; at < block_end; count++) {
        uint64_t key[2];
        unsigned len = known_line_key(at, key);
        struct known_line *known = known_line_slot(table, key);
        if (((known->bytes[0] ^ key[0]) | (known->bytes[1] ^ key[1])) || !key[0]) {
            if (is_jump(at)) {
                at = line_end(at, block_end) + 1;
                continue;
            }
            if (!learn_line(reader, at, key, known))
                break;
        }
        at += len;
        line = (line & known->kept) + known->step;
        sum += known->cost;
        if (keeps_lines && known->cost) {
            reader->line = line;
            charge_line(reader, (int64_t[]){known->cost}, 1);
        }
    }
    reader->line = line;
    reader->lines.number += count;
    charge_run(reader, sum);
    return at;
}

/* A cut number still parses. So in a file that must end with its totals, a last line without a line end is left out,
 * unless it is those totals. Hand-written files often just lack the line end, and some of them have Xdebug's header. */
static bool is_fragment(const struct callgrind *reader, struct span line)
{
    return reader->lines.unterminated && callgrind_states_totals(reader) && reader->producer != PRODUCER_XDEBUG_3 &&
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
            if (!is_letter(*at) && expects_own_costs(reader))
                at = read_known_lines(reader, at, end);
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
static enum bid judge(struct span text, bool *prefixed)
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

static enum bid callgrind_bid(const struct glimpse *glimpse)
{
    bool prefixed;
    bool possible = span_find(glimpse->text, "events:") || span_starts(glimpse->text, "# callgrind");
    return possible ? judge(glimpse->text, &prefixed) : BID_NONE;
}

static pk_error *callgrind_read(struct reading *reading)
{
    struct builder *builder = reading->builder;
    struct callgrind reader = {reading,
                               builder,
                               {.source = reading->source},
                               reading_input(reading, FORMAT_CALLGRIND, 1),
                               .unknown = builder_string(builder, "???"),
                               .keeps_lines = reading->details & DETAIL_LINES,
                               .positions = 1,
                               .known_layout = UINT64_MAX,
                               .summary = UNKNOWN,
                               .first_item = (uint32_t)builder->facts.items.len};
    judge(reading->glimpse->text, &reader.lines.strip_prefixes);
    reader.known_lines = malloc(KNOWN_LINES * sizeof *reader.known_lines);
    pk_error *error = reader.known_lines ? read_lines(&reader) : error_no_memory();
    free(reader.known_lines);
    callgrind_forget_names(&reader);
    lines_free(&reader.lines);
    vec_free(&reader.terms);
    text_free(&reader.event_lines);
    text_free(&reader.scratch);
    return error;
}

const struct reader callgrind_reader = {FORMAT_BIT(FORMAT_CALLGRIND), .bid = callgrind_bid, .read = callgrind_read};
