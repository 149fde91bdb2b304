/* The steps that every table takes, whatever gave its rows. */
#pragma once

#include "base/options.h"
#include "base/pattern.h"
#include "table/table.h"

#include <sqlite3.h>

#define TOTAL_ROW "[total]"

struct refining {
    const char *sort;    /* unless --sort is given; NULL keeps the order */
    const char *shown;   /* unless --columns is given; NULL for all */
    const char *choices; /* the names that --columns and --sort may use; NULL for those of the table */
    bool has_total;      /* the first row is [total], and stays first */

    /* What a gate must know, so that it never passes for want of data. */
    const char *incomplete; /* the path of an input that is */
    bool unmeasured;
    bool may_be_empty;  /* no row, or a column that is unknown in every row, is a good result */
    bool needs_no_rows; /* [total] alone will do, unless a filter took the others */
};

/* Match, where, gate, sort and cumulative; and the choice of columns. `*top` is how many rows to show. */
pk_error *refine(pk_table *table, const pk_options *options, struct refining refining, size_t *top);

/* Shows the listed columns, which are separated by spaces or commas. */
pk_error *show_columns(pk_table *table, const char *list, const char *choices);

/* Applies --fail-if. Rows that meet it are named in the table's `tripped`; a want of data is an error. */
pk_error *gate(pk_table *table, const pk_options *options, struct refining refining);

pk_error *sort_rows(pk_table *table, size_t first_row, const char *text, const char *choices);

/* The usage error for a column that is not among `choices` or, if that is NULL, the table's. */
pk_error *error_no_column(const pk_table *table, struct span name, const char *choices);

/* Takes the next name of a list. */
struct span take_listed(struct span *list);

/* --name, --match and --exclude. */
struct name_filter {
    const char *names;
    struct pattern match, exclude;
};

pk_error *name_filter_start(struct name_filter *filter, const pk_options *options);
void name_filter_free(struct name_filter *filter);
bool name_filter_picks(const struct name_filter *filter, struct span name);

static inline bool has_name_filter(const pk_options *options)
{
    return options->names || options->match || options->exclude;
}

struct verdicts {
    bool *meets; /* by row */
    bool *read;  /* by column: whether the expression reads it */
};

/* Evaluates a user's SQL expression on each row. The verdicts are in the table's arena. */
pk_error *evaluate(pk_table *table, const char *option, const char *expression, const char *choices,
                   struct verdicts *verdicts);

/* Lets statements on `db` only read, and gives them REGEXP. Each column read from the table `rows` is marked in
 * `reads`, if that is not NULL. */
struct column_reads {
    const pk_table *table;
    bool *read;
};

pk_error *allow_only_reading(sqlite3 *db, struct column_reads *reads);

/* Prepares one statement of a user's; any fault in it is a usage error, which starts with `what`. */
pk_error *prepare_users_sql(sqlite3 *db, const char *what, const char *sql, sqlite3_stmt **statement);
pk_error *users_sql_error(sqlite3 *db, const char *what);
