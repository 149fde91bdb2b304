/* The tables that follow a stored run's total, and its costliest rows, through the store. */
#include "compare/history.h"
#include "compare/rule.h"
#include "query/refine.h"
#include "report/report.h"
#include "store/runs.h"

enum { FOLLOWED_ROWS = 12 };

#define HISTORY "run label time value unit change_percent complete name"

static pk_error *name_costliest(const struct page *page, pk_profile *profile, const char *view, struct text *names)
{
    AUTO(comparable_free) struct comparable run = {0};
    pk_options options = page->options;
    struct view_choice choice;
    TRY(view_find(profile->catalog, view, NULL, &choice));
    options.sort = options.inclusive                   ? choice.grouping->rule.inclusive
                   : choice.view->comparison.costliest ? choice.view->comparison.costliest
                   : choice.view->screen_sort          ? choice.view->screen_sort
                                                       : choice.grouping->sort;
    TRY(comparable_fetch(&run, profile, view, &options));
    pk_table *table = run.query.table;
    if (options.sort)
        TRY(sort_rows(table, 0, options.sort, NULL));
    for (size_t i = 0; i < table->rows.len && i < FOLLOWED_ROWS; i++) {
        struct compared_row row;
        if (!rule_read_row(&run.rule, table, table->rows.at[i], &row))
            continue;
        text_separate(names, "\n");
        text_add(names, row.name);
    }
    text_string(names);
    TRY_ALLOC(!names->failed);
    return rule_check(&run.rule);
}

/* The whole of these tables is the id of the run that the rest of the page shows. */
static pk_error *add_history(struct page *page, const struct catalog *catalog, const char *key,
                             const pk_options *options, int64_t run)
{
    AUTO(table_release) pk_table *table = NULL;
    pk_options latest_first = *options;
    latest_first.label = NULL;
    latest_first.last = 0;
    latest_first.sort = "run:desc,value";
    TRY(history_of(catalog, &latest_first, &table));
    return page_add(page, &(struct page_table){key, HISTORY, 1000 * KILOBYTE, .view = options->view}, table,
                    cell_integer(run));
}

static pk_error *find_shown_run(const struct catalog *catalog, const pk_options *options, int64_t *run)
{
    AUTO(store_close) struct store store = {0};
    AUTO(vec_free) amount_vec ids = {0};
    TRY(store_open(catalog, store_path(options), STORE_READ, &store));
    TRY(store_find_runs(&store, options->label, options, &ids));
    *run = ids.at[ids.len - 1];
    return NULL;
}

pk_error *page_add_trend(struct page *page, pk_profile *profile)
{
    AUTO(text_free) struct text names = {0};
    pk_options options = page->options;
    int64_t run;
    TRY(find_shown_run(profile->catalog, &options, &run));
    options.view =
        options.view ? options.view : compared_view(profile->catalog, facts_leading_contents(profile_facts(profile)));
    TRY(add_history(page, profile->catalog, "totals", &options, run));
    page->quiet = true;
    TRY(name_costliest(page, profile, options.view, &names));
    page->notes.len = 0; /* they are with that view's own table */
    options.names = names.at;
    return names.len
               ? page_note_missing(page, "followed", add_history(page, profile->catalog, "followed", &options, run))
               : NULL;
}
