/* The page as a whole: its messages, its events, and the files that it is made of. */
#include "render/render.h"
#include "report/report.h"

extern const char page_html[], theme_css[], parts_css[], pictures_css[];
extern const char data_js[], figures_js[], elements_js[], address_js[], grid_js[], gestures_js[], icicle_js[],
    stacks_js[], layout_js[], graph_js[], functions_js[], build_js[], traces_js[], timeline_js[], heap_js[], size_js[],
    defects_js[], changes_js[], trend_js[], findings_js[], overview_js[], main_js[];

static const char *const styles[] = {theme_css, parts_css, pictures_css};
static const char *const scripts[] = {data_js,   figures_js,  elements_js, address_js, grid_js,      gestures_js,
                                      icicle_js, stacks_js,   layout_js,   graph_js,   functions_js, build_js,
                                      traces_js, timeline_js, heap_js,     size_js,    defects_js,   changes_js,
                                      trend_js,  findings_js, overview_js, main_js};

static void list_string(struct text *list, struct span string)
{
    text_separate(list, ",");
    json_string(list, string, true);
}

/* The host hears a warning only once, perhaps before the page was begun, so those are taken from a table. */
static void on_message(void *context, pk_level level, const char *text)
{
    struct page *page = context;
    if (level == PK_NOTE)
        list_string(&page->notes, span_of(text));
    if (page->host->on_message && (level != PK_NOTE || !page->quiet))
        page->host->on_message(page->host->message_context, level, text);
}

void page_start(struct page *page, const pk_options *options)
{
    options = options_or_defaults(options);
    *page = (struct page){.host = options, .options = options_unfiltered(options), .sharers = 1};
    page->options.on_message = on_message;
    page->options.message_context = page;
    page->options.confine_sources = true;
    page->options.width = 0;
}

void page_free(struct page *page)
{
    struct text *lists[] = {&page->tables, &page->strings, &page->briefs, &page->notes, &page->warnings, &page->events};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        text_free(lists[i]);
    strings_free(&page->texts);
}

void page_add_warnings(struct page *page, const pk_table *table)
{
    for (size_t i = 0; i < table->warnings.len; i++)
        list_string(&page->warnings, span_of(table->warnings.at[i]));
}

void page_add_load_notes(struct page *page, const pk_profile *profile)
{
    for (struct span rest = text_span(&profile->load_notes); rest.len;)
        list_string(&page->notes, span_until(&rest, '\n'));
}

/* Of several events, the first has half the room and the others share the rest. */
pk_error *page_for_events(struct page *page, pk_profile *profile, const char *view, unsigned parts,
                          pk_error *(*add)(struct page *page, void *subject), void *subject)
{
    const struct facts *facts = &profile->builder.facts;
    AUTO(vec_free) id_vec metrics = {0};
    struct basis first;
    struct view_choice choice;
    TRY(view_find(profile->catalog, view, NULL, &choice));
    TRY(facts_metrics(facts, view_requirement(profile->catalog, choice).contents, &metrics));
    parts |= choice.view->part;
    TRY(profile_derive(profile, choice.family, parts, &page->options));
    TRY(profile_basis_of(profile, choice.view->part, &first));
    page->event = facts_text(facts, first.metric).at;
    page->events.len = 0; /* an earlier call listed the same */
    page->sharers = metrics.len > 1 ? 2 : 1;
    TRY(add(page, subject));
    page->quiet = true;
    for (size_t i = 0; i < metrics.len; i++) {
        text_id name = facts->metrics.at[metrics.at[i]].name;
        list_string(&page->events, facts_text(facts, name));
        if (name == first.metric)
            continue;
        page->options.metric = page->event = facts_text(facts, name).at;
        page->sharers = metrics.len > 1 ? 2 * (metrics.len - 1) : 1;
        TRY(profile_derive(profile, choice.family, parts, &page->options));
        TRY(add(page, subject));
    }
    page->options.metric = page->host->metric;
    page->event = NULL;
    page->sharers = 1;
    page->quiet = false;
    return NULL;
}

static void put_list(struct text *out, const char *name, const struct text *list)
{
    text_printf(out, ",\n\"%s\":[", name);
    text_add(out, text_span(list));
    text_char(out, ']');
    out->failed |= list->failed;
}

static void put_data(struct text *out, const struct page *page, const char *svg)
{
    text_printf(out, "{\"version\":\"%s\",\"context\":%d,\"svg\":", pk_version(), (int)page->options.context);
    json_string(out, span_of(svg ? svg : ""), true);
    put_list(out, "warnings", &page->warnings);
    put_list(out, "events", &page->events);
    put_list(out, "tables", &page->tables);
    put_list(out, "strings", &page->strings);
    put_list(out, "briefs", &page->briefs);
    text_char(out, '}');
    out->failed |= page->notes.failed;
}

/* Copies the template up to a mark, which it drops. */
static void put_until(struct text *out, struct span *rest, const char *mark)
{
    const char *at = span_find(*rest, mark);
    text_add(out, span_between(rest->at, at));
    *rest = span_between(at + strlen(mark), span_end(*rest));
}

pk_error *page_write(struct page *page, const char *svg, pk_write_fn *write, void *context)
{
    struct sink sink = {.write = write, .context = context};
    struct span rest = span_of(page_html);
    put_until(&sink.out, &rest, "/* styles */");
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        text_put(&sink.out, styles[i]);
    put_until(&sink.out, &rest, "\"data\"\n");
    put_data(&sink.out, page, svg);
    put_until(&sink.out, &rest, "/* scripts */");
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        text_put(&sink.out, scripts[i]);
    text_add(&sink.out, rest);
    return sink_finish(&sink);
}
