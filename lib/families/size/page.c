/* Which tables the page has of sources and klibs. */
#include "families/size/size.h"
#include "report/report.h"

static const struct page_table sizes = {.key = "size",
                                        .view = "size",
                                        .columns = "name kind files lines code comment blank ir_bytes",
                                        .room = 1000 * KILOBYTE,
                                        .adds = "lines"};
static const struct page_table files = {.key = "files",
                                        .view = "size",
                                        .by = "file",
                                        .columns = "name kind lines code comment blank ir_bytes",
                                        .room = 2000 * KILOBYTE,
                                        .adds = "lines"};

pk_error *size_add_to_page(struct page *page, pk_profile *profile)
{
    TRY(page_offer(page, profile, &sizes));
    return page_offer(page, profile, &files);
}
