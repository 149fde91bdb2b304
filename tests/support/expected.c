/* Compares a table with a file of right rows. */
#include "support.h"

#include <math.h>

enum { MOST_FIELDS = 16, MOST_ROWS = 1000 };

/* Rows with one key are added up, on both sides, since a name can occur twice. */
struct tally {
    const char *keys[MOST_ROWS];
    double expected[MOST_ROWS], found[MOST_ROWS];
    size_t count;
    bool has_fractions;
};

static size_t place_of(struct tally *tally, const char *key)
{
    for (size_t i = 0; i < tally->count; i++)
        if (strcmp(tally->keys[i], key) == 0)
            return i;
    assert_true(tally->count < MOST_ROWS);
    tally->keys[tally->count] = key;
    return tally->count++;
}

static size_t split(char *line, char *fields[MOST_FIELDS])
{
    size_t count = 0;
    while (line && count < MOST_FIELDS)
        fields[count++] = strsep(&line, "\t");
    return count;
}

static void add_expected(struct tally *tally, const char *path, const char *keys, const char *column)
{
    char *rest = slurp(path, NULL), *names[MOST_FIELDS] = {0}, *fields[MOST_FIELDS] = {0};
    size_t count = split(strsep(&rest, "\n"), names);
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        const char *key = NULL, *value = NULL;
        assert_int_equal(split(line, fields), count);
        for (size_t i = 0; i < count; i++) {
            if (strstr(format("|%s|", keys), format("|%s|", names[i])))
                key = key ? format("%s|%s", key, fields[i]) : fields[i];
            if (strcmp(names[i], column) == 0)
                value = fields[i];
        }
        if (!key || !value)
            abort();
        tally->expected[place_of(tally, key)] += strtod(value, NULL);
        tally->has_fractions |= strchr(value, '.') != NULL;
    }
}

void assert_agrees(const pk_table *table, const char *path, const char *keys, const char *columns, double margin)
{
    for (char *rest = format("%s", columns), *column; (column = strsep(&rest, "|"));) {
        struct tally *tally = keep(calloc(1, sizeof *tally), free);
        add_expected(tally, path, keys, column);
        char *found = rows(table, keys);
        for (size_t i = 0; i < pk_table_rows(table); i++) {
            double value = pk_table_real(table, i, pk_table_column(table, column));
            tally->found[place_of(tally, strsep(&found, "\n"))] += isnan(value) ? 0 : value;
        }
        for (size_t i = 0; i < tally->count; i++) {
            double allowed = tally->has_fractions ? margin * (1 + 0.3 * tally->expected[i]) + 1e-9 : 0;
            if (!check_near(tally->found[i], tally->expected[i], allowed))
                fail_msg("%s: %s of %s", path, column, tally->keys[i]);
        }
    }
}
