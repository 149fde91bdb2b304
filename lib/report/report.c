/* The page of a profile: its inputs, and then what each family has to show. */
#include "report/report.h"

#include "base/c_locale.h"
#include "export/flow.h"
#include "profkit/export.h"

static const struct page_table inputs = {.key = "inputs",
                                         .view = "info",
                                         .columns = "input format producer complete metric unit total",
                                         .room = 300 * KILOBYTE};
static const struct page_table stacks = {.key = "stacks",
                                         .columns = "depth id name total self percent estimated",
                                         .room = 900 * KILOBYTE,
                                         .weights = "total",
                                         .adds = "self"};

static pk_error *add_table(struct page *page, pk_profile *profile, const struct page_table *described,
                           bool with_warnings)
{
    AUTO(table_release) pk_table *table = NULL;
    struct view_choice choice;
    struct basis basis;
    TRY(view_find(profile->catalog, described->view, described->by, &choice));
    TRY(page_query(page, profile, described, &table));
    TRY(profile_basis_of(profile, choice.view->part, &basis));
    if (described->prepare)
        TRY(described->prepare(table));
    if (with_warnings)
        page_add_warnings(page, table);
    return page_add(page, described, table, cell_in_units(basis.total, basis));
}

pk_error *page_offer(struct page *page, pk_profile *profile, const struct page_table *described)
{
    return page_note_missing(page, described->key, add_table(page, profile, described, false));
}

static pk_error *add_stacks(struct page *page, pk_profile *profile)
{
    static const struct column columns[] = {
        {.name = "depth", .unit = UNIT_ID},    {.name = "id", .unit = UNIT_ID},
        {.name = "total", .unit = UNIT_COST},  {.name = "name", .flags = COLUMN_NAME},
        {.name = "self", .unit = UNIT_COST},   {.name = "percent", .unit = UNIT_PERCENT},
        {.name = "estimated", .unit = UNIT_ID}};
    AUTO(flow_free) struct flow flow = {.nodes = NODE_FOR_EACH_ITEM, .wanted = FLOW_FRAMES};
    AUTO(table_release) pk_table *table = NULL;
    pk_options silent = page->options; /* an earlier table has the notes on these figures */
    silent.on_message = NULL;
    TRY(flow_load(profile, &silent, &flow));
    TRY(flow_stacks(&flow, &page->options, LEAST_BRANCH));
    TRY(table_new(&table));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i]);
    TRY(table_check(table));
    table->unit = flow_text(&flow, flow.basis.unit).at;
    for (size_t i = 0; i < flow.frames.len; i++) {
        const struct frame *frame = &flow.frames.at[i];
        struct row *row = table_new_row(table, &table->rows, ROW_DATA);
        TRY_ALLOC(row);
        table_set(table, row, "depth", cell_integer(frame->depth));
        table_set(table, row, "id", cell_integer(flow.graph.nodes.at[frame->node].item));
        table_set(table, row, "name", cell_text(flow_text(&flow, flow.labels.at[frame->node].name)));
        table_set(table, row, "total", cell_in_units(frame->total, flow.basis));
        table_set(table, row, "estimated", cell_integer(flow.infers_stacks));
        table_set(table, row, "self", cell_in_units(frame->self, flow.basis));
        table_set(table, row, "percent", cell_real(100 * (double)frame->total / (double)flow.basis.total));
    }
    TRY(table_check(table));
    return page_add(page, &stacks, table, cell_in_units(flow.basis.total, flow.basis));
}

pk_error *page_offer_stacks(struct page *page, pk_profile *profile)
{
    return page_note_missing(page, stacks.key, add_stacks(page, profile));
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
    page_start(&page, options);
    page.options.by = NULL;
    if (!page.options.trend && (page.options.view || page.options.inclusive))
        return errorf(PK_ERROR_USAGE, "--view and --inclusive are for the report of a comparison (OLD... --to NEW...) "
                                      "or of a stored run; that of other inputs has every view");
    TRY(check_natural_view(&page, profile));
    TRY(add_table(&page, profile, &inputs, true));
    FOR_FAMILIES (family, profile->catalog)
        if (family->add_to_page && (family->contents & profile_facts(profile)->contents))
            TRY(family->add_to_page(&page, profile));
    if (page.options.trend)
        TRY(page_add_trend(&page, profile));
    return page_write(&page, svg, write, context);
}
