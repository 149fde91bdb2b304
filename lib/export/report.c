/* Which tables the page of a profile has. */
#include "export/report.h"

#include "base/c_locale.h"
#include "export/flow.h"
#include "profkit/export.h"
#include "views/sources.h"
#include "views/view.h"

/* clang-format off */
static const struct listing
    inputs = {"inputs", "input format producer complete metric unit total", 300 * KILOBYTE, .view = "info"},
    functions = {"functions", "id name self self_percent inclusive inclusive_percent calls estimated file line object "
                 "cycle overhead", 3000 * KILOBYTE, "self inclusive", "self", .view = "flat"},
    calls = {"calls", "caller_id callee_id caller callee calls inclusive inclusive_percent estimated indirect",
             3800 * KILOBYTE, "inclusive", .view = "calls"},
    lines = {"lines", "id file line self self_percent", 900 * KILOBYTE, "self", "self", "flat", .by = "line"},
    source = {"source", "file line self text", 700 * KILOBYTE, "self", .view = "annotate"},
    stacks = {"stacks", "depth id name total self percent", 900 * KILOBYTE, "total", .adds = "self"},
    phases = {"phases", "name count total_ms self_ms percent avg_ms min_ms median_ms p95_ms max_ms stddev_ms root "
              "times_ms", 2000 * KILOBYTE, "total_ms", "self_ms", "phases", .sort = "total_ms,name"},
    passes = {"passes", "report name count wall_s user_s system_s percent max_instance wrapper", 1500 * KILOBYTE,
              "wall_s", .view = "passes"},
    details = {"details", "name detail count wall_s percent", 1500 * KILOBYTE, "wall_s", .view = "passes",
               .by = "detail"},
    tasks = {"tasks", "task duration_ms percent outcome", 1500 * KILOBYTE, "duration_ms", "duration_ms",
             .view = "tasks"},
    build = {"build", "id parent depth kind name count total_ms self_ms percent", 2500 * KILOBYTE, "total_ms",
             "self_ms", .view = "build"},
    records = {"records", "kind message function file line object occurrences bytes blocks pid stacks",
               6000 * KILOBYTE, .adds = "bytes", .view = "memcheck"},
    kinds = {"kinds", "kind records occurrences bytes blocks", 100 * KILOBYTE, .view = "memcheck", .by = "kind"},
    processes = {"processes", "pid command errors allocs frees definite indirect possible reachable", 500 * KILOBYTE,
                 .view = "memcheck", .by = "process"},
    size = {"size", "name kind files lines code comment blank ir_bytes", 1000 * KILOBYTE, .adds = "lines",
            .view = "size"},
    files = {"files", "name kind lines code comment blank ir_bytes", 2000 * KILOBYTE, .adds = "lines", .view = "size",
             .by = "file"};
/* clang-format on */

static pk_error *add_table(struct page *page, pk_profile *profile, const struct listing *listing,
                           pk_error *(*prepare)(pk_table *table))
{
    AUTO(table_release) pk_table *table = NULL;
    const struct view *view;
    const struct grouping *grouping;
    struct basis basis;
    TRY(view_find(listing->view, listing->by, &view, &grouping));
    TRY(page_query(page, profile, listing, &table));
    TRY(profile_basis_of(profile, view->part, &basis));
    if (prepare)
        TRY(prepare(table));
    if (listing == &inputs)
        page_add_warnings(page, table);
    return page_add(page, listing, table, cell_in_units(basis.total, basis));
}

static pk_error *offer_table(struct page *page, pk_profile *profile, const struct listing *listing,
                             pk_error *(*prepare)(pk_table *table))
{
    return page_excuse(page, listing->key, add_table(page, profile, listing, prepare));
}

static pk_error *keep_found_lines(pk_table *table)
{
    size_t kept = 0;
    FOR_ROWS (row, table)
        if (table_get(table, row, "text").type == PK_TEXT)
            table->rows.at[kept++] = row;
    table->rows.len = kept;
    return NULL;
}

struct tallied_time {
    int64_t milliseconds, runs;
};

/* "3, 0, 3" becomes "3:2 0:1", since a phase may have run a million times. */
static pk_error *tally_times(pk_table *table)
{
    FOR_ROWS (row, table) {
        AUTO(set_free) SET(struct tallied_time, 2) times = {0};
        AUTO(text_free) struct text tallies = {0};
        struct tallied_time key = {0};
        for (struct span rest = cell_span(table_get(table, row, "times_ms"));
             span_take_number(&rest, &key.milliseconds); span_take(&rest, ", ")) {
            uint32_t id = set_add(&times, &key);
            NEED(id && times.at);
            times.at[id].runs++;
        }
        FOR_IDS (id, times) {
            text_separate(&tallies, " ");
            text_printf(&tallies, "%lld:%lld", (long long)times.at[id].milliseconds, (long long)times.at[id].runs);
        }
        NEED(!tallies.failed);
        table_set(table, row, "times_ms", table_text(table, text_span(&tallies)));
    }
    return table_check(table);
}

static pk_error *add_stacks(struct page *page, pk_profile *profile)
{
    static const struct column columns[] = {{"depth", .unit = UNIT_ID},   {"id", .unit = UNIT_ID},
                                            {"total", .unit = UNIT_COST}, {"name", .flags = COLUMN_NAME},
                                            {"self", .unit = UNIT_COST},  {"percent", .unit = UNIT_PERCENT}};
    AUTO(flow_free) struct flow flow = {0};
    AUTO(table_release) pk_table *table = NULL;
    pk_options silent = page->options; /* an earlier table has the notes on these figures */
    silent.on_message = NULL;
    TRY(flow_load(profile, "export", &silent, NODE_FOR_EACH_ITEM, &flow));
    TRY(flow_stacks(&flow, &page->options, LEAST_BRANCH));
    TRY(table_new(&table));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i]);
    TRY(table_check(table));
    table->unit = flow_text(&flow, flow.basis.unit).at;
    for (size_t i = 0; i < flow.frames.len; i++) {
        const struct frame *frame = &flow.frames.at[i];
        struct row *row = table_new_row(table, &table->rows, ROW_DATA);
        NEED(row);
        table_set(table, row, "depth", cell_integer(frame->depth));
        table_set(table, row, "id", cell_integer(flow.graph.nodes.at[frame->node].item));
        table_set(table, row, "name", cell_text(flow_text(&flow, flow.labels.at[frame->node].name)));
        table_set(table, row, "total", cell_in_units(frame->total, flow.basis));
        table_set(table, row, "self", cell_in_units(frame->self, flow.basis));
        table_set(table, row, "percent", cell_real(100 * (double)frame->total / (double)flow.basis.total));
    }
    TRY(table_check(table));
    return page_add(page, &stacks, table, cell_in_units(flow.basis.total, flow.basis));
}

/* Where no source is at hand, the query for its text is saved. */
static pk_error *find_any_source(const struct facts *facts, const pk_options *options, bool *found)
{
    AUTO(vec_free) VEC(bool) tried = {0};
    AUTO(text_free) struct text path = {0};
    for (size_t i = 1; i < facts->lines.len && !path.len; i++) {
        text_id file = facts->lines.at[i].file;
        NEED(vec_extend(&tried, (size_t)file + 1));
        if (file && !tried.at[file])
            source_find(options, facts_text(facts, file),
                        facts_text(facts, facts_first_input(facts, FAMILY_PROFILE)->path), &path);
        tried.at[file] = true;
    }
    NEED(!path.failed);
    *found = path.len > 0;
    return NULL;
}

/* Notes about the lesser tables are for the page alone, where they stand beside what they speak of. */
static pk_error *add_event(struct page *page, void *subject)
{
    pk_profile *profile = subject;
    TRY(offer_table(page, profile, &functions, NULL));
    page->quiet = true;
    TRY(offer_table(page, profile, &calls, NULL));
    if (profile->builder.facts.arcs.len > 1)
        TRY(page_excuse(page, stacks.key, add_stacks(page, profile)));
    if (profile->builder.facts.lines.len <= 1)
        return NULL;
    bool has_source = false;
    TRY(find_any_source(&profile->builder.facts, &page->options, &has_source));
    if (has_source)
        TRY(offer_table(page, profile, &source, keep_found_lines));
    return offer_table(page, profile, &lines, NULL);
}

static pk_error *add_build(struct page *page, pk_profile *profile)
{
    const struct facts *facts = &profile->builder.facts;
    TRY(offer_table(page, profile, &build, NULL));
    if (facts->families & FAMILY_TASKS)
        TRY(offer_table(page, profile, &tasks, NULL));
    if (facts->families & FAMILY_PHASES)
        TRY(offer_table(page, profile, &phases, tally_times));
    if (facts->families & FAMILY_PASSES)
        TRY(offer_table(page, profile, &passes, NULL));
    if ((facts->families & FAMILY_PASSES) && (facts->details & DETAIL_EVENTS))
        TRY(offer_table(page, profile, &details, NULL));
    return NULL;
}

static pk_error *add_memcheck(struct page *page, pk_profile *profile)
{
    TRY(offer_table(page, profile, &records, NULL));
    TRY(offer_table(page, profile, &kinds, NULL));
    TRY(offer_table(page, profile, &processes, NULL));
    if (profile->builder.facts.families & (FAMILY_PROFILE | FAMILY_BUILD))
        return NULL; /* the stacks would be theirs */
    return page_excuse(page, stacks.key, add_stacks(page, profile));
}

/* Inputs that have nothing to show are the error that their own view would give. The table of inputs must come
 * next: it displaces what is derived here, so the notes of deriving are given again when the page listens. */
static pk_error *check_natural_view(const struct page *page, pk_profile *profile)
{
    AUTO(table_release) pk_table *table = NULL;
    pk_options options = page->options;
    options.by = NULL;
    options.on_message = NULL;
    return pk_view(profile, NULL, &options, &table);
}

pk_error *pk_report(pk_profile *profile, const char *svg, const pk_options *options, pk_write_fn *write, void *context)
{
    USE_C_LOCALE;
    AUTO(page_free) struct page page = {0};
    unsigned families = profile->builder.facts.families;
    page_start(&page, options);
    page.options.by = NULL;
    if (!page.options.trend && (page.options.view || page.options.inclusive))
        return errorf(PK_ERROR_USAGE, "--view and --inclusive are for the report of a comparison (OLD... --to NEW...) "
                                      "or of a stored run; that of other inputs has every view");
    TRY(check_natural_view(&page, profile));
    TRY(add_table(&page, profile, &inputs, NULL));
    if (families & FAMILY_PROFILE)
        TRY(page_for_events(&page, profile, PART_FUNCTIONS | PART_CALLS | PART_LINES, add_event, profile));
    if (families & FAMILY_BUILD)
        TRY(add_build(&page, profile));
    if (families & FAMILY_MEMCHECK)
        TRY(add_memcheck(&page, profile));
    if (families & FAMILY_SIZE) {
        TRY(offer_table(&page, profile, &size, NULL));
        TRY(offer_table(&page, profile, &files, NULL));
    }
    if (page.options.trend)
        TRY(page_add_trend(&page, profile));
    return page_write(&page, svg, write, context);
}
