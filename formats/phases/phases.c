/* Kotlin's -Xprofile-phases: "<a tab for each depth><title>: <integer> msec", printed when the phase ends. */
#include "base/bounds.h"
#include "formats/timers/timers.h"

/* Some parents are printed at the depth of their children, and are known by their titles. */
enum role {
    ROLE_PLAIN,
    ROLE_MAIN,    /* -Dkonan.profile's line, over every root */
    ROLE_ROOT,    /* Kotlin/Native's whole compilation */
    ROLE_PASS,    /* an LLVM pass, as llvm-PIPELINE.A.B, parent first */
    ROLE_BY_FILE, /* the rest are of Kotlin/Native 1.5 */
    ROLE_LOWERING,
    ROLE_LIBRARY,
    ROLE_SET_UP,
    ROLE_BITCODE,
};

/* The levels of a task, by rank: two for what is finished, and then three for each depth. */
enum { RANK_MAIN, RANK_ROOTS, RANK_DEPTHS };
enum shelf { SETTLED, LIBRARY, LOOSE, SHELVES };

/* A task's marks: the depth at which each of these was last seen. */
enum { MARK_BY_FILE, MARK_LOWERING, MARK_SET_UP };

struct title {
    text_id text;
    uint32_t item;
    enum role role;
    uint32_t next; /* the title that followed it last time */
    uint32_t series, series_task;
    uint32_t node, node_level;
    struct span spelling;
};

struct phases {
    SET(struct title, 1) titles;
    uint32_t previous;
    uint64_t previous_line;
    size_t depth;       /* of that line */
    uint64_t half_line; /* of a title that has a line break in it */
    size_t half_depth;
    uint32_t passes_input;
};

static enum role role_of(struct span title)
{
    static const struct {
        const char *title;
        enum role role;
    } known[] = {{"Total compiler main()", ROLE_MAIN},
                 {"The whole compilation process", ROLE_ROOT},
                 {"Compiler", ROLE_ROOT},
                 {"IR Lowering by file", ROLE_BY_FILE},
                 {"IR Lowering", ROLE_LOWERING},
                 {"Lower library's IR", ROLE_LIBRARY},
                 {"Set up Context for LLVM Bitcode generation", ROLE_SET_UP},
                 {"LLVM Bitcode generation", ROLE_BITCODE}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (span_is(title, known[i].title))
            return known[i].role;
    struct span rest = title, pipeline = span_until(&rest, '.');
    return span_starts(title, "llvm-") && rest.len && !span_find(pipeline, " ") ? ROLE_PASS : ROLE_PLAIN;
}

static void describe_title(struct log *log, struct title *title)
{
    struct builder *builder = log->builder;
    title->spelling = facts_text(builder_facts(builder), title->text);
    title->role = role_of(title->spelling);
    struct item item = {.kind = ITEM_PHASE,
                        .name = title->text,
                        .flags = title->role == ROLE_ROOT || title->role == ROLE_MAIN ? ITEM_ROOT : 0U};
    if (title->role == ROLE_PASS) {
        struct span name = span_between(span_find_last(title->spelling, ".") + 1, span_end(title->spelling));
        item.base = builder_item(builder, (struct item){.kind = ITEM_PASS,
                                                        .name = builder_text(builder, name),
                                                        .group = builder_string(builder, PASS_REPORT),
                                                        .flags = ITEM_MAIN});
    }
    title->item = builder_item(builder, item);
}

static struct title *find_title(struct log *log, struct phases *phases, struct span spelling)
{

    uint32_t id = phases->previous ? phases->titles.at[phases->previous].next : 0;
    if (!id || !span_equal(phases->titles.at[id].spelling, spelling)) {
        struct title key = {.text = builder_text(log->builder, spelling)};
        id = key.text ? set_add(&phases->titles, &key) : 0;
        if (!builder_allocated(log->builder, id != 0))
            return NULL;
        if (!phases->titles.at[id].item)
            describe_title(log, &phases->titles.at[id]);
        phases->titles.at[phases->previous].next = id;
    }
    phases->previous = id;
    return &phases->titles.at[id];
}

static size_t rank_of(size_t depth, enum shelf shelf)
{
    return RANK_DEPTHS + depth * SHELVES + shelf;
}

/* Returns the rank at which a phase waits for its own parent; it claims all the later ones. */
static size_t place_parent(struct pending *pending, enum role role, size_t depth)
{
    uint32_t *marks = pending_task(pending)->marks;
    if (role == ROLE_MAIN || role == ROLE_ROOT) {
        marks[MARK_BY_FILE] = marks[MARK_LOWERING] = marks[MARK_SET_UP] = 0;
        return role == ROLE_MAIN ? RANK_MAIN : RANK_ROOTS;
    }
    if (depth && role == ROLE_BY_FILE) {
        marks[MARK_BY_FILE] = (uint32_t)depth;
    } else if (depth && role == ROLE_SET_UP) {
        marks[MARK_SET_UP] = (uint32_t)depth;
        uint32_t settled = pending_level(pending, rank_of(depth, SETTLED));
        pending_move(pending, pending_level(pending, rank_of(depth, LIBRARY)), settled);
        pending_move(pending, pending_level(pending, rank_of(depth, LOOSE)), settled);
    } else if (depth && role == ROLE_LOWERING) {
        /* The first is the module's own; the later ones are the libraries'. In 1.3 its children are deeper. */
        bool first = marks[MARK_LOWERING] != depth;
        if (marks[MARK_BY_FILE] != depth)
            pending_move(pending, pending_level(pending, rank_of(depth, LOOSE)),
                         pending_level(pending, rank_of(depth, SETTLED)));
        marks[MARK_LOWERING] = (uint32_t)depth;
        return rank_of(depth, first ? SETTLED : LIBRARY);
    } else if (depth && marks[role == ROLE_LIBRARY ? MARK_LOWERING : MARK_SET_UP] == depth) {
        marks[role == ROLE_LIBRARY ? MARK_LOWERING : MARK_SET_UP] = 0;
        return rank_of(depth, SETTLED);
    }
    return rank_of(depth, LOOSE);
}

static void add_phase(struct pending *pending, struct title *title, size_t depth, int64_t time)
{
    size_t rank = title->role == ROLE_PLAIN ? rank_of(depth, LOOSE) : place_parent(pending, title->role, depth);
    const struct pending_task *task = pending_task(pending);
    uint32_t level =
        rank < task->used_ranks && task->levels.at[rank] ? task->levels.at[rank] : pending_level(pending, rank);
    if (title->node_level != level) {
        title->node = pending_node(pending, level, title->item, 0);
        title->node_level = level;
    }
    pending_add(pending, title->node, time);
    if (task->used_ranks > rank + 1 || pending->nodes.at[task->passes].first_child)
        pending_claim(pending, rank + 1, title->node);
}

/* Its parent is the longest start of its path that has had a line. */
static void add_pass(struct log *log, struct phases *phases, const struct title *title, int64_t time)
{
    struct builder *builder = log->builder;
    uint32_t top = pending_passes(&log->pending), parent = top;
    struct span rest = title->spelling;
    for (size_t depth = 0; depth < LIMIT_NESTING; depth++) {
        struct span part = span_until(&rest, '.');
        if (!rest.len)
            break;
        struct title key = {
            .text = strings_find(&builder_facts(builder)->strings, span_between(title->spelling.at, span_end(part)))};
        uint32_t node = pending_find(&log->pending, parent, phases->titles.at[set_find(&phases->titles, &key)].item);
        parent = node ? node : parent;
    }
    pending_add(&log->pending, pending_node(&log->pending, parent, title->item, 0), time);
    if (!phases->passes_input)
        phases->passes_input = reading_input(log->reading, FORMAT_LLVM, MILLISECOND);
    timers_whole(builder, phases->passes_input, builder_string(builder, PASS_REPORT), parent == top ? time : 0);
}

/* An editor may have turned the tabs into spaces. Only which line is deeper matters, so any width will do. */
static size_t take_depth(struct span *line)
{
    size_t tabs = 0, spaces = 0;
    for (; line->len && is_blank(*line->at); *line = span_from(*line, 1))
        *line->at == '\t' ? tabs++ : spaces++;
    return tabs + (spaces < LIMIT_NESTING ? spaces : LIMIT_NESTING) / 2;
}

static bool take_time(struct span *line, int64_t *milliseconds, bool *fits)
{
    if (!span_take_end(line, "msec") || !line->len || !is_blank(line->at[line->len - 1]))
        return false;
    *line = span_trim_end(*line);
    size_t end = line->len;
    uint64_t value = 0;
    for (uint64_t unit = 1; line->len && is_digit(line->at[line->len - 1]); line->len--, unit *= 10) {
        value += unit * (uint64_t)(line->at[line->len - 1] - '0');
        *fits &= end - line->len < 12 || line->at[line->len - 1] == '0';
    }
    *milliseconds = (int64_t)value;
    if (line->len == end || !line->len || !is_blank(line->at[line->len - 1]))
        return false;
    *line = span_trim_end(*line);
    return span_take_end(line, ":");
}

/* Only the line after a phase is of interest: it can be the first half of a title, or the place of a cut. */
static void other_line(struct log *log, struct phases *phases, struct span line)
{
    if (!phases->previous_line || phases->previous_line + 1 != log->lines.number)
        return;
    phases->half_depth = take_depth(&line);
    if (span_ends(line, "."))
        phases->half_line = log->lines.number;
    int64_t number;
    if (!span_take_end(&line, " mse") && !span_take_end(&line, " ms"))
        span_take_end(&line, " m");
    if (log->lines.unterminated && span_take_last_number(&line, &number) && span_ends(line, ": "))
        log_warn(
            log, log->inputs[FORMAT_PHASES], log->lines.number,
            "the log ends in the middle of a phase, so that one and all later ones are missing; was the job stopped?");
}

static void add_line(struct log *log, struct phases *phases, struct title *title, size_t depth, int64_t milliseconds)
{
    pending_leave_step(&log->pending);
    uint32_t task = pending_task(&log->pending)->item;
    if (!title->series || title->series_task != task) {
        title->series = builder_series(log->builder, title->item, log_input(log, FORMAT_PHASES, MILLISECOND), task);
        title->series_task = task;
    }
    builder_sample(log->builder, title->series, milliseconds);
    phases->previous_line = log->lines.number;
    phases->depth = depth;
    if (title->role == ROLE_PASS)
        add_pass(log, phases, title, milliseconds * MILLISECOND);
    else
        add_phase(&log->pending, title, depth, milliseconds * MILLISECOND);
}

static bool phases_line(struct log *log, void *state, struct span whole_line)
{
    struct phases *phases = state;
    struct builder *builder = log->builder;
    struct span line = span_trim_end(whole_line);
    int64_t milliseconds;
    bool fits = true;
    if (!take_time(&line, &milliseconds, &fits)) {
        other_line(log, phases, span_trim_end(whole_line));
        return false;
    }
    size_t depth = take_depth(&line);
    if (!depth && phases->half_line && phases->half_line + 1 == log->lines.number)
        depth = phases->half_depth;
    if (depth > LIMIT_NESTING && !builder_failed(builder))
        builder_fail(builder, errorf(PK_ERROR_INPUT, "the phase is nested deeper than the limit of %d; delete the line",
                                     LIMIT_NESTING));
    line = span_trim_end(line);
    struct title *title =
        line.len && !builder_failed(builder) && builder_fits(builder, fits) ? find_title(log, phases, line) : NULL;
    if (!title)
        return false;
    add_line(log, phases, title, depth, milliseconds);
    return true;
}

/* Most titles have 16 to 64 bytes, which four overlapping vectors compare with no call and no branch on the length. */
static inline bool is_spelt(const char *at, struct span title)
{
    typedef uint64_t piece __attribute__((vector_size(16), aligned(1), may_alias));
    if (title.len < sizeof(piece) || title.len > 4 * sizeof(piece))
        return memcmp(at, title.at, title.len) == 0;
    size_t last = title.len - sizeof(piece);
    piece differs = {0};
    for (size_t offset = 0; offset < 4 * sizeof(piece); offset += sizeof(piece)) {
        size_t from = offset < last ? offset : last;
        differs |= *(const piece *)(at + from) ^ *(const piece *)(title.at + from);
    }
    return !(differs[0] | differs[1]);
}

/* Takes "TITLE: DIGITS msec" and its line end for a title that is expected, or gives NULL. */
static inline const char *take_expected(const char *at, const char *block_end, struct span title, int64_t *milliseconds)
{
    if (title.len >= (size_t)(block_end - at) || !is_letter(*at) || !is_spelt(at, title))
        return NULL;
    at += title.len;
    if (memcmp(at, ": ", 2) != 0 || !is_digit(at[2]))
        return NULL;
    *milliseconds = at[2] - '0';
    at += 3;
    for (const char *last = at + 8; is_digit(*at) && at < last; at++)
        *milliseconds = *milliseconds * 10 + (*at - '0');
    return memcmp(at, " msec\n", 6) == 0 ? at + 6 : NULL;
}

/* Lowerings repeat in one order for each source file. While the title is the one that followed last time, at the same
 * depth and in the same task, a line needs no search for its end, no hashing, and has no children to claim. */
static void phases_run(struct log *log, void *state, struct span *block)
{
    struct phases *phases = state;
    struct title *titles = phases->titles.at;
    const struct pending_task *task = pending_task(&log->pending);
    const uint32_t level = titles[phases->previous].node_level, task_item = task->item;
    const size_t depth = phases->depth;
    const char *at = block->at, *end = span_end(*block);
    if (titles[phases->previous].role != ROLE_PLAIN || builder_failed(log->builder))
        return;
    for (uint32_t id; at < end && (id = titles[phases->previous].next);) {
        const struct title *title = &titles[id];
        size_t tabs = 0;
        int64_t milliseconds;
        while (at[tabs] == '\t')
            tabs++;
        const char *next = take_expected(at + tabs, end, title->spelling, &milliseconds);
        if (!next || tabs != depth || title->role != ROLE_PLAIN || title->node_level != level ||
            title->series_task != task_item)
            break;
        builder_sample(log->builder, title->series, milliseconds);
        pending_add(&log->pending, title->node, milliseconds * MILLISECOND);
        phases->previous = id;
        log->lines.number++;
        at = next;
    }
    phases->previous_line = log->lines.number;
    *block = span_between(at, end);
}

static void phases_drop(void *state)
{
    set_free(&((struct phases *)state)->titles);
}

const struct dialect phases_dialect = {.format = FORMAT_PHASES,
                                       .state_size = sizeof(struct phases),
                                       .line = phases_line,
                                       .drop = phases_drop,
                                       .run = phases_run};
