/* Which tables the page has of a heap over time. */
#include "families/heap/heap.h"
#include "report/report.h"

static const struct page_table levels = {.key = "heap",
                                         .view = "heap",
                                         .columns = "time unit heap extra stacks peak input",
                                         .room = 500 * KILOBYTE,
                                         .weights = "heap"};

pk_error *heap_add_to_page(struct page *page, pk_profile *profile)
{
    return page_offer(page, profile, &levels);
}
