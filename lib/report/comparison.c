/* Which tables the page of a comparison has. */
#include "base/c_locale.h"
#include "model/stacks.h"
#include "profkit/export.h"
#include "report/report.h"

enum { MOST_COMPARED_FRAMES = 400000 }; /* in the distinct stacks of one profile */

struct compared {
    pk_profile *const *before, *const *after;
    size_t before_count, after_count;
    const char *view;
    bool has_inclusive; /* a second comparison, by inclusive cost */
};

static const pk_profile *either_side(const struct compared *compared, size_t at)
{
    return at < compared->before_count ? compared->before[at] : compared->after[at - compared->before_count];
}

static pk_error *add_inputs(struct page *page, const struct compared *compared, const pk_table *changes)
{
    static const struct page_table described = {
        .key = "inputs", .columns = "input format complete", .room = 300 * KILOBYTE};
    static const struct column columns[] = {{.name = "input"}, {.name = "format"}, {.name = "complete"}, {0}};
    AUTO(table_release) pk_table *table = NULL;
    TRY(page_new_table(columns, &table));
    for (size_t i = 0; i < changes->inputs.len; i++) {
        const struct table_input *input = &changes->inputs.at[i];
        struct row *row = table_new_row(table, &table->rows, ROW_DATA);
        table_set(table, row, "input", cell_text(span_of(input->path)));
        table_set(table, row, "format", cell_text(span_of(input->format)));
        table_set(table, row, "complete", cell_text(span_of(input->complete ? "yes" : "no")));
    }
    TRY(table_check(table));
    page_add_warnings(page, changes);
    for (size_t i = 0; i < compared->before_count + compared->after_count; i++)
        page_add_load_notes(page, either_side(compared, i));
    const char *event = page->event;
    page->event = NULL;
    pk_error *error = page_add(page, &described, table, (struct cell){0});
    page->event = event;
    return error;
}

static pk_error *add_changes(struct page *page, const struct compared *compared, const char *key, bool inclusive)
{
    struct page_table described = {
        .key = key,
        .columns = "name status old new change change_percent change_of_total_percent unit old_n new_n "
                   "p_value significant old_name report old_min old_max new_min new_max sampling_error",
        .room = 4000 * KILOBYTE,
        .weights = "change",
        .view = compared->view,
        .has_total = true};
    AUTO(table_release) pk_table *table = NULL;
    pk_options options = page->options;
    bool is_first = !page->tables.len;
    options.inclusive = inclusive;
    TRY(pk_diff(compared->before, compared->before_count, compared->after, compared->after_count, &options, &table));
    TRY(page_add(page, &described, table, (struct cell){0}));
    return is_first ? add_inputs(page, compared, table) : NULL;
}

/* Each path of a tree is a row to pair, and a large recording has millions. */
static pk_error *add_changed_stacks(struct page *page, const struct compared *compared)
{
    AUTO(table_release) pk_table *table = NULL;
    for (size_t i = 0; i < compared->before_count + compared->after_count; i++) {
        struct measured_stacks measured = facts_measured_stacks(profile_facts(either_side(compared, i)));
        if (measured.stacks.len && measured.stacks.at[measured.stacks.len - 1].frames_so_far > MOST_COMPARED_FRAMES)
            return errorf(PK_ERROR_INPUT,
                          "the stacks of a side have over %d frames, which is too many to compare on a page; use "
                          "profkit diff --view tree with --focus or --thread",
                          MOST_COMPARED_FRAMES);
    }
    pk_options options = page->options;
    options.view = "tree";
    options.inclusive = false;
    TRY(pk_diff(compared->before, compared->before_count, compared->after, compared->after_count, &options, &table));
    return page_add_changed_stacks(page, table);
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
    if (!compared->has_inclusive)
        return NULL;
    TRY(page_note_missing(page, other, add_changes(page, compared, other, !inclusive)));
    return page_note_missing(page, "changed_stacks", add_changed_stacks(page, compared));
}

pk_error *pk_report_diff(pk_profile *const *before, size_t before_count, pk_profile *const *after, size_t after_count,
                         const pk_options *options, pk_write_fn *write, void *context)
{
    USE_C_LOCALE;
    AUTO(page_free) struct page page = {0};
    struct compared compared = {
        .before = before, .after = after, .before_count = before_count, .after_count = after_count};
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
