/* A table of facts is one definition: its columns, and the store format that brought it. From that, the store makes
 * the table, writes a run's rows, replays them through the builder with every id checked, and deletes them.
 *
 * A new table needs a row type, a definition, and a place in its family's `fact_tables`:
 *
 *     struct snapshot { uint32_t input; int64_t time, heap; };
 *     static const struct fact_column columns[] = {
 *         FACT_ID(snapshot, input, input_table), FACT_AMOUNT(snapshot, time), FACT_AMOUNT(snapshot, heap)};
 *     const struct fact_table snapshot_table = {.name = "snapshot", .since = 2, FACT_ROW(snapshot, columns)}; */
#pragma once

#include "model/facts.h"

struct builder;

enum fact_type {
    FACT_TYPE_NUMBER,   /* uint32_t */
    FACT_TYPE_AMOUNT,   /* int64_t; UNKNOWN is stored as NULL */
    FACT_TYPE_ID,       /* uint32_t: a row of `refers_to`, which is this table or an earlier one; or 0 */
    FACT_TYPE_ID_LIST,  /* struct id_list, of such rows */
    FACT_TYPE_TEXT,     /* struct span */
    FACT_TYPE_BYTES,    /* struct span */
    FACT_TYPE_POSITION, /* no member: the row's own id, for SQL to find it by */
};

struct id_list {
    const uint32_t *at;
    size_t len;
};

struct fact_column {
    const char *name;
    enum fact_type type;
    size_t offset;
    const struct fact_table *refers_to;
};

/* Takes one row to be stored. */
struct row_writer {
    void (*write)(struct row_writer *writer, const void *row);
};

/* Gives the id that a stored row of an earlier table has now, or 0 and then the run counts as damaged. */
struct id_translator {
    uint32_t (*translate)(struct id_translator *translator, const struct fact_table *table, int64_t stored);
};

struct fact_table {
    const char *name;
    int since; /* the store format that brought it; after a release, its columns never change */
    const struct fact_column *columns;
    size_t column_count, row_size;

    /* All that follows is optional. */
    size_t key_words; /* for builder_row(): rows with the same first 32-bit words are one */
    size_t member;    /* FACT_MEMBER(), if struct facts has one for its rows */

    /* A store is not trusted. Ids are checked already; this says whether the rest is what deriving can rely on. */
    bool (*is_sound)(const void *row);

    /* Replays a row in place of builder_row(), and returns its id if other rows refer to it. What the row points to
     * lasts only for the call, so a table with a list, text or bytes needs this. */
    uint32_t (*add)(struct builder *builder, const void *row);

    /* In place of `add`, for a row whose bytes stand for ids. */
    void (*unpack)(struct builder *builder, const void *row, struct id_translator *ids);

    /* For rows that are not stored as they lie in memory. */
    pk_error *(*write)(const struct facts *facts, struct row_writer *writer);
};

#define FACT_COLUMN(row, column, of_type) .name = #column, .type = (of_type), .offset = offsetof(struct row, column)
/* clang-format off */
#define FACT_NUMBER(row, column) {FACT_COLUMN(row, column, FACT_TYPE_NUMBER)}
#define FACT_AMOUNT(row, column) {FACT_COLUMN(row, column, FACT_TYPE_AMOUNT)}
#define FACT_BYTES(row, column) {FACT_COLUMN(row, column, FACT_TYPE_BYTES)}
#define FACT_ID(row, column, table) {FACT_COLUMN(row, column, FACT_TYPE_ID), .refers_to = &(table)}
#define FACT_ID_LIST(row, column, table) {FACT_COLUMN(row, column, FACT_TYPE_ID_LIST), .refers_to = &(table)}
#define FACT_STRING(row, column) FACT_ID(row, column, string_table)
/* clang-format on */

#define FACT_ROW(row, list) .columns = (list), .column_count = COUNT_OF(list), .row_size = sizeof(struct row)
#define FACT_MEMBER(name) .member = offsetof(struct facts, name) + 1

/* A table's rows, from id 1 on; `len` may be 0. They move when a row is added. */
struct fact_rows facts_rows(const struct facts *facts, const struct fact_table *table);

/* The id of the row with the key of `row`, or 0. */
uint32_t facts_find_row(const struct facts *facts, const struct fact_table *table, const void *row);

/* The same rows, to be changed; NULL if there are none yet. It is for the builder. */
struct fact_rows *facts_own_rows(const struct facts *facts, const struct fact_table *table);
