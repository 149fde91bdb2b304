#include "model/derive.h"

const struct derived_table *const core_derived_tables[] = {&basis_derived, &branch_derived, NULL};

pk_error *derived_table_create(sqlite3 *db, const char *schema, const struct derived_table *table)
{
    TRY(db_run(db, "CREATE TABLE %s.%s(run, %s)", schema, table->name, table->columns));
    return table->index
               ? db_run(db, "CREATE INDEX %s.%s_by_key ON %s(run, %s)", schema, table->name, table->name, table->index)
               : NULL;
}

pk_error *write_basis(const struct deriving *deriving, unsigned part, struct basis basis)
{
    struct inserter rows = INSERTER(deriving, basis);
    INSERT(&rows, basis, .part = part, .total = basis.total, .scale = basis.scale, .unit = basis.unit,
           .metric = basis.metric, .tick = basis.tick);
    return inserter_finish(&rows);
}

struct basis count_basis(int64_t total, text_id unit)
{
    return (struct basis){.total = total, .scale = 1, .unit = unit, .metric = unit, .tick = 1};
}

struct basis time_basis(const struct deriving *deriving, unsigned contents, int64_t total, const char *unit)
{
    const struct facts *facts = deriving->facts;
    int64_t tick = 1;
    FOR_IDS (id, facts->inputs)
        if (facts->inputs.at[id].contents & contents)
            tick = amount_max(tick, facts->inputs.at[id].tick);
    return (struct basis){.total = total,
                          .scale = strcmp(unit, "ms") == 0 ? MILLISECOND : SECOND,
                          .unit = builder_string(deriving->builder, unit),
                          .metric = facts->metrics.at[METRIC_TIME].name,
                          .tick = tick};
}

text_id derived_text(const struct deriving *deriving, struct text *text)
{
    text_id id = text->failed ? 0 : strings_add(&deriving->builder->facts.strings, text_span(text));
    builder_allocated(deriving->builder, id != 0);
    text->len = 0;
    return id;
}
