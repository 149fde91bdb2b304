/* A table: typed cells under described columns. Views fill and refine it, and renderers read it. */
#pragma once

#include "base/intern.h"
#include "base/text.h"
#include "profkit/view.h"

enum unit {
    UNIT_TEXT,
    UNIT_ID, /* a number that is no amount: a line, a PID */
    UNIT_COUNT,
    UNIT_COST, /* in the unit that the row's `unit` column, or else the table, names */
    UNIT_MS,
    UNIT_SECONDS,
    UNIT_BYTES,
    UNIT_PERCENT,
    UNIT_NUMBER, /* any other, and whatever a user's query gives */
};

enum column_flag {
    COLUMN_NAME = 1 << 0,     /* --name, --match and --exclude look at it */
    COLUMN_ADDS = 1 << 1,     /* its cells can be added up */
    COLUMN_BAR = 1 << 2,      /* a share, which a terminal draws too */
    COLUMN_ESTIMATE = 1 << 3, /* marked in rows that are estimates */
    COLUMN_SIGNED = 1 << 4,   /* a change, shown with its sign */
    COLUMN_PATH = 1 << 5,     /* a screen shows only its last part */
    COLUMN_RIGHT = 1 << 6,    /* text that is aligned as numbers are */
    COLUMN_PRIVATE = 1 << 7,  /* only for profkit's own sorting and layout */
    COLUMN_ROUNDED = 1 << 8,  /* CSV has it as "%.2f" less one trailing zero */
    COLUMN_VERBATIM = 1 << 9, /* text that is no name, so is cut and never abbreviated */
    COLUMN_MOVABLE = 1 << 10, /* a path, of which a comparison goes by the last part, as builds lie in other places */
    COLUMN_PROSE = 1 << 11,   /* sentences, which as the last column on a terminal go on over several lines */
};

struct column {
    const char *name;
    const char *sql; /* the expression that gives it, or NULL if C does; text is a string's id */
    enum unit unit;
    const char *label; /* on a screen, if not the name */
    unsigned flags;
    const char *help;
    const char *csv_name;  /* if not the name */
    const char *otherwise; /* the text of a cell for which `sql` gives none */
};

struct cell {
    union {
        int64_t integer;
        double real;
        const char *text; /* ends in a NUL, which `len` does not count */
    };
    uint32_t len;
    pk_type type;
};

enum row_role {
    ROW_DATA,
    ROW_STRONG,
    ROW_REST,    /* stands for rows that are not shown */
    ROW_DETAIL,  /* more about the row above, in the last column only */
    ROW_SECTION, /* a title in the last column, after which the header is repeated */
    ROW_GAP,
};

struct row {
    enum row_role role;
    bool estimated, is_bound;    /* how the figures of its COLUMN_ESTIMATE are marked: "~", or "at most" */
    const char *prefix, *suffix; /* on a screen, around the last cell; may be NULL */
    struct cell cells[];
};

typedef VEC(struct row *) row_vec;

struct table_input {
    const char *path, *format;
    bool complete;
};

/* An input that tells less than all. */
struct table_gap {
    const char *path;
    uint32_t gaps;    /* as the model has them */
    bool is_baseline; /* it is only what the others are compared with */
};

struct pk_table {
    VEC(struct column) columns;
    id_vec shown; /* positions in `columns` */
    row_vec rows;
    const char *unit;
    bool is_screen;      /* its columns go by their labels */
    struct text heading; /* lines, between which stands HEADING_BREAK */
    struct text footer;  /* lines of printable text */
    struct text tripped;
    struct text chart; /* lines that a terminal shows as they are, under the heading */
    VEC(struct table_input) inputs;
    VEC(struct table_gap) account;
    VEC(const char *) warnings;
    struct arena arena; /* its `failed` stands for any allocation of the table's */
    struct string_pool *borrowed;
};

#define NO_COLUMN SIZE_MAX

/* A line feed cannot end a heading's line, since the commands, paths and units that it quotes may hold one. */
#define HEADING_BREAK '\0'

pk_error *table_new(pk_table **table);
void table_release(pk_table **table);

/* Reports whether any allocation has failed since the table was made. */
pk_error *table_check(const pk_table *table);

/* Columns come before rows. */
void table_add_column(pk_table *table, struct column column);

/* A position in `columns`, or NO_COLUMN. */
size_t table_find(const pk_table *table, struct span name);

/* A row of unknown cells, added to `rows` unless that is NULL; or NULL. */
struct row *table_new_row(pk_table *table, row_vec *rows, enum row_role role);
void table_keep_row(pk_table *table, row_vec *rows, struct row *row);

/* Puts `rows` in the place of the table's, and leaves it empty. */
void table_replace_rows(pk_table *table, row_vec *rows);

/* These go by name, and do nothing or give an unknown cell if there is no such column or row. */
struct cell table_get(const pk_table *table, const struct row *row, const char *column);
void table_set(const pk_table *table, struct row *row, const char *column, struct cell cell);

/* Copies of text, which the table owns. */
struct cell table_text(pk_table *table, struct span text);
struct cell table_printf(pk_table *table, const char *format, ...) PRINTF_LIKE(2);

static inline struct cell cell_integer(int64_t value)
{
    return (struct cell){.integer = value, .type = PK_INTEGER};
}

static inline struct cell cell_real(double value)
{
    return (struct cell){.real = value, .type = value == value ? PK_REAL : PK_UNKNOWN};
}

/* Text that outlives the table. */
static inline struct cell cell_text(struct span text)
{
    return (struct cell){.text = text.at, .len = (uint32_t)text.len, .type = PK_TEXT};
}

/* 0 unless it is a number. */
static inline double cell_number(struct cell cell)
{
    return cell.type == PK_INTEGER ? (double)cell.integer : cell.type == PK_REAL ? cell.real : 0;
}

/* Empty unless it is text. */
static inline struct span cell_span(struct cell cell)
{
    return cell.type == PK_TEXT ? (struct span){cell.text, cell.len} : (struct span){"", 0};
}

/* Unknown only if both are. */
struct cell cell_sum(struct cell a, struct cell b);

#define FOR_ROWS(row, table)                                                                                           \
    for (struct row **at_ = (table)->rows.at, *(row); at_ != (table)->rows.at + (table)->rows.len && ((row) = *at_);   \
         at_++)
