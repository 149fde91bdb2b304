/* The tables of LLVM's timers. They are known by their shape, since any program can give one its own title, and the
 * header of each is read, since the columns change within one run. */
#include "formats/timers/timers.h"

enum { TICK = 100 * MICROSECOND, MOST_PREFIX = 200 };
enum column { USER, SYSTEM, USER_AND_SYSTEM, WALL, COLUMNS };

#define TORN "; if parallel jobs wrote it, keep a log for each job or use make -O"

/* What a row's name, with its #N, last stood for. */
struct known_name {
    text_id report;
    uint32_t item, instance;
    uint32_t level, node;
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
    int64_t rows, sums[COLUMNS];
    struct times in_wrappers;
    struct strings spellings;
    VEC(struct known_name) names; /* by spelling */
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
    /* Fast path: under 10 seconds a cell has a fixed shape, which two words check with no loop. Adding 6 to a digit
     * leaves its high half as it was. */
    enum { WIDTH = 18 };
    static const char shape[] = "   0.0000 (___._%) ", six[] = "\0\0\0\6\0\6\6\6\6\0\0\0\0\0\0\0",
                      checked[] = "\xFF\xFF\xFF\xF0\xFF\xF0\xF0\xF0\xF0\xFF\xFF\0\0\0\xFF\0";
    const char *at = s->at;
    if (s->len <= WIDTH)
        return take_any_cell(s, time);
    uint64_t head = load_64(at) ^ load_64(shape), tail = load_64(at + 8) ^ load_64(shape + 8);
    if (((head | (head + load_64(six))) & load_64(checked)) |
        ((tail | (tail + load_64(six + 8))) & load_64(checked + 8)) | (uint64_t)memcmp(at + 16, shape + 16, 2) |
        (at[WIDTH] != ' '))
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

/* A column that the table lacks is unknown. */
static int64_t column_total(const struct llvm *llvm, enum column column, int64_t in_wrappers)
{
    for (size_t i = 0; i < llvm->column_count; i++)
        if (llvm->columns[i] == column)
            return llvm->sums[column] - in_wrappers;
    return UNKNOWN;
}

/* Only clang's own report is sure to come once for each compile. */
static void add_total(struct log *log, const struct llvm *llvm)
{
    timers_total(log, log_input(log, FORMAT_LLVM, TICK), llvm->report,
                 (struct times){.wall = column_total(llvm, WALL, llvm->in_wrappers.wall),
                                .user = column_total(llvm, USER, llvm->in_wrappers.user),
                                .system = column_total(llvm, SYSTEM, llvm->in_wrappers.system)});
    if (span_starts(facts_text(builder_facts(log->builder), llvm->report), "Clang "))
        pending_end_compile(&log->pending);
}

static void close_table(struct log *log, struct llvm *llvm, const char *damage)
{
    if (llvm->state == ROWS && llvm->rows)
        add_total(log, llvm);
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

static struct known_name describe_pass(struct builder *builder, const struct llvm *llvm, struct span name)
{
    struct span stem = name;
    int64_t instance;
    bool numbered = span_take_last_number(&stem, &instance) && span_take_end(&stem, " #") && instance <= UINT32_MAX;
    name = numbered ? stem : name;
    struct item item = {.kind = ITEM_PASS,
                        .name = builder_text(builder, name),
                        .group = llvm->report,
                        .flags = llvm->is_main ? timers_pass_flags(name) : 0};
    return (struct known_name){.report = llvm->report,
                               .item = builder_item(builder, item),
                               .instance = numbered ? (uint32_t)instance : 0,
                               .is_wrapper = item.flags & ITEM_WRAPPER};
}

static struct known_name *find_pass(struct log *log, struct llvm *llvm, struct span name)
{
    text_id id = strings_find(&llvm->spellings, name);
    if (!id && !builder_allocated(log->builder, (id = strings_add(&llvm->spellings, name)) &&
                                                    vec_extend(&llvm->names, (size_t)id + 1)))
        return NULL;
    struct known_name *pass = &llvm->names.at[id];
    if (pass->report != llvm->report)
        *pass = describe_pass(log->builder, llvm, name);
    if (!pass->level || pass->level != pending_task(&log->pending)->passes) {
        pass->level = pending_passes(&log->pending);
        pass->node = pending_node(&log->pending, pass->level, pass->item, pass->instance);
        log->pending.nodes.at[pass->node].input = log_input(log, FORMAT_LLVM, TICK);
    }
    return pass;
}

static inline void add_time(struct builder *builder, int64_t *sum, int64_t time)
{
    if (time != UNKNOWN)
        builder_fits(builder, !__builtin_add_overflow(amount_or_zero(*sum), time, sum));
}

static void add_row(struct log *log, struct llvm *llvm, struct span name, const int64_t *times)
{
    const struct known_name *pass = find_pass(log, llvm, name);
    if (!pass)
        return;
    struct pending_node *node = pending_add(&log->pending, pass->node, times[WALL]);
    add_time(log->builder, &node->user, times[USER]);
    add_time(log->builder, &node->system, times[SYSTEM]);
    for (size_t column = 0; column < COLUMNS; column++)
        add_time(log->builder, &llvm->sums[column], times[column]);
    if (pass->is_wrapper)
        builder_fits(log->builder,
                     times_add(&llvm->in_wrappers,
                               (struct times){.wall = times[WALL], .user = times[USER], .system = times[SYSTEM]}));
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
    llvm->rows = 0;
    llvm->in_wrappers = (struct times){0};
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

/* A table's rows need not be offered to the other dialects first. */
static void llvm_run(struct log *log, void *state, struct span *block)
{
    struct llvm *llvm = state;
    while (block->len && *block->at == ' ' && llvm->state == ROWS && !llvm->prefix_len &&
           !builder_failed(log->builder)) {
        struct span rest = *block;
        if (!take_row(log, llvm, lines_take(&log->lines, &rest))) {
            log->lines.number--;
            return;
        }
        *block = rest;
    }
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
    struct llvm *llvm = state;
    vec_free(&llvm->names);
    strings_free(&llvm->spellings);
}

const struct dialect llvm_dialect = {.format = FORMAT_LLVM,
                                     .state_size = sizeof(struct llvm),
                                     .line = llvm_line,
                                     .end = llvm_end,
                                     .drop = llvm_drop,
                                     .run = llvm_run};
