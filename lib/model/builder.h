/* The builder is all that a reader knows of the model. It gives each distinct thing an id, and adds up its costs.
 *
 * Its functions do not return errors. The first failure (memory, a limit, an overflow) is remembered, and a call that
 * failed gives id 0, whose row exists and is never used. So a reader calls builder_check() once for each record or
 * block, and can then say where it was. */
#pragma once

#include "model/facts.h"

struct arc_entry {
    uint32_t caller, callee, arc;
};

struct builder {
    struct facts facts;
    pk_error *failure;
    uint32_t events;    /* the metrics of FAMILY_PROFILE */
    id_vec listed_arcs; /* by caller: the latest of its first few arcs */
    SET(struct arc_entry, 2) further_arcs;
};

pk_error *builder_start(struct builder *builder);
void builder_free(struct builder *builder);

/* Hands over the first failure since the last check, if any. */
static inline pk_error *builder_check(struct builder *builder)
{
    pk_error *failure = builder->failure;
    builder->failure = NULL;
    return failure;
}

/* For a reader's own failures, so that it too needs only one check. Both return their condition. */
static inline bool builder_need(struct builder *builder, bool allocated)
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

text_id builder_text(struct builder *builder, struct span text);
text_id builder_string(struct builder *builder, const char *text);

uint32_t builder_input(struct builder *builder, struct input input);

/* Records damage, and marks the input as incomplete. Past a few for one input, the rest are left out. */
void builder_warn(struct builder *builder, uint32_t input, const char *format, ...) PRINTF_LIKE(3);

uint32_t builder_metric(struct builder *builder, struct metric metric);
void builder_whole(struct builder *builder, uint32_t input, uint32_t metric, int64_t total);

/* Finds or adds the item. Its flags are added to those that it has, and its line and base are kept once set. */
uint32_t builder_item(struct builder *builder, struct item item);

uint32_t builder_node(struct builder *builder, struct node node);
void builder_cost(struct builder *builder, uint32_t node, uint32_t metric, struct tally tally);

/* One occurrence of a cost. UNKNOWN adds nothing. */
void builder_amount(struct builder *builder, uint32_t node, uint32_t metric, int64_t amount);

void builder_attribute(struct builder *builder, struct attribute attribute);
uint32_t builder_series(struct builder *builder, uint32_t item, uint32_t input, uint32_t task);
uint32_t builder_arc(struct builder *builder, uint32_t caller, uint32_t callee, int64_t calls);
uint32_t builder_line(struct builder *builder, struct source_line line);
uint32_t builder_stack(struct builder *builder, struct stack stack);

/* A node's stacks are added together, in their order. */
void builder_node_stack(struct builder *builder, struct node_stack use);

void builder_add_beyond(struct builder *builder, amounts *table, uint32_t metric, uint32_t id, int64_t amount);

/* Adds to one of the facts' dense tables: `self`, `arc_costs` or `line_costs`. */
static inline void builder_add(struct builder *builder, amounts *table, uint32_t metric, uint32_t id, int64_t amount)
{
    if (metric >= table->len || id >= table->at[metric].len || !amount_add(&table->at[metric].at[id], amount))
        builder_add_beyond(builder, table, metric, id, amount);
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
        builder_need(builder, false);
}
