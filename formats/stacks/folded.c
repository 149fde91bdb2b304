/* Folded stacks, as flame graph tools read them: "main;parse;read 1200". A comparison has two counts, before and after.
 * The file does not say what it counts, nor whether the first frame is a thread's name. */
#include "formats/recording.h"
#include "formats/stacks/functions.h"
#include "io/lines.h"
#include "io/prefix.h"

enum { MOST_COUNTS = 2, DECIMALS = 9 };

struct count {
    int64_t whole, billionths;
};

/* Whether there are fractions is known only at the end, and decides the scale of all the amounts. */
struct stack_sum {
    uint32_t stack;
    struct count counts[MOST_COUNTS];
};

struct folded {
    struct reading *reading;
    struct builder *builder;
    struct lines lines;
    uint32_t input;
    size_t counts; /* on each line */
    bool has_fractions;
    struct function_table functions;
    id_vec frames;
    SET(struct stack_sum, 1) sums;
};

/* Takes a blank and a number off the end of a line. */
static bool take_count(struct span *line, struct count *count)
{
    struct span rest = span_trim_end(*line);
    const char *end = span_end(rest);
    while (rest.len && (is_digit(rest.at[rest.len - 1]) || rest.at[rest.len - 1] == '.'))
        rest.len--;
    struct span number = span_between(span_end(rest), end);
    *count = (struct count){0};
    if (!rest.len || !is_blank(rest.at[rest.len - 1]) || !span_take_number(&number, &count->whole))
        return false;
    span_take(&number, ".");
    for (int i = 0; i < DECIMALS; i++)
        count->billionths = count->billionths * 10 + ((size_t)i < number.len ? number.at[i] - '0' : 0);
    *line = span_trim_end(rest);
    return !memchr(number.at, '.', number.len);
}

/* A root's name may start with '#', but no blank follows it then. */
static bool is_remark(struct span line)
{
    return !line.len || span_is(line, "#") || span_starts(line, "# ");
}

/* A line of a log can end in a number too, as "==7== Invalid read of size 4" does. */
static bool is_message(struct span line)
{
    struct span root = span_until(&line, ';');
    return span_starts(root, "==") || span_find(root, ": ");
}

/* What the lines at the start of a file are. */
struct line_counts {
    size_t counted, twice, nested, prefixed; /* those that end in a count, and of them */
    size_t before, among, after;             /* the others */
};

/* The last line of the peek may be cut, so it counts only in the file's favour. */
static struct line_counts count_lines(struct span text)
{
    enum { ENOUGH = 200 };
    struct line_counts lines = {0};
    struct count count;
    for (size_t seen = 0; text.len && seen < ENOUGH; seen++) {
        struct span raw = span_until(&text, '\n'), stripped = prefix_strip(raw), line = span_trim(stripped);
        if (is_remark(line))
            continue;
        if (is_message(line) || !take_count(&line, &count)) {
            *(lines.counted ? &lines.after : &lines.before) += text.len > 0;
            continue;
        }
        bool twice = take_count(&line, &count);
        if (!text.len && !twice && lines.twice > 1 && lines.twice == lines.counted)
            break;
        lines.counted++;
        lines.twice += twice;
        lines.nested += memchr(line.at, ';', line.len) != NULL;
        lines.prefixed += stripped.len < raw.len;
        lines.among += lines.after;
        lines.after = 0;
    }
    return lines;
}

/* Lines that end in numbers are common. So most must be stacks if there is prose around them, and without any stack
 * there may be no other line at all, and the user must have chosen the file. */
static enum bid folded_bid(const struct peek *peek)
{
    enum { MOST_PROSE = 10 };
    struct line_counts lines = count_lines(peek->text);
    size_t around = lines.before + lines.after;
    if (lines.counted && !around && !lines.among)
        return lines.nested ? BID_LIKELY : peek->is_named ? BID_FALLBACK : BID_NONE;
    bool are_stacks = lines.nested > 1 && 2 * lines.nested > lines.counted;
    return are_stacks && around <= MOST_PROSE && lines.among <= (lines.counted + 7) / 10 ? BID_LIKELY : BID_NONE;
}

static uint32_t read_stack(struct folded *folded, struct span line)
{
    id_vec *frames = &folded->frames;
    frames->len = 0;
    for (const char *end = span_end(line), *start; frames->len <= LIMIT_STACK_DEPTH; end = start - 1) {
        for (start = end; start > line.at && start[-1] != ';';)
            start--;
        uint32_t location = function_location(&folded->functions, span_between(start, end), 0);
        if (!builder_allocated(folded->builder, vec_push(frames, location)) || start == line.at)
            break;
    }
    return builder_call_stack(folded->builder, frames->at, frames->len, STACK_WHOLE);
}

static bool read_line(struct folded *folded, struct span line)
{
    struct count counts[MOST_COUNTS] = {0};
    for (size_t i = 0; i < folded->counts; i++)
        if (!take_count(&line, &counts[i]))
            return false;
    struct stack_sum key = {.stack = read_stack(folded, span_trim_start(line))};
    uint32_t id = set_add(&folded->sums, &key);
    for (size_t i = 0; i < folded->counts && builder_allocated(folded->builder, id); i++) {
        struct count *sum = &folded->sums.at[id].counts[i];
        builder_fits(folded->builder,
                     amount_add(&sum->whole, counts[i].whole) && amount_add(&sum->billionths, counts[i].billionths));
        folded->has_fractions |= counts[i].billionths != 0;
    }
    return true;
}

static void add_metric(struct folded *folded, const char *name, size_t position)
{
    struct builder *builder = folded->builder;
    int64_t scale = folded->has_fractions ? SECOND : 1, whole = 0;
    uint32_t metric = profile_metric(builder, span_of(name), span_of("samples"), scale);
    uint32_t thread =
        builder_thread(builder, (struct thread){.input = folded->input, .pid = NO_THREAD_ID, .tid = NO_THREAD_ID});
    FOR_IDS (id, folded->sums) {
        struct count count = folded->sums.at[id].counts[position];
        struct stack_cost cost = {
            .thread = thread,
            .metric = metric,
            .stack = folded->sums.at[id].stack,
            .samples = folded->has_fractions ? UNKNOWN : count.whole,
        };
        bool fits = !__builtin_mul_overflow(count.whole, scale, &cost.total) &&
                    amount_add(&cost.total, count.billionths) && amount_add(&whole, cost.total);
        if (builder_fits(builder, fits) && cost.total)
            builder_stack_cost(builder, cost);
    }
    builder_whole(builder, folded->input, metric, whole);
}

static void warn_of_line(struct folded *folded, uint64_t number)
{
    builder_warn(folded->builder, folded->input,
                 "%s:%" PRIu64 ": the line does not end in %s, and is left out; the file is cut short or damaged, so "
                 "fold the stacks again",
                 folded->reading->path, number, folded->counts == 1 ? "a count" : "two counts");
}

/* Whole lines before the first stack and after the last are taken for a prompt or for prose. */
static pk_error *read_lines(struct folded *folded)
{
    uint64_t stray = 0; /* the first line since the last stack that is none */
    for (struct span block;;) {
        TRY(lines_block(&folded->lines, &block));
        if (!block.len)
            break;
        while (block.len) {
            struct span line = lines_take(&folded->lines, &block);
            if (is_remark(span_trim(line)))
                continue;
            bool is_stack = read_line(folded, line);
            if (!is_stack && !stray && folded->sums.len)
                stray = folded->lines.number;
            if (stray && (is_stack || folded->lines.unterminated || span_find(line, ";"))) {
                warn_of_line(folded, stray);
                stray = 0;
            }
            TRY(reading_check(folded->reading, folded->lines.number));
        }
    }
    return NULL;
}

static pk_error *read_stacks(struct folded *folded)
{
    const char *path = folded->reading->path;
    TRY(read_lines(folded));
    if (!folded->sums.len)
        return errorf(PK_ERROR_INPUT, "%s: no line is a folded stack, such as 'main;parse 12'; check the --format",
                      path);
    add_metric(folded, "samples", 0);
    if (folded->counts == MOST_COUNTS) {
        add_metric(folded, "before", 1);
        note(folded->reading->options,
             "%s has two counts on each line, as a comparison has; --metric before picks the first", path);
    }
    return NULL;
}

static pk_error *folded_read(struct reading *reading)
{
    struct line_counts lines = count_lines(reading->peek->text);
    struct folded folded = {
        .reading = reading,
        .builder = reading->builder,
        .lines = {.source = reading->source, .strip_prefixes = 2 * lines.prefixed > lines.counted},
        .input = reading_input(reading, FORMAT_FOLDED, 1),
        .counts = lines.nested && lines.counted > 1 && lines.twice == lines.counted ? MOST_COUNTS : 1,
        .functions = {.builder = reading->builder},
    };
    pk_error *error = read_stacks(&folded);
    lines_free(&folded.lines);
    function_table_free(&folded.functions);
    vec_free(&folded.frames);
    set_free(&folded.sums);
    return error;
}

const struct reader folded_reader = {.formats = FORMAT_BIT(FORMAT_FOLDED), .bid = folded_bid, .read = folded_read};
