/* The rules of `explain` for the heap. docs/explain.md gives each one's thresholds. */
#include "families/heap/heap.h"

static const struct row *largest_holder(const struct query *functions)
{
    const struct row *largest = NULL;
    FOR_ROWS (row, functions->table)
        largest = row_with_more(functions, largest, row, "self");
    return largest;
}

static pk_error *find_small_blocks(struct advisor *advisor)
{
    enum { LEAST_BYTES = 256 << 10 };
    static const struct rows_wanted holders = {.view = "flat", .columns = "self self_percent"};
    const struct snapshot *peak = highest_run(advisor->facts).peak;
    const struct query *functions;
    if (!peak)
        return NULL;
    double extra = (double)peak->extra, share = percent_of(extra, extra + (double)peak->heap);
    if (extra < LEAST_BYTES || share <= 20)
        return NULL;
    TRY(advisor_rows(advisor, &holders, &functions));
    const struct row *holder = largest_holder(functions);
    const char *name = holder ? advisor_brief_name(advisor, row_text(functions, holder, "name")) : "the program";
    advise(advisor,
           (struct finding){
               .subject = holder ? row_text(functions, holder, "name").at : name,
               .at_most_percent = share,
               .evidence = advisor_text(advisor,
                                        "At the peak the allocator's headers and padding add %s to the %s that "
                                        "were asked for, so most blocks are tiny. %s holds %s.",
                                        advisor_amount(advisor, extra, "bytes"),
                                        advisor_amount(advisor, (double)peak->heap, "bytes"), name,
                                        advisor_percent(advisor, row_number(functions, holder, "self_percent"))),
               .advice = advisor_text(advisor,
                                      "Keep what %s allocates in one array or an arena, and not in a block for "
                                      "each element.",
                                      name)});
    return NULL;
}

static bool has_metric(const struct facts *facts, const char *name)
{
    FOR_IDS (id, facts->wholes)
        if (span_is(facts_text(facts, facts->metrics.at[facts->wholes.at[id].metric].name), name))
            return true;
    return false;
}

static pk_error *fetch_self(struct advisor *advisor, const struct rows_wanted *wanted, struct span function,
                            double *self)
{
    const struct query *rows;
    TRY(advisor_rows(advisor, wanted, &rows));
    *self = 0;
    FOR_ROWS (row, rows->table)
        *self += span_equal(row_text(rows, row, "name"), function) ? row_number(rows, row, "self") : 0;
    return NULL;
}

/* The blocks are short-lived if they add up to many times the whole heap's peak. */
static pk_error *find_short_lived_blocks(struct advisor *advisor)
{
    enum { MANY_BLOCKS = 10000, TIMES_THE_PEAK = 10 };
    static const struct rows_wanted blocks = {.view = "flat", .metric = "allocations", .columns = "self self_percent"},
                                    bytes = {.view = "flat", .metric = "allocated", .columns = "self"},
                                    at_peak = {.view = "flat", .metric = "peak", .columns = "self"};
    const struct query *functions, *peak;
    double allocated;
    if (!has_metric(advisor->facts, blocks.metric) || !has_metric(advisor->facts, bytes.metric) ||
        !has_metric(advisor->facts, at_peak.metric))
        return NULL;
    TRY(advisor_rows(advisor, &blocks, &functions));
    const struct row *most = largest_holder(functions);
    struct span function = row_text(functions, most, "name");
    double count = row_number(functions, most, "self"), share = row_number(functions, most, "self_percent");
    TRY(fetch_self(advisor, &bytes, function, &allocated));
    TRY(advisor_rows(advisor, &at_peak, &peak));
    if (count < MANY_BLOCKS || share <= 50 || allocated < TIMES_THE_PEAK * query_whole(peak))
        return NULL;
    const char *name = advisor_brief_name(advisor, function);
    advise(advisor,
           (struct finding){
               .subject = function.at,
               .at_most_percent = share,
               .evidence = advisor_text(
                   advisor,
                   "%s makes %s of the %s allocations, for %s in all, although the heap never "
                   "holds more than %s.",
                   name, advisor_count(advisor, count), advisor_count(advisor, query_whole(functions)),
                   advisor_amount(advisor, allocated, "bytes"), advisor_amount(advisor, query_whole(peak), "bytes")),
               .advice = advisor_text(advisor,
                                      "These blocks are freed soon after they are made. Let %s reuse one buffer, "
                                      "or use the stack; profkit tree --invert --metric allocations shows its callers.",
                                      name)});
    return NULL;
}

const struct advice_rule heap_rules[] = {
    {.code = "small-blocks", .contents = CONTENT_HEAP, .apply = find_small_blocks},
    {.code = "short-lived-blocks", .contents = CONTENT_PROFILE, .apply = find_short_lived_blocks},
    {0},
};
