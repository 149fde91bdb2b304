/* Saving a run. A row's id is its position among the run's rows, so ids need no column. */
#include "store/store.h"

#include "model/account.h"

#include <assert.h>

enum { MOST_COLUMNS = 32 };

struct table_writer {
    struct row_writer writer; /* first, so that it stands for the whole */
    const struct fact_table *table;
    struct inserter rows; /* which takes rows of numbers many at a time, and keeps the first failure */
    sqlite3_stmt *single; /* for a row with text, bytes or a list */
    int64_t position;
    struct text list;
};

static bool holds_bytes(const struct fact_column *column)
{
    return column->type == FACT_TYPE_TEXT || column->type == FACT_TYPE_BYTES || column->type == FACT_TYPE_ID_LIST;
}

static int64_t number_in(const struct table_writer *writer, const struct fact_column *column, const char *row)
{
    return column->type == FACT_TYPE_POSITION ? writer->position
           : column->type == FACT_TYPE_AMOUNT ? (int64_t)load_64(row + column->offset)
                                              : load_32(row + column->offset);
}

static void write_numbers(struct row_writer *base, const void *row)
{
    struct table_writer *writer = (struct table_writer *)base;
    int64_t values[MOST_COLUMNS];
    assert(writer->table->column_count <= MOST_COLUMNS);
    writer->position++;
    for (size_t i = 0; i < writer->table->column_count; i++)
        values[i] = number_in(writer, &writer->table->columns[i], row);
    inserter_add(&writer->rows, values, writer->table->column_count);
}

static int bind_list(struct table_writer *writer, int at, const struct id_list *ids)
{
    writer->list.len = 0;
    for (size_t i = 0; i < ids->len; i++)
        text_varint(&writer->list, ids->at[i]);
    struct span packed = text_span(&writer->list);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant */
    return writer->list.failed ? SQLITE_NOMEM
                               : sqlite3_bind_blob64(writer->single, at, packed.at, packed.len, SQLITE_TRANSIENT);
}

static int bind_cell(struct table_writer *writer, int at, const struct fact_column *column, const char *row)
{
    const void *field = row + column->offset;
    const struct span *bytes = field;
    if (column->type == FACT_TYPE_TEXT)
        return sqlite3_bind_text64(writer->single, at, bytes->at, bytes->len, SQLITE_STATIC, SQLITE_UTF8);
    if (column->type == FACT_TYPE_BYTES)
        return sqlite3_bind_blob64(writer->single, at, bytes->at, bytes->len, SQLITE_STATIC);
    if (column->type == FACT_TYPE_ID_LIST)
        return bind_list(writer, at, field);
    int64_t number = number_in(writer, column, row);
    return number == UNKNOWN ? sqlite3_bind_null(writer->single, at) : sqlite3_bind_int64(writer->single, at, number);
}

static void write_single(struct row_writer *base, const void *row)
{
    struct table_writer *writer = (struct table_writer *)base;
    pk_error **failure = &writer->rows.failure;
    writer->position++;
    for (size_t i = 0; !*failure && i < writer->table->column_count; i++) {
        int status = bind_cell(writer, (int)i + 1, &writer->table->columns[i], row);
        if (status != SQLITE_OK)
            *failure = status == SQLITE_NOMEM ? error_no_memory() : db_error(writer->rows.db);
    }
    db_next(writer->single, failure);
    sqlite3_reset(writer->single);
}

static pk_error *prepare_single(struct table_writer *writer)
{
    AUTO(text_free) struct text marks = {0};
    text_repeat(&marks, ", ?", writer->table->column_count);
    const char *parameters = text_string(&marks);
    TRY_ALLOC(!marks.failed);
    writer->writer.write = write_single;
    return db_prepare(writer->rows.db, &writer->single, "INSERT INTO %s(run, %s) VALUES (%lld%s)", writer->rows.table,
                      writer->rows.columns, (long long)writer->rows.run, parameters);
}

static pk_error *write_rows(const struct facts *facts, struct table_writer *writer)
{
    const struct fact_table *table = writer->table;
    for (size_t i = 0; i < table->column_count && !writer->single; i++)
        if (holds_bytes(&table->columns[i]))
            TRY(prepare_single(writer));
    if (table->write)
        return table->write(facts, &writer->writer);
    struct fact_rows rows = facts_rows(facts, table);
    FOR_IDS (id, rows)
        writer->writer.write(&writer->writer, (const char *)rows.at + id * table->row_size);
    return NULL;
}

static pk_error *write_table(const struct deriving *deriving, const struct fact_table *table)
{
    AUTO(text_free) struct text columns = {0};
    struct table_writer writer = {.writer = {.write = write_numbers},
                                  .table = table,
                                  .rows = {.db = deriving->db,
                                           .run = deriving->run,
                                           .table = table->name,
                                           .columns = fact_column_names(table, &columns)}};
    TRY_ALLOC(!columns.failed);
    pk_error *error = write_rows(deriving->facts, &writer), *failure = inserter_finish(&writer.rows);
    db_finalize(&writer.single);
    text_free(&writer.list);
    if (error)
        pk_error_free(failure);
    return error ? error : failure;
}

static pk_error *add_run(const struct store *store, const struct facts *facts, const char *label, int64_t *id)
{
    AUTO(text_free) struct text inputs = {0};
    facts_name_inputs(facts, CONTENT_ANY, &inputs);
    const char *names = text_string(&inputs);
    TRY_ALLOC(!inputs.failed);
    TRY(db_run(store->db,
               "INSERT INTO run(label, time, writer, inputs, view, families, complete) "
               "VALUES (%Q, strftime('%%Y-%%m-%%dT%%H:%%M:%%SZ', 'now'), %Q, %Q, %Q, %u, %d)",
               label, "profkit " PROFKIT_VERSION, names, natural_view(store->catalog, facts_leading_contents(facts)),
               facts->contents, facts_are_complete(facts)));
    *id = sqlite3_last_insert_rowid(store->db);
    return NULL;
}

static pk_error *write_tags(const struct deriving *deriving, const char *tags)
{
    struct inserter rows = INSERTER(deriving, run_tag);
    for (struct span rest = span_of(tags ? tags : ""); rest.len;) {
        struct span value = span_until(&rest, '\n'), key = span_until(&value, '=');
        INSERT(&rows, run_tag, .key = builder_text(deriving->builder, key),
               .value = builder_text(deriving->builder, value));
    }
    TRY(inserter_finish(&rows));
    return builder_check(deriving->builder);
}

pk_error *store_write_run(struct store *store, pk_profile *profile, const pk_options *options, int64_t *id)
{
    const struct facts *facts = profile_facts(profile);
    if (facts->partial)
        return errorf(PK_ERROR_USAGE, "the profile holds only what some views need; load it without pk_loader_want()");
    TRY(add_run(store, facts, options->label, id));
    struct deriving deriving = {.builder = &profile->builder,
                                .facts = facts,
                                .options = options_or_defaults(NULL),
                                .db = store->db,
                                .run = *id};
    FOR_FAMILIES (family, store->catalog) {
        deriving.parts = family->stored_parts;
        TRY(family_derive(family, &deriving));
    }
    TRY(write_tags(&deriving, options->tags));
    for (size_t i = 0; i < store->schema.fact_count; i++) /* after deriving, which adds strings */
        TRY(write_table(&deriving, store->schema.tables.at[i].facts));
    return schema_upgrade_for(&store->schema, store->db, *id);
}
