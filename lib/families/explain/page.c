/* Which tables the page has of the findings. */
#include "families/explain/explain.h"
#include "report/report.h"

static const struct page_table findings = {.key = "findings",
                                           .view = "explain",
                                           .columns = "code subject at_most_percent evidence advice",
                                           .room = 100 * KILOBYTE};

pk_error *explain_add_to_page(struct page *page, pk_profile *profile)
{
    return page_offer(page, profile, &findings);
}
