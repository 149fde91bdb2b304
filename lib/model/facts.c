#include "model/facts.h"

uint32_t facts_find_cost(const struct facts *facts, uint32_t node, uint32_t metric)
{
    uint32_t id = node < facts->last_costs.len ? facts->last_costs.at[node] : 0;
    while (id && facts->costs.at[id].metric != metric)
        id = facts->costs.at[id].sibling;
    return id;
}

struct tally facts_cost(const struct facts *facts, uint32_t node, uint32_t metric)
{
    uint32_t id = facts_find_cost(facts, node, metric);
    return id ? facts->costs.at[id].tally
              : (struct tally){.count = 0, .total = UNKNOWN, .min = UNKNOWN, .max = UNKNOWN};
}

const struct node_stack *facts_node_stack(const struct facts *facts, uint32_t node, uint32_t position)
{
    size_t id = node < facts->first_stacks.len ? (size_t)facts->first_stacks.at[node] + position : 0;
    return &facts->node_stacks.at[id < facts->node_stacks.len && facts->node_stacks.at[id].node == node ? id : 0];
}

uint32_t facts_input_flags(const struct facts *facts, unsigned contents)
{
    uint32_t flags = 0;
    FOR_IDS (id, facts->inputs)
        if (facts->inputs.at[id].contents & contents)
            flags |= facts->inputs.at[id].flags;
    return flags;
}

uint32_t facts_gaps(const struct facts *facts, unsigned contents)
{
    uint32_t gaps = 0;
    FOR_IDS (id, facts->inputs)
        if (facts->inputs.at[id].contents & contents)
            gaps |= facts->inputs.at[id].gaps;
    return gaps;
}

pk_error *facts_metrics(const struct facts *facts, unsigned contents, id_vec *metrics)
{
    FOR_IDS (id, facts->wholes) {
        const struct whole *whole = &facts->wholes.at[id];
        size_t known = 0;
        if (!(facts->inputs.at[whole->input].contents & contents))
            continue;
        while (known < metrics->len && metrics->at[known] != whole->metric)
            known++;
        TRY_ALLOC(known < metrics->len || vec_push(metrics, whole->metric));
    }
    return NULL;
}

unsigned facts_leading_contents(const struct facts *facts)
{
    unsigned contents = 0;
    FOR_IDS (id, facts->inputs)
        contents |= facts->inputs.at[id].flags & INPUT_LAST_RESORT ? 0 : facts->inputs.at[id].contents;
    return contents ? contents : facts->contents;
}

const struct input *facts_first_input(const struct facts *facts, unsigned contents)
{
    FOR_IDS (id, facts->inputs)
        if (facts->inputs.at[id].contents & contents)
            return &facts->inputs.at[id];
    return &facts->inputs.at[0];
}

void facts_name_inputs(const struct facts *facts, unsigned contents, struct text *text)
{
    const struct input *files[2] = {0}, *previous = NULL;
    size_t count = 0;
    FOR_IDS (id, facts->inputs) {
        const struct input *input = &facts->inputs.at[id];
        if (!(input->contents & contents))
            continue;
        bool same_file = previous && previous->path == input->path && previous->format != input->format;
        if (!same_file && count++ < COUNT_OF(files))
            files[count - 1] = input;
        previous = input;
    }
    if (count > COUNT_OF(files)) {
        text_printf(text, "%zu inputs", count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        text_printf(text, "%s%s", i ? " + " : "", facts_text(facts, files[i]->path).at);
}

bool tally_add(struct tally *sum, struct tally more)
{
    if (more.min != UNKNOWN && (sum->min == UNKNOWN || more.min < sum->min))
        sum->min = more.min;
    sum->max = amount_max(sum->max, more.max);
    if (sum->total == UNKNOWN)
        sum->total = more.total;
    else if (!amount_add(&sum->total, amount_or_zero(more.total)))
        return false;
    return amount_add(&sum->count, more.count);
}

void amounts_free(amounts *table)
{
    for (size_t i = 0; i < table->len; i++)
        vec_free(&table->at[i]);
    vec_free(table);
}

void facts_free(struct facts *facts)
{
    void *sets[] = {&facts->metrics, &facts->wholes, &facts->items,     &facts->nodes,
                    &facts->lines,   &facts->stacks, &facts->attributes};
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        set_free(sets[i]);
    for (size_t i = 0; i < facts->series.len; i++)
        text_free(&facts->series.at[i].packed);
    for (size_t i = 0; i < facts->further.len; i++)
        set_free(&facts->further.at[i]);
    vec_free(&facts->further);
    arena_free(&facts->lists);
    vec_free(&facts->series);
    vec_free(&facts->costs);
    vec_free(&facts->last_costs);
    vec_free(&facts->arcs);
    vec_free(&facts->node_stacks);
    vec_free(&facts->first_stacks);
    vec_free(&facts->inputs);
    vec_free(&facts->diagnostics);
    amounts_free(&facts->self);
    amounts_free(&facts->arc_costs);
    amounts_free(&facts->line_costs);
    strings_free(&facts->strings);
}
