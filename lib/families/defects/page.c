/* Which tables the page has of errors, leaks and races. */
#include "export/flow.h"
#include "families/defects/defects.h"
#include "report/report.h"

static const struct page_table records = {
    .key = "records",
    .view = "memcheck",
    .columns = "kind message function file line object occurrences bytes indirect_bytes blocks pid tool",
    .room = 3000 * KILOBYTE,
    .adds = "bytes"};
/* The same rows. Stacks are long, and must not crowd out the records whose bytes the page adds up. */
static const struct page_table record_stacks = {
    .key = "record_stacks", .view = "memcheck", .columns = "stacks", .room = 3000 * KILOBYTE};
static const struct page_table kinds = {.key = "kinds",
                                        .view = "memcheck",
                                        .by = "kind",
                                        .columns = "kind records occurrences bytes blocks",
                                        .room = 100 * KILOBYTE};
static const struct page_table processes = {.key = "processes",
                                            .view = "memcheck",
                                            .by = "process",
                                            .columns =
                                                "pid command errors allocs frees definite indirect possible reachable",
                                            .room = 500 * KILOBYTE};

pk_error *defects_add_to_page(struct page *page, pk_profile *profile)
{
    TRY(page_offer(page, profile, &records));
    TRY(page_offer(page, profile, &record_stacks));
    TRY(page_offer(page, profile, &kinds));
    TRY(page_offer(page, profile, &processes));
    return flow_family(profile) == &defects_family ? page_offer_stacks(page, profile) : NULL;
}
