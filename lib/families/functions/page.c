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
    .room = 1800 * KILOBYTE,
    .weights = "self inclusive",
    .adds = "self"};
static const struct page_table calls = {.key = "calls",
                                        .view = "calls",
                                        .columns = "caller_id callee_id caller callee calls inclusive "
                                                   "inclusive_percent estimated indirect at_most at_most_percent",
                                        .room = 1600 * KILOBYTE,
                                        .weights = "inclusive at_most"};
static const struct page_table lines = {.key = "lines",
                                        .view = "flat",
                                        .by = "line",
                                        .columns = "id file line self self_percent callees estimated",
                                        .room = 900 * KILOBYTE,
                                        .weights = "self callees",
                                        .adds = "self"};
static const struct page_table line_calls = {
    .key = "line_calls",
    .view = "calls",
    .by = "line",
    .columns = "caller_id callee_id callee file line inclusive inclusive_percent estimated",
    .room = 700 * KILOBYTE,
    .weights = "inclusive"};
static const struct page_table source = {.key = "source",
                                         .view = "annotate",
                                         .columns = "file line self callees text",
                                         .room = 700 * KILOBYTE,
                                         .weights = "self callees",
                                         .prepare = keep_found_lines};

struct source_search {
    const struct facts *facts;
    const pk_options *options;
    VEC(bool) tried; /* by text */
    struct text found;
    bool has_lines;
};

static void source_search_free(struct source_search *search)
{
    vec_free(&search->tried);
    text_free(&search->found);
}

static pk_error *try_source(struct source_search *search, text_id file, uint32_t line)
{
    const struct facts *facts = search->facts;
    TRY_ALLOC(vec_extend(&search->tried, (size_t)file + 1));
    search->has_lines |= line != 0;
    if (file && line && !search->tried.at[file]) {
        source_find(search->options, facts_text(facts, file),
                    facts_text(facts, facts_first_input(facts, CONTENT_PROFILE)->path), &search->found);
        search->tried.at[file] = true;
    }
    TRY_ALLOC(!search->found.failed);
    return NULL;
}

/* Where no source is at hand, the query for its text is saved. */
static pk_error *find_any_source(struct source_search *search)
{
    const struct facts *facts = search->facts;
    struct measured_stacks measured = facts_measured_stacks(facts);
    search->has_lines = facts->lines.len > 1;
    for (size_t i = 1; i < facts->lines.len && !search->found.len; i++)
        TRY(try_source(search, facts->lines.at[i].file, facts->lines.at[i].line));
    for (size_t i = 1; i < measured.locations.len && !search->found.len; i++) {
        const struct location *location = &measured.locations.at[i];
        TRY(try_source(search, location->file ? location->file : facts->items.at[location->function].file,
                       location->line));
    }
    return NULL;
}

struct relay {
    pk_message_fn *on_message;
    void *context;
    bool is_first_event;
};

/* A warning about a source stands beside it, as a note does. The host hears it for one event only. */
static void relay_message(void *context, pk_level level, const char *text)
{
    const struct relay *relay = context;
    relay->on_message(relay->context, PK_NOTE, text);
    if (level != PK_NOTE && relay->is_first_event)
        relay->on_message(relay->context, level, text);
}

static pk_error *offer_source(struct page *page, pk_profile *profile)
{
    pk_options *options = &page->options;
    struct relay relay = {.on_message = options->on_message,
                          .context = options->message_context,
                          .is_first_event = options->metric == page->host->metric};
    options->on_message = relay_message;
    options->message_context = &relay;
    pk_error *error = page_offer(page, profile, &source);
    options->on_message = relay.on_message;
    options->message_context = relay.context;
    return error;
}

/* Notes about the lesser tables are for the page alone, where they stand beside what they speak of. */
static pk_error *add_event(struct page *page, void *subject)
{
    pk_profile *profile = subject;
    AUTO(source_search_free) struct source_search search = {.facts = profile_facts(profile), .options = &page->options};
    TRY(page_offer(page, profile, &functions));
    page->quiet = true;
    TRY(page_offer(page, profile, &calls));
    if (facts_have_callers(search.facts))
        TRY(page_offer_stacks(page, profile));
    else
        TRY(page_note_missing(page, "stacks",
                              errorf(PK_ERROR_INPUT, "the profile does not say who called whom, so it has no stacks")));
    TRY(find_any_source(&search));
    if (!search.has_lines)
        return page_note_missing(page, lines.key,
                                 errorf(PK_ERROR_INPUT, "the profile has no line information; build with -g, and "
                                                        "keep the binary or its debug file at hand"));
    TRY(page_offer(page, profile, &lines));
    TRY(page_offer(page, profile, &line_calls));
    return search.found.len ? offer_source(page, profile) : NULL;
}

/* Without measured stacks, --focus and --ignore are for the page's graph alone. */
pk_error *functions_add_to_page(struct page *page, pk_profile *profile)
{
    TRY(source_check_directories(&page->options));
    if (facts_measured_stacks(profile_facts(profile)).costs.len <= 1)
        page->options.focus = page->options.ignore = NULL;
    return page_for_events(page, profile, flat_view.name, PART_CALLS | PART_LINES, add_event, profile);
}
