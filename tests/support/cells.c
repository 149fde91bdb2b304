/* Tables as short strings, and the checks on strings and numbers. */
#include "support.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_COLUMNS = 32 };

static size_t column_of(const pk_table *table, const char *name)
{
    size_t column = pk_table_column(table, name);
    if (column == SIZE_MAX)
        fail_msg("no column %s", name);
    return column;
}

static const char *cell(const pk_table *table, size_t at, size_t column)
{
    double real = pk_table_real(table, at, column);
    switch (pk_table_type(table, at, column)) {
    case PK_INTEGER:
        return format("%" PRId64, pk_table_integer(table, at, column));
    case PK_REAL:
        return fabs(real) < 1e5 ? format("%g", real) : format("%.0f", real);
    case PK_TEXT:
        return pk_table_text(table, at, column);
    default:
        return "?";
    }
}

static char *list(const pk_table *table, const char *columns, const char *key)
{
    size_t picked[MOST_COLUMNS] = {0}, count = 0, size = 0, first = key != NULL;
    if (columns)
        for (char *rest = format("%s", columns); rest;)
            picked[count++] = column_of(table, strsep(&rest, "|"));
    else
        for (; count < pk_table_columns(table); count++)
            picked[count] = count;
    char *text = NULL;
    FILE *stream = open_memstream(&text, &size);
    for (size_t at = 0; at < pk_table_rows(table); at++)
        if (!key || strcmp(cell(table, at, picked[0]), key) == 0)
            for (size_t i = first; i < count; i++)
                (void)fprintf(stream, "%s%c", cell(table, at, picked[i]), i + 1 < count ? '|' : '\n');
    assert_int_equal(fclose(stream), 0);
    return keep(text, free);
}

char *rows(const pk_table *table, const char *columns)
{
    return list(table, columns, NULL);
}

char *row(const pk_table *table, const char *columns, const char *key)
{
    char *text = list(table, columns, key);
    return *text ? format("%.*s", (int)strlen(text) - 1, text) : format("no row");
}

double sum(const pk_table *table, const char *column)
{
    double total = 0;
    for (size_t at = 0, position = column_of(table, column); at < pk_table_rows(table); at++)
        if (pk_table_type(table, at, position) != PK_UNKNOWN)
            total += pk_table_real(table, at, position);
    return total;
}

bool check_part(const char *text, const char *part, bool wanted)
{
    if (text && (strstr(text, part) != NULL) == wanted)
        return true;
    (void)fprintf(stderr, "\"%.300s\" is %s:\n%.3000s\n", part, wanted ? "not in" : "in", text ? text : "NULL");
    return false;
}

bool check_near(double value, double expected, double margin)
{
    if (fabs(value - expected) <= margin)
        return true;
    (void)fprintf(stderr, "%.12g is not within %g of %.12g\n", value, margin, expected);
    return false;
}
