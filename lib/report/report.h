/* The HTML page: the files of page/, and tables of the views as JSON, whose shape page/data.js describes. Call
 * page_start(), add tables, and call page_write(); nothing is written before that. */
#pragma once

#include "query/view.h"

enum { KILOBYTE = 1000 };

/* One table of a page. Lists of columns are their names with spaces between. */
struct page_table {
    const char *key;     /* what the scripts call it */
    const char *columns; /* those that the page gets */
    size_t room;         /* bytes; the rows that do not fit are left out, and counted */
    const char *weights; /* the rows with the largest of these stay; without any, the first rows do */
    const char *adds;    /* the column to add up over the rows that are left out, if there is one that can be */
    const char *view, *by, *sort;
    bool has_total;                        /* its first row always stays */
    pk_error *(*prepare)(pk_table *table); /* changes the rows before they are added, or NULL */
};

struct page {
    const pk_options *host;
    pk_options options; /* for the views; their notes go with the next table */
    const char *event;  /* that of the tables being added, or NULL */
    uint32_t thread;    /* their number in the table of threads; 0 if they are of all */
    size_t sharers;     /* they get this fraction of their room */
    bool quiet;         /* their notes are not passed on to the host */
    struct strings texts;
    /* JSON, as lists without their brackets. */
    struct text tables, strings, briefs, notes, warnings, events;
};

/* The page must not move afterwards. */
void page_start(struct page *page, const pk_options *options);
void page_free(struct page *page);

/* Gives the rows of a table's view. */
pk_error *page_query(struct page *page, pk_profile *profile, const struct page_table *described, pk_table **table);

/* Adds a table, which it does not keep. `whole` is what its shares are of, and may be unknown. */
pk_error *page_add(struct page *page, const struct page_table *described, const pk_table *table, struct cell whole);

/* Adds the table of a view. Where the input has nothing for it, the page says why. */
pk_error *page_offer(struct page *page, pk_profile *profile, const struct page_table *described);

/* The same for the trees of the flow's stacks: from each end, of all threads and of each of the costliest. */
pk_error *page_offer_stacks(struct page *page, pk_profile *profile);

/* Makes a table that is no view's. The list ends with a column that has no name. */
pk_error *page_new_table(const struct column *columns, pk_table **table);

/* Takes the result of making a table that the page can do without. Where the input has nothing for it, the page says
 * why; other errors are returned. */
pk_error *page_note_missing(struct page *page, const char *key, pk_error *error);

void page_add_warnings(struct page *page, const pk_table *table);

/* The notes that were given while a profile was loaded go with the next table. */
void page_add_load_notes(struct page *page, const pk_profile *profile);

/* Calls `add` for each event of a view that has events, starting with the one that the options pick. `parts` are those
 * that it will need besides the view's, so that each event is derived once. */
pk_error *page_for_events(struct page *page, pk_profile *profile, const char *view, unsigned parts,
                          pk_error *(*add)(struct page *page, void *subject), void *subject);

/* `svg` may be NULL. */
pk_error *page_write(struct page *page, const char *svg, pk_write_fn *write, void *context);

/* The store's runs, and the total and the rows through them. */
pk_error *page_add_trend(struct page *page, pk_profile *profile);

/* Takes the comparison of two call trees, whose rows are paths, and adds it as one tree. */
pk_error *page_add_changed_stacks(struct page *page, const pk_table *changes);
