#include "model/derive.h"

pk_error *write_basis(const struct deriving *deriving, enum part part, struct basis basis)
{
    struct inserter rows = INSERTER(deriving, "basis");
    INSERT(&rows, part, basis.total, basis.scale, basis.unit, basis.metric, basis.tick);
    return inserter_finish(&rows);
}

struct basis time_basis(const struct deriving *deriving, unsigned families, int64_t total, const char *unit)
{
    const struct facts *facts = deriving->facts;
    int64_t tick = 1;
    FOR_IDS (id, facts->inputs)
        if (facts->inputs.at[id].family & families)
            tick = amount_max(tick, facts->inputs.at[id].tick);
    return (struct basis){total, strcmp(unit, "ms") == 0 ? MILLISECOND : SECOND,
                          builder_string(deriving->builder, unit), facts->metrics.at[METRIC_TIME].name, tick};
}

text_id derived_text(const struct deriving *deriving, struct text *text)
{
    text_id id = text->failed ? 0 : strings_add(&deriving->builder->facts.strings, text_span(text));
    builder_need(deriving->builder, id != 0);
    text->len = 0;
    return id;
}

/* A row for each file, and one with no file for each klib, which holds what belongs to none of them. */
static pk_error *derive_code(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    struct builder *builder = deriving->builder;
    struct inserter rows = INSERTER(deriving, "code");
    int64_t lines = 0;
    FOR_IDS (id, facts->nodes) {
        const struct item *item = node_item(facts, id);
        if (item->kind != ITEM_FILE && item->kind != ITEM_KLIB)
            continue;
        bool is_file = item->kind == ITEM_FILE;
        uint32_t group_id = is_file ? facts->nodes.at[id].parent : id;
        const struct item *group = node_item(facts, group_id);
        int64_t figures[FIXED_METRICS - METRIC_LINES];
        for (uint32_t i = 0; i < COUNT_OF(figures); i++)
            figures[i] = facts_cost(facts, id, METRIC_LINES + i).total;
        builder_fits(builder, amount_add(&lines, amount_or_zero(figures[0])));
        INSERT(&rows, group_id, group->name, group->object ? group->object : group->name,
               builder_string(builder, group->kind == ITEM_KLIB ? "klib" : "source"), is_file ? item->name : UNKNOWN,
               or_null(is_file ? item->object : 0), is_file ? 1 : UNKNOWN, figures[0], figures[1], figures[2],
               figures[3], figures[4]);
    }
    TRY(inserter_finish(&rows));
    text_id unit = facts->metrics.at[METRIC_LINES].name;
    return write_basis(deriving, PART_CODE, (struct basis){lines, 1, unit, unit, 1});
}

static void insert_input(const struct deriving *deriving, struct inserter *rows, struct whole whole)
{
    const struct input *input = &deriving->facts->inputs.at[whole.input];
    struct metric metric = deriving->facts->metrics.at[whole.metric];
    if (deriving->options->rate && (input->flags & INPUT_SAMPLED) && whole.metric == METRIC_TIME && input->tick)
        metric.scale = input->tick * deriving->options->rate;
    INSERT(rows, whole.input, input->path, input->format, or_null(input->producer),
           builder_string(deriving->builder, input->flags & INPUT_INCOMPLETE ? "no" : "yes"), or_null(metric.name),
           or_null(metric.unit), metric.scale, whole.total);
}

static pk_error *derive_inputs(const struct deriving *deriving)
{
    const struct facts *facts = deriving->facts;
    AUTO(arena_free) struct arena arena = {0};
    bool *has_whole = arena_array(&arena, facts->inputs.len, bool);
    NEED(has_whole);
    struct inserter rows = INSERTER(deriving, "input_total");
    FOR_IDS (id, facts->wholes) {
        has_whole[facts->wholes.at[id].input] = true;
        insert_input(deriving, &rows, facts->wholes.at[id]);
    }
    FOR_IDS (id, facts->inputs)
        if (!has_whole[id])
            insert_input(deriving, &rows, (struct whole){id, 0, UNKNOWN});
    return inserter_finish(&rows);
}

pk_error *derive(const struct deriving *deriving)
{
    static const struct {
        unsigned parts, families;
        pk_error *(*write)(const struct deriving *);
    } steps[] = {
        {PART_FUNCTIONS, FAMILY_PROFILE, derive_functions},
        {PART_PHASES | PART_PASSES | PART_TASKS, FAMILY_BUILD, derive_timings},
        {PART_SPREAD | PART_TIMES, FAMILY_PHASES, derive_spread},
        {PART_BUILD, FAMILY_BUILD, derive_build},
        {PART_RECORDS, FAMILY_MEMCHECK, derive_records},
        {PART_LEAK_TREE, FAMILY_MEMCHECK, derive_leak_tree},
        {PART_CODE, FAMILY_SIZE, derive_code},
        {PART_INPUTS, FAMILY_ANY, derive_inputs},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (!(steps[i].parts & deriving->parts) || !(steps[i].families & deriving->facts->families))
            continue;
        pk_error *error = steps[i].write(deriving), *failure = builder_check(deriving->builder);
        if (failure) {
            pk_error_free(error);
            return failure;
        }
        TRY(error);
    }
    return NULL;
}
