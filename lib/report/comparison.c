/* Which tables the page of a comparison has. */
#include "base/c_locale.h"
#include "profkit/export.h"
#include "report/report.h"

struct compared {
    pk_profile *const *before, *const *after;
    size_t before_count, after_count;
    const char *view;
    bool has_inclusive; /* a second comparison, by inclusive cost */
};

static pk_error *add_inputs(struct page *page, const pk_table *changes)
{
    static const struct page_table described = {"inputs", "input format complete", .room = 300 * KILOBYTE};
    AUTO(table_release) pk_table *table = NULL;
    TRY(table_new(&table));
    table_add_column(table, (struct column){.name = "input"});
    table_add_column(table, (struct column){.name = "format"});
    table_add_column(table, (struct column){.name = "complete"});
    TRY(table_check(table));
    for (size_t i = 0; i < changes->inputs.len; i++) {
        const struct table_input *input = &changes->inputs.at[i];
        struct row *row = table_new_row(table, &table->rows, ROW_DATA);
        table_set(table, row, "input", cell_text(span_of(input->path)));
        table_set(table, row, "format", cell_text(span_of(input->format)));
        table_set(table, row, "complete", cell_text(span_of(input->complete ? "yes" : "no")));
    }
    TRY(table_check(table));
    page_add_warnings(page, changes);
    const char *event = page->event;
    page->event = NULL;
    pk_error *error = page_add(page, &described, table, (struct cell){0});
    page->event = event;
    return error;
}

static pk_error *add_changes(struct page *page, const struct compared *compared, const char *key, bool inclusive)
{
    struct page_table described = {key,
                                   "name status old new change change_percent change_of_total_percent unit old_n new_n "
                                   "p_value significant old_name report old_min old_max new_min new_max",
                                   4000 * KILOBYTE,
                                   "change",
                                   .view = compared->view,
                                   .has_total = true};
    AUTO(table_release) pk_table *table = NULL;
    pk_options options = page->options;
    bool is_first = !page->tables.len;
    options.inclusive = inclusive;
    TRY(pk_diff(compared->before, compared->before_count, compared->after, compared->after_count, &options, &table));
    TRY(page_add(page, &described, table, (struct cell){0}));
    return is_first ? add_inputs(page, table) : NULL;
}

static bool all_record(pk_profile *const *profiles, size_t count, const char *event)
{
    for (size_t i = 0; i < count; i++) {
        const struct facts *facts = &profiles[i]->builder.facts;
        bool found = false;
        FOR_IDS (id, facts->wholes)
            found |= span_is(facts_text(facts, facts->metrics.at[facts->wholes.at[id].metric].name), event);
        if (!found)
            return false;
    }
    return true;
}

/* The comparison that was asked for comes first, and must be possible. */
static pk_error *add_event(struct page *page, void *subject)
{
    const struct compared *compared = subject;
    bool inclusive = page->options.inclusive;
    if (!page->tables.len)
        TRY(add_changes(page, compared, inclusive ? "inclusive" : "changes", inclusive));
    else if (all_record(compared->before, compared->before_count, page->event) &&
             all_record(compared->after, compared->after_count, page->event))
        TRY(page_note_missing(page, "changes",
                              add_changes(page, compared, inclusive ? "inclusive" : "changes", inclusive)));
    else
        return NULL;
    page->quiet = true;
    const char *other = inclusive ? "changes" : "inclusive";
    return compared->has_inclusive ? page_note_missing(page, other, add_changes(page, compared, other, !inclusive))
                                   : NULL;
}

pk_error *pk_report_diff(pk_profile *const *before, size_t before_count, pk_profile *const *after, size_t after_count,
                         const pk_options *options, pk_write_fn *write, void *context)
{
    USE_C_LOCALE;
    AUTO(page_free) struct page page = {0};
    struct compared compared = {before, after, before_count, .after_count = after_count};
    page_start(&page, options);
    if (!before_count || !after_count)
        return errorf(PK_ERROR_USAGE, "a comparison needs a profile on each side");
    const struct catalog *catalog = before[0]->catalog;
    unsigned contents = facts_leading_contents(profile_facts(before[0]));
    struct view_choice choice;
    TRY(view_find(catalog, page.options.view ? page.options.view : compared_view(catalog, contents), page.options.by,
                  &choice));
    const struct pairing_rule *rule = &choice.grouping->rule;
    compared.view = choice.view->name;
    compared.has_inclusive = rule->inclusive && strcmp(rule->inclusive, rule->value) != 0;
    if (choice.view->has_events && (contents & view_requirement(catalog, choice).contents))
        TRY(page_for_events(&page, before[0], compared.view, 0, add_event, &compared));
    else
        TRY(add_event(&page, &compared));
    return page_write(&page, NULL, write, context);
}
