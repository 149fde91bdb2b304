#include "formats/callgrind/omitted.h"

static void add_unexplained(struct callgrind *reader, uint32_t function, int64_t cost)
{
    if (builder_allocated(reader->builder, vec_extend(&reader->unexplained, (size_t)function + 1)))
        builder_fits(reader->builder, amount_add(&reader->unexplained.at[function], cost));
}

void omitted_end_function(struct callgrind *reader)
{
    add_unexplained(reader, reader->function, amount_capped_sum(reader->explained, -reader->sums[0]));
    reader->explained = reader->sums[0];
}

void omitted_add_call(struct callgrind *reader, int64_t cost)
{
    add_unexplained(reader, reader->callee, cost);
    add_unexplained(reader, reader->function, -cost);
}

static void add_self_cost(struct callgrind *reader, uint32_t function, int64_t cost)
{
    builder_mark_item(reader->builder, function, ITEM_DEFINED, 0);
    builder_self_cost(reader->builder, reader->metrics[0], function, cost);
    builder_fits(reader->builder, amount_add(&reader->sums[0], cost));
}

/* A root has no callers, so it is left with less than nothing. */
int64_t omitted_restore(struct callgrind *reader, int64_t total)
{
    struct builder *builder = reader->builder;
    const struct facts *facts = builder_facts(builder);
    uint32_t root = 0;
    omitted_end_function(reader);
    FOR_IDS (id, reader->unexplained) {
        if (reader->unexplained.at[id] > 0)
            add_self_cost(reader, id, reader->unexplained.at[id]);
        else if (span_is(facts_text(facts, facts->items.at[id].name), reader->producer->root_without_lines))
            root = id;
    }
    int64_t rest = amount_max(amount_capped_sum(total, -reader->sums[0]), 0);
    if (rest) {
        struct item unlisted = {.kind = ITEM_FUNCTION, .name = builder_string(builder, "[not listed]")};
        add_self_cost(reader, root ? root : builder_item(builder, unlisted), rest);
    }
    reader->unexplained.len = 0;
    reader->explained = reader->sums[0];
    return root ? 0 : rest;
}
