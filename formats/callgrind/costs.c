#include "formats/callgrind/costs.h"

#include "formats/callgrind/line_costs.h"
#include "formats/callgrind/names.h"
#include "formats/callgrind/omitted.h"
#include "formats/callgrind/scan.h"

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
    *move = (struct move){.relative = true};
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
            *move = (struct move){.step = sign == '-' ? -value : value, .relative = sign == '+' || sign == '-'};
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

/* An fn= with no cost line after it only defines an id, so a function counts from its first cost line. */
static void enter_function(struct callgrind *reader, int64_t line)
{
    struct builder *builder = reader->builder;
    if (!reader->function)
        reader->function = callgrind_function(reader, reader->unknown, 0, 0, NULL);
    bool in_own_file = reader->file == builder_facts(builder)->items.at[reader->function].file;
    builder_mark_item(builder, reader->function, ITEM_DEFINED,
                      in_own_file && line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0);
    reader->host_line = 0;
    reader->entered = reader->part.has_body = true;
}

static void charge_call(struct callgrind *reader, int64_t line, size_t count)
{
    struct builder *builder = reader->builder;
    const struct producer *producer = reader->producer;
    uint32_t arc = builder_arc(builder, reader->function, reader->callee, reader->calls);
    for (size_t i = producer->first_event_not_in_calls; i < count; i++)
        builder_arc_cost(builder, reader->metrics[i], arc, reader->costs[i]);
    if (reader->keeps_lines)
        callgrind_charge_call_site(reader, arc, line, reader->costs, count);
    if (producer->root_without_lines && count)
        omitted_add_call(reader, reader->costs[0]);
    reader->line = producer->calls_keep_position ? reader->line : line;
}

static void charge_self(struct callgrind *reader, int64_t line, size_t count)
{
    struct builder *builder = reader->builder;
    const int64_t *costs = reader->costs;
    reader->line = line;
    for (size_t i = 0; i < count; i++) {
        if (!amount_add(&reader->sums[i], costs[i]))
            builder_fits(builder, false);
        builder_self_cost(builder, reader->metrics[i], reader->function, costs[i]);
    }
    if (count && reader->keeps_lines)
        callgrind_charge_line(reader, line, costs, count);
}

const char *callgrind_cost_line(struct callgrind *reader, const char *at)
{
    struct move move;
    size_t count = 0;
    for (at = take_position(reader, at, &move); at && *at != '\n' && count < reader->column_count;)
        at = take_cost(reader, at, &reader->costs[count++]);
    if (!at || *at != '\n' || !reader->part.is_open)
        return NULL;
    int64_t line = amount_capped_sum(move.relative ? reader->line : 0, move.step);
    count -= count > reader->kept_columns;
    if (!reader->entered && reader->next != NEXT_WAIT)
        enter_function(reader, line);
    if (reader->terms.len)
        count = add_derived(reader, reader->costs, count);
    if (reader->next == NEXT_SELF)
        charge_self(reader, line, count);
    else if (reader->next == NEXT_CALL)
        charge_call(reader, line, count);
    reader->next = NEXT_SELF;
    return at;
}

static bool is_jump(const char *at)
{
    return memcmp(at, "jcnd=", 5) == 0 || memcmp(at, "jump=", 5) == 0;
}

static bool expects_own_costs(const struct callgrind *reader)
{
    return reader->entered && reader->next == NEXT_SELF && reader->part.is_open && !reader->part.is_closed &&
           !reader->junk_line && !reader->terms.len && reader->kept_columns && reader->line > INT32_MIN &&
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
    *slot = (struct known_line){
        .bytes = {key[0], key[1]}, .step = (int32_t)move.step, .cost = (int32_t)cost, .kept = move.relative ? -1 : 0};
    return true;
}

static void charge_known_lines(struct callgrind *reader, int64_t cost)
{
    struct builder *builder = reader->builder;
    builder_fits(builder, amount_add(&reader->sums[0], cost));
    builder_self_cost(builder, reader->metrics[0], reader->function, cost);
}

/* A block has too few lines for their sum or their steps to overflow. */
const char *callgrind_known_lines(struct callgrind *reader, const char *at, const char *block_end)
{
    if (!expects_own_costs(reader))
        return at;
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
        if (keeps_lines && known->cost)
            callgrind_charge_line(reader, line, (int64_t[]){known->cost}, 1);
    }
    reader->line = line;
    reader->lines.number += count;
    charge_known_lines(reader, sum);
    return at;
}
