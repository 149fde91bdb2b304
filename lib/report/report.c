/* The page of a profile: its inputs, and then what each family has to show. */
#include "report/report.h"

#include "base/c_locale.h"
#include "profkit/export.h"
#include "query/query.h"

static const struct page_table inputs = {.key = "inputs",
                                         .view = "info",
                                         .columns = "input format producer complete metric unit total",
                                         .room = 300 * KILOBYTE};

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
    page_add_load_notes(&page, profile);
    TRY(add_table(&page, profile, &inputs, true));
    FOR_FAMILIES (family, profile->catalog)
        if (family->add_to_page && (family->contents & profile_facts(profile)->contents))
            TRY(family->add_to_page(&page, profile));
    if (page.options.trend)
        TRY(page_add_trend(&page, profile));
    return page_write(&page, svg, write, context);
}
