/* The tables that come from the events of traces: details, includes, headers and sets of templates. */
#include "base/bounds.h"
#include "base/paths.h"
#include "families/builds/passes.h"
#include "families/builds/trace_sums.h"

static void sum_kept_traces(struct event_sums *sums, struct file_filter *filter)
{
    struct traces traces = facts_traces(sums->deriving->facts);
    FOR_IDS (id, traces)
        if (file_filter_keeps_trace(filter, &traces.at[id]))
            event_sums_add(sums, &traces.at[id]);
}

static struct event_key detail_key(struct event_sums *sums, const struct trace *trace, uint32_t item,
                                   struct event_key around)
{
    (void)trace, (void)around;
    return (struct event_key){.first = sums->deriving->facts->items.at[item].kind == ITEM_DETAIL ? item : 0};
}

static pk_error *write_file_details(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    struct traces traces = facts_traces(facts);
    struct inserter rows = INSERTER(deriving, file_pass);
    FOR_IDS (trace, traces) {
        AUTO(event_sums_free) struct event_sums sums = {.deriving = deriving, .key_of = detail_key};
        event_sums_add(&sums, &traces.at[trace]);
        FOR_IDS (id, sums.rows) {
            const struct event_sum *sum = &sums.rows.at[id];
            const struct item *item = &facts->items.at[sum->key.first];
            INSERT(&rows, file_pass, .id = sum->key.first, .report = item->group,
                   .input = facts->inputs.at[traces.at[trace].input].path, .name = item->category, .detail = item->name,
                   .count = sum->outermost.count, .wall = sum->outermost.total, .user = UNKNOWN, .system = UNKNOWN);
        }
    }
    return inserter_finish(&rows);
}

pk_error *write_details(const struct deriving *deriving, struct file_filter *filter)
{
    AUTO(event_sums_free) struct event_sums sums = {.deriving = deriving, .key_of = detail_key};
    sum_kept_traces(&sums, filter);
    struct inserter rows = INSERTER(deriving, pass);
    FOR_IDS (id, sums.rows) {
        const struct item *item = &deriving->facts->items.at[sums.rows.at[id].key.first];
        struct tally time = sums.rows.at[id].outermost;
        INSERT(&rows, pass, .id = sums.rows.at[id].key.first, .report = item->group, .name = item->category,
               .phase = UNKNOWN, .detail = item->name, .count = time.count, .wall = time.total, .user = UNKNOWN,
               .system = UNKNOWN, .min = time.min, .max = time.max);
    }
    TRY(inserter_finish(&rows));
    return deriving->parts & PART_FILE_DETAILS ? write_file_details(deriving) : NULL;
}

/* "main.cpp > a.h > b.h", for the time that the header took longest. */
static text_id chain_of(struct event_sums *sums, const struct event_sum *sum)
{
    const struct facts *facts = sums->deriving->facts;
    struct trace_event_rows events = facts_trace_events(facts);
    text_id links[LIMIT_NESTING];
    size_t count = 0;
    uint32_t id = sum->longest;
    for (size_t steps = 0; id && steps < COUNT_OF(links); steps++, id = events.at[id].parent)
        if (subject_of(facts, &facts->items.at[events.at[id].item]) == SUBJECT_HEADER)
            links[count++] = facts->items.at[events.at[id].item].name;
    text_add(&sums->scratch, span_base_name(facts_text(facts, trace_source(facts, sum->longest_in))));
    text_put(&sums->scratch, id ? " > ..." : "");
    while (count--) {
        text_put(&sums->scratch, " > ");
        text_add(&sums->scratch, span_base_name(facts_text(facts, links[count])));
    }
    return derived_text(sums->deriving, &sums->scratch);
}

struct includers {
    text_id header, costliest;
    int64_t count, most;
};

static pk_error *write_headers(const struct event_sums *includes, struct file_filter *filter)
{
    const struct deriving *deriving = includes->deriving;
    AUTO(event_sums_free) struct event_sums headers = {.deriving = deriving, .key_of = header_key};
    AUTO(set_free) SET(struct includers, 1) found = {0};
    TRY_ALLOC(vec_extend(&found, 1));
    FOR_IDS (id, includes->rows) {
        const struct event_sum *include = &includes->rows.at[id];
        uint32_t at = set_add(&found, &(struct includers){.header = include->key.first});
        TRY_ALLOC(at);
        if (!found.at[at].count++ || include->outermost.total > found.at[at].most) {
            found.at[at].most = include->outermost.total;
            found.at[at].costliest = include->key.second;
        }
    }
    sum_kept_traces(&headers, filter);
    struct inserter rows = INSERTER(deriving, header);
    FOR_IDS (id, headers.rows) {
        const struct event_sum *sum = &headers.rows.at[id];
        const struct includers *includers = &found.at[set_find(&found, &(struct includers){.header = sum->key.first})];
        INSERT(&rows, header, .id = id, .report = trace_report(deriving->facts, sum->longest_in),
               .header = sum->key.first, .includer = includers->costliest, .includers = includers->count,
               .count = sum->outermost.count, .wall = sum->outermost.total, .self = sum->self,
               .chain = chain_of(&headers, sum));
    }
    return inserter_finish(&rows);
}

pk_error *write_includes(const struct deriving *deriving, struct file_filter *filter)
{
    AUTO(event_sums_free) struct event_sums includes = {.deriving = deriving, .key_of = include_key};
    sum_kept_traces(&includes, filter);
    struct inserter rows = INSERTER(deriving, inclusion);
    FOR_IDS (id, includes.rows) {
        const struct event_sum *sum = &includes.rows.at[id];
        INSERT(&rows, inclusion, .id = id, .report = trace_report(deriving->facts, sum->longest_in),
               .header = sum->key.first, .includer = sum->key.second,
               .in_system = path_is_system(facts_text(deriving->facts, sum->key.second)), .count = sum->outermost.count,
               .wall = sum->outermost.total, .self = sum->self, .chain = chain_of(&includes, sum));
    }
    TRY(inserter_finish(&rows));
    return write_headers(&includes, filter);
}

pk_error *write_templates(const struct deriving *deriving, struct file_filter *filter)
{
    const struct facts *facts = deriving->facts;
    AUTO(event_sums_free) struct event_sums sets = {.deriving = deriving, .key_of = template_key};
    sum_kept_traces(&sets, filter);
    struct inserter rows = INSERTER(deriving, template_set);
    FOR_IDS (id, sets.rows) {
        const struct event_sum *sum = &sets.rows.at[id];
        INSERT(&rows, template_set, .id = id, .report = trace_report(facts, sum->longest_in), .name = sum->key.first,
               .count = sum->count, .wall = sum->outermost.total, .self = sum->self,
               .instance = facts->items.at[facts_trace_events(facts).at[sum->longest].item].name);
    }
    return inserter_finish(&rows);
}
