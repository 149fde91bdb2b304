/* The tables of LLVM's timers. They are known by their shape, since any program can give one its own title, and the
 * header of each is read, since the columns change within one run. */
#include "formats/log/log.h"
#include "formats/timers/timers.h"

enum { TICK = 100 * MICROSECOND, MOST_PREFIX = 200 };
enum column { USER, SYSTEM, USER_AND_SYSTEM, WALL, COLUMNS };

#define TORN "; if parallel jobs wrote it, keep a log for each job or use make -O"

/* What a name last stood for. */
struct known_name {
    text_id report;
    uint32_t item;
    uint32_t level, instance, twig;
    bool is_wrapper;
};

struct llvm {
    enum { OUTSIDE, AFTER_RULE, AFTER_TITLE, HEAD, ROWS } state;
    char prefix[MOST_PREFIX]; /* what stood before the rule, and so may stand before each row */
    size_t prefix_len;
    uint64_t first_line, stray_line;
    bool promised; /* it had the line "Total Execution Time", so rows must follow */
    bool torn, is_main;
    text_id report;
    enum column columns[COLUMNS];
    size_t column_count, integer_count;
    int64_t rows, sums[COLUMNS], whole;
    VEC(struct known_name) names; /* by text id */
};

static bool take_share(struct span *s)
{
    enum { WIDEST = 12 };
    *s = span_trim_start(*s);
    if (!span_take(s, "("))
        return false;
    for (size_t i = 0; i < s->len && i < WIDEST; i++)
        if (s->at[i] == '%') {
            *s = span_from(*s, i);
            return span_take(s, "%)");
        } else if (!is_digit(s->at[i]) && !memchr(" .-naif", s->at[i], 7)) {
            break;
        }
    return false;
}

/* "   0.0020 ( 66.7%)", or dashes for a time that is not known. */
static bool take_any_cell(struct span *s, int64_t *time)
{
    struct span rest = span_trim_start(*s);
    *time = UNKNOWN;
    if (!span_take(&rest, "-----")) {
        bool negative = span_take(&rest, "-"); /* a clock that went back a little */
        if (!span_take_fixed(&rest, 9, time) || !take_share(&rest))
            return false;
        *time = negative ? 0 : *time;
    }
    if (rest.len && !is_blank(*rest.at))
        return false;
    *s = rest;
    return true;
}

static inline bool take_cell(struct span *s, int64_t *time)
{
    /* Fast path: under 10 seconds a cell has a fixed shape, so two words check it with no loop. They are compared in
     * memory order, and `digits` has 0xF0 where any digit may stand. */
    enum { WIDTH = 18 };
    static const char shape[] = "   0.0000 (___.0%) ",
                      digits[] = "\xFF\xFF\xFF\xF0\xFF\xF0\xF0\xF0\xF0\xFF\xFF\0\0\0\xFF\xF0\xFF\xFF\xFF";
    const char *at = s->at;
    if (s->len <= WIDTH || ((load_64(at) ^ load_64(shape)) & load_64(digits)) ||
        ((load_64(at + 8) ^ load_64(shape + 8)) & load_64(digits + 8)) || memcmp(at + 16, shape + 16, 3) != 0 ||
        !(is_digit(at[3]) & is_digit(at[5]) & is_digit(at[6]) & is_digit(at[7]) & is_digit(at[8]) & is_digit(at[15]) &
          is_digit(at[13]) & (at[12] == ' ' || is_digit(at[12])) & (at[11] == ' ' || at[11] == '1')))
        return take_any_cell(s, time);
    *time = (int64_t)TICK * (at[3] * 10000 + at[5] * 1000 + at[6] * 100 + at[7] * 10 + at[8] - '0' * 11111);
    *s = span_from(*s, WIDTH);
    return true;
}

static bool starts_with_time(struct span line)
{
    int64_t time;
    line = span_trim_start(line);
    return line.len > 8 && is_digit(*line.at) && span_find((struct span){line.at, 8}, ".") &&
           take_any_cell(&line, &time);
}

static void warn(struct log *log, uint64_t line, const char *text)
{
    log_warn(log, log_input(log, FORMAT_LLVM, TICK), line, text);
}

static void close_table(struct log *log, struct llvm *llvm, const char *damage)
{
    if (llvm->state == ROWS && llvm->rows)
        timers_whole(log->builder, log_input(log, FORMAT_LLVM, TICK), llvm->report, llvm->whole);
    if (damage && (llvm->state == ROWS || llvm->promised))
        warn(log, llvm->first_line, damage);
    llvm->state = OUTSIDE;
    llvm->promised = false;
}

static void close_unfinished(struct log *log, struct llvm *llvm)
{
    close_table(log, llvm, "the timer table is cut short or torn: it has no Total row, so passes are missing" TORN);
}

static void take_total(struct log *log, struct llvm *llvm, const int64_t *times)
{
    bool adds_up = !llvm->torn;
    for (size_t i = 0; i < llvm->column_count; i++) {
        int64_t gap = amount_or_zero(times[llvm->columns[i]]) - llvm->sums[llvm->columns[i]];
        adds_up &= amount_max(gap, -gap) <= (llvm->rows + 1) * TICK / 2;
    }
    close_table(log, llvm,
                adds_up ? NULL
                        : "the rows of the timer table do not add up to its Total, so some are missing or torn" TORN);
}

static struct known_name *find_pass(struct log *log, struct llvm *llvm, struct span name)
{
    struct builder *builder = log->builder;
    text_id text = strings_find(&builder->facts.strings, name);
    if (!text || text >= llvm->names.len) {
        text = builder_text(builder, name);
        if (!builder_need(builder, vec_extend(&llvm->names, (size_t)text + 1)))
            return NULL;
    }
    struct known_name *known = &llvm->names.at[text];
    if (known->report != llvm->report) {
        struct item item = {ITEM_PASS, text, .object = llvm->report,
                            .flags = llvm->is_main ? timers_pass_flags(name) : 0};
        *known =
            (struct known_name){llvm->report, builder_item(builder, item), .is_wrapper = item.flags & ITEM_WRAPPER};
    }
    return known;
}

static void add_time(struct builder *builder, int64_t *sum, int64_t time)
{
    if (time != UNKNOWN && *sum == UNKNOWN)
        *sum = time;
    else if (time != UNKNOWN && !amount_add(sum, time))
        builder_fits(builder, false);
}

static void add_row(struct log *log, struct llvm *llvm, struct span name, const int64_t *times)
{
    struct span stem = name;
    int64_t instance = 0;
    if (is_digit(name.at[name.len - 1]) && span_take_last_number(&stem, &instance) && span_take_end(&stem, " #") &&
        instance <= UINT32_MAX)
        name = stem;
    else
        instance = 0;
    struct known_name *pass = find_pass(log, llvm, name);
    if (!pass)
        return;
    uint32_t level = pending_passes(&log->pending);
    if (pass->level != level || pass->instance != instance) {
        pass->twig = pending_twig(&log->pending, level, pass->item, (uint32_t)instance);
        pass->level = level;
        pass->instance = (uint32_t)instance;
    }
    struct twig *twig = pending_add(&log->pending, pass->twig, times[WALL]);
    add_time(log->builder, &twig->user, times[USER]);
    add_time(log->builder, &twig->system, times[SYSTEM]);
    for (size_t column = 0; column < COLUMNS; column++)
        add_time(log->builder, &llvm->sums[column], times[column]);
    add_time(log->builder, &llvm->whole, pass->is_wrapper ? 0 : times[WALL]);
    llvm->rows++;
}

/* A name can start with a digit, so exactly as many integers are taken as the header promises. */
static bool take_row(struct log *log, struct llvm *llvm, struct span line)
{
    int64_t times[COLUMNS] = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN}, number;
    size_t taken = 0;
    while (taken < llvm->column_count && take_cell(&line, &times[llvm->columns[taken]]))
        taken++;
    if (!taken)
        return false;
    bool whole = taken == llvm->column_count;
    for (size_t i = 0; whole && i < llvm->integer_count; i++) {
        line = span_trim_start(line);
        span_take(&line, "-");
        whole = span_take_number(&line, &number) && line.len && is_blank(*line.at);
    }
    struct span name = span_trim(line);
    if (whole && span_is(name, "Total"))
        take_total(log, llvm, times);
    else if (!whole || !name.len || log->lines.unterminated || (is_digit(*name.at) && starts_with_time(name)))
        llvm->torn = true;
    else
        add_row(log, llvm, name, times);
    return true;
}

static bool take_header(struct log *log, struct llvm *llvm, struct span line)
{
    static const char *const headings[COLUMNS] = {"-User Time-", "-System Time-", "-User+System-", "-Wall Time-"};
    if (!span_ends(line, "--- Name ---") || !span_find(line, headings[WALL]))
        return false;
    if (llvm->state != HEAD) {
        close_unfinished(log, llvm);
        warn(log, log->lines.number, "a timer table has lost its title, so its rows are shown as [untitled]" TORN);
        llvm->first_line = log->lines.number;
        llvm->report = builder_string(log->builder, "[untitled]");
        llvm->is_main = false;
    }
    llvm->column_count = 0;
    for (enum column column = USER; column < COLUMNS; column++) {
        llvm->sums[column] = 0;
        if (span_find(line, headings[column]))
            llvm->columns[llvm->column_count++] = column;
    }
    llvm->integer_count = (span_find(line, "-Mem-") ? 1U : 0U) + (span_find(line, "-Instr-") ? 1U : 0U);
    llvm->rows = llvm->whole = 0;
    llvm->torn = false;
    llvm->state = ROWS;
    return true;
}

static bool take_rule(struct log *log, struct llvm *llvm, struct span line)
{
    const char *start = span_ends(line, "----------===") ? span_find(line, "===----------") : NULL;
    if (!start)
        return false;
    if (llvm->state == AFTER_TITLE) {
        llvm->state = HEAD;
        return true;
    }
    close_unfinished(log, llvm);
    struct span prefix = span_trim_end(span_between(line.at, start));
    llvm->prefix_len = prefix.len <= MOST_PREFIX ? prefix.len : 0;
    memcpy(llvm->prefix, prefix.at, llvm->prefix_len);
    llvm->first_line = log->lines.number;
    llvm->state = AFTER_RULE;
    return true;
}

static void take_title(struct log *log, struct llvm *llvm, struct span title)
{
    while (span_take(&title, ".") || span_take(&title, " ") || span_take(&title, "\t"))
        ;
    while (span_take_end(&title, ".") || span_take_end(&title, " "))
        ;
    llvm->report = builder_text(log->builder, title);
    llvm->is_main = span_is(title, PASS_REPORT);
    llvm->state = AFTER_TITLE;
}

/* The prefix may hold a time or a line number, so any digit matches any other. */
static struct span without_prefix(const struct llvm *llvm, struct span line)
{
    for (size_t i = 0; i < llvm->prefix_len; i++)
        if (i == line.len || (line.at[i] != llvm->prefix[i] && !(is_digit(line.at[i]) && is_digit(llvm->prefix[i]))))
            return line;
    return span_from(line, llvm->prefix_len);
}

static bool llvm_line(struct log *log, void *state, struct span whole_line)
{
    struct llvm *llvm = state;
    struct span line = span_trim_end(llvm->state == OUTSIDE ? whole_line : without_prefix(llvm, whole_line));
    if (!line.len)
        return false;
    if ((llvm->state == ROWS && take_row(log, llvm, line)) || take_rule(log, llvm, span_trim_end(whole_line)) ||
        take_header(log, llvm, line))
        return true;
    if (starts_with_time(line)) {
        llvm->stray_line = llvm->stray_line ? llvm->stray_line : log->lines.number;
    } else if (llvm->state == AFTER_RULE) {
        take_title(log, llvm, line);
    } else if (llvm->state == HEAD && span_find(line, "Total Execution Time:")) {
        llvm->promised = true;
    } else if (llvm->state == AFTER_TITLE || (llvm->state == HEAD && !llvm->promised)) {
        llvm->state = OUTSIDE; /* -stats has the same banner */
    }
    return false;
}

static void llvm_end(struct log *log, void *state)
{
    struct llvm *llvm = state;
    llvm->promised |= llvm->state != OUTSIDE && log->inputs[FORMAT_LLVM];
    close_unfinished(log, llvm);
    if (llvm->stray_line && log->inputs[FORMAT_LLVM])
        warn(log, llvm->stray_line, "a timer row stands outside any table, and is left out" TORN);
    else if (llvm->stray_line)
        log->reading->hint =
            "it has rows of a timer table, but not the header that names their columns; copy the whole table";
}

static void llvm_drop(void *state)
{
    vec_free(&((struct llvm *)state)->names);
}

const struct dialect llvm_dialect = {FORMAT_LLVM, sizeof(struct llvm), llvm_line, llvm_end, llvm_drop};
