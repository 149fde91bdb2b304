/* The tables of facts of a call graph: arcs, source lines, and the dense amounts of both and of functions. */
#include "model/core_tables.h"

static bool arc_is_sound(const void *row)
{
    const struct arc *arc = row;
    return arc->caller && arc->callee && arc->calls >= 0;
}

static uint32_t add_arc(struct builder *builder, const void *row)
{
    const struct arc *arc = row;
    return builder_arc(builder, arc->caller, arc->callee, arc->calls);
}

static const struct fact_column arc_columns[] = {FACT_ID(arc, caller, item_table), FACT_ID(arc, callee, item_table),
                                                 FACT_AMOUNT(arc, calls)};
const struct fact_table arc_table = {
    .name = "arc", .since = 1, FACT_ROW(arc, arc_columns), FACT_MEMBER(arcs), .is_sound = arc_is_sound, .add = add_arc};

static uint32_t add_line(struct builder *builder, const void *row)
{
    return builder_line(builder, *(const struct source_line *)row);
}

static const struct fact_column line_columns[] = {FACT_ID(source_line, item, item_table),
                                                  FACT_STRING(source_line, file), FACT_NUMBER(source_line, line)};
const struct fact_table line_table = {
    .name = "line", .since = 1, FACT_ROW(source_line, line_columns), FACT_MEMBER(lines), .add = add_line};

/* The values are stored. */
enum owner { OWNER_FUNCTIONS, OWNER_ARCS, OWNER_LINES, OWNERS };

/* A metric's amounts for every function, arc or line, as zigzag varints by id. */
struct stored_amounts {
    uint32_t owner, metric;
    struct span packed;
};

static pk_error *write_amounts(const struct facts *facts, struct row_writer *writer)
{
    AUTO(text_free) struct text packed = {0};
    const amounts *tables[OWNERS] = {&facts->self, &facts->arc_costs, &facts->line_costs};
    const size_t counts[OWNERS] = {facts->items.len, facts->arcs.len, facts->lines.len};
    for (uint32_t owner = 0; owner < OWNERS; owner++)
        FOR_IDS (metric, *tables[owner]) {
            const amount_vec *costs = &tables[owner]->at[metric];
            packed.len = 0;
            for (size_t id = 1; id < costs->len && id < counts[owner]; id++)
                text_varint(&packed,
                            costs->at[id] < 0 ? ~((uint64_t)costs->at[id] << 1) : (uint64_t)costs->at[id] << 1);
            TRY_ALLOC(!packed.failed);
            if (packed.len)
                writer->write(writer,
                              &(struct stored_amounts){.owner = owner, .metric = metric, .packed = text_span(&packed)});
        }
    return NULL;
}

static bool amounts_are_sound(const void *row)
{
    return ((const struct stored_amounts *)row)->owner < OWNERS;
}

static void unpack_amounts(struct builder *builder, const void *row, struct id_translator *ids)
{
    const struct stored_amounts *stored = row;
    amounts *tables[OWNERS] = {&builder->facts.self, &builder->facts.arc_costs, &builder->facts.line_costs};
    const struct fact_table *owners[OWNERS] = {&item_table, &arc_table, &line_table};
    struct span packed = stored->packed;
    uint64_t zigzag;
    for (int64_t id = 1; span_take_varint(&packed, &zigzag); id++)
        builder_add(builder, tables[stored->owner], stored->metric, ids->translate(ids, owners[stored->owner], id),
                    (int64_t)(zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1));
}

static const struct fact_column amounts_columns[] = {FACT_NUMBER(stored_amounts, owner),
                                                     FACT_ID(stored_amounts, metric, metric_table),
                                                     FACT_BYTES(stored_amounts, packed)};
const struct fact_table amounts_table = {.name = "amounts",
                                         .since = 1,
                                         FACT_ROW(stored_amounts, amounts_columns),
                                         .is_sound = amounts_are_sound,
                                         .unpack = unpack_amounts,
                                         .write = write_amounts};
