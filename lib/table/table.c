#include "table/table.h"

#include "base/amount.h"

#include <math.h>
#include <stdlib.h>

pk_error *table_new(pk_table **table)
{
    TRY_ALLOC(*table = calloc(1, sizeof **table));
    (*table)->unit = "";
    return NULL;
}

void pk_table_free(pk_table *table)
{
    if (!table)
        return;
    void *vecs[] = {&table->columns, &table->shown, &table->rows, &table->inputs, &table->account, &table->warnings};
    for (size_t i = 0; i < COUNT_OF(vecs); i++)
        vec_free(vecs[i]);
    text_free(&table->heading);
    text_free(&table->chart);
    text_free(&table->footer);
    text_free(&table->tripped);
    arena_free(&table->arena);
    string_pool_release(table->borrowed);
    free(table);
}

void table_release(pk_table **table)
{
    pk_table_free(*table);
    *table = NULL;
}

pk_error *table_check(const pk_table *table)
{
    TRY_ALLOC(!table->arena.failed && !table->heading.failed && !table->footer.failed && !table->tripped.failed);
    return NULL;
}

void table_add_column(pk_table *table, struct column column)
{
    table->arena.failed |= !vec_push(&table->columns, column);
}

size_t table_find(const pk_table *table, struct span name)
{
    for (size_t i = 0; i < table->columns.len; i++)
        if (name.len && *name.at == *table->columns.at[i].name && span_is(name, table->columns.at[i].name))
            return i;
    return NO_COLUMN;
}

void table_keep_row(pk_table *table, row_vec *rows, struct row *row)
{
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    table->arena.failed |= !row || !vec_push(rows, row);
}

struct row *table_new_row(pk_table *table, row_vec *rows, enum row_role role)
{
    struct row *row = arena_zeroed(&table->arena, 1, sizeof *row + table->columns.len * sizeof(struct cell));
    if (row)
        row->role = role;
    if (rows)
        table_keep_row(table, rows, row);
    return row;
}

void table_replace_rows(pk_table *table, row_vec *rows)
{
    vec_free(&table->rows);
    table->rows = *rows;
    *rows = (row_vec){0};
}

struct cell table_get(const pk_table *table, const struct row *row, const char *column)
{
    size_t at = table_find(table, span_of(column));
    return row && at != NO_COLUMN ? row->cells[at] : (struct cell){0};
}

void table_set(const pk_table *table, struct row *row, const char *column, struct cell cell)
{
    size_t at = table_find(table, span_of(column));
    if (row && at != NO_COLUMN)
        row->cells[at] = cell;
}

struct cell table_text(pk_table *table, struct span text)
{
    const char *copy = arena_copy(&table->arena, text);
    return cell_text(copy ? (struct span){copy, text.len} : span_of(""));
}

struct cell table_printf(pk_table *table, const char *format, ...)
{
    AUTO(text_free) struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    table->arena.failed |= text.failed;
    return table_text(table, text_span(&text));
}

struct cell cell_sum(struct cell a, struct cell b)
{
    if (a.type == PK_UNKNOWN || b.type == PK_UNKNOWN)
        return a.type == PK_UNKNOWN ? b : a;
    if (a.type == PK_INTEGER && b.type == PK_INTEGER && amount_add(&a.integer, b.integer))
        return a;
    return cell_real(cell_number(a) + cell_number(b));
}

size_t pk_table_rows(const pk_table *table)
{
    return table->rows.len;
}

size_t pk_table_columns(const pk_table *table)
{
    return table->shown.len;
}

const char *pk_table_column_name(const pk_table *table, size_t column)
{
    return column < table->shown.len ? table->columns.at[table->shown.at[column]].name : NULL;
}

size_t pk_table_column(const pk_table *table, const char *name)
{
    for (size_t i = 0; i < table->shown.len; i++)
        if (strcmp(pk_table_column_name(table, i), name) == 0)
            return i;
    return SIZE_MAX;
}

static struct cell cell_at(const pk_table *table, size_t row, size_t column)
{
    bool inside = row < table->rows.len && column < table->shown.len;
    return inside ? table->rows.at[row]->cells[table->shown.at[column]] : (struct cell){0};
}

pk_type pk_table_type(const pk_table *table, size_t row, size_t column)
{
    return cell_at(table, row, column).type;
}

int64_t pk_table_integer(const pk_table *table, size_t row, size_t column)
{
    struct cell cell = cell_at(table, row, column);
    return cell.type == PK_INTEGER ? cell.integer : 0;
}

double pk_table_real(const pk_table *table, size_t row, size_t column)
{
    struct cell cell = cell_at(table, row, column);
    return cell.type == PK_INTEGER || cell.type == PK_REAL ? cell_number(cell) : (double)NAN;
}

const char *pk_table_text(const pk_table *table, size_t row, size_t column)
{
    struct cell cell = cell_at(table, row, column);
    return cell.type == PK_TEXT ? cell.text : NULL;
}

const char *pk_table_tripped(const pk_table *table)
{
    return table->tripped.len ? table->tripped.at : NULL;
}
