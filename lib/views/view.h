/* A view is data: its columns, and a query for each way of grouping. Every view then takes the same steps: rows, match,
 * where, gate, sort, cumulative, top (refine.h), and for a person a layout (screen.h). */
#pragma once

#include "model/profile.h"
#include "table/table.h"

/* Lists of columns are their names with spaces between. */
struct grouping {
    const char *key;                               /* of --by; NULL for the first, which is the default */
    const char *from;                              /* SQL that gives the rows as `r`, with `run` and `id` */
    unsigned parts;                                /* what that needs, besides the view's part */
    const char *shown;                             /* the columns that a program gets */
    const char *extra;                             /* those on request */
    const char *screen;                            /* those that a person gets */
    const char *sort;                              /* as --sort takes it */
    const char *diff_name, *diff_key, *diff_value; /* the key is the name unless it is given */
    const char *if_empty;                          /* if the reason is not the view's */
    const char *sql_view;                          /* its name in SQL, if it is public there */
};

struct query {
    pk_profile *profile;
    const struct facts *facts;
    const pk_options *options;
    const struct view *view;
    const struct grouping *grouping;
    const struct need *need;
    struct basis basis;
    pk_table *table;
    size_t all_rows; /* before any was filtered out */
    size_t top;      /* how many of the table's rows are to be shown */
};

struct view {
    const char *name;
    enum part part; /* whose basis is its whole */
    const struct column *columns;
    size_t column_count;
    const struct grouping *groupings;
    size_t grouping_count;
    pk_error *(*head)(struct query *query); /* writes the heading and any notes, while all rows are there */
    const char *if_empty;                   /* why there can be no rows, and what to do */

    /* All that follows is optional. */
    const char *always;       /* columns that `head` or `finish` reads */
    const char *screen_needs; /* and that `lay_out` does */
    const char *screen_sort;  /* the order for a person, and under --top, if it is another */
    bool may_be_empty;        /* no row is a good result, even for a gate */
    bool pairs_by_stem;       /* in a comparison, rows are functions that may have been renamed */
    unsigned (*column_parts)(struct span column);
    pk_error *(*finish)(struct query *query);  /* has the last word on the rows, for any output */
    pk_error *(*lay_out)(struct query *query); /* in place of screen_rows() */
};

#define ALL_OF(array) (array), COUNT_OF(array)

/* Joins a part's basis as `b`. SQL cannot name the enum. */
#define WITH_BASIS(number) " CROSS JOIN basis b ON b.run = r.run AND b.part = " #number
/* The same for a large table, which is then the inner loop, so that the basis is not looked up for each row. */
#define UNDER_BASIS(number, table) "basis b CROSS JOIN " table " r ON r.run = b.run AND b.part = " #number
_Static_assert(PART_FUNCTIONS == 1 && PART_PHASES == 2 && PART_TASKS == 8 && PART_BUILD == 16, "as in WITH_BASIS");

/* An amount in the basis's unit, which stays an integer if it counts events; and as a percentage of the whole. */
#define IN_UNITS(amount) "CASE b.scale WHEN 1 THEN " amount " ELSE " amount " * 1.0 / b.scale END"
#define OF_WHOLE(amount) amount " * 100.0 / b.total"

extern const struct view flat_view, calls_view, annotate_view, phases_view, passes_view, tasks_view, build_view,
    memcheck_view, size_view, info_view;

enum { VIEWS = 10 };
extern const struct view *const views[VIEWS];

/* Finds the view, which for NULL is the natural one, and the grouping that --by names. */
pk_error *query_start(struct query *query, pk_profile *profile, const char *view, const pk_options *options);
pk_error *view_find(const char *name, const char *by, const struct view **view, const struct grouping **grouping);
const struct column *view_column(const struct view *view, struct span name);

/* Derives what the view needs, and fetches every row with the columns that the options or `also` mention. */
pk_error *query_rows(struct query *query, const char *also);

void query_free(struct query *query);

/* The view's whole, in its unit. */
static inline double query_whole(const struct query *query)
{
    return (double)amount_or_zero(query->basis.total) / (double)query->basis.scale;
}

/* Adds the inputs of these families, and their warnings, to a table. */
void table_add_inputs(pk_table *table, const struct facts *facts, unsigned families);

/* The path of a table's first input that is incomplete, or NULL. */
const char *first_incomplete(const pk_table *table);

/* Starts a heading with "INPUTS: ". */
struct text *query_heading(struct query *query);

/* The heading of every view of a run-time profile, up to its total. */
void head_profile(struct query *query);

/* If any row is marked as an estimate, says in the footer what the mark means. */
void explain_estimates(const struct query *query, pk_table *table);

/* The columns of diff, runs and history, for pk_describe(). Each list ends with a column that has no name. */
extern const struct column diff_columns[], run_columns[], history_columns[];
