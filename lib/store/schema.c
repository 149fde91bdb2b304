#include "store/schema.h"

#include "model/account.h"
#include "model/combining.h"
#include "model/core_tables.h"

/* Each refers only to earlier ones and to itself. */
static const struct fact_table *const core_fact_tables[] = {&string_table,
                                                            &input_table,
                                                            &input_place_table,
                                                            &unread_file_table,
                                                            &diagnostic_table,
                                                            &metric_table,
                                                            &metric_combining_table,
                                                            &whole_table,
                                                            &item_table,
                                                            &node_table,
                                                            &cost_table,
                                                            &attribute_table,
                                                            &stack_table,
                                                            &node_stack_table,
                                                            &series_table,
                                                            &arc_table,
                                                            &line_table,
                                                            &amounts_table,
                                                            NULL};

static pk_error *add_table(struct schema *schema, struct stored_table table)
{
    TRY_ALLOC(vec_push(&schema->tables, table));
    schema->version = table.since > schema->version ? table.since : schema->version;
    return NULL;
}

static pk_error *add_facts(struct schema *schema, const struct fact_table *const *tables)
{
    for (; tables && *tables; tables++)
        TRY(add_table(schema,
                      (struct stored_table){.name = (*tables)->name, .since = (*tables)->since, .facts = *tables}));
    return NULL;
}

static pk_error *add_derived(struct schema *schema, const struct derived_table *const *tables)
{
    for (; tables && *tables; tables++)
        TRY(add_table(schema,
                      (struct stored_table){.name = (*tables)->name, .since = (*tables)->since, .derived = *tables}));
    return NULL;
}

pk_error *schema_build(const struct catalog *catalog, struct schema *schema)
{
    TRY(add_facts(schema, core_fact_tables));
    FOR_FAMILIES (family, catalog)
        TRY(add_facts(schema, family->fact_tables));
    schema->fact_count = schema->tables.len;
    TRY(add_derived(schema, core_derived_tables));
    TRY(add_derived(schema, (const struct derived_table *const[]){&run_tag_derived, NULL}));
    FOR_FAMILIES (family, catalog)
        TRY(add_derived(schema, family->derived_tables));
    return NULL;
}

void schema_free(struct schema *schema)
{
    vec_free(&schema->tables);
}

pk_error *schema_start(sqlite3 *db)
{
    return db_run(db, "CREATE TABLE run(id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT, time TEXT, writer TEXT, "
                      "inputs TEXT, view TEXT, families INTEGER, complete INTEGER);"
                      "CREATE INDEX run_by_label ON run(label)");
}

const char *fact_column_names(const struct fact_table *table, struct text *names)
{
    for (size_t i = 0; i < table->column_count; i++)
        text_printf(names, "%s\"%s\"", i ? ", " : "", table->columns[i].name);
    return text_string(names);
}

const char *fact_position_column(const struct fact_table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].type == FACT_TYPE_POSITION)
            return table->columns[i].name;
    return NULL;
}

static pk_error *create_table(sqlite3 *db, const char *where, const struct stored_table *table)
{
    AUTO(text_free) struct text columns = {0};
    const char *name = table->name, *position = table->facts ? fact_position_column(table->facts) : NULL;
    const char *names = table->facts ? fact_column_names(table->facts, &columns) : NULL;
    TRY_ALLOC(!columns.failed);
    TRY(names ? db_run(db, "CREATE TABLE %s.%s(run, %s)", where, name, names)
              : derived_table_create(db, where, table->derived));
    return position ? db_run(db, "CREATE UNIQUE INDEX %s.%s_by_id ON %s(run, %s)", where, name, name, position)
                    : db_run(db, "CREATE INDEX %s.%s_by_run ON %s(run)", where, name, name);
}

/* A view or a virtual table in the place of one of ours could run without end, so neither counts. */
static pk_error *list_tables(sqlite3 *db, struct strings *names)
{
    AUTO(db_finalize) sqlite3_stmt *row = NULL;
    pk_error *error =
        db_prepare(db, &row, "SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE 'CREATE TABLE %%'");
    while (db_next(row, &error))
        TRY_ALLOC(strings_add(names, db_bytes(row, 0)));
    return error;
}

pk_error *schema_complete(const struct schema *schema, sqlite3 *db, const char *path, int version, bool lasting)
{
    AUTO(strings_free) struct strings present = {0};
    TRY(list_tables(db, &present));
    bool whole = strings_find(&present, span_of("run"));
    for (size_t i = 0; i < schema->tables.len; i++)
        whole &= schema->tables.at[i].since > version || strings_find(&present, span_of(schema->tables.at[i].name));
    if (!whole)
        return errorf(PK_ERROR_INPUT,
                      "%s: the store is damaged, since some of its tables are missing; import the runs "
                      "into a new one with --db",
                      path);
    for (size_t i = 0; i < schema->tables.len; i++)
        if (!strings_find(&present, span_of(schema->tables.at[i].name)))
            TRY(create_table(db, lasting ? "main" : "temp", &schema->tables.at[i]));
    return NULL;
}

pk_error *schema_upgrade_for(const struct schema *schema, sqlite3 *db, int64_t run)
{
    int64_t version, found;
    TRY(db_value(db, &version, "PRAGMA user_version"));
    for (const struct stored_table *table = schema->tables.at; table != schema->tables.at + schema->tables.len;
         table++) {
        if (table->since <= version)
            continue;
        TRY(db_value(db, &found, "SELECT run FROM %s WHERE run = %lld", table->name, (long long)run));
        if (found != UNKNOWN)
            TRY(db_run(db, "PRAGMA user_version = %d", (int)(version = table->since)));
    }
    return NULL;
}
