/* Reading a run back. Its rows go through the builder, so it adds up with other inputs as its files would. */
#include "store/store.h"

#include <assert.h>

struct replay {
    struct id_translator translator; /* first, so that it stands for the whole */
    sqlite3 *db;
    long long run;
    struct builder *builder;
    const struct schema *schema;
    id_vec *new_ids; /* by table, and then by stored id */
    struct arena arena;
    id_vec lists; /* those of the present row, one after another */
    bool damaged;
};

static uint32_t new_id(struct replay *replay, const id_vec *new_ids, int64_t stored)
{
    bool known = stored >= 0 && (uint64_t)stored < new_ids->len;
    replay->damaged |= !known;
    return known ? new_ids->at[stored] : 0;
}

static const id_vec *new_ids_of(const struct replay *replay, const struct fact_table *table)
{
    size_t at = 0;
    while (at < replay->schema->fact_count && replay->schema->tables.at[at].facts != table)
        at++;
    assert(at < replay->schema->fact_count);
    return &replay->new_ids[at];
}

static uint32_t translate(struct id_translator *translator, const struct fact_table *table, int64_t stored)
{
    struct replay *replay = (struct replay *)translator;
    return new_id(replay, new_ids_of(replay, table), stored);
}

/* There is room for the list already, so earlier ones of the row stay where they are. */
static struct id_list read_list(struct replay *replay, const struct fact_table *table, struct span packed)
{
    const id_vec *new_ids = new_ids_of(replay, table);
    size_t first = replay->lists.len;
    for (uint64_t stored; span_take_varint(&packed, &stored);)
        replay->lists.at[replay->lists.len++] = new_id(replay, new_ids, (int64_t)stored);
    replay->damaged |= packed.len > 0;
    return (struct id_list){.at = replay->lists.at + first, .len = replay->lists.len - first};
}

static void read_cell(struct replay *replay, const struct fact_column *column, sqlite3_stmt *stored, int at,
                      char *field)
{
    if (column->type == FACT_TYPE_AMOUNT) {
        memcpy(field, &(int64_t){db_amount(stored, at)}, sizeof(int64_t));
    } else if (column->type == FACT_TYPE_NUMBER) {
        memcpy(field, &(uint32_t){db_id(stored, at)}, sizeof(uint32_t));
    } else if (column->type == FACT_TYPE_ID) {
        uint32_t id = translate(&replay->translator, column->refers_to, db_amount(stored, at));
        memcpy(field, &id, sizeof id);
    } else if (column->type == FACT_TYPE_ID_LIST) {
        struct id_list list = read_list(replay, column->refers_to, db_bytes(stored, at));
        memcpy(field, &list, sizeof list);
    } else if (column->type != FACT_TYPE_POSITION) {
        struct span bytes = db_bytes(stored, at);
        memcpy(field, &bytes, sizeof bytes);
    }
}

static uint32_t replay_row(struct replay *replay, const struct fact_table *table, sqlite3_stmt *stored, char *row)
{
    size_t listed = 1;
    for (size_t i = 0; i < table->column_count; i++)
        listed += table->columns[i].type == FACT_TYPE_ID_LIST ? db_bytes(stored, (int)i).len : 0;
    replay->lists.len = 0;
    if (!builder_allocated(replay->builder, vec_reserve(&replay->lists, listed)))
        return 0;
    for (size_t i = 0; i < table->column_count; i++)
        read_cell(replay, &table->columns[i], stored, (int)i, row + table->columns[i].offset);
    replay->damaged |= table->is_sound && !table->is_sound(row);
    if (replay->damaged)
        return 0;
    if (table->unpack) {
        table->unpack(replay->builder, row, &replay->translator);
        return 0;
    }
    return table->add ? table->add(replay->builder, row) : builder_row(replay->builder, table, row);
}

static pk_error *replay_table(struct replay *replay, size_t at)
{
    AUTO(db_finalize) sqlite3_stmt *stored = NULL;
    AUTO(text_free) struct text columns = {0};
    const struct fact_table *table = replay->schema->tables.at[at].facts;
    const char *names = fact_column_names(table, &columns), *position = fact_position_column(table);
    char *row = arena_zeroed(&replay->arena, 1, table->row_size);
    TRY_ALLOC(row && !columns.failed && vec_push(&replay->new_ids[at], 0));
    pk_error *error = db_prepare(replay->db, &stored, "SELECT %s FROM %s WHERE run = %lld ORDER BY %s", names,
                                 table->name, replay->run, position ? position : "rowid");
    while (!replay->damaged && !builder_failed(replay->builder) && db_next(stored, &error)) {
        uint32_t id = replay_row(replay, table, stored, row);
        TRY_ALLOC(vec_push(&replay->new_ids[at], id));
    }
    if (!error && replay->damaged)
        return errorf(PK_ERROR_INPUT, "%s: run %lld is damaged in the table '%s'; delete it, and import it again",
                      sqlite3_db_filename(replay->db, "main"), replay->run, table->name);
    return error ? error : builder_check(replay->builder);
}

pk_error *store_replay(const struct store *store, int64_t id, struct builder *builder)
{
    size_t count = store->schema.fact_count;
    struct replay replay = {.translator = {.translate = translate},
                            .db = store->db,
                            .run = id,
                            .builder = builder,
                            .schema = &store->schema};
    replay.new_ids = arena_array(&replay.arena, count, id_vec);
    pk_error *error = replay.new_ids ? NULL : error_no_memory();
    for (size_t at = 0; !error && at < count; at++)
        error = replay_table(&replay, at);
    for (size_t at = 0; replay.new_ids && at < count; at++)
        vec_free(&replay.new_ids[at]);
    vec_free(&replay.lists);
    arena_free(&replay.arena);
    return error;
}

pk_error *store_load_run(const struct store *store, int64_t id, pk_profile **profile)
{
    TRY(profile_new(store->catalog, profile));
    builder_keep(&(*profile)->builder, DETAIL_ALL, false);
    TRY(error_at(store_replay(store, id, &(*profile)->builder), "run %lld", (long long)id));
    return profile_find_gaps(*profile);
}
