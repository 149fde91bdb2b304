/* How the rows of facts map to the tables of store.sql. One description serves both saving and replaying. */
#pragma once

#include "model/builder.h"

/* The tables, in an order in which each refers only to earlier ones and to itself. */
enum fact_table {
    TABLE_STRING,
    TABLE_INPUT,
    TABLE_DIAGNOSTIC,
    TABLE_METRIC,
    TABLE_WHOLE,
    TABLE_ITEM,
    TABLE_NODE,
    TABLE_COST,
    TABLE_ATTRIBUTE,
    TABLE_ARC,
    TABLE_LINE,
    TABLE_STACK,
    TABLE_NODE_STACK,
    FACT_TABLES,
    /* A field is the id of a row in one of the tables above, or one of these. */
    FIELD_NUMBER, /* uint32_t */
    FIELD_AMOUNT, /* int64_t */
};

enum { MOST_FIELDS = 8 };

union fact_row {
    struct input input;
    struct diagnostic diagnostic;
    struct metric metric;
    struct whole whole;
    struct item item;
    struct node node;
    struct cost cost;
    struct attribute attribute;
    struct arc arc;
    struct source_line line;
    struct stack stack;
    struct node_stack node_stack;
};

struct fact_layout {
    const char *table;
    size_t rows_offset; /* of its VEC or SET in struct facts */
    size_t row_size, first_id, width;
    struct fact_field {
        size_t offset;
        enum fact_table type;
    } fields[MOST_FIELDS];
};

/* By enum fact_table; strings have none. */
extern const struct fact_layout fact_layouts[FACT_TABLES];

/* The three dense tables, by the `owner` that they are stored under. */
enum { AMOUNT_OWNERS = 3 };
amounts *amounts_of(struct facts *facts, unsigned owner, enum fact_table *ids);
