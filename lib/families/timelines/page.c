/* Which tables the page has of a build's timeline. */
#include "families/timelines/timelines.h"
#include "report/report.h"

static const struct page_table timeline = {
    .key = "timeline",
    .view = "timeline",
    .columns = "task start_ms duration_ms outcome lane weighted_ms critical slack_ms waits_for reason",
    .room = 2700 * KILOBYTE,
    .weights = "duration_ms",
    .adds = "duration_ms"};

pk_error *timelines_add_to_page(struct page *page, pk_profile *profile)
{
    return page_offer(page, profile, &timeline);
}
