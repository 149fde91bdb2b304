#include "query/listing.h"
#include "table/figures.h"

#include "model/db.h"
#include "query/expression.h"
#include "query/screen.h"

struct cell borrowed_cell(sqlite3_stmt *statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return cell_integer(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return cell_real(sqlite3_column_double(statement, column));
    case SQLITE_NULL:
        return (struct cell){0};
    default:
        return sqlite3_column_text(statement, column) ? cell_text(db_bytes(statement, column)) : (struct cell){0};
    }
}

struct cell owned_cell(pk_table *table, sqlite3_stmt *statement, int column)
{
    struct cell cell = borrowed_cell(statement, column);
    table->arena.failed |= cell.type == PK_UNKNOWN && sqlite3_column_type(statement, column) != SQLITE_NULL;
    return cell.type == PK_TEXT ? table_text(table, cell_span(cell)) : cell;
}

pk_error *listing_collect(sqlite3_stmt *statement, const struct column *columns, pk_table **table)
{
    int count = sqlite3_column_count(statement), status;
    TRY(table_new(table));
    for (int i = 0; i < count; i++) {
        const char *name = sqlite3_column_name(statement, i);
        TRY_ALLOC(name);
        table_add_column(
            *table,
            columns ? columns[i]
                    : (struct column){.name = table_text(*table, span_of(name)).text, .sql = "", .unit = UNIT_NUMBER});
    }
    TRY(table_check(*table));
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        struct row *row = table_new_row(*table, &(*table)->rows, ROW_DATA);
        TRY_ALLOC(row);
        for (int i = 0; i < count; i++)
            if ((row->cells[i] = owned_cell(*table, statement, i)).type == PK_TEXT && !columns) {
                (*table)->columns.at[i].unit = UNIT_TEXT;
                (*table)->columns.at[i].flags = COLUMN_NAME;
            }
    }
    sqlite3 *db = sqlite3_db_handle(statement);
    return status == SQLITE_DONE ? table_check(*table) : columns ? db_error(db) : users_sql_error(db, "the query");
}

pk_error *listing_finish(pk_table **made, const pk_options *options, struct refining refining, const char *screen,
                         pk_table **table)
{
    pk_table *rows = *made;
    size_t top;
    TRY(refine(rows, options, refining, &top));
    if (options->screen && !options->columns && screen) {
        /* Of a list in time, a terminal shows the end. */
        size_t earlier = options->top == NOT_GIVEN && !options->sort ? rows->rows.len - top : 0;
        if (earlier) {
            memmove(rows->rows.at, rows->rows.at + earlier, top * sizeof(struct row *));
            rows->rows.len = top;
            text_printf(&rows->footer, "%s earlier rows (--all)\n", count_text((int64_t)earlier).at);
        }
        screen_columns(rows, screen, top);
    }
    if (options->screen)
        screen_rows(rows, top);
    else
        rows->rows.len = top;
    TRY(table_check(rows));
    *table = rows;
    *made = NULL;
    return NULL;
}
