/* Saving a run. A row's id is its position among the run's rows, so ids need no column. */
#include "model/store.h"
#include "model/store_rows.h"

static size_t row_count(const struct facts *facts, const struct fact_layout *layout, const char **first)
{
    VEC(const char) rows;
    memcpy(&rows, (const char *)facts + layout->rows_offset, sizeof rows);
    *first = rows.at;
    return rows.len;
}

static pk_error *write_rows(const struct deriving *deriving, const struct fact_layout *layout)
{
    struct inserter rows = INSERTER(deriving, layout->table);
    const char *first;
    for (size_t id = layout->first_id, count = row_count(deriving->facts, layout, &first); id < count; id++) {
        int64_t values[MOST_FIELDS];
        for (size_t i = 0; i < layout->width; i++) {
            const char *field = first + id * layout->row_size + layout->fields[i].offset;
            values[i] = layout->fields[i].type == FIELD_AMOUNT ? (int64_t)load_64(field) : load_32(field);
        }
        inserter_add(&rows, values, layout->width);
    }
    return inserter_finish(&rows);
}

/* Runs an INSERT whose last parameter is the bytes. */
static pk_error *insert_bytes(sqlite3_stmt *insert, const int64_t *numbers, int count, struct span bytes, bool is_text)
{
    pk_error *error = NULL;
    for (int i = 0; i < count; i++)
        sqlite3_bind_int64(insert, i + 1, numbers[i]);
    if ((is_text ? sqlite3_bind_text64(insert, count + 1, bytes.at, bytes.len, SQLITE_STATIC, SQLITE_UTF8)
                 : sqlite3_bind_blob64(insert, count + 1, bytes.at, bytes.len, SQLITE_STATIC)) != SQLITE_OK)
        return db_error(sqlite3_db_handle(insert));
    db_next(insert, &error);
    sqlite3_reset(insert);
    return error;
}

static pk_error *write_strings(const struct deriving *deriving)
{
    AUTO(db_finalize) sqlite3_stmt *insert = NULL;
    TRY(db_prepare(deriving->db, &insert, "INSERT INTO string VALUES (?, ?, ?)"));
    FOR_IDS (id, deriving->facts->strings.texts)
        TRY(insert_bytes(insert, (int64_t[]){deriving->run, id}, 2, facts_text(deriving->facts, id), true));
    return NULL;
}

static pk_error *write_series(const struct deriving *deriving)
{
    AUTO(db_finalize) sqlite3_stmt *insert = NULL;
    TRY(db_prepare(deriving->db, &insert, "INSERT INTO series VALUES (?, ?, ?, ?, ?)"));
    FOR_IDS (id, deriving->facts->series) {
        const struct series *series = &deriving->facts->series.at[id];
        TRY(insert_bytes(insert, (int64_t[]){deriving->run, series->item, series->input, series->task}, 4,
                         text_span(&series->packed), false));
    }
    return NULL;
}

static pk_error *write_amounts(const struct deriving *deriving, unsigned owner)
{
    AUTO(db_finalize) sqlite3_stmt *insert = NULL;
    AUTO(text_free) struct text packed = {0};
    enum fact_table ids;
    const amounts *table = amounts_of(&deriving->builder->facts, owner, &ids);
    const char *first;
    size_t count = row_count(deriving->facts, &fact_layouts[ids], &first);
    TRY(db_prepare(deriving->db, &insert, "INSERT INTO amounts VALUES (?, ?, ?, ?)"));
    FOR_IDS (metric, *table) {
        packed.len = 0;
        for (size_t id = 1; id < table->at[metric].len && id < count; id++) {
            int64_t amount = table->at[metric].at[id];
            text_varint(&packed, amount < 0 ? ~((uint64_t)amount << 1) : (uint64_t)amount << 1);
        }
        NEED(!packed.failed);
        if (packed.len)
            TRY(insert_bytes(insert, (int64_t[]){deriving->run, owner, metric}, 3, text_span(&packed), false));
    }
    return NULL;
}

static pk_error *add_run(sqlite3 *db, const struct facts *facts, const char *label, int64_t *id)
{
    AUTO(text_free) struct text inputs = {0};
    facts_name_inputs(facts, FAMILY_ANY, &inputs);
    const char *names = text_string(&inputs);
    NEED(!inputs.failed);
    TRY(db_run(db, "INSERT INTO run VALUES (NULL, %Q, strftime('%%Y-%%m-%%dT%%H:%%M:%%SZ', 'now'), %Q, %Q, %Q, %u, %d)",
               label, "profkit " PROFKIT_VERSION, names, natural_view(facts->families), facts->families,
               !(facts_input_flags(facts, FAMILY_ANY) & INPUT_INCOMPLETE)));
    *id = sqlite3_last_insert_rowid(db);
    return NULL;
}

pk_error *store_write_run(sqlite3 *db, pk_profile *profile, const pk_options *options, int64_t *id)
{
    const struct facts *facts = &profile->builder.facts;
    if (facts->partial)
        return errorf(PK_ERROR_USAGE, "the profile holds only what some views need; load it without pk_loader_want()");
    TRY(add_run(db, facts, options->label, id));
    struct deriving deriving = {&profile->builder,
                                facts,
                                options_or_defaults(NULL),
                                PART_FUNCTIONS | PART_CALLS | PART_PHASES | PART_SPREAD | PART_PASSES | PART_TASKS |
                                    PART_BUILD | PART_RECORDS | PART_PROCESSES | PART_CODE | PART_INPUTS,
                                db,
                                *id};
    TRY(derive(&deriving));
    TRY(derive_function_costs(&deriving));
    for (size_t table = TABLE_STRING + 1; table < FACT_TABLES; table++)
        TRY(write_rows(&deriving, &fact_layouts[table]));
    for (unsigned owner = 0; owner < AMOUNT_OWNERS; owner++)
        TRY(write_amounts(&deriving, owner));
    TRY(write_series(&deriving));
    return write_strings(&deriving); /* last, since deriving adds some */
}
