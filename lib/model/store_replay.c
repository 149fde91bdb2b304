/* Reading a run back. Its rows go through the builder, so it adds up with other inputs as its files would. */
#include "model/store.h"
#include "model/store_rows.h"

struct replay {
    sqlite3 *db;
    long long run;
    struct builder *builder;
    id_vec new_ids[FACT_TABLES]; /* by stored id */
    bool damaged;
};

static uint32_t translate(struct replay *replay, enum fact_table table, int64_t stored)
{
    bool known = stored >= 0 && (uint64_t)stored < replay->new_ids[table].len;
    replay->damaged |= !known;
    return known ? replay->new_ids[table].at[stored] : 0;
}

static bool is_sound(enum fact_table table, const union fact_row *row)
{
    const struct tally *tally = &row->cost.tally;
    switch (table) {
    case TABLE_INPUT:
        return row->input.family && !(row->input.family & ~(unsigned)FAMILY_ANY) && row->input.tick >= 0 &&
               row->input.tick <= 1000 * (int64_t)SECOND;
    case TABLE_METRIC:
        return row->metric.scale > 0;
    case TABLE_WHOLE:
        return row->whole.metric && row->whole.total != UNKNOWN;
    case TABLE_COST:
        return tally->count >= 0 && (tally->total >= 0 || tally->total == UNKNOWN);
    case TABLE_ARC:
        return row->arc.caller && row->arc.callee && row->arc.calls >= 0;
    default:
        return true;
    }
}

/* Returns the row's new id, if other rows can refer to it. */
static uint32_t add_row(struct builder *builder, enum fact_table table, const union fact_row *row)
{
    switch (table) {
    case TABLE_INPUT:
        return builder_input(builder, row->input);
    case TABLE_METRIC:
        return builder_metric(builder, row->metric);
    case TABLE_ITEM:
        return builder_item(builder, row->item);
    case TABLE_NODE:
        return builder_node(builder, row->node);
    case TABLE_ARC:
        return builder_arc(builder, row->arc.caller, row->arc.callee, row->arc.calls);
    case TABLE_LINE:
        return builder_line(builder, row->line);
    case TABLE_STACK:
        return builder_stack(builder, row->stack);
    case TABLE_DIAGNOSTIC:
        builder_warn(builder, row->diagnostic.input, "%s", facts_text(&builder->facts, row->diagnostic.text).at);
        break;
    case TABLE_WHOLE:
        builder_whole(builder, row->whole.input, row->whole.metric, row->whole.total);
        break;
    case TABLE_COST:
        builder_cost(builder, row->cost.node, row->cost.metric, row->cost.tally);
        break;
    case TABLE_ATTRIBUTE:
        builder_attribute(builder, row->attribute);
        break;
    default:
        builder_node_stack(builder, row->node_stack);
    }
    return 0;
}

static uint32_t replay_row(struct replay *replay, enum fact_table table, sqlite3_stmt *stored)
{
    const struct fact_layout *layout = &fact_layouts[table];
    union fact_row row = {0};
    for (size_t i = 0; i < layout->width; i++) {
        enum fact_table type = layout->fields[i].type;
        int64_t amount = db_amount(stored, (int)i + 1);
        uint32_t number = type < FACT_TABLES ? translate(replay, type, amount) : (uint32_t)amount;
        if (type == FIELD_AMOUNT)
            memcpy((char *)&row + layout->fields[i].offset, &amount, sizeof amount);
        else
            memcpy((char *)&row + layout->fields[i].offset, &number, sizeof number);
    }
    replay->damaged |= !is_sound(table, &row);
    return replay->damaged ? 0 : add_row(replay->builder, table, &row);
}

static void replay_series(struct replay *replay, sqlite3_stmt *stored)
{
    struct builder *builder = replay->builder;
    uint32_t id = builder_series(builder, translate(replay, TABLE_ITEM, db_amount(stored, 1)),
                                 translate(replay, TABLE_INPUT, db_amount(stored, 2)),
                                 translate(replay, TABLE_ITEM, db_amount(stored, 3)));
    text_add(&builder->facts.series.at[id].packed, db_bytes(stored, 4));
    builder_need(builder, !builder->facts.series.at[id].packed.failed);
}

static void replay_amounts(struct replay *replay, sqlite3_stmt *stored)
{
    enum fact_table ids;
    amounts *table = amounts_of(&replay->builder->facts, db_id(stored, 1), &ids);
    uint32_t metric = translate(replay, TABLE_METRIC, db_amount(stored, 2));
    struct span packed = db_bytes(stored, 3);
    uint64_t zigzag;
    for (int64_t id = 1; !replay->damaged && span_take_varint(&packed, &zigzag); id++)
        builder_add(replay->builder, table, metric, translate(replay, ids, id),
                    (int64_t)(zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1));
}

static uint32_t replay_string(struct replay *replay, sqlite3_stmt *stored)
{
    text_id id = strings_add(&replay->builder->facts.strings, db_bytes(stored, 2));
    builder_need(replay->builder, id != 0);
    return id;
}

/* `replay_packed` is for the two tables that have no layout. */
static pk_error *replay_table(struct replay *replay, const char *name, enum fact_table table,
                              void (*replay_packed)(struct replay *, sqlite3_stmt *))
{
    AUTO(db_finalize) sqlite3_stmt *stored = NULL;
    pk_error *error = db_prepare(replay->db, &stored, "SELECT * FROM %s WHERE run = %lld ORDER BY %s", name,
                                 replay->run, table == TABLE_STRING ? "id" : "rowid");
    while (!replay->damaged && !replay->builder->failure && db_next(stored, &error)) {
        if (replay_packed) {
            replay_packed(replay, stored);
            continue;
        }
        uint32_t id = table == TABLE_STRING ? replay_string(replay, stored) : replay_row(replay, table, stored);
        NEED(vec_push(&replay->new_ids[table], id));
    }
    if (!error && replay->damaged)
        return errorf(PK_ERROR_INPUT, "%s: run %lld is damaged in the table '%s'; delete it, and import it again",
                      sqlite3_db_filename(replay->db, "main"), replay->run, name);
    return error ? error : builder_check(replay->builder);
}

static pk_error *replay_run(struct replay *replay)
{
    for (enum fact_table table = TABLE_STRING; table < FACT_TABLES; table++) {
        NEED(vec_push(&replay->new_ids[table], 0));
        TRY(replay_table(replay, table == TABLE_STRING ? "string" : fact_layouts[table].table, table, NULL));
    }
    TRY(replay_table(replay, "series", FACT_TABLES, replay_series));
    return replay_table(replay, "amounts", FACT_TABLES, replay_amounts);
}

pk_error *store_replay(sqlite3 *db, int64_t id, struct builder *builder)
{
    struct replay replay = {db, id, .builder = builder};
    pk_error *error = replay_run(&replay);
    for (size_t table = 0; table < FACT_TABLES; table++)
        vec_free(&replay.new_ids[table]);
    return error;
}
