/* The builder is all that a reader knows of the model. It gives each distinct thing an id, and adds up its costs.
 *
 * Its functions do not return errors. The first failure (memory, a limit, an overflow) is remembered, and a call that
 * failed gives id 0, whose row exists and is never used. So a reader calls builder_check() once for each record or
 * block, and can then say where it was. */
#pragma once

#include "model/fact_table.h"

struct arc_entry {
    uint32_t caller, callee, arc;
};

struct builder {
    struct facts facts;
    pk_error *failure;
    uint32_t events;    /* the metrics of run-time profiles */
    id_vec listed_arcs; /* by caller: the latest of its first few arcs */
    SET(struct arc_entry, 2) further_arcs;
};

pk_error *builder_start(struct builder *builder);
void builder_free(struct builder *builder);

/* Records which details the readers keep, and whether they leave out any contents or details. */
void builder_keep(struct builder *builder, unsigned details, bool partial);

/* Hands over the first failure since the last check, if any. */
static inline pk_error *builder_check(struct builder *builder)
{
    pk_error *failure = builder->failure;
    builder->failure = NULL;
    return failure;
}

static inline bool builder_failed(const struct builder *builder)
{
    return builder->failure != NULL;
}

/* What has been built so far, to look things up in. */
static inline const struct facts *builder_facts(const struct builder *builder)
{
    return &builder->facts;
}

/* For a reader's own failures, so that it too needs only one check. It takes the error. */
void builder_fail(struct builder *builder, pk_error *error);

/* The same for an allocation and for a sum. Both return their condition. */
static inline bool builder_allocated(struct builder *builder, bool allocated)
{
    if (!allocated && !builder->failure)
        builder->failure = error_no_memory();
    return allocated;
}

static inline bool builder_fits(struct builder *builder, bool fits)
{
    if (!fits && !builder->failure)
        builder->failure = error_overflow();
    return fits;
}

/* The refusal past LIMIT_ITEMS. */
pk_error *error_too_many_names(void);

text_id builder_text(struct builder *builder, struct span text);
text_id builder_string(struct builder *builder, const char *text);

/* Gives 0, which is "unknown", for the empty text. */
static inline text_id builder_optional_text(struct builder *builder, struct span text)
{
    return text.len ? builder_text(builder, text) : 0;
}

uint32_t builder_input(struct builder *builder, struct input input);

/* Adds what a reader has since learnt of an input. Flags add up; any other field that is not 0 replaces the input's. */
void builder_describe(struct builder *builder, uint32_t input, struct input more);

/* The account of what was measured. A warning records damage, as GAP_UNREAD; a contradiction is a warning that the rows
 * disagree with a total that the input states. Past a few for one input, the rest are left out. Any other gap is no
 * fault of the file's, and has no message of its own: a gate or a comparison that it affects says so. */
void builder_warn(struct builder *builder, uint32_t input, const char *format, ...) PRINTF_LIKE(3);
void builder_contradiction(struct builder *builder, uint32_t input, const char *format, ...) PRINTF_LIKE(3);
void builder_gap(struct builder *builder, uint32_t input, enum gap gap);

uint32_t builder_metric(struct builder *builder, struct metric metric);

/* Adds to the time of an input's outermost phases. */
void builder_phases_whole(struct builder *builder, uint32_t input, int64_t total);

void builder_whole(struct builder *builder, uint32_t input, uint32_t metric, int64_t total);

/* Finds or adds the item. Its flags are added to those that it has, and its line and base are kept once set. */
uint32_t builder_item(struct builder *builder, struct item item);

/* Adds flags to an item, and gives it and its base a first line if they have none. */
static inline void builder_mark_item(struct builder *builder, uint32_t id, uint32_t flags, uint32_t line)
{
    struct item *item = &builder->facts.items.at[id], *base = &builder->facts.items.at[item->base];
    item->flags |= flags;
    item->line = item->line ? item->line : line;
    if (item->base && !base->line)
        base->line = item->line;
}

uint32_t builder_node(struct builder *builder, struct node node);
void builder_cost(struct builder *builder, uint32_t node, uint32_t metric, struct tally tally);

/* One occurrence of a cost. UNKNOWN adds nothing. */
void builder_amount(struct builder *builder, uint32_t node, uint32_t metric, int64_t amount);

void builder_attribute(struct builder *builder, struct attribute attribute);
uint32_t builder_series(struct builder *builder, uint32_t item, uint32_t input, uint32_t task);
uint32_t builder_arc(struct builder *builder, uint32_t caller, uint32_t callee, int64_t calls);
void builder_expect_arcs(struct builder *builder, size_t count);
uint32_t builder_line(struct builder *builder, struct source_line line);
uint32_t builder_stack(struct builder *builder, struct stack stack);

/* A node's stacks are added together, in their order. */
void builder_node_stack(struct builder *builder, struct node_stack use);

/* For the tables that have no function above. */

/* Adds a copy of the row, unless the table has a key and a row with it. Returns the row's id. */
uint32_t builder_row(struct builder *builder, const struct fact_table *table, const void *row);

/* For the functions that stand beside a table's definition, to add up in a row or to keep an index of their own. The
 * rows include row 0. It gives NULL after a failure, and is valid until another table is first used. */
struct fact_rows *builder_rows(struct builder *builder, const struct fact_table *table);

/* A copy that lives as long as the facts; empty after a failure. */
struct id_list builder_id_list(struct builder *builder, struct id_list ids);

void builder_add_beyond(struct builder *builder, amounts *table, uint32_t metric, uint32_t id, int64_t amount);

/* Adds to one of the facts' dense tables. Readers use the three functions that follow. */
static inline void builder_add(struct builder *builder, amounts *table, uint32_t metric, uint32_t id, int64_t amount)
{
    if (metric >= table->len || id >= table->at[metric].len || !amount_add(&table->at[metric].at[id], amount))
        builder_add_beyond(builder, table, metric, id, amount);
}

static inline void builder_self_cost(struct builder *builder, uint32_t metric, uint32_t function, int64_t amount)
{
    builder_add(builder, &builder->facts.self, metric, function, amount);
}

static inline void builder_arc_cost(struct builder *builder, uint32_t metric, uint32_t arc, int64_t amount)
{
    builder_add(builder, &builder->facts.arc_costs, metric, arc, amount);
}

static inline void builder_line_cost(struct builder *builder, uint32_t metric, uint32_t line, int64_t amount)
{
    builder_add(builder, &builder->facts.line_costs, metric, line, amount);
}

static inline void builder_sample(struct builder *builder, uint32_t series, int64_t milliseconds)
{
    struct text *packed = &builder->facts.series.at[series].packed;
    if (milliseconds < 0x80 && packed->len + 1 < packed->cap) { /* fast path: one byte, and room for it */
        packed->at[packed->len++] = (char)milliseconds;
        return;
    }
    text_varint(packed, (uint64_t)milliseconds);
    if (packed->failed)
        builder_allocated(builder, false);
}
