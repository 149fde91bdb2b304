#include "model/call_sites.h"

#include "model/core_tables.h"

uint32_t builder_call_site(struct builder *builder, struct call_site site)
{
    int64_t calls = site.calls;
    site.calls = 0;
    uint32_t id = builder_row(builder, &call_site_table, &site);
    if (id) {
        struct call_site *sum = (struct call_site *)builder_rows(builder, &call_site_table)->at + id;
        builder_fits(builder, amount_add(&sum->calls, calls));
    }
    return id;
}

static uint32_t add_site(struct builder *builder, const void *row)
{
    return builder_call_site(builder, *(const struct call_site *)row);
}

static bool site_is_sound(const void *row)
{
    const struct call_site *site = row;
    return site->arc && site->calls >= 0;
}

static const struct fact_column site_columns[] = {FACT_ID(call_site, arc, arc_table), FACT_STRING(call_site, file),
                                                  FACT_NUMBER(call_site, line), FACT_NUMBER(call_site, host_line),
                                                  FACT_AMOUNT(call_site, calls)};
const struct fact_table call_site_table = {.name = "call_site",
                                           .since = 2,
                                           FACT_ROW(call_site, site_columns),
                                           .key_words = 4,
                                           .is_sound = site_is_sound,
                                           .add = add_site};

uint32_t builder_inlined_line(struct builder *builder, struct inlined_line inlined)
{
    return builder_row(builder, &inlined_line_table, &inlined);
}

static const struct fact_column inlined_columns[] = {FACT_ID(inlined_line, line, line_table),
                                                     FACT_NUMBER(inlined_line, host_line)};
const struct fact_table inlined_line_table = {
    .name = "inlined_line", .since = 2, FACT_ROW(inlined_line, inlined_columns), .key_words = 2};

uint32_t builder_profile_part(struct builder *builder, struct profile_part part)
{
    return builder_row(builder, &profile_part_table, &part);
}

static bool part_is_sound(const void *row)
{
    return ((const struct profile_part *)row)->thread != 0;
}

static const struct fact_column part_columns[] = {
    FACT_ID(profile_part, thread, thread_table), FACT_NUMBER(profile_part, number), FACT_STRING(profile_part, trigger)};
const struct fact_table profile_part_table = {.name = "profile_part",
                                              .since = 2,
                                              FACT_ROW(profile_part, part_columns),
                                              .key_words = 3,
                                              .is_sound = part_is_sound};

static void add_cost(struct builder *builder, const struct fact_table *table, struct row_cost cost)
{
    struct row_cost key = {.row = cost.row, .metric = cost.metric};
    uint32_t id = cost.row && cost.total ? builder_row(builder, table, &key) : 0;
    if (id)
        builder_fits(builder, amount_add(&((struct row_cost *)builder_rows(builder, table)->at)[id].total, cost.total));
}

void builder_call_site_cost(struct builder *builder, uint32_t site, uint32_t metric, int64_t amount)
{
    add_cost(builder, &call_site_cost_table, (struct row_cost){.row = site, .metric = metric, .total = amount});
}

void builder_inlined_line_cost(struct builder *builder, uint32_t inlined, uint32_t metric, int64_t amount)
{
    add_cost(builder, &inlined_line_cost_table, (struct row_cost){.row = inlined, .metric = metric, .total = amount});
}

void builder_part_cost(struct builder *builder, uint32_t part, uint32_t metric, int64_t amount)
{
    add_cost(builder, &part_cost_table, (struct row_cost){.row = part, .metric = metric, .total = amount});
}

static bool cost_is_sound(const void *row)
{
    const struct row_cost *cost = row;
    return cost->row && cost->total != UNKNOWN;
}

/* Two runs can have the same site, so replaying adds up. */
#define COST_TABLE(table, owner)                                                                                       \
    static uint32_t add_##table(struct builder *builder, const void *row)                                              \
    {                                                                                                                  \
        add_cost(builder, &table##_table, *(const struct row_cost *)row);                                              \
        return 0;                                                                                                      \
    }                                                                                                                  \
    static const struct fact_column table##_columns[] = {                                                              \
        FACT_ID(row_cost, row, owner), FACT_ID(row_cost, metric, metric_table), FACT_AMOUNT(row_cost, total)};         \
    const struct fact_table table##_table = {.name = #table,                                                           \
                                             .since = 2,                                                               \
                                             FACT_ROW(row_cost, table##_columns),                                      \
                                             .key_words = 2,                                                           \
                                             .is_sound = cost_is_sound,                                                \
                                             .add = add_##table}

COST_TABLE(call_site_cost, call_site_table);
COST_TABLE(inlined_line_cost, inlined_line_table);
COST_TABLE(part_cost, profile_part_table);

struct call_details facts_call_details(const struct facts *facts)
{
    return (struct call_details){.sites = ROWS_OF(facts, call_site_table),
                                 .inlined_lines = ROWS_OF(facts, inlined_line_table),
                                 .parts = ROWS_OF(facts, profile_part_table),
                                 .site_costs = ROWS_OF(facts, call_site_cost_table),
                                 .inlined_line_costs = ROWS_OF(facts, inlined_line_cost_table),
                                 .part_costs = ROWS_OF(facts, part_cost_table)};
}
