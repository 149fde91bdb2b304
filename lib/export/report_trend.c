/* The tables that follow a stored run's total, and its costliest rows, through the store. */
#include "export/report.h"
#include "model/store.h"
#include "profkit/store.h"
#include "views/refine.h"

enum { FOLLOWED_ROWS = 12 };

#define HISTORY "run label time value unit change_percent complete name"

/* The columns that make a row's name in pk_store_history(), and what goes between them. */
static const struct followed {
    const char *view, *columns, *between, *sort;
} followed[] = {
    {"flat", "name", "", NULL},
    {"calls", "caller callee", " -> ", NULL},
    {"phases", "name", "", "total_ms,name"},
    {"passes", "name", "", NULL},
    {"tasks", "task", "", NULL},
    {"build", "path", "", "self_ms,path"},
    {"memcheck", "kind function", " / ", NULL},
    {"size", "name", "", NULL},
};

static pk_error *name_costliest(struct page *page, pk_profile *profile, const struct followed *rows, struct text *names)
{
    AUTO(table_release) pk_table *table = NULL;
    struct listing listing = {.columns = rows->columns, .view = rows->view, .sort = rows->sort};
    listing.sort = page->options.inclusive ? "inclusive,name" : listing.sort;
    TRY(page_query(page, profile, &listing, &table));
    for (size_t i = 0; i < table->rows.len && i < FOLLOWED_ROWS; i++) {
        text_separate(names, "\n");
        for (size_t at = 0; at < table->shown.len; at++) {
            text_put(names, at ? rows->between : "");
            text_add(names, cell_span(table->rows.at[i]->cells[table->shown.at[at]]));
        }
    }
    text_string(names);
    NEED(!names->failed);
    return NULL;
}

/* The whole of these tables is the id of the run that the rest of the page shows. */
static pk_error *add_history(struct page *page, const char *key, const pk_options *options, int64_t run)
{
    AUTO(table_release) pk_table *table = NULL;
    pk_options latest_first = *options;
    latest_first.sort = "run:desc,value";
    TRY(pk_store_history(&latest_first, &table));
    return page_add(page, &(struct listing){key, HISTORY, 1000 * KILOBYTE, .view = options->view}, table,
                    cell_integer(run));
}

static pk_error *find_shown_run(const pk_options *options, int64_t *run)
{
    AUTO(db_close) sqlite3 *db = NULL;
    AUTO(vec_free) amount_vec ids = {0};
    TRY(store_open(store_path(options), STORE_READ, &db));
    TRY(store_find_runs(db, store_path(options), options->label, &ids));
    *run = ids.at[ids.len - 1];
    return NULL;
}

pk_error *page_add_trend(struct page *page, pk_profile *profile)
{
    AUTO(text_free) struct text names = {0};
    pk_options options = page->options;
    int64_t run;
    TRY(find_shown_run(&options, &run));
    options.view = options.view ? options.view : natural_view(profile->builder.facts.families);
    if (options.hide || options.keep_contexts || options.no_overhead || options.rate || options.task)
        note(&options, "the trend has the runs as they were stored, whatever --hide, --keep-contexts, --no-overhead, "
                       "--rate and --task say");
    TRY(add_history(page, "totals", &options, run));
    page->quiet = true;
    for (size_t i = 0; i < COUNT_OF(followed); i++)
        if (strcmp(followed[i].view, options.view) == 0)
            TRY(name_costliest(page, profile, &followed[i], &names));
    page->notes.len = 0; /* they are with that view's own table */
    options.names = names.at;
    return names.len ? page_excuse(page, "followed", add_history(page, "followed", &options, run)) : NULL;
}
