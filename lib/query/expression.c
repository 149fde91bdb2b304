#include "query/expression.h"

#include "base/pattern.h"
#include "model/db.h"
#include "query/columns.h"

#include <stdlib.h>

static int authorize(void *context, int action, const char *table, const char *column, const char *database,
                     const char *view)
{
    (void)database;
    struct read_listener *listener = context;
    if (action == SQLITE_READ && table && column)
        listener->on_read(listener, table, column);
    if (view)
        listener->on_read(listener, view, "");
    return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION || action == SQLITE_RECURSIVE
               ? SQLITE_OK
               : SQLITE_DENY;
}

static void free_pattern(void *pattern)
{
    pattern_free(pattern);
    free(pattern);
}

static void regexp(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *source = (const char *)sqlite3_value_text(arguments[0]),
               *text = (const char *)sqlite3_value_text(arguments[1]);
    struct pattern *kept = sqlite3_get_auxdata(context, 0);
    if (!source || !text)
        return;
    struct pattern *pattern = kept ? kept : calloc(1, sizeof *pattern);
    pk_error *error = kept ? NULL : pattern ? pattern_compile(pattern, "REGEXP", source) : error_no_memory();
    if (!error)
        sqlite3_result_int(context, pattern_matches(pattern, text));
    else if (pk_error_code(error) == PK_ERROR_MEMORY)
        sqlite3_result_error_nomem(context);
    else
        sqlite3_result_error(context, pk_error_message(error), -1);
    if (!kept && !error)
        sqlite3_set_auxdata(context, 0, pattern, free_pattern); /* which may free it at once */
    else if (!kept)
        free(pattern);
    pk_error_free(error);
}

pk_error *allow_only_reading(sqlite3 *db, struct read_listener *listener)
{
    TRY_ALLOC(sqlite3_create_function(db, "regexp", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, regexp, NULL, NULL) ==
                  SQLITE_OK &&
              sqlite3_set_authorizer(db, authorize, listener) == SQLITE_OK);
    return NULL;
}

pk_error *users_sql_error(sqlite3 *db, const char *what)
{
    int code = sqlite3_errcode(db);
    if (code == SQLITE_AUTH || span_starts(span_of(sqlite3_errmsg(db)), "cannot modify"))
        return errorf(PK_ERROR_USAGE, "%s: only reading is allowed; start with SELECT or WITH", what);
    if (code != SQLITE_ERROR && code != SQLITE_TOOBIG && code != SQLITE_MISMATCH)
        return db_error(db);
    return errorf(PK_ERROR_USAGE, "%s: %s; it is SQLite's SQL, with text in single quotes", what, sqlite3_errmsg(db));
}

pk_error *prepare_users_sql(sqlite3 *db, const char *what, const char *sql, sqlite3_stmt **statement)
{
    AUTO(db_finalize) sqlite3_stmt *second = NULL;
    const char *tail;
    if (sqlite3_prepare_v2(db, sql, -1, statement, &tail) != SQLITE_OK)
        return users_sql_error(db, what);
    if (!*statement || sqlite3_prepare_v2(db, tail, -1, &second, NULL) != SQLITE_OK || second)
        return errorf(PK_ERROR_USAGE, "%s: give one statement, with nothing after its ';'", what);
    if (!sqlite3_stmt_readonly(*statement) || !sqlite3_column_count(*statement))
        return errorf(PK_ERROR_USAGE, "%s: only reading is allowed; start with SELECT or WITH", what);
    return NULL;
}

static void add_quoted(struct text *sql, const char *name)
{
    text_char(sql, '"');
    for (; *name; name++)
        text_repeat(sql, (char[]){*name, '\0'}, *name == '"' ? 2 : 1);
    text_char(sql, '"');
}

/* Amounts are REAL, so that self / calls does not divide as integers do. */
static pk_error *create_rows(sqlite3 *db, const pk_table *table)
{
    AUTO(text_free) struct text columns = {0};
    for (size_t i = 0; i < table->columns.len; i++) {
        const struct column *column = &table->columns.at[i];
        if (table_find(table, span_of(column->name)) != i)
            continue;
        text_separate(&columns, ", ");
        add_quoted(&columns, column->name);
        text_put(&columns, column->unit == UNIT_TEXT ? " TEXT" : column->unit == UNIT_ID ? " INTEGER" : " REAL");
    }
    const char *list = text_string(&columns);
    TRY_ALLOC(!columns.failed);
    return db_run(db, "BEGIN; CREATE TABLE rows(%s)", list);
}

static int bind_cell(sqlite3_stmt *insert, int position, struct cell cell)
{
    return cell.type == PK_TEXT ? sqlite3_bind_text64(insert, position, cell.text, cell.len, SQLITE_STATIC, SQLITE_UTF8)
           : cell.type == PK_INTEGER ? sqlite3_bind_int64(insert, position, cell.integer)
           : cell.type == PK_REAL    ? sqlite3_bind_double(insert, position, cell.real)
                                     : sqlite3_bind_null(insert, position);
}

/* Only the columns that the expression reads are copied. */
static pk_error *fill_rows(sqlite3 *db, const pk_table *table, const bool *read)
{
    AUTO(text_free) struct text sql = {0};
    AUTO(db_finalize) sqlite3_stmt *insert = NULL;
    size_t count = 0;
    text_put(&sql, "INSERT INTO rows(_rowid_");
    for (size_t i = 0; i < table->columns.len; count += read[i++])
        if (read[i]) {
            text_char(&sql, ',');
            add_quoted(&sql, table->columns.at[i].name);
        }
    text_put(&sql, ") VALUES (NULL");
    text_repeat(&sql, ",?", count);
    const char *start = text_string(&sql);
    TRY_ALLOC(!sql.failed);
    pk_error *error = db_prepare(db, &insert, "%s)", start);
    for (size_t row = 0; !error && row < table->rows.len; row++) {
        int position = 0;
        for (size_t i = 0; i < table->columns.len; i++)
            if (read[i] && bind_cell(insert, ++position, table->rows.at[row]->cells[i]) != SQLITE_OK)
                return db_error(db);
        db_next(insert, &error);
        sqlite3_reset(insert);
    }
    return error;
}

struct column_reads {
    struct read_listener listener; /* first, so that it stands for the whole */
    const pk_table *table;
    bool *read;
};

static void mark_column(struct read_listener *listener, const char *table, const char *column)
{
    (void)table;
    const struct column_reads *reads = (struct column_reads *)listener;
    size_t at = table_find(reads->table, span_of(column));
    if (at != NO_COLUMN)
        reads->read[at] = true;
}

pk_error *evaluate(pk_table *table, const char *option, const char *expression, const char *choices,
                   struct verdicts *verdicts)
{
    AUTO(text_free) struct text sql = {0};
    AUTO(db_close) sqlite3 *db = NULL;
    AUTO(db_finalize) sqlite3_stmt *select = NULL;
    *verdicts = (struct verdicts){.meets = arena_array(&table->arena, table->rows.len, bool),
                                  .read = arena_array(&table->arena, table->columns.len, bool)};
    struct column_reads reads = {.listener = {.on_read = mark_column}, .table = table, .read = verdicts->read};
    text_printf(&sql, "SELECT _rowid_ FROM rows WHERE (%s\n)", expression);
    TRY_ALLOC(verdicts->meets && reads.read && !sql.failed);
    TRY(db_open(NULL, SQLITE_OPEN_CREATE, &db));
    TRY(create_rows(db, table));
    TRY(allow_only_reading(db, &reads.listener));
    pk_error *error = prepare_users_sql(db, option, sql.at, &select);
    struct span reason = span_of(sqlite3_errmsg(db));
    if (error && span_take(&reason, "no such column: ")) {
        pk_error_free(error);
        return error_no_column(table, span_word(&reason), choices);
    }
    TRY(error);
    size_t cumulative = table_find(table, span_of("cumulative"));
    if (cumulative != NO_COLUMN && reads.read[cumulative] && !table->columns.at[cumulative].sql)
        return errorf(PK_ERROR_USAGE, "%s cannot read cumulative, which is worked out after it; use self", option);
    sqlite3_set_authorizer(db, NULL, NULL);
    TRY(fill_rows(db, table, reads.read));
    int status;
    while ((status = sqlite3_step(select)) == SQLITE_ROW)
        if ((uint64_t)sqlite3_column_int64(select, 0) - 1 < table->rows.len)
            verdicts->meets[sqlite3_column_int64(select, 0) - 1] = true;
    return status == SQLITE_DONE ? NULL : users_sql_error(db, option);
}
