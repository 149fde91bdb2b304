#include "formats/stacks/script_lines.h"

#include "base/amount.h"
#include "model/stacks.h"

enum {
    ADDRESS_WIDTH = 16,
    PERIOD_WIDTH = 10,
    LONGEST_THREAD_FIELDS = 256, /* from the start of a heading to its time or event */
};

static bool is_hex_digit(char c)
{
    return is_digit(c) || (unsigned char)(c - 'a') < 6;
}

static bool is_hex(struct span word)
{
    for (size_t i = 0; i < word.len; i++)
        if (!is_hex_digit(word.at[i]))
            return false;
    return word.len && word.len <= ADDRESS_WIDTH;
}

/* Takes the last word, and leaves the blanks before it. */
static struct span take_last_word(struct span *text)
{
    *text = span_trim_end(*text);
    const char *end = span_end(*text);
    while (text->len && !is_blank(text->at[text->len - 1]))
        text->len--;
    return span_between(span_end(*text), end);
}

static bool is_number(struct span word, int64_t *value)
{
    return span_take_number(&word, value) && !word.len;
}

static bool is_time(struct span word, int64_t *time)
{
    return memchr(word.at, '.', word.len) && span_take_fixed(&word, 9, time) && span_is(word, ":");
}

static bool is_cpu(struct span word)
{
    int64_t cpu;
    return span_take(&word, "[") && span_take_end(&word, "]") && (span_is(word, "-01") || is_number(word, &cpu));
}

static bool is_event(struct span word)
{
    return word.len > 1 && span_ends(word, ":") && !is_digit(word.at[0]);
}

/* A thread that has exited is -1. */
static bool is_id(struct span word, uint32_t *id)
{
    int64_t value = NO_THREAD_ID;
    if (!span_is(word, "-1") && (!is_number(word, &value) || value > NO_THREAD_ID))
        return false;
    *id = (uint32_t)value;
    return true;
}

static bool is_ids(struct span word, struct script_heading *heading)
{
    if (!word.len || !memchr(word.at, '/', word.len))
        return is_id(word, &heading->tid);
    uint32_t pid;
    if (!is_id(span_until(&word, '/'), &pid) || !is_id(word, &heading->tid))
        return false;
    heading->pid = pid;
    return true;
}

/* A thread's name can hold blanks, digits and colons, so what precedes the time is read from the right. */
static void read_thread(struct span fields, struct script_heading *heading)
{
    struct span rest = fields, word = take_last_word(&rest);
    if (word.len == 1 && strchr("KUHGg", *word.at) && span_ends(fields, "     ")) { /* -F misc, in a padded column */
        fields = rest;
        word = take_last_word(&rest);
    }
    if (is_cpu(word)) {
        fields = rest;
        word = take_last_word(&rest);
    }
    heading->thread = span_trim(is_ids(word, heading) ? rest : fields);
}

static bool read_timed_heading(struct span line, struct script_heading *heading)
{
    struct span rest = line, word;
    do
        word = span_word(&rest);
    while (word.len && word.at - line.at < LONGEST_THREAD_FIELDS && !is_time(word, &heading->time));
    if (!word.len || !is_time(word, &heading->time))
        return false;
    read_thread(span_between(line.at, word.at), heading);
    heading->rest = rest;
    word = span_word(&rest);
    int64_t number;
    bool has_number = is_number(word, &number);
    size_t width = (size_t)(rest.at - heading->rest.at);
    struct span after_number = rest, event = has_number ? span_word(&rest) : word;
    if (is_event(event) && !span_starts(event, "PERF_RECORD_")) {
        heading->event = (struct span){.at = event.at, .len = event.len - 1};
        heading->period = has_number ? number : UNKNOWN;
        heading->rest = rest;
    } else if (has_number && width <= ADDRESS_WIDTH) { /* an address of digits alone is set wider */
        heading->period = number;
        heading->rest = after_number;
    }
    return true;
}

/* With no time between them, a period is told from a thread's id by the width of its column. */
static void read_untimed_heading(struct span line, struct script_heading *heading)
{
    struct span rest = line, event;
    do
        event = span_word(&rest);
    while (event.len && event.at - line.at < LONGEST_THREAD_FIELDS && !is_event(event));
    struct span fields = span_trim_end(is_event(event) ? span_between(line.at, event.at) : line), before = fields;
    int64_t number;
    if (is_number(take_last_word(&before), &number) && fields.len - span_trim_end(before).len >= PERIOD_WIDTH) {
        heading->period = number;
        fields = before;
    }
    read_thread(fields, heading);
    if (is_event(event)) {
        heading->event = (struct span){.at = event.at, .len = event.len - 1};
        heading->rest = rest;
    }
}

bool script_heading(struct span line, struct script_heading *heading)
{
    const struct script_heading blank = {
        .pid = NO_THREAD_ID,
        .tid = NO_THREAD_ID,
        .time = UNKNOWN,
        .period = UNKNOWN,
        .rest = span_of(""),
    };
    *heading = blank;
    if (read_timed_heading(line, heading))
        return true;
    *heading = blank;
    read_untimed_heading(line, heading);
    return heading->event.len && (heading->tid != NO_THREAD_ID || heading->period != UNKNOWN);
}

bool script_frame_is_exact(struct span line)
{
    struct span column = span_take(&line, "\t") && line.len > ADDRESS_WIDTH + 1 ? line : span_of("");
    return column.len && column.at[ADDRESS_WIDTH] == ' ' && !is_blank(column.at[ADDRESS_WIDTH - 1]) &&
           is_hex(span_trim_start((struct span){.at = column.at, .len = ADDRESS_WIDTH}));
}

bool is_placeholder(struct span name)
{
    if (!span_ends(name, "]"))
        return span_is(name, "unknown");
    const char *offset = span_find_last(name, "[+");
    return span_is(name, "[unknown]") || (offset && is_hex(span_between(offset + 2, span_end(name) - 1)));
}

static struct span without_offset(struct span text)
{
    struct span rest = text;
    while (rest.len && is_hex_digit(rest.at[rest.len - 1]))
        rest.len--;
    return span_take_end(&rest, "+0x") ? rest : text;
}

/* Names and paths can both hold brackets and blanks, so the last bracket is matched from the right. */
static bool take_object(struct span *text, struct span *object)
{
    if (!span_ends(*text, ")"))
        return false;
    size_t at = text->len - 1;
    for (size_t depth = 1; depth && at--;)
        if ((text->at[at] | 1) == ')')
            depth = text->at[at] == ')' ? depth + 1 : depth - 1;
    if (at == SIZE_MAX || (at && !is_blank(text->at[at - 1]))) {
        const char *path = span_find_last(*text, " (/"); /* a path with a bracket that has no partner */
        if (!path)
            return false;
        at = (size_t)(path + 1 - text->at);
    }
    *object = span_between(text->at + at + 1, span_end(*text) - 1);
    *text = span_trim_end((struct span){.at = text->at, .len = at});
    return true;
}

bool script_frame(struct span line, struct script_frame *frame)
{
    struct span rest = span_trim(line), object = span_of("");
    size_t digits = 0;
    while (digits < rest.len && is_hex_digit(rest.at[digits]))
        digits++;
    if (!digits || digits > ADDRESS_WIDTH || (digits < rest.len && !is_blank(rest.at[digits])))
        return false;
    frame->address = (struct span){.at = rest.at, .len = digits};
    rest = span_trim_start(span_from(rest, digits));
    frame->has_object = take_object(&rest, &object);
    frame->inlined = span_is(object, "inlined");
    frame->name = without_offset(rest);
    frame->name.len = is_placeholder(frame->name) ? 0 : frame->name.len;
    frame->object = without_offset(object);
    frame->object.len = frame->inlined || is_placeholder(frame->object) ? 0 : frame->object.len;
    return true;
}

/* The sampled address is the last word that fills an address's column; a data address or a tracepoint's text may come
 * before it, and branches or registers after its object. */
bool script_last_frame(struct span rest, struct script_frame *frame)
{
    struct span from = rest;
    for (struct span words = rest; words.len;) {
        const char *column = words.at;
        struct span word = span_word(&words);
        if (is_hex(word) && words.at - column > ADDRESS_WIDTH)
            from = span_between(word.at, span_end(rest));
    }
    const char *object = span_find(from, " (/"), *end = NULL;
    object = object ? object : span_find(from, " ([");
    if (object && !span_ends(span_trim_end(from), ")"))
        end = span_find(span_between(object, span_end(from)), ") ");
    return script_frame(end ? span_between(from.at, end + 1) : from, frame);
}

bool script_source(struct span line, struct script_source *source)
{
    int64_t number = 0;
    line = span_trim(line);
    *source = (struct script_source){.inlined = span_take_end(&line, " (inlined)")};
    if (span_ends(line, "]")) /* an object and an address, where there is no debug information */
        return true;
    if (!span_take_last_number(&line, &number) || !span_take_end(&line, ":") || number > UINT32_MAX)
        return false;
    if (number && !span_is(line, "??")) {
        source->file = line;
        source->line = (uint32_t)number;
    }
    return true;
}
