/* A view is one definition: its columns, a query for each way of grouping, what it needs loaded, its help, its name in
 * SQL, and how it is compared. The commands, diff, history, the page, the help and the completions all read that one.
 */
#pragma once

#include "model/profile.h"
#include "query/refine.h"

struct query;

/* Lists of columns are their names with spaces between. */

/* How the rows of one run are paired with another's, and what is compared. */
struct pairing_rule {
    const char *name;      /* the columns that name a row */
    const char *key;       /* those that tell rows apart, if not the same */
    const char *value;     /* the column that is compared */
    const char *inclusive; /* the one under --inclusive, if there is any */
    const char *between;   /* what joins the parts of a name, if not " / " */
    const char *outcome;   /* the column that says why a row did not run, if there is one */
    bool is_source;        /* the rows are a program's headers or templates, which come and go as it is edited */
    bool skips_zero;       /* a row that costs nothing is there for other columns, which an older run may lack */
    bool by_stem;          /* the rows are functions, which pair even if their parameters have changed */
};

struct grouping {
    const char *key;          /* of --by; NULL for the first, which is the default */
    const char *from;         /* SQL that gives the rows as `r`, with `run` and `id` */
    unsigned parts, details;  /* what that needs derived and loaded, besides what the view does */
    const char *shown;        /* the columns that a program gets */
    const char *extra;        /* those on request */
    const char *screen;       /* those that a person gets */
    const char *sort;         /* as --sort takes it */
    struct pairing_rule rule; /* for diff, history and the page's trend */
    const char *if_empty;     /* if the reason is not the view's */
    const char *sql_view;     /* its name in SQL, if it is public there; the family must then store its parts */
};

struct total {
    double value;
    struct span unit;
};

/* What an input is known by. */
enum subject_kind {
    SUBJECT_COMMAND, /* whose program may lie anywhere */
    SUBJECT_SOURCE,  /* the file that was compiled */
    SUBJECT_ITSELF,  /* the input's own name, as it is what is measured */
};

/* What a comparison needs to know of a view, whatever its grouping. All of it is optional. */
struct comparison_rule {
    const char *reads;       /* the columns that `unit` and `total` read */
    const char *group;       /* the column that gives diff its `report` */
    const char *leave_out;   /* the column that marks a row as not to be compared */
    const char *costliest;   /* the order that finds the rows most worth following, if not a person's order */
    const char *if_unpaired; /* goes on from "N% ", if that much is in rows on one side only */
    enum subject_kind subjects;
    bool tells_other_totals; /* the heading names the inputs' other totals that changed much */
    const char *also_shown;  /* the columns of diff that a program gets besides the usual ones */
    bool needs_same_tasks;   /* a gate is undecided if the new side ran less than half as many tasks */
    bool rows_add;           /* no row contains another */
    bool names_value;        /* the heading says which column is compared */
    pk_error *(*tasks_run)(const struct facts *facts, size_t *count);  /* for a build, which may be incremental */
    struct span (*unit)(const pk_table *table, const struct row *row); /* if rows differ in it */
    void (*total)(const pk_table *table, struct total *total);         /* changes [total], which is the basis's */
    double (*samples)(const struct query *query); /* how many are behind the whole; 0 if it was not sampled */
};

struct view {
    const char *name;
    const char *summary;  /* a line of help */
    const char *examples; /* one to a line, each without "profkit " */
    const char *options;  /* those that it takes besides the options of every table, with spaces between */
    unsigned part;        /* whose basis is its whole */
    const struct column *columns;
    size_t column_count;
    const struct grouping *groupings;
    size_t grouping_count;
    pk_error *(*head)(struct query *query); /* writes the heading and any notes, while all rows are there */
    const char *if_empty;                   /* why there can be no rows, and what to do */

    /* All that follows is optional. */
    const char *alias;           /* another name that it answers to */
    struct requirement requires; /* its contents and its advice, if not the family's; and any further details */
    unsigned optional_details;   /* those that it asks of a load, but can do without */
    struct comparison_rule comparison;
    const char *always;                            /* columns that `head` or `finish` reads */
    const char *screen_needs;                      /* and that `lay_out` does */
    const char *screen_sort;                       /* the order for a person, and under --top, if it is another */
    bool may_be_empty;                             /* no row is a good result, even for a gate */
    bool may_total_zero;                           /* a whole of 0 does not mean that nothing was measured */
    bool has_events;                               /* --metric picks one of those that the inputs have totals of */
    pk_error *(*add_columns)(struct query *query); /* adds to the empty table those that the options ask for */
    pk_error *(*fill)(struct query *query); /* adds what SQL did not give: cells, or without `from` all the rows */
    gap_test *gap_matters;
    unsigned (*column_parts)(struct span column);
    pk_error *(*finish)(struct query *query);  /* has the last word on the rows, for any output */
    pk_error *(*lay_out)(struct query *query); /* in place of screen_rows() */
};

#define COLUMNS(array) .columns = (array), .column_count = COUNT_OF(array)
#define GROUPINGS(array) .groupings = (array), .grouping_count = COUNT_OF(array)

/* In a grouping's SQL, this stands for the number of the view's part. */
#define THE_PART "{part}"
/* Joins the view's basis as `b`. */
#define WITH_BASIS " CROSS JOIN basis b ON b.run = r.run AND b.part = " THE_PART
/* The same for a large table, which is then the inner loop, so that the basis is not looked up for each row. */
#define UNDER_BASIS(table) "basis b CROSS JOIN " table " r ON r.run = b.run AND b.part = " THE_PART

/* An amount in the basis's unit, which stays an integer if it counts events; and as a percentage of the whole. */
#define IN_UNITS(amount) "CASE b.scale WHEN 1 THEN " amount " ELSE " amount " * 1.0 / b.scale END"
#define OF_WHOLE(amount) amount " * 100.0 / b.total"

#define FOR_VIEWS(each, family)                                                                                        \
    for (const struct view *const *view_at_ = (family)->views, *(each); ((each) = *view_at_); view_at_++)

/* A view, as a name and --by pick it. */
struct view_choice {
    const struct family *family;
    const struct view *view;
    const struct grouping *grouping;
};

/* `by` may be NULL. An unknown name or key is a usage error. */
pk_error *view_find(const struct catalog *catalog, const char *name, const char *by, struct view_choice *choice);

struct requirement view_requirement(const struct catalog *catalog, struct view_choice choice);

/* The details that any view needs to group by this key, which may be NULL. */
unsigned details_of_key(const struct catalog *catalog, const char *key);

/* Refuses --metric for a view that has none to choose, as its figures would pass for those that were asked for. */
pk_error *view_check_metric(const struct view *view, const pk_options *options);

/* The name of an option that is set, and by which another view derives but this one does not; or nothing. */
struct span view_unused_option(const struct catalog *catalog, const struct view *view, const pk_options *options);

const struct column *view_column(const struct view *view, struct span name);

/* Adds a grouping's SQL. */
void view_add_from(struct text *sql, const struct view *view, const struct grouping *grouping);
