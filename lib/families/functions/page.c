/* Which tables the page has of a run-time profile. */
#include "families/functions/functions.h"
#include "families/functions/sources.h"
#include "report/report.h"

static pk_error *keep_found_lines(pk_table *table)
{
    size_t kept = 0;
    FOR_ROWS (row, table)
        if (table_get(table, row, "text").type == PK_TEXT)
            table->rows.at[kept++] = row;
    table->rows.len = kept;
    return NULL;
}

static const struct page_table functions = {
    .key = "functions",
    .view = "flat",
    .columns = "id name self self_percent inclusive inclusive_percent calls estimated file line object cycle overhead",
    .room = 3000 * KILOBYTE,
    .weights = "self inclusive",
    .adds = "self"};
static const struct page_table calls = {
    .key = "calls",
    .view = "calls",
    .columns = "caller_id callee_id caller callee calls inclusive inclusive_percent estimated indirect",
    .room = 3800 * KILOBYTE,
    .weights = "inclusive"};
static const struct page_table lines = {.key = "lines",
                                        .view = "flat",
                                        .by = "line",
                                        .columns = "id file line self self_percent",
                                        .room = 900 * KILOBYTE,
                                        .weights = "self",
                                        .adds = "self"};
static const struct page_table source = {.key = "source",
                                         .view = "annotate",
                                         .columns = "file line self text",
                                         .room = 700 * KILOBYTE,
                                         .weights = "self",
                                         .prepare = keep_found_lines};

/* Where no source is at hand, the query for its text is saved. */
static pk_error *find_any_source(const struct facts *facts, const pk_options *options, bool *found)
{
    AUTO(vec_free) VEC(bool) tried = {0};
    AUTO(text_free) struct text path = {0};
    for (size_t i = 1; i < facts->lines.len && !path.len; i++) {
        text_id file = facts->lines.at[i].file;
        TRY_ALLOC(vec_extend(&tried, (size_t)file + 1));
        if (file && !tried.at[file])
            source_find(options, facts_text(facts, file),
                        facts_text(facts, facts_first_input(facts, CONTENT_PROFILE)->path), &path);
        tried.at[file] = true;
    }
    TRY_ALLOC(!path.failed);
    *found = path.len > 0;
    return NULL;
}

/* Notes about the lesser tables are for the page alone, where they stand beside what they speak of. */
static pk_error *add_event(struct page *page, void *subject)
{
    pk_profile *profile = subject;
    TRY(page_offer(page, profile, &functions));
    page->quiet = true;
    TRY(page_offer(page, profile, &calls));
    if (profile_facts(profile)->arcs.len > 1)
        TRY(page_offer_stacks(page, profile));
    if (profile_facts(profile)->lines.len <= 1)
        return NULL;
    bool has_source = false;
    TRY(find_any_source(profile_facts(profile), &page->options, &has_source));
    if (has_source)
        TRY(page_offer(page, profile, &source));
    return page_offer(page, profile, &lines);
}

pk_error *functions_add_to_page(struct page *page, pk_profile *profile)
{
    return page_for_events(page, profile, flat_view.name, PART_CALLS | PART_LINES, add_event, profile);
}
