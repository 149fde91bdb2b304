/* Times that wait for their parent. A compiler prints a phase when it ends, so children come first. Each task keeps
 * them in levels; a parent claims the levels below its own, and what no parent claims is at the top in the end.
 * Everything is added up as it goes, so memory follows the distinct paths and not the lines. */
#pragma once

#include "model/times.h"

/* A level is a node without an item. Nodes are never freed: a claimed one is emptied, and used again. */
struct pending_node {
    uint32_t parent, item, instance;
    uint32_t input;                     /* of a row of a timer table */
    uint32_t first_child, next_sibling; /* only of nodes that hold something */
    struct tally wall;
    int64_t user, system;
};

struct pending_task {
    uint32_t item;
    id_vec levels;     /* by rank; 0 until it is used */
    size_t used_ranks; /* no level from here on holds anything */
    uint32_t passes;   /* the level of LLVM's passes, which the next phase claims */
    uint32_t tables;   /* the level of the other timers and of all tables' totals, which nothing claims */
    uint32_t marks[3]; /* the phases dialect's own */
    bool is_step;
};

struct pending {
    struct builder *builder;
    SET(struct pending_node, 3) nodes;
    SET(struct pending_task, 1) tasks; /* row 0 is for lines under no header */
    uint32_t task;
    bool keeps_files;    /* set by the caller: passes get their input */
    size_t compiles_due; /* how many more the present step can report */
    bool steps_overlap;  /* a step had another's tables, so none can be trusted to have its own */
};

/* A step of Ninja's or Make's. Without a name it is the end of one. */
struct build_step {
    struct span name;
    bool is_one_compile;
};

struct table_row {
    uint32_t input, item;
    struct times times;
};

pk_error *pending_start(struct pending *pending, struct builder *builder);
void pending_free(struct pending *pending);

void pending_switch_task(struct pending *pending, struct span path);

static inline struct pending_task *pending_task(struct pending *pending)
{
    return &pending->tasks.at[pending->task];
}

void pending_switch_step(struct pending *pending, struct build_step step);

/* For the phases of a compiler that prints the commands which it runs. */
static inline void pending_leave_step(struct pending *pending)
{
    if (pending_task(pending)->is_step)
        pending->task = 0;
}

/* Says that one compile's tables are complete. */
void pending_end_compile(struct pending *pending);

/* Adds a row that lies in no phase. It counts as an occurrence if it has a wall time. */
void pending_table_row(struct pending *pending, struct table_row row);

uint32_t pending_level(struct pending *pending, size_t rank);
uint32_t pending_passes(struct pending *pending);

/* Finds or adds a node. */
uint32_t pending_node(struct pending *pending, uint32_t parent, uint32_t item, uint32_t instance);

/* The node, if it is there and holds something; or 0. */
uint32_t pending_find(const struct pending *pending, uint32_t parent, uint32_t item);

void pending_activate(struct pending *pending, uint32_t id);

/* Adds one occurrence, whose time may be UNKNOWN. */
static inline struct pending_node *pending_add(struct pending *pending, uint32_t id, int64_t wall)
{
    struct pending_node *node = &pending->nodes.at[id];
    if (!node->wall.count++)
        pending_activate(pending, id);
    if (wall == UNKNOWN)
        return node;
    if (node->wall.total == UNKNOWN)
        node->wall = (struct tally){.count = node->wall.count, .total = 0, .min = wall, .max = wall};
    node->wall.min = amount_min(node->wall.min, wall);
    node->wall.max = amount_max(node->wall.max, wall);
    if (!amount_add(&node->wall.total, wall))
        builder_fits(pending->builder, false);
    return node;
}

/* Moves the children of one node under another. */
void pending_move(struct pending *pending, uint32_t from, uint32_t to);

/* Moves the present task's levels from `rank` on, and its passes, under a node. */
void pending_claim(struct pending *pending, size_t rank, uint32_t parent);

/* Gives everything to the builder. The phases' input, if there is one, gets its whole. */
void pending_finish(struct pending *pending, uint32_t phases_input);
