/* The facts of measured stacks: what a sampler or a heap profiler saw. Self cost, inclusive cost, arcs and lines are
 * all derived from these, so a reader of stacks adds no arcs and no self costs. Samples are added up as they arrive,
 * and memory follows the number of distinct stacks. All of these tables came with store format 2.
 *
 * A reader gives its input, a metric and a whole for each event (the default first), function items, and then:
 *
 *     frames[i] = builder_location(builder, (struct location){.function = item, .file = file, .line = line});
 *     uint32_t stack = builder_call_stack(builder, frames, depth, STACK_WHOLE);
 *     builder_stack_cost(builder, (struct stack_cost){.thread = thread, .metric = metric, .stack = stack,
 *                                                     .samples = 1, .total = period});
 *
 * As with the rest of the builder, a failure gives id 0 and waits for builder_check(). */
#pragma once

#include "model/fact_table.h"

enum {
    LIMIT_STACK_DEPTH = 100000,     /* frames in one stack, the inlined ones included */
    LIMIT_STACKS = 20000000,        /* distinct stacks */
    LIMIT_STACK_FRAMES = 500000000, /* frames in all the distinct stacks */
};

/* A place in a function. A frame that is not the innermost has the line of its call. */
struct location {
    uint32_t function; /* an ITEM_FUNCTION. Equal items are one function, so give an item its own file, not a line's */
    text_id file;      /* the line's file; 0 for the function's own */
    uint32_t line;     /* 0 if unknown */
    uint32_t inlined;  /* 1 if the function was inlined into the next frame outwards */
};

/* How much of a stack is known. The values are stored. */
enum stack_extent {
    STACK_WHOLE = 0,           /* as far as the reader can tell */
    STACK_NO_CALLERS = 1,      /* recorded without stacks: only the sampled address, with its inlined frames */
    STACK_CALLERS_OMITTED = 2, /* the producer says that it left out the outer frames, so inclusive costs are too low */
};

struct call_stack {
    struct id_list frames; /* locations, innermost first */
    uint32_t extent;
    uint32_t frames_so_far; /* the builder's own: those of this stack and all before it */
};

/* The `pid` or `tid` of a thread whose input does not give it. */
#define NO_THREAD_ID UINT32_MAX

/* Every cost belongs to a thread, and through it to an input. An input that knows no threads has one with no ids. */
struct thread {
    uint32_t input, pid, tid;
    uint32_t serial;       /* tells apart threads whose ids are equal or unknown; for those known by name, the name */
    text_id name, process; /* the last that each had, or 0 */
};

struct stack_cost {
    uint32_t thread, metric, stack;
    int64_t samples; /* how many were taken, or UNKNOWN where the format gives only sums */
    int64_t total;   /* in the metric's amounts: nanoseconds for a time. It may be negative, in a difference */
};

uint32_t builder_location(struct builder *builder, struct location location);

/* Finds or adds the stack of these locations, innermost first. It is hashed whole, once. With no frames it gets one,
 * named "[unknown]". */
uint32_t builder_call_stack(struct builder *builder, const uint32_t *locations, size_t depth, enum stack_extent extent);

/* Finds or adds the thread. A name other than 0 replaces the one that it had, so call it again after a rename. */
uint32_t builder_thread(struct builder *builder, struct thread thread);

/* Adds to the cost at a stack. The input's whole is the reader's to give, with builder_whole(). */
void builder_stack_cost(struct builder *builder, struct stack_cost cost);

/* A table's rows with their type, and the initialiser of that. */
/* clang-format off */
#define FACT_ROWS(type) struct { const type *at; size_t len; }
#define ROWS_OF(facts, table) {.at = facts_rows(facts, &(table)).at, .len = facts_rows(facts, &(table)).len}
/* clang-format on */

/* The rows, by id, until the builder next adds any. */
struct measured_stacks {
    FACT_ROWS(struct location) locations;
    FACT_ROWS(struct call_stack) stacks;
    FACT_ROWS(struct thread) threads;
    FACT_ROWS(struct stack_cost) costs;
};

struct measured_stacks facts_measured_stacks(const struct facts *facts);

extern const struct fact_table location_table, call_stack_table, thread_table, stack_cost_table;
