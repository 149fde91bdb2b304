#include "model/builder.h"

#include "base/bounds.h"

enum { MOST_WARNINGS = 5 };

void builder_fail(struct builder *builder, pk_error *error)
{
    if (builder->failure)
        pk_error_free(error);
    else
        builder->failure = error;
}

static uint32_t added(struct builder *builder, uint32_t id)
{
    builder_allocated(builder, id != 0);
    return id;
}

pk_error *builder_start(struct builder *builder)
{
    static const char names[] =
        "time user system calls children bytes blocks occurrences errors contexts in_use allocs "
        "frees allocated definite indirect possible reachable lines code comment blank ir_bytes";
    struct facts *facts = &builder->facts;
    TRY_ALLOC(vec_extend(&facts->inputs, 1) && vec_extend(&facts->metrics, 1) && vec_extend(&facts->wholes, 1) &&
              vec_extend(&facts->items, 1) && vec_extend(&facts->nodes, 1) && vec_extend(&facts->costs, 1) &&
              vec_extend(&facts->attributes, 1) && vec_extend(&facts->series, 1) && vec_extend(&facts->arcs, 1) &&
              vec_extend(&facts->lines, 1) && vec_extend(&facts->stacks, 1) && vec_extend(&facts->node_stacks, 1));
    struct span rest = span_of(names);
    for (uint32_t id = 1; id < FIXED_METRICS; id++) {
        text_id name = builder_text(builder, span_word(&rest));
        bool is_time = id <= METRIC_SYSTEM || id == METRIC_STATED_CHILDREN;
        text_id unit = is_time ? builder_string(builder, "seconds") : name;
        builder_metric(builder, (struct metric){.name = name, .unit = unit, .scale = is_time ? SECOND : 1});
    }
    return builder_check(builder);
}

void builder_free(struct builder *builder)
{
    pk_error_free(builder_check(builder));
    facts_free(&builder->facts);
    vec_free(&builder->listed_arcs);
    set_free(&builder->further_arcs);
}

void builder_keep(struct builder *builder, unsigned details, bool partial)
{
    builder->facts.details = details;
    builder->facts.partial = partial;
}

text_id builder_text(struct builder *builder, struct span text)
{
    if (text.len <= LIMIT_NAME)
        return added(builder, strings_add(&builder->facts.strings, text));
    builder_fail(builder, errorf(PK_ERROR_INPUT,
                                 "a name is longer than the limit of %d MiB ('%.40s...'); shorten it in the file",
                                 LIMIT_NAME >> 20, text.at));
    return 0;
}

text_id builder_string(struct builder *builder, const char *text)
{
    return builder_text(builder, span_of(text));
}

uint32_t builder_input(struct builder *builder, struct input input)
{
    struct facts *facts = &builder->facts;
    facts->contents |= input.contents;
    return builder_allocated(builder, vec_push(&facts->inputs, input)) ? (uint32_t)facts->inputs.len - 1 : 0;
}

void builder_describe(struct builder *builder, uint32_t input, struct input more)
{
    struct input *known = &builder->facts.inputs.at[input];
    known->path = more.path ? more.path : known->path;
    known->producer = more.producer ? more.producer : known->producer;
    known->subject = more.subject ? more.subject : known->subject;
    known->tick = more.tick ? more.tick : known->tick;
    known->elapsed = more.elapsed ? more.elapsed : known->elapsed;
    known->pid = more.pid ? more.pid : known->pid;
    known->parent_pid = more.parent_pid ? more.parent_pid : known->parent_pid;
    known->piece = more.piece ? more.piece : known->piece;
    known->flags |= more.flags;
    known->contents |= more.contents;
    builder->facts.contents |= more.contents;
}

void builder_gap(struct builder *builder, uint32_t input, enum gap gap)
{
    builder->facts.inputs.at[input].gaps |= gap;
}

static void add_diagnostic(struct builder *builder, uint32_t input, const char *format, va_list arguments)
{
    struct facts *facts = &builder->facts;
    builder_gap(builder, input, GAP_UNREAD);
    size_t earlier = 0;
    for (size_t i = facts->diagnostics.len, seen = 0; i-- && seen++ < (size_t)4 * MOST_WARNINGS;)
        earlier += facts->diagnostics.at[i].input == input;
    if (earlier > MOST_WARNINGS)
        return;
    char message[MESSAGE_SIZE];
    message_format(message, format, arguments);
    AUTO(text_free) struct text more = {0};
    if (earlier == MOST_WARNINGS) {
        text_printable(&more, facts_text(facts, facts->inputs.at[input].path));
        text_put(&more, ": there is more damage, which is not listed");
    }
    text_id text = builder_text(builder, more.len ? text_span(&more) : span_of(message));
    builder_allocated(builder,
                      !more.failed && vec_push(&facts->diagnostics, (struct diagnostic){.input = input, .text = text}));
}

void builder_warn(struct builder *builder, uint32_t input, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_diagnostic(builder, input, format, arguments);
    va_end(arguments);
}

void builder_contradiction(struct builder *builder, uint32_t input, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_diagnostic(builder, input, format, arguments);
    va_end(arguments);
    builder_gap(builder, input, GAP_CONTRADICTION);
}

uint32_t builder_metric(struct builder *builder, struct metric metric)
{
    if (metric.content == CONTENT_PROFILE && !set_find(&builder->facts.metrics, &metric) &&
        ++builder->events > LIMIT_EVENTS) {
        builder_fail(builder,
                     errorf(PK_ERROR_INPUT, "more events than the limit of %d; record fewer at a time", LIMIT_EVENTS));
        return 0;
    }
    return added(builder, set_add(&builder->facts.metrics, &metric));
}

void builder_whole(struct builder *builder, uint32_t input, uint32_t metric, int64_t total)
{
    struct whole key = {.input = input, .metric = metric, .total = 0};
    uint32_t id = added(builder, set_add(&builder->facts.wholes, &key));
    builder_fits(builder, amount_add(&builder->facts.wholes.at[id].total, total));
}

pk_error *error_too_many_names(void)
{
    return errorf(PK_ERROR_INPUT,
                  "more distinct names than the limit of %d; record with less detail, or read fewer files at a time",
                  LIMIT_ITEMS);
}

void builder_phases_whole(struct builder *builder, uint32_t input, int64_t total)
{
    struct metric time = {.name = builder_string(builder, "time"),
                          .content = CONTENT_PHASES,
                          .unit = builder_string(builder, "ms"),
                          .scale = MILLISECOND};
    builder_whole(builder, input, builder_metric(builder, time), total);
}

uint32_t builder_item(struct builder *builder, struct item item)
{
    struct facts *facts = &builder->facts;
    if (facts->items.len > LIMIT_ITEMS && !set_find(&facts->items, &item)) {
        if (!builder->failure)
            builder_fail(builder, error_too_many_names());
        return 0;
    }
    uint32_t id = added(builder, set_add(&facts->items, &item));
    struct item *known = &facts->items.at[id];
    known->flags |= item.flags;
    known->line = known->line ? known->line : item.line;
    known->base = known->base || item.base >= id ? known->base : item.base;
    return id;
}

uint32_t builder_node(struct builder *builder, struct node node)
{
    return added(builder, set_add(&builder->facts.nodes, &node));
}

void builder_cost(struct builder *builder, uint32_t node, uint32_t metric, struct tally tally)
{
    struct facts *facts = &builder->facts;
    uint32_t id = facts_find_cost(facts, node, metric);
    if (!id) {
        if (!builder_allocated(builder, vec_extend(&facts->last_costs, (size_t)node + 1)))
            return;
        uint32_t *last = &facts->last_costs.at[node];
        struct cost cost = {.node = node, .metric = metric, .tally = {0, UNKNOWN, UNKNOWN, UNKNOWN}, .sibling = *last};
        if (!builder_allocated(builder, facts->costs.len < UINT32_MAX && vec_push(&facts->costs, cost)))
            return;
        id = *last = (uint32_t)facts->costs.len - 1;
    }
    builder_fits(builder, tally_add(&builder->facts.costs.at[id].tally, tally));
}

void builder_amount(struct builder *builder, uint32_t node, uint32_t metric, int64_t amount)
{
    if (amount != UNKNOWN)
        builder_cost(builder, node, metric, (struct tally){.count = 1, .total = amount, .min = amount, .max = amount});
}

void builder_attribute(struct builder *builder, struct attribute attribute)
{
    added(builder, set_add(&builder->facts.attributes, &attribute));
}

uint32_t builder_series(struct builder *builder, uint32_t item, uint32_t input, uint32_t task)
{
    struct facts *facts = &builder->facts;
    struct series series = {.item = item, .input = input, .task = task};
    return builder_allocated(builder, vec_push(&facts->series, series)) ? (uint32_t)facts->series.len - 1 : 0;
}

/* A caller's first few arcs are a list, and only the rest are hashed: one table for all would miss the cache on every
 * call, while a caller's arcs lie side by side. */
static uint32_t find_arc(struct builder *builder, uint32_t caller, uint32_t callee)
{
    enum { LISTED_ARCS = 12 };
    struct facts *facts = &builder->facts;
    uint32_t next = (uint32_t)facts->arcs.len, listed = 0;
    if (next == UINT32_MAX || !vec_extend(&builder->listed_arcs, ((size_t)caller | 0xFF) + 1) ||
        !vec_reserve(&facts->arcs, facts->arcs.len + 1))
        return 0;
    uint32_t *latest = &builder->listed_arcs.at[caller];
    for (uint32_t id = *latest; id; id = facts->arcs.at[id].sibling, listed++)
        if (facts->arcs.at[id].callee == callee)
            return id;
    if (listed == LISTED_ARCS) {
        struct arc_entry entry = {.caller = caller, .callee = callee, .arc = next};
        uint32_t found = set_add(&builder->further_arcs, &entry);
        if (!found || builder->further_arcs.at[found].arc != next)
            return found ? builder->further_arcs.at[found].arc : 0;
    }
    facts->arcs.at[facts->arcs.len++] =
        (struct arc){.caller = caller, .callee = callee, .calls = 0, .sibling = *latest};
    *latest = listed < LISTED_ARCS ? next : *latest;
    return next;
}

uint32_t builder_arc(struct builder *builder, uint32_t caller, uint32_t callee, int64_t calls)
{
    uint32_t id = added(builder, find_arc(builder, caller, callee));
    builder_fits(builder, amount_add(&builder->facts.arcs.at[id].calls, calls));
    return id;
}

void builder_expect_arcs(struct builder *builder, size_t count)
{
    builder_allocated(builder, vec_reserve(&builder->facts.arcs, builder->facts.arcs.len + count + 1));
}

uint32_t builder_line(struct builder *builder, struct source_line line)
{
    return added(builder, set_add(&builder->facts.lines, &line));
}

/* A new stack's frames arrive one under another. A frame that lies right after its caller is therefore found there,
 * and is left out of the index, which would miss the cache for each. */
uint32_t builder_stack(struct builder *builder, struct stack stack)
{
    struct facts *facts = &builder->facts;
    size_t next = (size_t)stack.parent + 1;
    if (next == facts->stacks.len)
        return added(builder, next < UINT32_MAX && vec_push(&facts->stacks, stack) ? (uint32_t)next : 0);
    if (next < facts->stacks.len && memcmp(&facts->stacks.at[next], &stack, sizeof stack) == 0)
        return (uint32_t)next;
    return added(builder, set_add(&facts->stacks, &stack));
}

void builder_node_stack(struct builder *builder, struct node_stack use)
{
    struct facts *facts = &builder->facts;
    if (builder_allocated(builder, facts->node_stacks.len < UINT32_MAX &&
                                       vec_extend(&facts->first_stacks, ((size_t)use.node | 0xFF) + 1) &&
                                       vec_push(&facts->node_stacks, use)) &&
        !use.position)
        facts->first_stacks.at[use.node] = (uint32_t)facts->node_stacks.len - 1;
}

void builder_add_beyond(struct builder *builder, amounts *table, uint32_t metric, uint32_t id, int64_t amount)
{
    /* Growing in steps keeps this function, and its memset(), off the path of each new id. */
    size_t len = ((size_t)id | 0xFF) + 1;
    if (amount &&
        builder_allocated(builder, vec_extend(table, (size_t)metric + 1) && vec_extend(&table->at[metric], len)))
        builder_fits(builder, amount_add(&table->at[metric].at[id], amount));
}

struct fact_rows *builder_rows(struct builder *builder, const struct fact_table *table)
{
    struct facts *facts = &builder->facts;
    struct fact_rows *rows = facts_own_rows(facts, table);
    if (rows)
        return rows;
    struct fact_rows first = {.table = table};
    if (!builder_allocated(builder, vec_reserve(&facts->further, facts->further.len + 1) &&
                                        vec_pad(&first.at, &first.len, &first.cap, 1, table->row_size)))
        return NULL;
    facts->further.at[facts->further.len] = first;
    return &facts->further.at[facts->further.len++];
}

static uint32_t append_row(struct fact_rows *rows, const void *row)
{
    size_t size = rows->table->row_size;
    if (rows->len == UINT32_MAX || (rows->len == rows->cap && !vec_grow(&rows->at, &rows->cap, rows->len + 1, size)))
        return 0;
    memcpy((char *)rows->at + rows->len * size, row, size);
    return (uint32_t)rows->len++;
}

uint32_t builder_row(struct builder *builder, const struct fact_table *table, const void *row)
{
    struct fact_rows *rows = builder_rows(builder, table);
    if (!rows)
        return 0;
    uint32_t id = table->key_words ? set_insert(&rows->index, &rows->at, &rows->len, &rows->cap, table->row_size, row,
                                                table->key_words * sizeof(uint32_t))
                                   : append_row(rows, row);
    builder_allocated(builder, id != 0);
    return id;
}

struct id_list builder_id_list(struct builder *builder, struct id_list ids)
{
    uint32_t *copy = ids.len ? arena_array(&builder->facts.lists, ids.len, uint32_t) : NULL;
    if (!builder_allocated(builder, copy || !ids.len) || !copy)
        return (struct id_list){0};
    memcpy(copy, ids.at, ids.len * sizeof *copy);
    return (struct id_list){.at = copy, .len = ids.len};
}
