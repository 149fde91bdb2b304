/* Compares two build logs that are in memory, prints what changed, and exits with 3 if a phase meets the gate.
 *
 *     cc gate.c $(pkg-config --cflags --libs profkit) -o gate
 *     ./gate 'change_percent > 20' */
#include <profkit/profkit.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char old_log[] = "Frontend: 400 msec\nLinker: 100 msec\n";
static const char new_log[] = "Frontend: 390 msec\nLinker: 150 msec\nDCE: 20 msec\n";

static pk_error *load(const char *name, const char *log, pk_profile **profile)
{
    pk_loader *loader = NULL;
    pk_error *error = pk_loader_new(NULL, &loader);
    if (!error)
        error = pk_loader_add_memory(loader, name, log, strlen(log));
    if (!error)
        error = pk_loader_finish(loader, profile);
    pk_loader_free(loader);
    return error;
}

static void print_cell(const pk_table *table, size_t row, size_t column)
{
    printf("%s%s=", column ? " " : "", pk_table_column_name(table, column));
    switch (pk_table_type(table, row, column)) {
    case PK_INTEGER:
        printf("%" PRId64, pk_table_integer(table, row, column));
        break;
    case PK_REAL:
        printf("%g", pk_table_real(table, row, column));
        break;
    case PK_TEXT:
        printf("%s", pk_table_text(table, row, column));
        break;
    case PK_UNKNOWN:
        printf("?");
        break;
    }
}

static int report(const pk_table *changes)
{
    for (size_t row = 0; row < pk_table_rows(changes); row++) {
        for (size_t column = 0; column < pk_table_columns(changes); column++)
            print_cell(changes, row, column);
        printf("\n");
    }
    if (!pk_table_tripped(changes))
        return 0;
    fprintf(stderr, "gate: %s\n", pk_table_tripped(changes));
    return 3;
}

int main(int argc, char **argv)
{
    pk_options *options = NULL;
    pk_profile *before = NULL, *after = NULL;
    pk_table *changes = NULL;

    pk_error *error = pk_options_new(&options);
    if (!error)
        error = pk_options_set(options, "columns", "name,old,new,change_percent");
    if (!error)
        error = pk_options_set(options, "fail-if", argc > 1 ? argv[1] : "change_percent > 20");
    if (!error)
        error = load("old.log", old_log, &before);
    if (!error)
        error = load("new.log", new_log, &after);
    if (!error)
        error = pk_diff(&before, 1, &after, 1, options, &changes);

    int status = error ? 1 : report(changes);
    if (error)
        fprintf(stderr, "gate: %s\n", pk_error_message(error));
    pk_error_free(error);
    pk_table_free(changes);
    pk_profile_free(after);
    pk_profile_free(before);
    pk_options_free(options);
    return status;
}
